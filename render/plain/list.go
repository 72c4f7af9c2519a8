package plain

import (
	"fmt"
	"io"
	"path"
	"strings"

	"adze/internal/tool"
	"adze/internal/tools/find"

	"github.com/charmbracelet/lipgloss/tree"
)

// glob prints a path on each line, or under -0 before each NUL.
func (p printer) glob(r *find.GlobResult) {
	w := p.Writer
	for _, file := range r.Files {
		switch {
		case r.Null:
			io.WriteString(w, file+"\x00")
		case p.Terminal:
			dir, name := path.Split(tool.OneLine(file))
			fmt.Fprintln(w, p.paint(style().Foreground(blue), dir)+name)
		default:
			io.WriteString(w, file+"\n")
		}
	}
	w.Warn(r.Warnings...)
	w.Warn(r.Hints(w)...)
	if r.Truncated {
		w.Warn(fmt.Sprintf("showing %d-%d of %d; use --offset %d for more, or --limit 0 for all", r.Offset+1, r.NextOffset, r.Total, r.NextOffset))
	}
}

// ls prints a name on each line. Several levels are indented, and on a terminal drawn as a tree.
func (p printer) ls(r *find.LsResult) {
	w := p.Writer
	w.Warn(r.Warnings...)
	if r.Ignored.Paths != nil {
		w.Warn("the folder holds ignored files; use --no-ignore to list them")
	}
	if r.Truncated {
		w.Warn(fmt.Sprintf("limited to %d entries; use --limit 0 for all", len(r.Entries)))
	}
	if len(r.Entries) == 0 {
		fmt.Fprintln(w, "Empty directory: "+r.Path)
		return
	}
	if !p.Terminal || r.MaxDepth == 1 || r.Long {
		p.lsLines(r)
		return
	}
	open := []*tree.Tree{tree.Root(p.paint(style().Bold(true).Foreground(blue), tool.OneLine(r.Path)))}
	if p.Color {
		open[0].EnumeratorStyle(style().Faint(true).PaddingRight(1))
	}
	for _, e := range r.Entries {
		node := tree.Root(p.entry(e, e.Name()))
		open = append(open[:min(e.Depth(), len(open))], node)
		open[len(open)-2].Child(node)
	}
	fmt.Fprintln(w, open[0])
}

func (p printer) lsLines(r *find.LsResult) {
	for _, e := range r.Entries {
		name := e.Name()
		if r.IsFile {
			name = r.Path
		}
		if r.Long {
			size, modified := e.Columns(p.Terminal)
			fmt.Fprintf(p, "%10s  %s  ", size, p.paint(style().Faint(true), fmt.Sprintf("%-16s", modified)))
		}
		fmt.Fprintln(p, strings.Repeat("  ", e.Depth()-1)+p.entry(e, name)+e.Arrow())
	}
}

func (p printer) entry(e find.Entry, name string) string {
	if p.Terminal {
		name = tool.OneLine(name)
	}
	if e.Type == find.TypeFolder {
		name += "/"
	}
	switch {
	case e.Link:
		return p.paint(style().Foreground(cyan), name)
	case e.Type == find.TypeFolder:
		return p.paint(style().Bold(true).Foreground(blue), name)
	}
	return name
}
