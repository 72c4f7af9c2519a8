package textfile

import (
	"encoding/binary"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// BOM is the byte-order mark in UTF-8.
const BOM = "\uFEFF"

// A Mark is the byte-order mark with which a file starts, or "".
type Mark string

const (
	utf16LE Mark = "\xff\xfe"
	utf16BE Mark = "\xfe\xff"
)

// MarkOf returns the mark at the start of head.
func MarkOf[T ~string | ~[]byte](head T) Mark {
	for _, mark := range [...]Mark{BOM, utf16LE, utf16BE} {
		if len(head) >= len(mark) && string(head[:len(mark)]) == string(mark) {
			return mark
		}
	}
	return ""
}

// TrimBOM returns a UTF-8 text without its mark.
func TrimBOM[T ~string | ~[]byte](text T) T {
	if MarkOf(text) == BOM {
		return text[len(BOM):]
	}
	return text
}

// UTF16 reports whether the mark is UTF-16's, in either byte order.
func (m Mark) UTF16() bool { return m == utf16LE || m == utf16BE }

// Encoding returns the encoding of a text behind a UTF-16 mark, and nil for any other.
func (m Mark) Encoding() encoding.Encoding {
	switch m {
	case utf16LE:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case utf16BE:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

func (m Mark) byteOrder() byteOrder {
	if m == utf16BE {
		return binary.BigEndian
	}
	return binary.LittleEndian
}
