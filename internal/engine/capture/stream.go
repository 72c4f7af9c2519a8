package capture

import (
	"bytes"
	"slices"
	"strings"
)

// A stream takes one output of one command.
type stream struct {
	raw  endsBuffer
	view *view // nil unless the output is cleaned

	spill Spill
	file  *spillFile // set before raw drops anything
}

// minRawWindow spares a file for output that is short once its redrawn and repeated lines are gone.
const minRawWindow = 256 << 10

func (c *Call) newStream() *stream {
	s := &stream{raw: endsBuffer{window: c.Limit.Bytes}, spill: c.Spill}
	if c.Clean {
		s.raw.window, s.view = minRawWindow, newView(c.Limit.Bytes)
	}
	return s
}

func (s *stream) Write(b []byte) (int, error) {
	if s.raw.overflows(len(b)) {
		s.open()
	}
	if s.file != nil {
		s.file.write(b)
	}
	s.raw.write(b)
	if s.view != nil {
		s.view.screen.write(b)
	}
	return len(b), nil
}

// open sees to it that all written so far is in a file.
func (s *stream) open() {
	if s.file == nil {
		s.file = s.spill.create()
		s.file.write(s.raw.head)
		s.file.write(s.raw.tail)
	}
}

func (s *stream) excerpt() excerpt {
	if s.view != nil {
		return s.view.excerpt()
	}
	return s.raw.excerpt(func(b []byte) string { return string(b) })
}

// An endsBuffer keeps the first window bytes written to it, and at least as many of the last.
type endsBuffer struct {
	window     int
	head, tail []byte
	bytes      int64
	newlines   int
}

// overflows reports whether a write of n bytes would drop some.
func (e *endsBuffer) overflows(n int) bool { return len(e.head)+len(e.tail)+n > 4*e.window }

func (e *endsBuffer) write(b []byte) {
	drop := e.overflows(len(b))
	e.bytes += int64(len(b))
	e.newlines += bytes.Count(b, []byte{'\n'})
	n := min(len(b), e.window-len(e.head))
	e.head = append(e.head, b[:n]...)
	e.tail = append(e.tail, b[n:]...)
	if drop {
		e.tail = append(e.tail[:0], e.tail[len(e.tail)-e.window:]...)
	}
}

func (e *endsBuffer) excerpt(text func([]byte) string) excerpt {
	if e.bytes == int64(len(e.head)+len(e.tail)) {
		whole := text(slices.Concat(e.head, e.tail))
		return excerpt{head: whole, tail: whole, size: measure(whole), lines: countLines(whole)}
	}
	cut := excerpt{head: text(e.head), tail: text(e.tail), gap: true, size: Size{Unlimited, Unlimited, Unlimited}, lines: e.newlines}
	if !strings.HasSuffix(cut.tail, "\n") {
		cut.lines++
	}
	return cut
}
