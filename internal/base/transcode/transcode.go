// Package transcode turns text into UTF-8 as the decoders of x/text do, but fast enough
// to search: ASCII passes through a vector kernel, and other characters through a table.
package transcode

import (
	"errors"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

const (
	// pieceSize is how much input one Read decodes. It is ripgrep's, and
	// decides which lines before a NUL are still searched.
	pieceSize = 8 << 10

	readSize = 64 << 10

	// maxOutput is the room that a piece needs: each byte may become three, and stores are four wide.
	maxOutput = 3*pieceSize + 4
)

// nextStretch returns how many bytes to decode singly after a run of ASCII. While
// those runs are too short to be worth a call of the kernel, it is called ever more rarely.
func nextStretch(last, ascii int) int {
	const shortRun, longest = 8, 512
	if ascii >= shortRun {
		return 2
	}
	return min(2*last, longest)
}

// A decodeFunc decodes src, but for an unfinished last character unless atEOF is set. dst has room for all of it.
type decodeFunc func(dst, src []byte, atEOF bool) (written, read int)

// A Reader decodes one input after another, and keeps its buffers and tables between them.
type Reader struct {
	encoding encoding.Encoding
	decode   decodeFunc

	source   io.Reader
	err      error  // of source
	buf, raw []byte // raw is the part of buf that is not decoded yet

	spare, pending []byte // likewise, output for which a caller had no room
}

// Open returns the text of head and then rest, which may be nil. It is valid until the next call.
func (r *Reader) Open(enc encoding.Encoding, head []byte, rest io.Reader) io.Reader {
	if enc != r.encoding {
		r.encoding, r.decode = enc, decoderFor(enc)
	}
	if len(r.buf) < len(head)+pieceSize {
		r.buf = make([]byte, max(readSize, len(head))+pieceSize)
	}
	r.source, r.raw, r.pending, r.err = rest, r.buf[:copy(r.buf, head)], nil, nil
	if rest == nil {
		r.err = io.EOF
	}
	if r.decode == nil {
		return enc.NewDecoder().Reader(rawReader{r})
	}
	return r
}

// decoderFor returns nil for an encoding that has no fast decoder.
func decoderFor(enc encoding.Encoding) decodeFunc {
	switch enc {
	case unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM):
		return func(dst, src []byte, atEOF bool) (int, int) { return decodeUTF16(dst, src, atEOF, false) }
	case unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM):
		return func(dst, src []byte, atEOF bool) (int, int) { return decodeUTF16(dst, src, atEOF, true) }
	case unicode.UTF8:
		return decodeUTF8
	}
	if t := newTable(enc); t != nil {
		return t.decode
	}
	return nil
}

// Read implements io.Reader. It waits for input only if it has nothing to give.
func (r *Reader) Read(p []byte) (int, error) {
	for len(r.pending) == 0 {
		dst := p
		if len(p) < maxOutput {
			if r.spare == nil {
				r.spare = make([]byte, maxOutput)
			}
			dst = r.spare
		}
		piece := r.raw[:min(len(r.raw), pieceSize)]
		written, read := r.decode(dst, piece, errors.Is(r.err, io.EOF) && len(piece) == len(r.raw))
		r.raw = r.raw[read:]
		switch {
		case written > 0 && len(p) >= maxOutput:
			return written, nil
		case written > 0:
			r.pending = dst[:written]
		case r.err != nil:
			return 0, r.err
		default:
			r.fill()
		}
	}
	n := copy(p, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}

func (r *Reader) fill() {
	kept := copy(r.buf, r.raw)
	n, err := r.source.Read(r.buf[kept:][:readSize])
	r.raw, r.err = r.buf[:kept+n], err
}

// A rawReader gives the input of a Reader as it is.
type rawReader struct{ *Reader }

func (r rawReader) Read(p []byte) (int, error) {
	if len(r.raw) == 0 && r.err == nil {
		r.fill()
	}
	if len(r.raw) == 0 {
		return 0, r.err
	}
	n := copy(p, r.raw)
	r.raw = r.raw[n:]
	return n, nil
}
