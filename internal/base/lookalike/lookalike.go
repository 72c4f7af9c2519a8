// Package lookalike finds texts that differ only in ways that a reader cannot see:
// in Unicode form, or in the kind of space.
package lookalike

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Key returns the same string for texts that look alike.
func Key(text string) string {
	if isASCII(text) {
		return text
	}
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

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// Pattern returns a regular expression for text and the texts that look like it, or "" if there are no others.
// What varies is spelled in ASCII, so that a reader can copy it.
func Pattern(text string) string {
	var pattern strings.Builder
	varies := false
	for rest := Key(text); rest != ""; {
		end := norm.NFC.NextBoundaryInString(rest, true)
		composed := rest[:end]
		rest = rest[end:]
		switch decomposed := norm.NFD.String(composed); {
		case composed == " ":
			pattern.WriteString(`\p{Zs}`)
		case composed != decomposed:
			fmt.Fprintf(&pattern, "(?:%s|%s)", codePoints(composed), codePoints(decomposed))
		default:
			pattern.WriteString(regexp.QuoteMeta(composed))
			continue
		}
		varies = true
	}
	if !varies && Key(text) == text {
		return ""
	}
	return pattern.String()
}

func codePoints(text string) string {
	var escapes strings.Builder
	for _, r := range text {
		fmt.Fprintf(&escapes, `\x{%X}`, r)
	}
	return escapes.String()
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
