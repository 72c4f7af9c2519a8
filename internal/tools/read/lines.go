package read

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"adze/internal/base/config"
	"adze/internal/base/fault"
	"adze/internal/base/textfile"
	"adze/internal/base/workspace"
	"adze/internal/tool"
	"adze/internal/tool/session"
)

const (
	maxHeldBytes  = 64 << 20 // of one file's text in a result
	nulProbeBytes = 16 << 20 // how far a NUL is looked for beyond the lines that are passed
)

// A text is what lines are taken from.
type text struct {
	in       *bufio.Reader
	whole    *io.SectionReader // the same bytes, for another pass; nil for a pipe
	encoding encoding.Encoding
}

func textOf(data []byte, named encoding.Encoding) text {
	size := int64(len(data))
	return text{bufio.NewReaderSize(bytes.NewReader(data), bufferSize(size)), io.NewSectionReader(bytes.NewReader(data), 0, size), named}
}

// scanStart passes over up to so many bytes, apart from the pass that shows them.
func (r *reading) scanStart(ctx context.Context, from text, bytes int64) (*textfile.Scanner, error) {
	s := textfile.NewScannerAs(ctx, bufio.NewReaderSize(io.NewSectionReader(from.whole, 0, bytes), from.in.Size()), from.encoding)
	r.splitAtCR(s, from)
	return s, s.Copy(io.Discard, tool.Unlimited)
}

// splitAtCR takes CR alone for a line's end, unless the bytes are to pass as they are, and reports whether the text has such lines.
func (r *reading) splitAtCR(s *textfile.Scanner, from text) bool {
	return (r.env.Agent() || r.req.Symbol != "" || r.req.Terminal && from.whole != nil) && s.SplitAtCR()
}

// start returns how many lines to skip, and refuses a binary file before any of it is shown. A pipe's tail is found by holding all of it.
func (r *reading) start(ctx context.Context, f *File, from *text) (skip int, err error) {
	if r.req.Tail == 0 {
		if from.whole != nil && from.whole.Size() > textfile.BlockSize {
			_, err = r.scanStart(ctx, *from, nulProbeBytes)
		}
		return r.skip, err
	}
	if from.whole == nil {
		data, err := workspace.ReadAll(f.Path, from.in, maxHeldBytes)
		if err != nil {
			return 0, err
		}
		*from = textOf(data, from.encoding)
	}
	s, err := r.scanStart(ctx, *from, from.whole.Size())
	f.tail = true
	return max(countedLines(s)-r.take, 0), err
}

// countedLines returns how many lines s has passed, as people count: without the empty one after a last newline.
func countedLines(s *textfile.Scanner) int {
	if s.InLine() {
		return s.Line()
	}
	return s.Line() - 1
}

// lines fills f with the lines that are asked for.
func (r *reading) lines(ctx context.Context, f *File, from text, repeats func(session.Span) bool) (session.Span, error) {
	skip, err := r.start(ctx, f, &from)
	span := session.Span{First: skip + 1, Last: min(skip+r.take, tool.Unlimited)}
	if err != nil {
		return span, err
	}
	s := textfile.NewScannerAs(ctx, from.in, from.encoding)
	if r.splitAtCR(s, from) {
		f.Notes = append(f.Notes, "The lines of "+f.Path+" end in CR alone. A search or an edit does not count those as line ends.")
	}
	if err := s.Copy(io.Discard, skip); err != nil {
		return span, err
	}
	if s.Line() <= skip {
		return span, r.pastEnd(f.Path, s)
	}
	f.StartLine = span.First
	if r.req.Column > 1 {
		f.column, f.partial = r.req.Column, true
	}
	if !r.env.Agent() && !f.partial && repeats(span) { // bytes that stream cannot be taken back
		f.Repeated = true
		return span, nil
	}
	r.highlight(ctx, f, from)
	if err := r.takeLines(f, s); err != nil {
		return span, err
	}
	if r.env.Style.CountLines || !f.Truncated {
		err = s.Copy(io.Discard, tool.Unlimited)
		f.TotalLines = s.Line()
	}
	if f.Truncated {
		f.NextOffset, span.Last = f.EndLine, f.EndLine
	} else {
		span.Last = tool.Unlimited
	}
	return span, err
}

func (r *reading) pastEnd(path string, s *textfile.Scanner) error {
	lines := countedLines(s)
	if r.env.Agent() { // the numbered form shows the empty last line
		lines = s.Line()
	}
	return fault.New(fault.Invalid, "%s has %s, so the offset is past its end; start at an earlier line", path, tool.Count(lines, "line"))
}

func (r *reading) takeLines(f *File, s *textfile.Scanner) error {
	if r.env.Agent() {
		return takeCapped(f, s, r.take, r.env.Limits())
	}
	return r.takeBytes(f, s)
}

// takeBytes passes on the lines as they are.
func (r *reading) takeBytes(f *File, s *textfile.Scanner) (err error) {
	held := &heldText{path: f.Path}
	var w io.Writer = held
	if r.stream != nil {
		w = r.stream(r.result, f)
	}
	if f.column > 0 {
		w = &columnWriter{w: w, skip: f.column - 1}
	}
	if err := s.Copy(w, r.take); err != nil {
		return err
	}
	f.Text, f.EndLine = held.text.String(), min(s.Line(), f.StartLine-1+r.take)
	f.Truncated, err = s.More()
	return err
}

// A columnWriter drops characters from the start of the first line.
type columnWriter struct {
	w    io.Writer
	skip int // is negative once they are dropped
}

func (c *columnWriter) Write(b []byte) (int, error) {
	rest := b
	for c.skip >= 0 && len(rest) > 0 {
		if rest[0] == '\n' {
			c.skip = -1
		} else if utf8.RuneStart(rest[0]) {
			c.skip--
		}
		if c.skip >= 0 {
			rest = rest[1:]
		}
	}
	_, err := c.w.Write(rest)
	return len(b), err
}

// takeCapped takes up to n lines as the agent styles show them, and no more than the budget could hold. The first is taken whatever its size.
func takeCapped(f *File, s *textfile.Scanner, n int, limits config.Limits) (err error) {
	held := &heldText{path: f.Path}
	defer func() { f.Text = held.text.String() }()
	for number := f.StartLine; number < f.StartLine+n; number++ {
		line, err := nextLine(s, f.column, number == f.StartLine)
		if err != nil {
			return err
		}
		full := held.text.Len()+len(line.Text) > limits.Bytes && !f.tail // a tail is cut from the other end
		if full && number > f.StartLine && (line.Text != "" || !line.Last) {
			f.Truncated, f.ByteLimit = true, limits.Bytes
			return nil
		}
		f.EndLine, f.invalid = number, f.invalid || line.Invalid
		f.strayCR = f.strayCR || strings.Contains(strings.TrimRight(line.Text, "\r"), "\r")
		if line.Cut {
			f.CutLines = append(f.CutLines, number)
		}
		if !line.Last {
			line.Text += "\n"
		}
		if _, err := io.WriteString(held, line.Text); err != nil || line.Last {
			return err
		}
	}
	f.Truncated, err = s.More()
	return err
}

// nextLine returns up to MaxLineChars of a line, with ... for what is left out. The first line of a page, and any long one, starts at column.
func nextLine(s *textfile.Scanner, column int, first bool) (textfile.Line, error) {
	skip := max(column-1, 0)
	line, err := s.Next(skip + tool.MaxLineChars)
	if skip > 0 {
		switch chars := []rune(line.Text); {
		case len(chars) > skip && (first || len(chars) > tool.MaxLineChars):
			line.Text = "..." + string(chars[skip:])
		case len(chars) > tool.MaxLineChars: // it ends before the column
			line.Text = "..."
		}
	}
	if line.Cut {
		line.Text += "..."
	}
	return line, err
}

// heldText gathers the text of a result, up to a limit.
type heldText struct {
	path string
	text strings.Builder
}

func (h *heldText) Write(b []byte) (int, error) {
	if h.text.Len()+len(b) > maxHeldBytes {
		return 0, fault.New(fault.TooLarge, "the lines asked for in %s are over %d MiB, the most that a result holds; read them in parts, with an offset and a limit", h.path, maxHeldBytes>>20)
	}
	return h.text.Write(b)
}
