package ignore

import (
	"errors"
	"fmt"
	"strings"
)

type byteSet [4]uint64

func (s *byteSet) has(c byte) bool { return s[c>>6]&(1<<(c&63)) != 0 }
func (s *byteSet) add(c byte)      { s[c>>6] |= 1 << (c & 63) }

func (s *byteSet) addAll(other byteSet) {
	for i := range s {
		s[i] |= other[i]
	}
}

func (s *byteSet) invert() {
	for i := range s {
		s[i] = ^s[i]
	}
}

func (s *byteSet) fold() {
	for c := byte('a'); c <= 'z'; c++ {
		if upper := c - 'a' + 'A'; s.has(c) || s.has(upper) {
			s.add(c)
			s.add(upper)
		}
	}
}

var errUnclosedClass = errors.New("a '[' is never closed; write [[] for the character")

// parseClass reads the bracket expression that s starts with, and returns its length.
func parseClass(s string, fold bool) (set byteSet, n int, err error) {
	first := 1
	negated := len(s) > 1 && (s[1] == '!' || s[1] == '^')
	if negated {
		first++
	}
	for i := first; i < len(s); i++ {
		if s[i] == ']' && i > first {
			if fold {
				set.fold()
			}
			if negated {
				set.invert()
			}
			return set, i + 1, nil
		}
		ranges, width := posixClass(s[i:])
		switch {
		case width > 0:
			i += width - 1
		case i+2 < len(s) && s[i+1] == '-' && s[i+2] != ']':
			if s[i] > s[i+2] && s[i] < 0x80 {
				return set, 0, fmt.Errorf("the range %q runs backwards", s[i:i+3])
			}
			ranges = s[i:i+1] + s[i+2:i+3]
			i += 2
		default:
			set.add(s[i])
		}
		for ; ranges != ""; ranges = ranges[2:] {
			for c := int(ranges[0]); c <= int(ranges[1]); c++ {
				set.add(byte(c))
			}
		}
	}
	return set, 0, errUnclosedClass
}

// posixClass reads a name such as [:digit:] from the start of s, and returns its bytes as pairs of bounds.
func posixClass(s string) (ranges string, width int) {
	if !strings.HasPrefix(s, "[:") {
		return "", 0
	}
	for _, class := range [...]struct{ name, ranges string }{
		{"[:alnum:]", "09AZaz"}, {"[:alpha:]", "AZaz"}, {"[:blank:]", "\t\t  "}, {"[:cntrl:]", "\x00\x1f\x7f\x7f"},
		{"[:digit:]", "09"}, {"[:graph:]", "!~"}, {"[:lower:]", "az"}, {"[:print:]", " ~"},
		{"[:punct:]", "!/:@[`{~"}, {"[:space:]", "\t\r  "}, {"[:upper:]", "AZ"}, {"[:xdigit:]", "09AFaf"},
	} {
		if strings.HasPrefix(s, class.name) {
			return class.ranges, len(class.name)
		}
	}
	return "", 0
}
