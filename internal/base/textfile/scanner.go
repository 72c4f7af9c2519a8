// Package textfile turns a file's bytes into text. It is the one place that knows byte-order
// marks and the names of encodings. It also passes over a file by lines, in constant memory,
// and knows images and PDFs by their first bytes.
package textfile

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
)

// ErrBinary is returned when a NUL turns up in the text.
var ErrBinary = errors.New("a NUL byte")

// BlockSize is how much is read at a time: few system calls, and still within the CPU's cache.
const BlockSize = 128 << 10

// A Scanner moves forward through a text. Lines are what lies between newlines,
// so a text that ends in one has a last, empty line.
type Scanner struct {
	in   *bufio.Reader
	line int  // newlines passed
	open bool // the last byte passed was not a newline
}

// NewScanner reads in, decoding UTF-16 that starts with a byte-order mark. All
// other bytes pass as they are. Scanning stops once ctx is done.
func NewScanner(ctx context.Context, in *bufio.Reader) *Scanner { return NewScannerAs(ctx, in, nil) }

// NewScannerAs is NewScanner for a text in a named encoding, which may be nil. A byte-order mark outranks the name.
func NewScannerAs(ctx context.Context, in *bufio.Reader, named encoding.Encoding) *Scanner {
	head, _ := in.Peek(len(BOM))
	if mark := MarkOf(head); mark != "" {
		named = mark.Encoding()
		if mark.UTF16() {
			_, _ = in.Discard(len(mark)) // it has been peeked at
		}
	}
	var text io.Reader = in
	if named != nil {
		text = named.NewDecoder().Reader(in)
	}
	return &Scanner{in: bufio.NewReaderSize(&checked{ctx: ctx, Reader: text}, in.Size())}
}

// checked ends a text at its first NUL, or when ctx is done.
type checked struct {
	ctx context.Context
	io.Reader
	binary bool // it stays so, although bufio reports an error only once
}

func (c *checked) Read(b []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := c.Reader.Read(b)
	c.binary = c.binary || bytes.IndexByte(b[:n], 0) >= 0
	if c.binary {
		return 0, ErrBinary
	}
	return n, err
}

// Line returns the number, from 1, of the line that the scanner stands in.
func (s *Scanner) Line() int { return s.line + 1 }

// InLine reports whether the scanner has passed any of the line that it stands in.
func (s *Scanner) InLine() bool { return s.open }

// block returns the bytes at hand, which are none only at the end.
func (s *Scanner) block() ([]byte, error) {
	if _, err := s.in.Peek(1); err != nil {
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return nil, err
	}
	return s.in.Peek(s.in.Buffered())
}

// More reports whether any byte is left.
func (s *Scanner) More() (bool, error) {
	block, err := s.block()
	return len(block) > 0, err
}

// Copy passes n newlines, or all that is left, and writes what it passes to w.
// It counts by blocks, and looks for single newlines only in the last.
func (s *Scanner) Copy(w io.Writer, n int) error {
	for n > 0 {
		block, err := s.block()
		if len(block) == 0 {
			return err
		}
		found := n
		if n > 1 { // one line is found sooner than a block is counted
			found = min(n, bytes.Count(block, []byte{'\n'}))
		}
		if found == n {
			block, found = firstLines(block, n)
		}
		if _, err := w.Write(block); err != nil {
			return err
		}
		s.line, s.open, n = s.line+found, block[len(block)-1] != '\n', n-found
		_, _ = s.in.Discard(len(block)) // they are buffered
	}
	return nil
}

// firstLines returns block up to its nth newline, or whole, and how many newlines that holds.
func firstLines(block []byte, n int) ([]byte, int) {
	end := 0
	for found := range n {
		i := bytes.IndexByte(block[end:], '\n')
		if i < 0 {
			return block, found
		}
		end += i + 1
	}
	return block[:end], n
}

// A Line is a line as a model should see it: valid UTF-8, with no line ending or byte-order mark.
type Line struct {
	Text    string
	Cut     bool // only its start is in Text
	Last    bool // no newline ended it
	Invalid bool // it holds bytes that are not UTF-8, as far as it was kept
}

// Next passes one line, and returns up to maxChars characters of it.
func (s *Scanner) Next(maxChars int) (Line, error) {
	start := s.line
	head := prefix{room: len(BOM) + (maxChars+1)*utf8.UTFMax + len("\r\n")}
	if err := s.Copy(&head, 1); err != nil {
		return Line{}, err
	}
	text, ended := bytes.CutSuffix(head.kept, []byte("\n"))
	if ended {
		text = bytes.TrimSuffix(text, []byte("\r"))
	}
	if start == 0 {
		text = TrimBOM(text)
	}
	end := 0
	for chars := 0; chars < maxChars && end < len(text); chars++ {
		_, size := utf8.DecodeRune(text[end:])
		end += size
	}
	line := Line{Text: string(text[:end]), Cut: end < len(text), Last: s.line == start, Invalid: !utf8.Valid(text[:end])}
	if line.Invalid {
		line.Text = string([]rune(line.Text)) // each invalid byte becomes U+FFFD
	}
	return line, nil
}

// prefix keeps the start of what is written to it.
type prefix struct {
	kept []byte
	room int
}

func (p *prefix) Write(b []byte) (int, error) {
	p.kept = append(p.kept, b[:min(len(b), p.room-len(p.kept))]...)
	return len(b), nil
}
