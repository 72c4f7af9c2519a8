package text

import "bytes"

// The line endings. A CR alone ends no line.
const (
	LF   = "\n"
	CRLF = "\r\n"
)

// Chomp returns a line without its ending.
func Chomp(line []byte) []byte {
	n := len(line)
	switch {
	case n > 1 && line[n-1] == '\n' && line[n-2] == '\r':
		return line[:n-2]
	case n > 0 && line[n-1] == '\n':
		return line[:n-1]
	}
	return line
}

// Ended reports whether b ends in a newline.
func Ended(b []byte) bool { return len(b) > 0 && b[len(b)-1] == '\n' }

// Count returns the number of lines in b. A last newline starts no line.
func Count(b []byte) int {
	n := bytes.Count(b, []byte(LF))
	if len(b) > 0 && !Ended(b) {
		n++
	}
	return n
}

// SkipLines returns the offset that lies n lines after offset, or the end of b.
func SkipLines(b []byte, offset, n int) int {
	for line := range bytes.Lines(b[offset:]) {
		if n <= 0 {
			break
		}
		offset, n = offset+len(line), n-1
	}
	return offset
}

// Lines is a text and where its lines start. A last newline starts no line.
type Lines struct {
	Body   []byte
	starts []int32 // and the text's end; decoding a file of the largest size still fits
}

// Split finds the lines of body.
func Split(body []byte) Lines {
	starts := make([]int32, 1, bytes.Count(body, []byte(LF))+2)
	for line := range bytes.Lines(body) {
		starts = append(starts, starts[len(starts)-1]+int32(len(line)))
	}
	return Lines{body, starts}
}

// Len returns the number of lines.
func (l Lines) Len() int { return len(l.starts) - 1 }

// Start returns the offset of line i, counted from 0; that of line Len is the text's end.
func (l Lines) Start(i int) int { return int(l.starts[i]) }

// At returns line i with its ending.
func (l Lines) At(i int) []byte { return l.Body[l.starts[i]:l.starts[i+1]] }

// Endings tells which ending new lines take at rising offsets of one text.
type Endings struct {
	Body []byte

	until  int // the answer holds below this offset
	ending string
}

// At returns the ending of the line that holds offset, or if it has none, that of the line before.
func (e *Endings) At(offset int) string {
	if offset < e.until {
		return e.ending
	}
	newline := bytes.IndexByte(e.Body[offset:], '\n')
	if newline >= 0 {
		newline += offset
		e.until = newline + 1
	} else {
		newline, e.until = bytes.LastIndexByte(e.Body, '\n'), len(e.Body)+1
	}
	e.ending = LF
	if newline > 0 && e.Body[newline-1] == '\r' {
		e.ending = CRLF
	}
	return e.ending
}

// AppendAs appends s to dst, with ending in place of each LF that has no CR.
func AppendAs(dst, s []byte, ending string) []byte {
	if ending == LF {
		return append(dst, s...)
	}
	for line := range bytes.Lines(s) {
		dst = append(dst, Chomp(line)...)
		if Ended(line) {
			dst = append(dst, ending...)
		}
	}
	return dst
}
