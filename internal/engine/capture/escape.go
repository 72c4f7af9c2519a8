package capture

import (
	"encoding/binary"
	"strings"
)

const (
	escape = 0x1b
	bell   = 0x07

	// maxSequence bounds the wait for the end of an escape sequence.
	maxSequence = 4 << 10
)

// A tokenizer splits output, which may come in pieces of any size, into text,
// control characters and escape sequences.
type tokenizer struct {
	pending []byte // the start of a sequence
}

// A tokenSink takes what a tokenizer finds.
type tokenSink interface {
	text([]byte)
	control(byte)    // a line feed, carriage return, backspace or bell
	sequence([]byte) // without its ESC, and not empty
}

func (t *tokenizer) write(b []byte, sink tokenSink) {
	if len(t.pending) > 0 {
		b = append(t.pending, b...)
		t.pending = nil
	}
	for len(b) > 0 {
		n := textLength(b)
		if n > 0 {
			sink.text(b[:n])
			b = b[n:]
			continue
		}
		if b[0] != escape {
			sink.control(b[0])
			b = b[1:]
			continue
		}
		n, complete := sequenceLength(b[1:min(len(b), maxSequence)])
		if !complete && len(b) < maxSequence {
			t.pending = append(t.pending, b...)
			return
		}
		if n > 0 {
			sink.sequence(b[1 : 1+n])
		}
		b = b[1+n:]
	}
}

// flush gives up on a sequence that the output ends in. The text of an unclosed string is kept.
func (t *tokenizer) flush(sink tokenSink) {
	rest := t.pending
	t.pending = nil
	if len(rest) > 0 {
		n, _ := sequenceLength(rest[1:])
		t.write(rest[1+n:], sink)
	}
}

// textLength returns how many bytes at the start of b are printed as they are.
func textLength(b []byte) int {
	const controls uint32 = 1<<'\n' | 1<<'\r' | 1<<'\b' | 1<<bell | 1<<escape
	const eachByte = 0x0101_0101_0101_0101
	n := 0
	for ; n+8 <= len(b); n += 8 { // eight bytes at a time, while none is as low as ESC
		word := binary.LittleEndian.Uint64(b[n:])
		if (word-eachByte*(escape+1))&^word&(eachByte*0x80) != 0 {
			break
		}
	}
	for i, c := range b[n:] {
		if c <= escape && controls>>c&1 != 0 {
			return n + i
		}
	}
	return len(b)
}

// sequenceLength returns how much of b, which follows an ESC, belongs to it, by ECMA-48:
//
//	[ (0x20-0x3f)* (0x40-0x7e)        a control sequence: colours, cursor moves
//	(] P X ^ _) text (BEL | ESC \)    a string: titles, links
//	(0x20-0x2f)* (0x30-0x7e)          the rest
//
// complete is false if more bytes could change the answer.
func sequenceLength(b []byte) (n int, complete bool) {
	switch {
	case len(b) == 0:
		return 0, false
	case b[0] == '[':
		n, complete = throughFinal(b[1:], 0x40)
		return 1 + n, complete
	case strings.IndexByte("]PX^_", b[0]) < 0:
		return throughFinal(b, 0x30)
	}
	for i, c := range b {
		switch c {
		case '\n': // a string that is never closed must not swallow the output after it
			return 1, true
		case bell:
			return i + 1, true
		case escape: // ESC \ is a sequence in its own right
			return i, true
		}
	}
	return 1, false
}

// throughFinal skips printable bytes, up to and with the first that is at least firstFinal.
func throughFinal(b []byte, firstFinal byte) (n int, complete bool) {
	for i, c := range b {
		if c < ' ' || c > '~' {
			return i, true
		} else if c >= firstFinal {
			return i + 1, true
		}
	}
	return len(b), false
}
