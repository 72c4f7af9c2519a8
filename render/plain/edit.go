package plain

import (
	"fmt"
	"io"

	"adze/internal/tools/edit"
)

// change prints a unified diff, or for a patch that was applied, a line for each file.
func (p printer) change(r *edit.Result) {
	w := p.Writer
	if r.History != nil {
		r.WriteHistory(w)
	}
	var colors *diffColors
	if p.Terminal {
		colors = p.diffColors()
	}
	for _, f := range r.Files {
		switch {
		case r.Action == edit.ActionPatch && !r.DryRun:
			p.statusLine(w, f)
		case p.Terminal:
			colors.write(w, f.WholeDiff())
		default:
			f.WriteDiff(w)
		}
	}
	w.Warn(r.Notes...)
	if p.Terminal && r.Action == edit.ActionSub && r.TotalFiles > 0 {
		w.Aside(r.Totals())
	}
	if p.Terminal && r.DryRun {
		w.Aside("Dry run: nothing was written.")
	}
}

func (p printer) statusLine(w io.Writer, f edit.FileChange) {
	line, color := f.StatusLine(), cyan
	switch f.Status {
	case edit.Added:
		color = green
	case edit.Deleted:
		color = red
	}
	if p.Color {
		line = p.paint(style().Foreground(color), line[:1]) + line[1:]
	}
	fmt.Fprintln(w, line)
}
