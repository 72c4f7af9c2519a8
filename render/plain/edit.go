package plain

import (
	"fmt"
	"io"
	"strings"

	"adze/internal/tool"
	"adze/internal/tools/edit"
)

// change prints a unified diff, or for a patch that was applied, a line for each file.
func (p printer) change(r *edit.Result) {
	w := p.Writer
	if r.History != nil {
		r.WriteHistory(w)
	}
	if r.Stat {
		if r.TotalFiles > 0 {
			r.WriteStat(w)
		}
		w.Warn(r.Notes...)
		return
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
			_ = f.WriteDiff(w) // the writer keeps its error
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

// WriteProposal prints a replacement that a person is asked about, as a hunk of a diff.
func WriteProposal(w *tool.Writer, proposal edit.Proposal) {
	var hunk strings.Builder
	fmt.Fprintf(&hunk, "@@ %s:%d @@\n", tool.OneLine(proposal.Path), proposal.Line+strings.Count(proposal.Before, "\n"))
	for i, lines := range []string{proposal.Before, proposal.Old, proposal.New, proposal.After} {
		for line := range strings.Lines(lines) {
			hunk.WriteString(" -+ "[i:i+1] + tool.EndLine(line))
		}
	}
	printer{w}.diffColors().write(w, hunk.String())
}
