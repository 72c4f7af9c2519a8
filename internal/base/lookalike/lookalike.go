// Package lookalike finds texts that differ only in ways that a reader cannot see:
// in Unicode form, or in the kind of space.
package lookalike

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Key returns the same string for texts that look alike.
func Key(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case r < utf8.RuneSelf:
			return r
		case unicode.Is(unicode.Zs, r):
			return ' '
		case r == '\u200b' || r == '\u2060': // spaces of no width
			return -1
		}
		return r
	}, text))
}

// Among returns the one of names that looks like name but is spelled otherwise, or "".
func Among(names []string, name string) string {
	key := Key(name)
	for _, other := range names {
		if other != name && Key(other) == key {
			return other
		}
	}
	return ""
}

// Spell returns text with each character outside ASCII as an escape.
func Spell(text string) string { return fmt.Sprintf("%+q", text) }

// Explain says how name differs from a name that looks like it.
func Explain(name string) string {
	return "a look-alike in another Unicode form or with another kind of space, spelled " + Spell(name)
}
