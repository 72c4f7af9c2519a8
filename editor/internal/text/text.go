// Package text works on the lines of a decoded text.
package text

import "bytes"

// Binary reports whether a decoded text is no text at all.
func Binary(body []byte) bool { return bytes.IndexByte(body, 0) >= 0 }

// Fold returns the ASCII that a model types for a typographic dash, quote or space, or else r.
func Fold(r rune) rune {
	switch {
	case r >= 0x2010 && r <= 0x2015, r == 0x2212:
		return '-'
	case r >= 0x2018 && r <= 0x201b:
		return '\''
	case r >= 0x201c && r <= 0x201f:
		return '"'
	case r == 0xa0, r >= 0x2002 && r <= 0x200a, r == 0x202f, r == 0x205f, r == 0x3000:
		return ' '
	}
	return r
}
