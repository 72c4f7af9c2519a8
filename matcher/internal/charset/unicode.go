package charset

import (
	_ "embed"
	"sort"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// The tables are written by ./gen, and cost nothing until they are read.
var (
	// names has a line "PROPERTY=VALUE OFFSET" for each loosely spelled name.
	//go:embed names.txt
	names string
	// ranges holds at each OFFSET a count of ranges, then for each the gap
	// before it and its length less one, all as unsigned varints.
	//go:embed ranges.bin
	ranges string
	// folds holds sorted pairs of three-byte, big-endian code points: one
	// with other cases, and the next in the cycle of its cases.
	//go:embed folds.bin
	folds string
)

// Loose spells a property's name or value as Unicode compares them: without
// case, separators or a leading "is".
func Loose(name string) string {
	if len(name) >= 2 && strings.EqualFold(name[:2], "is") && !strings.EqualFold(name, "isc") {
		name = name[2:]
	}
	return strings.Map(func(c rune) rune {
		if c == ' ' || c == '_' || c == '-' || c >= utf8.RuneSelf {
			return -1
		}
		return rune(Lower(byte(c)))
	}, name)
}

// Named returns the binary property, general category or script of that name.
func Named(name string) (Set, bool) {
	name = Loose(name)
	for _, prefix := range [...]string{"=", "gc=", "sc="} {
		if s, ok := table(prefix + name); ok {
			return s, true
		}
	}
	return nil, false
}

// Valued returns the code points whose property has the given value.
func Valued(property, value string) (Set, bool) {
	switch property = Loose(property); property {
	case "generalcategory":
		property = "gc"
	case "script":
		property = "sc"
	case "scriptextensions":
		property = "scx"
	case "graphemeclusterbreak":
		property = "gcb"
	case "wordbreak":
		property = "wb"
	case "sentencebreak":
		property = "sb"
	case "", "class":
		return nil, false
	}
	return table(property + "=" + Loose(value))
}

// A Shorthand is one of the classes with a backslash name.
type Shorthand int

// The shorthands, in ripgrep's meaning and in PCRE2's.
const (
	Word Shorthand = iota
	Digit
	Space
	PerlWord
	PerlSpace
)

var shorthands [PerlSpace + 1]struct {
	once, tableOnce sync.Once
	set             Set
	table           *Table
}

// Set returns the class's members.
func (h Shorthand) Set() Set {
	s := &shorthands[h]
	s.once.Do(func() { s.set, _ = table("class=" + strconv.Itoa(int(h))) })
	return s.set
}

// Table returns the class's members, for many look-ups.
func (h Shorthand) Table() *Table {
	s := &shorthands[h]
	s.tableOnce.Do(func() { s.table = h.Set().Table() })
	return s.table
}

func table(key string) (Set, bool) {
	_, rest, ok := strings.Cut(names, "\n"+key+" ")
	if !ok {
		return nil, false
	}
	at, _ := strconv.Atoi(rest[:strings.IndexByte(rest, '\n')])
	varint := func() (v rune) {
		for shift := 0; ; shift += 7 {
			b := ranges[at]
			at++
			v |= rune(b&0x7F) << shift
			if b < 0x80 {
				return v
			}
		}
	}
	s := make(Set, varint())
	var last rune
	for i := range s {
		lo := last + varint()
		last = lo + varint()
		s[i] = Range{lo, last}
	}
	return s, true
}

// Lower returns c, in lower case if it is an ASCII letter.
func Lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c | 0x20
	}
	return c
}

// IsLetter reports whether c is an ASCII letter.
func IsLetter(c byte) bool { return c|0x20-'a' < 26 }

// IsWord reports whether c is an ASCII letter, digit or underscore.
func IsWord(c byte) bool { return IsLetter(c) || c-'0' < 10 || c == '_' }

// The only characters beyond ASCII that are a case of one within: of k and of s.
const (
	Kelvin = "\u212A"
	LongS  = "\u017F"
)

const foldSize = 6

func foldAt(i int) rune { return rune(folds[i])<<16 | rune(folds[i+1])<<8 | rune(folds[i+2]) }

// firstFold returns the offset of the first pair for c or a later code point.
func firstFold(c rune) int {
	return foldSize * sort.Search(len(folds)/foldSize, func(i int) bool { return foldAt(foldSize*i) >= c })
}

// Fold returns s with every other case of its members, by simple case folding.
func (s Set) Fold() Set {
	out := append(make(Set, 0, len(s)+3), s...)
	for _, r := range s {
		for i := firstFold(r.Lo); i < len(folds) && foldAt(i) <= r.Hi; i += foldSize {
			for c := foldAt(i + 3); !s.Has(c); c = foldAt(firstFold(c) + 3) {
				out = append(out, Range{c, c})
			}
		}
	}
	return Of(out...)
}

// FoldASCII returns s with the other case of its ASCII letters.
func (s Set) FoldASCII() Set {
	out := append(make(Set, 0, len(s)+2), s...)
	for _, r := range s {
		for _, a := range [...]rune{'A', 'a'} {
			if lo, hi := max(r.Lo, a), min(r.Hi, a+25); lo <= hi {
				out = append(out, Range{lo ^ 0x20, hi ^ 0x20})
			}
		}
	}
	return Of(out...)
}
