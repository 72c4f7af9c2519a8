package search

import (
	"errors"
	"fmt"
	"io"
)

const (
	// bufferSize is ripgrep's. It decides which lines before a NUL are still searched.
	bufferSize = 64 << 10

	hugeBuffer = 2 << 20   // beyond which a buffer serves only one file
	maxRead    = 16 << 20  // so that a search can be stopped between two reads
	busyPipe   = 512 << 10 // bytes, after which a pipe is widened
)

// An input is a reader, and the buffer that holds the part of it at hand.
type input struct {
	Source
	buf  []byte // its length is what has been read
	huge bool   // buf is from growHuge
	eof  bool

	pipe  io.Reader // the source, if it is live and not yet widened
	total int       // read until then
}

// read reads once into the buffer's free room, which it makes first if there is none.
func (in *input) read() error {
	if len(in.buf) == cap(in.buf) {
		if err := in.grow(); err != nil {
			return err
		}
	}
	n, err := in.Reader.Read(in.buf[len(in.buf):min(len(in.buf)+maxRead, cap(in.buf))])
	in.buf = in.buf[:len(in.buf)+n]
	if in.pipe != nil {
		in.total += n
		if in.total >= busyPipe {
			widenPipe(in.pipe)
			in.pipe = nil
		}
	}
	in.eof = errors.Is(err, io.EOF)
	if in.eof {
		return nil
	}
	return err
}

func (in *input) grow() error {
	size := 3 * cap(in.buf)
	if size <= hugeBuffer {
		in.buf = append(make([]byte, 0, size), in.buf...)
		return nil
	}
	grown, err := growHuge(in.buf, in.huge, size)
	if err != nil {
		return fmt.Errorf("no memory for more than %d bytes that must be searched at once: %w", len(in.buf), err)
	}
	in.buf, in.huge = grown, true
	return nil
}

func (in *input) free() {
	if in.huge {
		freeHuge(in.buf)
	}
}
