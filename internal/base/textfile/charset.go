package textfile

import (
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/transform"

	"adze/internal/base/fault"
)

// Charset returns the encoding that a label of the WHATWG Encoding Standard names, or nil.
// The labels of its "replacement" encoding, which decodes nothing, name none here.
func Charset(label string) encoding.Encoding {
	named, err := htmlindex.Get(label)
	if err != nil || named == encoding.Replacement {
		return nil
	}
	if table, ok := named.(*charmap.Charmap); ok {
		return withControls{table}
	}
	return named
}

// ParseEncoding is Charset for the value of an encoding parameter. It returns nil for "".
func ParseEncoding(label string) (encoding.Encoding, error) {
	named := Charset(label)
	if named == nil && label != "" {
		return nil, fault.New(fault.Invalid, "unknown encoding %q; use a label of the WHATWG Encoding Standard, such as windows-1252, latin1, shift_jis, gbk, euc-kr or utf-16le", label)
	}
	return named, nil
}

// withControls decodes the bytes 0x80 to 0x9F that a table leaves out as the standard does: as themselves.
type withControls struct{ *charmap.Charmap }

func (t withControls) NewDecoder() *encoding.Decoder { return &encoding.Decoder{Transformer: t} }

func (withControls) Reset() {}

func (t withControls) Transform(dst, src []byte, _ bool) (nDst, nSrc int, err error) {
	for i, c := range src {
		r := t.DecodeByte(c)
		if r == utf8.RuneError && c < 0xA0 {
			r = rune(c)
		}
		if nDst+utf8.RuneLen(r) > len(dst) {
			return nDst, i, transform.ErrShortDst
		}
		nDst += utf8.EncodeRune(dst[nDst:], r)
	}
	return nDst, len(src), nil
}
