package sample

import (
	"slices"
	"strings"
)

// PerlPattern returns a pattern in Perl's syntax, nested to at most that depth. It has at least one group.
func (s *Source) PerlPattern(depth int) string {
	plain := &Source{s.Rand, slices.Concat(s.Atoms, strings.Fields(`\w \w \S . .`)), slices.Concat(s.Looks, []string{`\b`, `\B`}), s.Chars}
	part := func() string { return plain.perlPart(depth) }
	group := "(" + s.pick([]string{plain.Pattern(0), part(), plain.pick(plain.Atoms), plain.pick(plain.Atoms) + "+"}) + ")"
	switch s.IntN(8) {
	case 0:
		return group + `\K` + part()
	case 1:
		return "(?<=" + s.behind() + ")" + group + "(?=" + s.pick(s.Atoms) + ")"
	case 2:
		return group + s.pick([]string{"", "", ".*", ".*?", `\W+`, `.*\b`}) + `\1` + s.pick([]string{"", "+", part()})
	case 3:
		return part() + group
	}
	return s.pick([]string{"", part()}) + group + part()
}

func (s *Source) perlPart(depth int) string {
	inner := func() string {
		if depth == 0 || s.IntN(2) == 0 {
			return s.pick(s.Atoms) + s.pick([]string{"", "", "+", "*", "?", s.pick(s.Atoms)})
		}
		return s.perlPart(depth - 1)
	}
	repeat := func() string {
		return s.pick([]string{"*", "+", "?", "{1,3}", "{2}"}) + s.pick([]string{"", "", "?", "+"})
	}
	var b strings.Builder
	for range 1 + s.IntN(2) {
		switch s.IntN(11) {
		case 0:
			b.WriteString(s.pick([]string{"(?=", "(?!", "(?>"}) + inner() + ")")
		case 1:
			b.WriteString(s.pick([]string{"(?<=", "(?<!"}) + s.behind() + s.pick([]string{"", "", "{1,2}", "|ab", s.behind()}) + ")")
		case 2:
			b.WriteString(s.pick([]string{`\1`, `\1`, `(?i:\1)`, `\1?`}))
		case 3:
			b.WriteString(s.pick([]string{"(", "(?:"}) + "(?!" + inner() + ")" + s.pick(s.Atoms) + ")" + repeat())
		case 4:
			b.WriteString(s.pick([]string{"(", "(?:", "(?>a", "(?>."}) + inner() + "|b" + inner() + ")" + s.pick([]string{"", repeat()}))
		case 5:
			b.WriteString("(?(" + s.pick([]string{"1", "?=a", "?<!b"}) + ")" + inner() + "|" + inner() + ")")
		case 6:
			b.WriteString(s.pick(s.Looks))
		case 7:
			b.WriteString(s.pick(s.Atoms))
		default:
			b.WriteString(s.pick(s.Atoms) + repeat())
		}
	}
	return b.String()
}

// behind returns an atom for a look-behind. It matches no newline, which ripgrep would let it see before a line.
func (s *Source) behind() string { return strings.Replace(s.pick(s.Atoms), "[^", `[^\n`, 1) }
