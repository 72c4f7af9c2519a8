package diff

import (
	"bytes"
	"fmt"
	"hash/maphash"
	"io"
	"iter"
	"strconv"
	"strings"
)

// touches reports whether the lines of context around two edits would touch.
func touches(first, second Edit, context int) bool {
	return second.Old.Line-(first.Old.Line+first.Old.Lines) <= 2*context
}

// Regions yields the parts of new that differ from old, with lines of context either side. Those that touch are joined.
func Regions(old, new []byte, context int) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		d := newDiffer(old, new, maphash.MakeSeed())
		for e, ok := d.next(); ok; {
			first, last := e, e
			for e, ok = d.next(); ok && touches(last, e, context); e, ok = d.next() {
				last = e
			}
			if !yield(widen(new, first.New, last.New, context)) {
				return
			}
		}
	}
}

// widen returns the span of text from first to last, with lines of context either side.
func widen(text []byte, first, last Span, context int) Span {
	s := Span{first.Start, last.End, first.Line, last.Line + last.Lines - first.Line}
	for range context {
		if s.Start > 0 {
			s.Start, s.Line, s.Lines = bytes.LastIndexByte(text[:s.Start-1], '\n')+1, s.Line-1, s.Lines+1
		}
		if s.End < len(text) {
			s.End, s.Lines = lineEnd(text, s.End), s.Lines+1
		}
	}
	return s
}

const (
	hunkContext = 3
	maxHeld     = 4096     // edits of one hunk
	chunkSize   = 64 << 10 // of output
)

// WriteHunks writes the hunks of a unified diff, in bounded memory. It stops at w's first error.
func WriteHunks(w io.Writer, old, new []byte) error {
	seed := maphash.MakeSeed()
	out, ahead := &hunkWriter{w: w, old: old, new: new}, newDiffer(old, new, seed)
	// A hunk's header counts its lines, so its edits are needed twice. Those of a long one are worked out twice.
	var behind *differ
	var held []Edit
	lag := 0 // edits by which behind is behind this hunk
	for e, ok := ahead.next(); ok && out.err == nil; {
		last, count := e, 0
		for held = held[:0]; ok && (count == 0 || touches(last, e, hunkContext)); e, ok = ahead.next() {
			if count < maxHeld {
				held = append(held, e)
			}
			last, count = e, count+1
		}
		end := out.header(held[0], last)
		for _, e := range held {
			out.edit(e)
		}
		lag += len(held)
		if count > len(held) && behind == nil {
			behind = newDiffer(old, new, seed)
		}
		for left := count - len(held); left > 0 && out.err == nil; {
			if e, _ := behind.next(); lag > 0 {
				lag--
			} else {
				out.edit(e)
				left--
			}
		}
		out.lines(' ', old[out.at:end])
	}
	out.flush()
	return out.err
}

type hunkWriter struct {
	w        io.Writer
	err      error
	buffer   []byte
	old, new []byte
	at       int // how far old has been written
}

// header starts the hunk of the edits from first to last, and returns where it ends in old.
func (h *hunkWriter) header(first, last Edit) (end int) {
	span := widen(h.old, first.Old, last.Old, hunkContext)
	before, after := first.Old.Line-span.Line, span.Line+span.Lines-last.Old.Line-last.Old.Lines
	h.buffer = appendRange(append(h.buffer, "@@ -"...), span.Line, span.Lines)
	h.buffer = appendRange(append(h.buffer, " +"...), first.New.Line-before, before+last.New.Line+last.New.Lines-first.New.Line+after)
	h.buffer, h.at = append(h.buffer, " @@\n"...), span.Start
	return span.End
}

func (h *hunkWriter) edit(e Edit) {
	h.lines(' ', h.old[h.at:e.Old.Start])
	h.lines('-', h.old[e.Old.Start:e.Old.End])
	h.lines('+', h.new[e.New.Start:e.New.End])
	h.at = e.Old.End
}

func (h *hunkWriter) lines(sign byte, lines []byte) {
	for line := range bytes.Lines(lines) {
		h.buffer = append(h.buffer, sign)
		if len(h.buffer)+len(line) > chunkSize {
			h.flush()
		}
		switch {
		case h.err != nil:
			return
		case len(line) > chunkSize:
			_, h.err = h.w.Write(line)
		default:
			h.buffer = append(h.buffer, line...)
		}
		if line[len(line)-1] != '\n' {
			h.buffer = append(h.buffer, "\n\\ No newline at end of file\n"...)
		}
	}
}

func (h *hunkWriter) flush() {
	if h.err == nil {
		_, h.err = h.w.Write(h.buffer)
	}
	h.buffer = h.buffer[:0]
}

// appendRange appends one side of a hunk's header. An empty one names the line before it.
func appendRange(dst []byte, first, lines int) []byte {
	dst = strconv.AppendInt(dst, int64(first+min(lines, 1)), 10)
	if lines == 1 {
		return dst
	}
	return strconv.AppendInt(append(dst, ','), int64(lines), 10)
}

// Quote spells a file's name for a header as git does, but leaves letters outside ASCII readable.
func Quote(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' || r == 0x7f || r == '\uFFFD' }) {
		return name
	}
	quoted := []byte{'"'}
	for _, c := range []byte(name) {
		if i := strings.IndexByte("\"\\\t\n\r", c); i >= 0 {
			quoted = append(quoted, '\\', `"\tnr`[i])
		} else if c < ' ' || c >= 0x7f {
			quoted = fmt.Appendf(quoted, `\%03o`, c)
		} else {
			quoted = append(quoted, c)
		}
	}
	return string(append(quoted, '"'))
}
