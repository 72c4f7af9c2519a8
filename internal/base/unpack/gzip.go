package unpack

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
)

func gunzip(r io.Reader) (io.ReadCloser, error) {
	packed := bufio.NewReader(r)
	member, err := gzip.NewReader(packed)
	if err != nil {
		return nil, fmt.Errorf("not a gzip file: %w", err)
	}
	member.Multistream(false)
	return &lateError{r: &members{packed, member}}, nil
}

// members reads the members of a gzip file in turn. As gzip does, it passes over the zeros that tar pads a file with.
type members struct {
	packed *bufio.Reader
	member *gzip.Reader
}

func (m *members) Read(b []byte) (int, error) {
	n, err := m.member.Read(b)
	if !errors.Is(err, io.EOF) {
		return n, err
	}
	for c := byte(0); c == 0; {
		if c, err = m.packed.ReadByte(); err != nil {
			return n, err
		}
	}
	_ = m.packed.UnreadByte()
	err = m.member.Reset(m.packed)
	m.member.Multistream(false)
	return n, err
}

// A lateError gives an error only after the bytes that came with it, so that a damaged file is searched as far as it goes.
type lateError struct {
	r   io.Reader
	err error
}

func (l *lateError) Read(b []byte) (n int, err error) {
	if l.err == nil {
		n, l.err = l.r.Read(b)
	}
	if n > 0 {
		return n, nil
	}
	return 0, l.err
}

func (*lateError) Close() error { return nil }
