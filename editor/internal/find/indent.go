package find

import (
	"bytes"
	"slices"
	"strings"
)

func blank(line []byte) bool { return len(bytes.TrimSpace(line)) == 0 }

func indentOf(line []byte) string { return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))]) }

// indents returns the indent of each line that is not blank.
func indents(lines [][]byte) (all []string) {
	for _, line := range lines {
		if !blank(line) {
			all = append(all, indentOf(line))
		}
	}
	return all
}

// A Shift takes lines from the depth at which a caller wrote them to the file's.
// The zero Shift leaves them as they are.
type Shift struct {
	level, fileLevel string // one level of indent, where one side has tabs and the other spaces
	drop, add        string // at the start of each line
}

// NewShift returns the one shift that turns the indents of quoted into those of actual, the file's
// lines that they stand for. If there is none, their nesting differs. written is the caller's new text.
func NewShift(quoted, actual, written [][]byte) (Shift, bool) {
	from, to, fresh := indents(quoted), indents(actual), indents(written)
	if slices.Equal(from, to) {
		return Shift{}, true
	}
	if len(from) != len(to) {
		return Shift{}, false
	}
	for _, s := range conversions(from, to, fresh) {
		first := s.convert(from[0])
		if add, deeper := strings.CutSuffix(to[0], first); deeper {
			s.add = add
		} else {
			s.drop = strings.TrimSuffix(first, to[0])
		}
		if slices.EqualFunc(from, to, s.turns) {
			return s, true
		}
	}
	return Shift{}, false
}

// conversions returns the ways to turn the caller's kind of indent into the file's, the likeliest first.
func conversions(from, to, fresh []string) (all []Shift) {
	uses := func(indents []string, start string) bool {
		return slices.ContainsFunc(indents, func(indent string) bool { return strings.HasPrefix(indent, start) })
	}
	switch callers := slices.Concat(from, fresh); {
	case uses(to, "\t") && uses(callers, "  "):
		for _, width := range [...]int{smallestStep(fresh), tabWidth(to[0], from[0]), 4, 2, 8, 3} {
			if width > 1 {
				all = append(all, Shift{level: strings.Repeat(" ", width), fileLevel: "\t"})
			}
		}
	case uses(to, " ") && uses(callers, "\t"):
		for _, width := range [...]int{min(tabWidth(from[0], to[0]), 4), 4, 2, 8, 3} {
			if width > 1 {
				all = append(all, Shift{level: "\t", fileLevel: strings.Repeat(" ", width)})
			}
		}
	}
	return append(all, Shift{})
}

// tabWidth returns the width at which an indent of tabs is as deep as one of spaces, or 0.
func tabWidth(tabs, spaces string) int {
	if tabs == "" || len(spaces)%len(tabs) != 0 {
		return 0
	}
	return len(spaces) / len(tabs)
}

// smallestStep returns the least change of depth from one line to the next, or 0. A step of one is alignment.
func smallestStep(indents []string) (least int) {
	for i := 1; i < len(indents); i++ {
		a, b := len(indents[i-1]), len(indents[i])
		if step := max(a-b, b-a); step > 1 && (least == 0 || step < least) {
			least = step
		}
	}
	return least
}

func (s Shift) convert(indent string) string {
	if s.level == "" {
		return indent
	}
	return strings.ReplaceAll(indent, s.level, s.fileLevel)
}

func (s Shift) indent(from string) (string, bool) {
	rest, ok := strings.CutPrefix(s.convert(from), s.drop)
	return s.add + rest, ok
}

func (s Shift) turns(from, to string) bool {
	got, ok := s.indent(from)
	return ok && got == to
}

// OneSpaceDeeper reports whether all that the shift does is to add one space.
func (s Shift) OneSpaceDeeper() bool { return s == Shift{add: " "} }

// Apply shifts a line. It fails for one that would end up left of the margin.
func (s Shift) Apply(line []byte) ([]byte, bool) {
	if s == (Shift{}) || blank(line) {
		return line, true
	}
	from := indentOf(line)
	to, ok := s.indent(from)
	return append([]byte(to), line[len(from):]...), ok
}

func (s Shift) applyAll(lines [][]byte) (result []byte, ok bool) {
	for _, line := range lines {
		shifted, ok := s.Apply(line)
		if !ok {
			return nil, false
		}
		result = append(result, shifted...)
	}
	return result, true
}

func split(b []byte) [][]byte { return slices.Collect(bytes.Lines(b)) }

// Reindent moves new, which was written to fit old, to the depth of matched, the
// file's lines that old stands for. It fails unless all of them shift alike.
func Reindent(new, old, matched []byte) ([]byte, bool) {
	quoted, actual, written := split(old), split(matched), split(new)
	s, ok := NewShift(quoted, actual, written)
	if !ok {
		return nil, false
	}
	from, to, fresh := indents(quoted), indents(actual), indents(written)
	if len(fresh) > 0 && fresh[0] == to[0] && fresh[0] != from[0] && !bytes.Contains(old, written[0]) {
		return new, true // it was written at the file's depth
	}
	return s.applyAll(written)
}
