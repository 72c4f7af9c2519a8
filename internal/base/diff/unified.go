package diff

import (
	"bytes"
	"fmt"
	"iter"
	"strconv"
	"strings"
)

// Groups yields the runs of edits whose lines of context would touch.
func Groups(edits []Edit, context int) iter.Seq[[]Edit] {
	return func(yield func([]Edit) bool) {
		for rest := edits; len(rest) > 0; {
			n := 1
			for n < len(rest) && rest[n].Old.Line-(rest[n-1].Old.Line+rest[n-1].Old.Lines) <= 2*context {
				n++
			}
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

// Widen returns the span of text from first to last, with lines of context either side.
func Widen(text []byte, first, last Span, context int) Span {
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

// AppendHunks appends edits as the hunks of a unified diff.
func AppendHunks(dst, old, new []byte, edits []Edit) []byte {
	const context = 3
	for group := range Groups(edits, context) {
		first, last := group[0], group[len(group)-1]
		span := Widen(old, first.Old, last.Old, context)
		before, after := first.Old.Line-span.Line, span.Line+span.Lines-last.Old.Line-last.Old.Lines
		dst = appendRange(append(dst, "@@ -"...), span.Line, span.Lines)
		dst = appendRange(append(dst, " +"...), first.New.Line-before, before+last.New.Line+last.New.Lines-first.New.Line+after)
		dst = append(dst, " @@\n"...)
		at := span.Start
		for _, e := range group {
			dst = appendLines(dst, ' ', old[at:e.Old.Start])
			dst = appendLines(dst, '-', old[e.Old.Start:e.Old.End])
			dst, at = appendLines(dst, '+', new[e.New.Start:e.New.End]), e.Old.End
		}
		dst = appendLines(dst, ' ', old[at:span.End])
	}
	return dst
}

// appendRange appends one side of a hunk's header. An empty one names the line before it.
func appendRange(dst []byte, first, lines int) []byte {
	dst = strconv.AppendInt(dst, int64(first+min(lines, 1)), 10)
	if lines == 1 {
		return dst
	}
	return strconv.AppendInt(append(dst, ','), int64(lines), 10)
}

func appendLines(dst []byte, sign byte, lines []byte) []byte {
	for line := range bytes.Lines(lines) {
		dst = append(append(dst, sign), line...)
		if line[len(line)-1] != '\n' {
			dst = append(dst, "\n\\ No newline at end of file\n"...)
		}
	}
	return dst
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
