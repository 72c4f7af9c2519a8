// Package capture keeps the output of commands in bounded memory: all of it
// while it fits, and otherwise its head and its tail, with the whole in a file.
package capture

import (
	"bytes"
	"io"
	"slices"
)

// A Size is an amount of text.
type Size struct{ Lines, Bytes, Chars int }

// A Call collects the output of several commands, which share one limit.
type Call struct {
	Limit Size
	Clean bool // drop escape sequences, and mend what is not UTF-8
	Spill Spill

	commands []*[2]stream
}

// A Text is what is shown of one command's output.
type Text struct {
	Stdout, Stderr string
	Cut            *Cut // nil if nothing was left out
}

// A Cut says where the whole of an output is.
type Cut struct {
	Bytes int64 // how much the command printed
	Saved int64 // how much of that is in File
	File  string
	Err   error // why there is no file, or why it ends before its limit
}

// Next returns the writers for one more command. They never fail, and may be used at the same time.
func (c *Call) Next() (stdout, stderr io.Writer) {
	window := c.Limit.Bytes
	if c.Clean {
		window += 512 << 10 // escape sequences do not count against the limit
	}
	pair := &[2]stream{{window: window, spill: c.Spill}, {window: window, spill: c.Spill}}
	c.commands = append(c.commands, pair)
	return &pair[0], &pair[1]
}

// Finish returns each command's text, once nothing writes any more.
func (c *Call) Finish() []Text {
	var parts []excerpt
	for _, pair := range c.commands {
		parts = append(parts, pair[0].excerpt(c.Clean), pair[1].excerpt(c.Clean))
	}
	shares := share(c.Limit, parts)
	texts := make([]Text, len(c.commands))
	for i, pair := range c.commands {
		var outCut, errCut bool
		texts[i].Stdout, outCut = parts[2*i].fit(shares[2*i])
		texts[i].Stderr, errCut = parts[2*i+1].fit(shares[2*i+1])
		if outCut || errCut {
			texts[i].Cut = save(&pair[0], &pair[1])
		}
	}
	return texts
}

// A stream keeps the first window bytes written to it, and at least as many of the last.
type stream struct {
	window     int
	head, tail []byte
	bytes      int64
	newlines   int

	spill Spill
	file  *spillFile // set before anything is dropped
}

func (s *stream) Write(b []byte) (int, error) {
	written := len(b)
	s.bytes += int64(len(b))
	s.newlines += bytes.Count(b, []byte{'\n'})
	if s.file != nil {
		s.file.write(b)
	}
	n := min(len(b), s.window-len(s.head))
	s.head = append(s.head, b[:n]...)
	s.tail = append(s.tail, b[n:]...)
	if len(s.tail) > 3*s.window {
		s.open()
		s.tail = append(s.tail[:0], s.tail[len(s.tail)-s.window:]...)
	}
	return written, nil
}

// open sees to it that all written so far is in a file.
func (s *stream) open() {
	if s.file == nil {
		s.file = s.spill.create()
		s.file.write(s.head)
		s.file.write(s.tail)
	}
}

func (s *stream) excerpt(cleaned bool) excerpt {
	text := func(b []byte) string { return string(b) }
	if cleaned {
		text = clean
	}
	if s.file == nil {
		whole := text(slices.Concat(s.head, s.tail))
		return excerpt{head: whole, tail: whole, size: measure(whole), lines: countLines(whole)}
	}
	e := excerpt{head: text(s.head), tail: text(s.tail), gap: true, size: Size{Unlimited, Unlimited, Unlimited}, lines: s.newlines}
	if !bytes.HasSuffix(s.tail, []byte{'\n'}) {
		e.lines++
	}
	return e
}
