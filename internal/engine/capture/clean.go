package capture

import (
	"bytes"
	"strings"
)

const (
	escape = 0x1b
	bell   = 0x07
)

// clean returns output as valid UTF-8, without its escape sequences.
func clean(output []byte) string {
	var text strings.Builder
	text.Grow(len(output))
	for {
		before, after, found := bytes.Cut(output, []byte{escape})
		text.Write(before)
		if !found {
			return strings.ToValidUTF8(text.String(), "\uFFFD")
		}
		output = after[sequenceLength(after):]
	}
}

// sequenceLength returns how much of b, which follows an ESC, belongs to it, by ECMA-48:
//
//	[ (0x20-0x3f)* (0x40-0x7e)        a control sequence: colours, cursor moves
//	(] P X ^ _) text (BEL | ESC \)    a string: titles, links
//	(0x20-0x2f)* (0x30-0x7e)          the rest
func sequenceLength(b []byte) int {
	switch {
	case len(b) == 0:
		return 0
	case b[0] == '[':
		return 1 + throughFinal(b[1:], 0x40)
	case strings.IndexByte("]PX^_", b[0]) < 0:
		return throughFinal(b, 0x30)
	}
	// A string that is never closed must not swallow the output after it.
	switch end := bytes.IndexAny(b, "\a\x1b\n"); {
	case end < 0 || b[end] == '\n':
		return 1
	case b[end] == bell:
		return end + 1
	default:
		return end // ESC \ is a sequence in its own right
	}
}

// throughFinal skips printable bytes, up to and with the first that is at least firstFinal.
func throughFinal(b []byte, firstFinal byte) int {
	for i, c := range b {
		if c < ' ' || c > '~' {
			return i
		} else if c >= firstFinal {
			return i + 1
		}
	}
	return len(b)
}
