package edit

import (
	"bytes"
	"fmt"
	"io"

	"adze/editor"
	"adze/internal/base/diff"
	"adze/internal/tool"
)

// countLines gives c the numbers of lines that its diff would add and remove.
func (c *FileChange) countLines(f editor.File) {
	before, wasText := f.Before.Text()
	after, isText := f.After.Text()
	if wasText && isText {
		_ = diff.WriteHunks(&signCounter{file: c}, before, after) // the counter cannot fail
	}
}

// A signCounter counts the lines of hunks by their first byte.
type signCounter struct {
	file   *FileChange
	inLine bool
}

func (s *signCounter) Write(hunks []byte) (int, error) {
	for line := range bytes.Lines(hunks) {
		switch {
		case s.inLine:
		case line[0] == '+':
			s.file.LinesAdded++
		case line[0] == '-':
			s.file.LinesRemoved++
		}
		s.inLine = line[len(line)-1] != '\n'
	}
	return len(hunks), nil
}

// WriteStat prints the totals of a change, and then a count for each file.
func (r *Result) WriteStat(w io.Writer) {
	fmt.Fprintln(w, r.summary())
	for _, f := range r.Files {
		if r.Action == ActionSub {
			fmt.Fprintf(w, "%s: %d\n", tool.OneLine(f.Path), f.Replacements)
		} else {
			fmt.Fprintf(w, "%s: +%d -%d\n", f.StatusLine(), f.LinesAdded, f.LinesRemoved)
		}
	}
	if more := r.TotalFiles - len(r.Files); more > 0 {
		fmt.Fprintf(w, "(And %s.)\n", tool.Count(more, "more file"))
	}
}

func (r *Result) summary() string {
	done, would, what := "Made", "Would make", r.Totals()
	switch r.Action {
	case ActionUndo:
		done, would, what = "Undid", "Would undo", "a change to "+tool.Count(r.TotalFiles, "file")
	case ActionRedo:
		done, would, what = "Redid", "Would redo", "a change to "+tool.Count(r.TotalFiles, "file")
	}
	if r.DryRun {
		return would + " " + what + ". Nothing was written."
	}
	return done + " " + what + "."
}
