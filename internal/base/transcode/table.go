package transcode

import (
	"encoding/binary"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"adze/internal/base/simd"
)

// An entry is up to three bytes of UTF-8, with their number in the top byte. 0 is none.
type entry uint32

func (e entry) store(dst []byte, at int) (next int) {
	binary.LittleEndian.PutUint32(dst[at:at+4:at+4], uint32(e))
	return at + int(e>>24)
}

// A table remembers what a decoder makes of single bytes, and of the pairs that the text has held.
type table struct {
	decoder *encoding.Decoder
	singles [256]entry
	pairs   *[1 << 16]entry
}

// newTable returns nil unless enc leaves ASCII as it is. An encoding with a
// state fails that test, as it needs some ASCII character to switch.
func newTable(enc encoding.Encoding) *table {
	t := &table{decoder: enc.NewDecoder()}
	for c := range t.singles {
		t.singles[c] = t.ask([]byte{byte(c)})
		if c < utf8.RuneSelf && t.singles[c] != entry(1<<24|c) {
			return nil
		}
	}
	return t
}

// ask returns what src decodes to, if that does not depend on what follows it and fits an entry.
func (t *table) ask(src []byte) entry {
	var out [4]byte
	written, read, _ := t.decoder.Transform(out[:3], src, false) // read tells of any error
	if read < len(src) {
		return 0
	}
	out[3] = byte(written)
	return entry(binary.LittleEndian.Uint32(out[:]))
}

func (t *table) decode(dst, src []byte, atEOF bool) (written, read int) {
	for stretch := 2; read < len(src); {
		ascii := simd.CopyASCII(dst[written:], src[read:])
		written, read = written+ascii, read+ascii
		stretch = nextStretch(stretch, ascii)
		if stretch == 2 && read < len(src) && t.singles[src[read]] != 0 { // as in most Western text
			written, read = t.singles[src[read]].store(dst, written), read+1
			continue
		}
		w, r := t.decodeKnown(dst[written:], src[read:min(read+stretch, len(src))])
		if r == 0 && read < len(src) {
			w, r = t.decodeNew(dst[written:], src[read:], atEOF)
		}
		if r == 0 {
			break
		}
		written, read = written+w, read+r
	}
	return written, read
}

// decodeKnown decodes up to the first character that is in neither table. It is the hot loop.
func (t *table) decodeKnown(dst, src []byte) (written, read int) {
	for pairs := t.pairs; read < len(src); read++ {
		e := t.singles[src[read]]
		if e == 0 {
			if pairs == nil || read+1 >= len(src) {
				break
			}
			e = pairs[uint16(src[read])<<8|uint16(src[read+1])]
			if e == 0 {
				break
			}
			read++
		}
		written = e.store(dst, written)
	}
	return written, read
}

// decodeNew decodes at least the first character of src, unless that is unfinished.
func (t *table) decodeNew(dst, src []byte, atEOF bool) (written, read int) {
	const longest = 4 // bytes of a character
	if len(src) >= 2 {
		if e := t.ask(src[:2]); e != 0 {
			if t.pairs == nil {
				t.pairs = new([1 << 16]entry)
			}
			t.pairs[binary.BigEndian.Uint16(src)] = e
			return e.store(dst, 0), 2
		}
	}
	written, read, _ = t.decoder.Transform(dst, src[:min(len(src), longest)], atEOF && len(src) <= longest) // it can only want more input
	return written, read
}
