package textfile

import (
	"bufio"
	"bytes"
)

// endsLinesInCR reports whether a text starts with lines that end in CR alone, as the classic Mac OS wrote them.
// One LF among them is taken for another program's. With more, the CRs are the strays, and lines count as they do in a search.
func endsLinesInCR(text []byte) bool {
	head := text[:min(len(text), BlockSize)]
	before, after, hasLF := bytes.Cut(head, []byte("\n"))
	switch {
	case !hasLF:
		return bytes.IndexByte(head, '\r') >= 0
	case bytes.IndexByte(after, '\n') >= 0:
		return false
	}
	cr := []byte("\r")
	return bytes.Count(bytes.TrimRight(before, "\r"), cr)+bytes.Count(after, cr) > 1
}

// replaceLoneCRs turns each CR of b that no LF follows into an LF.
func replaceLoneCRs(b []byte) {
	for i, c := range b {
		if c == '\r' && (i+1 == len(b) || b[i+1] != '\n') {
			b[i] = '\n'
		}
	}
}

// SplitAtCR returns a text whose lines end in CR alone as a copy with newlines, and any other as it is. Offsets stay the same.
func SplitAtCR(text []byte) []byte {
	if !endsLinesInCR(text) {
		return text
	}
	text = bytes.Clone(text)
	replaceLoneCRs(text)
	return text
}

// SplitAtCR takes carriage returns for newlines if the text's lines end in CR alone, and reports whether they do.
// Call it before any line is passed.
func (s *Scanner) SplitAtCR() bool {
	head, _ := s.in.Peek(s.in.Size()) // an error comes again with the next read
	if !endsLinesInCR(head) {
		return false
	}
	s.in = bufio.NewReaderSize(crToNewline{s.in}, s.in.Size())
	return true
}

type crToNewline struct{ in *bufio.Reader }

func (r crToNewline) Read(b []byte) (int, error) {
	n, err := r.in.Read(b)
	end := n
	if n > 0 && b[n-1] == '\r' {
		if next, _ := r.in.Peek(1); string(next) == "\n" {
			end--
		}
	}
	replaceLoneCRs(b[:end])
	return n, err
}
