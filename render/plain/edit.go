package plain

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/charmbracelet/lipgloss"

	"adze/internal/ops"
	"adze/render/internal/words"
)

// Change prints a unified diff, or for a patch that was applied, a line for each file.
func (p Printer) Change(w io.Writer, r *ops.ChangeResult) {
	if r.History != nil {
		words.History(w, r)
	}
	var colors *diffColors
	if p.Terminal {
		colors = p.diffColors()
	}
	for _, f := range r.Files {
		switch {
		case r.Action == ops.ActionPatch && !r.DryRun:
			p.statusLine(w, f)
		case p.Terminal:
			colors.write(w, f.Diff)
		default:
			io.WriteString(w, f.Diff)
		}
	}
}

// ChangeNotes returns what is said on stderr beside a result.
func (p Printer) ChangeNotes(r *ops.ChangeResult) (notes []string) {
	for _, note := range r.Notes {
		notes = append(notes, "adze: "+note)
	}
	if p.Terminal && r.Action == ops.ActionSub && r.TotalFiles > 0 {
		notes = append(notes, words.Substitutions(r))
	}
	if p.Terminal && r.DryRun {
		notes = append(notes, "Dry run: nothing was written.")
	}
	return notes
}

func (p Printer) statusLine(w io.Writer, f ops.FileChange) {
	line, color := words.StatusLine(f), cyan
	switch f.Status {
	case ops.Added:
		color = green
	case ops.Deleted:
		color = red
	}
	if p.Color {
		line = p.paint(style().Foreground(color), line[:1]) + line[1:]
	}
	fmt.Fprintln(w, line)
}

// A brush is the codes that start and end a colour. Painting each line would cost more than making it.
type brush [2]string

type diffColors struct{ header, hunk, removed, added, removedPart, addedPart brush }

func (p Printer) diffColors() *diffColors {
	of := func(s lipgloss.Style) (b brush) {
		b[0], b[1], _ = strings.Cut(p.paint(s, "|"), "|")
		return b
	}
	removed, added := style().Foreground(red), style().Foreground(green)
	return &diffColors{
		of(style().Bold(true)), of(style().Foreground(cyan)),
		of(removed), of(added), of(removed.Reverse(true)), of(added.Reverse(true)),
	}
}

// paint also keeps a file's control characters from acting on the terminal.
func (b brush) paint(text string) string {
	if text == "" {
		return ""
	}
	return b[0] + strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || !unicode.IsControl(r):
			return r
		case r < ' ':
			return '\u2400' + r // its picture
		}
		return unicode.ReplacementChar
	}, text) + b[1]
}

// write prints one file's diff. Where as many lines are added as removed, the part of each that differs stands out.
func (c *diffColors) write(w io.Writer, diff string) {
	lines := strings.Split(strings.TrimSuffix(diff, "\n"), "\n")
	for inHunks := false; diff != "" && len(lines) > 0; {
		line, done := lines[0], 1
		switch {
		case strings.HasPrefix(line, "@@"):
			inHunks = true
			fmt.Fprintln(w, c.hunk.paint(line))
		case !inHunks:
			fmt.Fprintln(w, c.header.paint(line))
		case strings.HasPrefix(line, "-") || strings.HasPrefix(line, "+"):
			removed := leading(lines, "-")
			done = removed + leading(lines[removed:], "+")
			c.writeChange(w, lines[:removed], lines[removed:done])
		default:
			fmt.Fprintln(w, brush{}.paint(strings.TrimSuffix(line, "\r")))
		}
		lines = lines[done:]
	}
}

func leading(lines []string, sign string) (n int) {
	for n < len(lines) && strings.HasPrefix(lines[n], sign) {
		n++
	}
	return n
}

func (c *diffColors) writeChange(w io.Writer, removed, added []string) {
	side := func(lines, others []string, whole, part brush) {
		for i, line := range lines {
			shown, from, to := strings.TrimSuffix(line, "\r"), 0, 0
			if len(lines) == len(others) {
				if other := strings.TrimSuffix(others[i], "\r"); other[1:] == shown[1:] {
					shown = line // only the ending differs, so it is shown
				} else {
					from, to = differing(shown, other)
				}
			}
			fmt.Fprintln(w, whole.paint(shown[:from])+part.paint(shown[from:to])+whole.paint(shown[to:]))
		}
	}
	side(removed, added, c.removed, c.removedPart)
	side(added, removed, c.added, c.addedPart)
}

// differing returns the whole characters of a line that lie between the start and the end that it shares with other; none if it shares neither.
func differing(line, other string) (from, to int) {
	inside := func(i int) bool { return i < len(line) && line[i]&0xc0 == 0x80 }
	for from = 1; from < min(len(line), len(other)) && line[from] == other[from]; {
		from++
	}
	to = len(line)
	for end := len(other); min(to, end) > from && line[to-1] == other[end-1]; end-- {
		to--
	}
	for from > 1 && inside(from) {
		from--
	}
	for inside(to) {
		to++
	}
	if strings.TrimSpace(line[1:from]+line[to:]) == "" {
		return 0, 0
	}
	return from, to
}

// View prints a file's numbered lines, or a folder's paths.
func (p Printer) View(w io.Writer, r *ops.ViewResult) {
	for _, path := range r.Entries {
		isFolder := strings.HasSuffix(path, "/")
		if p.Terminal {
			path = words.OneLine(path)
		}
		if p.Color && isFolder {
			path = p.paint(style().Foreground(blue).Bold(true), path)
		}
		fmt.Fprintln(w, path)
	}
	if !r.Folder {
		pager := p.Pager(w)
		pager.Read(w, &ops.ReadResult{Files: []ops.FileRead{r.FileRead}, Numbered: true})
		pager.endLine()
	}
}
