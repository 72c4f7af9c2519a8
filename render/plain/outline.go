package plain

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/lipgloss/tree"

	"adze/internal/tool"
	"adze/internal/tools/outline"
)

// outline prints the definitions of each file, and on a terminal draws them as a tree.
func (p printer) outline(r *outline.Result) {
	p.Warn(r.Warnings...)
	p.Warn(r.Notes...)
	if !p.Terminal {
		r.WriteFiles(p.Writer)
		return
	}
	for _, f := range r.Files {
		open := []*tree.Tree{tree.Root(p.paint(style().Bold(true).Foreground(magenta), tool.OneLine(f.Path)))}
		if p.Color {
			open[0].EnumeratorStyle(style().Faint(true).PaddingRight(1))
		}
		for i, depth := range outline.Depths(f.Symbols) {
			s := &f.Symbols[i]
			label := tool.OneLine(s.Signature)
			if before, after, found := strings.Cut(label, s.Name); found {
				label = before + p.paint(style().Bold(true), s.Name) + after
			}
			node := tree.Root(label + "  " + p.paint(style().Foreground(green), string(outline.AppendLines(nil, s))))
			open = append(open[:depth+1], node)
			open[depth].Child(node)
		}
		fmt.Fprintln(p.Writer, open[0])
	}
}
