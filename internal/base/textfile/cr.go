package textfile

import (
	"bufio"
	"bytes"
	"io"
)

// SplitAtCR takes carriage returns for newlines if the text starts with lines that end in nothing else,
// as the classic Mac OS wrote them, and reports whether it does. Call it before any line is passed.
func (s *Scanner) SplitAtCR() bool {
	head, _ := s.in.Peek(s.in.Size()) // an error comes again with the next read
	if bytes.IndexByte(head, '\n') >= 0 || bytes.IndexByte(head, '\r') < 0 {
		return false
	}
	s.in = bufio.NewReaderSize(crToNewline{s.in}, s.in.Size())
	return true
}

type crToNewline struct{ io.Reader }

func (r crToNewline) Read(b []byte) (int, error) {
	n, err := r.Reader.Read(b)
	for i, c := range b[:n] {
		if c == '\r' {
			b[i] = '\n'
		}
	}
	return n, err
}
