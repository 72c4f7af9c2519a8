package transcode

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"adze/internal/base/simd"
)

// decodeUTF8 copies text, with U+FFFD for what is not valid.
func decodeUTF8(dst, src []byte, atEOF bool) (written, read int) {
	whole := len(src)
	for back := 1; back <= min(utf8.UTFMax-1, len(src)) && !atEOF; back++ {
		if tail := src[len(src)-back:]; utf8.RuneStart(tail[0]) && !utf8.FullRune(tail) {
			whole = len(src) - back
		}
	}
	if utf8.Valid(src[:whole]) {
		return copy(dst, src[:whole]), whole
	}
	written, read, _ = unicode.UTF8.NewDecoder().Transform(dst, src, atEOF) // it can only want more input
	return written, read
}

func decodeUTF16(dst, src []byte, atEOF, bigEndian bool) (written, read int) {
	swap := 0
	if bigEndian {
		swap = 8
	}
	unit := func(at int) rune { return rune(bits.RotateLeft16(binary.LittleEndian.Uint16(src[at:]), swap)) }
	for stretch := 2; read+2 <= len(src); {
		ascii := simd.NarrowASCII(dst[written:], src[read:], bigEndian)
		written, read = written+ascii, read+2*ascii
		stretch = nextStretch(stretch, ascii)
		w, r := decodePlane(dst[written:], src[read:min(read+stretch, len(src))], swap)
		written, read = written+w, read+r
		if r > 0 || read+2 > len(src) {
			continue
		}
		char, size := utf8.RuneError, 2
		if read+4 <= len(src) {
			char = utf16.DecodeRune(unit(read), unit(read+2))
		} else if !atEOF {
			return written, read
		}
		if char != utf8.RuneError {
			size = 4
		}
		written, read = written+utf8.EncodeRune(dst[written:], char), read+size
	}
	if atEOF && read < len(src) {
		written, read = written+utf8.EncodeRune(dst[written:], utf8.RuneError), len(src)
	}
	return written, read
}

// decodePlane decodes code units up to the first surrogate. It has no branch between
// one byte and two, which in most alphabets would go wrong twice for each word.
func decodePlane(dst, src []byte, swap int) (written, read int) {
	for ; read+1 < len(src); read += 2 {
		c := uint32(bits.RotateLeft16(uint16(src[read])|uint16(src[read+1])<<8, swap))
		form, size := 0x80C0|c>>6|c&0x3F<<8, 2
		if c < utf8.RuneSelf {
			form = c
		}
		if c < utf8.RuneSelf {
			size = 1
		}
		if c >= 0x800 {
			if utf16.IsSurrogate(rune(c)) {
				break
			}
			form, size = 0x8080E0|c>>12|c>>6&0x3F<<8|c&0x3F<<16, 3
		}
		binary.LittleEndian.PutUint32(dst[written:written+4:written+4], form)
		written += size
	}
	return written, read
}
