package plain

import (
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"

	"adze/internal/tool"
	"adze/internal/tools/read"
)

// A FilePrinter prints the files of one read, as they are read or from the result.
type FilePrinter struct {
	printer
	numbered        bool
	line            int  // the number of the next line to start
	open            bool // the last byte printed was not a newline
	faint           brush
	gutter, painted []byte
	syntax          *highlighter // nil without colour
}

// NewFilePrinter returns a FilePrinter to w.
func NewFilePrinter(w *tool.Writer) *FilePrinter {
	g := &FilePrinter{printer: printer{w}}
	if w.Color {
		g.faint, g.syntax = g.brush(style().Faint(true)), g.highlighter()
	}
	return g
}

// Finish prints what is still to be printed of a result.
func (g *FilePrinter) Finish(w *tool.Writer, r *read.Result) {
	for i := range r.Files {
		f := &r.Files[i]
		if f.Repeated {
			w.Warn(f.RepeatedNote())
		} else if !r.Streamed && f.Error == nil {
			io.WriteString(g.Begin(r, f), f.Text)
		}
	}
	w.Warn(r.Notes...)
	if g.Terminal {
		g.endLine()
	}
}

func (g *FilePrinter) endLine() {
	if g.open {
		io.WriteString(g.Writer, "\n")
		g.open = false
	}
}

// Begin starts a file, and returns the writer for its text.
func (g *FilePrinter) Begin(r *read.Result, f *read.File) io.Writer {
	if r.ShowsHeadings() {
		g.endLine()
		io.WriteString(g.Writer, g.paint(style().Foreground(magenta).Bold(true), f.Heading())+"\n")
	}
	if f.MIME != "" {
		g.Media(f.Path, f.MIME, f.Data)
	}
	g.numbered, g.line = r.Numbered || g.Terminal, f.StartLine
	if g.syntax != nil {
		g.syntax.spans, g.syntax.offset = f.Spans, 0
	}
	return g
}

// Write prints the next bytes of the current file.
func (g *FilePrinter) Write(b []byte) (int, error) {
	if !g.numbered && len(b) > 0 {
		g.open = b[len(b)-1] != '\n'
		return g.Writer.Write(b)
	}
	for line := range bytes.Lines(b) {
		if !g.open {
			g.Writer.Write(g.nextGutter())
		}
		g.open = line[len(line)-1] != '\n'
		if g.syntax != nil {
			g.painted = g.syntax.appendPiece(g.painted[:0], line)
			line = g.painted
		}
		if _, err := g.Writer.Write(line); err != nil {
			return 0, err
		}
	}
	return len(b), nil
}

// nextGutter is that of cat -n, and on a terminal a rule. Either takes eight columns, so tabs keep their stops.
func (g *FilePrinter) nextGutter() []byte {
	width, rule := 6, "\t"
	if g.Terminal {
		width, rule = 5, " │ "
	}
	var room [20]byte
	digits := strconv.AppendInt(room[:0], int64(g.line), 10)
	g.line++
	b := g.gutter[:0]
	b = append(append(b, g.faint[0]...), "      "[:max(0, width-len(digits))]...)
	g.gutter = append(append(append(b, digits...), rule...), g.faint[1]...)
	return g.gutter
}

// view prints a file's numbered lines, or a folder's paths.
func (p printer) view(r *read.ViewResult) {
	w := p.Writer
	for _, path := range r.Entries {
		isFolder := strings.HasSuffix(path, "/")
		if p.Terminal {
			path = tool.OneLine(path)
		}
		if p.Color && isFolder {
			path = p.paint(style().Foreground(blue).Bold(true), path)
		}
		fmt.Fprintln(w, path)
	}
	if !r.Folder {
		lines := NewFilePrinter(w)
		lines.Finish(w, &read.Result{Files: []read.File{r.File}, Numbered: true})
		lines.endLine()
	}
	w.Warn(r.Notes...)
}
