package textfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrNotUnicode refuses bytes that cannot be converted to a file's encoding.
var ErrNotUnicode = errors.New("the file is not UTF-8, so the new text must be converted, and that is not valid UTF-8")

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

// A Form is how a text is stored. The zero Form stores its bytes as they are.
type Form struct {
	mark  Mark
	odd   []byte            // half a unit at the end of UTF-16
	named encoding.Encoding // of a text without a mark
}

// Converted reports whether the text is stored in another encoding than UTF-8.
func (f Form) Converted() bool { return f.mark.UTF16() || f.named != nil }

// Marked reports whether the text is stored behind a byte-order mark.
func (f Form) Marked() bool { return f.mark != "" }

// Decode returns content without its byte-order mark, and as UTF-8 if the mark is
// UTF-16's. All other bytes stay as they are, valid or not.
func Decode(content []byte) ([]byte, Form) {
	mark := MarkOf(content)
	body := content[len(mark):]
	if !mark.UTF16() {
		return body, Form{mark: mark}
	}
	whole := len(body) &^ 1
	return decodeUTF16(body[:whole], mark.byteOrder()), Form{mark: mark, odd: body[whole:]}
}

// DecodeAs is Decode for content in a named encoding, which may be nil. A byte-order mark outranks the name.
// It refuses content that Encode would not give back, since an edit would change bytes that it did not name.
func DecodeAs(content []byte, named encoding.Encoding) ([]byte, Form, error) {
	if named == nil || named == unicode.UTF8 || MarkOf(content) != "" {
		body, form := Decode(content)
		return body, form, nil
	}
	body, err := named.NewDecoder().Bytes(content)
	if err != nil {
		return nil, Form{}, err
	}
	again, _, _ := transform.Bytes(named.NewEncoder(), body) // it stops at what it cannot encode
	if bytes.Equal(again, content) {
		return body, Form{named: named}, nil
	}
	same := 0
	for same < min(len(again), len(content)) && again[same] == content[same] {
		same++
	}
	line := bytes.Count(content[:same], []byte{'\n'}) + 1
	return nil, Form{}, fmt.Errorf("line %d holds bytes that the named encoding would not write back as they are; check that it is the file's encoding", line)
}

// Encode is the inverse of Decode and DecodeAs.
func (f Form) Encode(body []byte) ([]byte, error) {
	switch {
	case f.named != nil:
		return encodeNamed(body, f.named)
	case f.mark.UTF16():
		return f.encodeUTF16(body)
	case f.Marked():
		return slices.Concat([]byte(f.mark), body), nil
	}
	return body, nil
}

func encodeNamed(body []byte, named encoding.Encoding) ([]byte, error) {
	if !utf8.Valid(body) {
		return nil, ErrNotUnicode
	}
	content, done, err := transform.Bytes(named.NewEncoder(), body)
	if err != nil {
		r, _ := utf8.DecodeRune(body[done:])
		return nil, fmt.Errorf("the named encoding has no %#U; leave it out, or write it as an escape", r)
	}
	return content, nil
}

// decodeUTF16 gives an unpaired surrogate the three bytes of its number. Library
// decoders replace it, which would change a part of the file that no edit named.
func decodeUTF16(units []byte, order byteOrder) []byte {
	body := make([]byte, 0, len(units)/2)
	for i := 0; i < len(units); i += 2 {
		r := rune(order.Uint16(units[i:]))
		if utf16.IsSurrogate(r) && i+4 <= len(units) {
			if pair := utf16.DecodeRune(r, rune(order.Uint16(units[i+2:]))); pair != utf8.RuneError {
				r, i = pair, i+2
			}
		}
		if utf16.IsSurrogate(r) {
			body = append(body, 0xed, 0x80|byte(r>>6)&0x3f, 0x80|byte(r)&0x3f)
		} else {
			body = utf8.AppendRune(body, r)
		}
	}
	return body
}

func (f Form) encodeUTF16(body []byte) ([]byte, error) {
	order := f.mark.byteOrder()
	content := append(make([]byte, 0, 2*len(body)+3), f.mark...)
	for len(body) > 0 {
		r, size := utf8.DecodeRune(body)
		if r == utf8.RuneError && size == 1 {
			if len(body) < 3 || body[0] != 0xed || body[1]&0xe0 != 0xa0 || body[2]&0xc0 != 0x80 {
				return nil, ErrNotUnicode
			}
			r, size = 0xd000|rune(body[1]&0x3f)<<6|rune(body[2]&0x3f), 3
		}
		if r > 0xffff {
			var high rune
			high, r = utf16.EncodeRune(r)
			content = order.AppendUint16(content, uint16(high))
		}
		content, body = order.AppendUint16(content, uint16(r)), body[size:]
	}
	return append(content, f.odd...), nil
}
