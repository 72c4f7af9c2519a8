package edit

import (
	"fmt"
	"io"
	"strings"
	"time"

	"adze/internal/base/diff"
	"adze/internal/tool"
	"adze/internal/tools/read"
)

// WriteText prints the result lines of the Anthropic text editor, or for a patch those of Codex.
func (r *Result) WriteText(w *tool.Writer) { r.WriteChange(w, edited) }

// WriteChange prints the result for an agent. The styles agree but for the edits of single files, which edited prints.
func (r *Result) WriteChange(w *tool.Writer, edited func(io.Writer, *Result, *FileChange)) {
	switch {
	case r.History != nil:
		r.WriteHistory(w)
	case r.TotalFiles == 0 && r.Action == ActionSub:
		fmt.Fprintln(w, "No matches found")
	case r.Stat:
		r.WriteStat(w)
	case r.DryRun:
		diffs(w, r)
		fmt.Fprintln(w, "(Dry run: nothing was written.)")
	case r.Action == ActionPatch:
		fmt.Fprintln(w, "Success. Updated the following files:")
		for _, status := range []FileStatus{Added, Modified, Unchanged, Deleted} {
			for _, f := range r.Files {
				if f.Status == status {
					fmt.Fprintln(w, f.StatusLine())
				}
			}
		}
	case r.Action == ActionSub:
		fmt.Fprintf(w, "Made %s.\n", r.Totals())
		diffs(w, r)
	case r.TotalFiles == 0:
		fmt.Fprintln(w, "No file was left to change.")
	default:
		for i := range r.Files {
			edited(w, r, &r.Files[i])
		}
	}
	for _, note := range r.allNotes() {
		w.Note(note)
	}
}

func edited(w io.Writer, r *Result, f *FileChange) {
	switch {
	case r.Action == ActionUndo:
		fmt.Fprintf(w, "Last edit to %s undone successfully. ", f.Path)
		undone(w, f)
	case r.Action == ActionRedo:
		fmt.Fprintf(w, "The undone change to %s was made again.\n", f.Path)
	case f.Status == Added:
		fmt.Fprintf(w, "File created successfully at: %s\n", f.Path)
	case r.Action == ActionWrite:
		fmt.Fprintf(w, "The file %s has been edited. It now holds exactly the text given.\n", f.Path)
	default:
		what := "a snippet of " + f.Path
		if r.Action == ActionInsert {
			what = "a snippet of the edited file"
		}
		fmt.Fprintf(w, "The file %s has been edited. ", f.Path)
		if len(f.Snippets) > 0 {
			read.WriteListing(w, what, f.Snippets...)
		}
		fmt.Fprintln(w, "Check that this is what was meant, and edit the file again if it is not.")
	}
}

func undone(w io.Writer, f *FileChange) {
	switch {
	case f.Status == Deleted:
		fmt.Fprintln(w, "That edit made the file, so it is gone now.")
	case len(f.Snippets) == 0:
		fmt.Fprintln(w, "The file is back as it was.")
	default:
		read.WriteListing(w, f.Path, f.Snippets...)
	}
}

func diffs(w io.Writer, r *Result) {
	for _, f := range r.Files {
		if f.Diff == "" && f.Status != Unchanged {
			fmt.Fprintln(w, f.StatusLine())
		}
		_ = f.WriteDiff(w) // the writer keeps its error
	}
}

// allNotes returns the notes of a result, with one for a cut.
func (r *Result) allNotes() []string {
	const rest = "with --style plain, all of it is printed"
	notes := r.Notes[:len(r.Notes):len(r.Notes)]
	switch {
	case !r.Truncated || r.Stat:
		return notes
	case r.History != nil:
		return append(notes, "Older changes are left out; "+rest+".")
	case r.DryRun:
		return append(notes, fmt.Sprintf("The diff of %s is cut short; %s.", tool.Count(r.TotalFiles, "file"), rest))
	case r.Action == ActionWrite || r.Action == ActionCreate:
		return notes
	}
	return append(notes, fmt.Sprintf("The whole change was made, to %s, but only its start is shown. Read the files for the rest.", tool.Count(r.TotalFiles, "file")))
}

// Totals gives the totals of edit sub.
func (r *Result) Totals() string {
	return tool.Count(r.Replacements, "replacement") + " in " + tool.Count(r.TotalFiles, "file")
}

// StatusLine is A, M or D, and the path.
func (f FileChange) StatusLine() string {
	path := f.Path
	if strings.ContainsFunc(path, func(r rune) bool { return r < ' ' }) {
		path = diff.Quote(path)
	}
	switch f.Status {
	case Added:
		return "A " + path
	case Deleted:
		return "D " + path
	}
	return "M " + path
}

// WriteHistory prints the changes that can be undone or redone, a line each.
func (r *Result) WriteHistory(w io.Writer) {
	const named = 5
	if len(r.History) == 0 {
		fmt.Fprintln(w, "Nothing to "+r.Action)
	}
	for _, step := range r.History {
		var files []string
		for _, f := range step.Files[:min(len(step.Files), named)] {
			files = append(files, f.StatusLine())
		}
		if more := len(step.Files) - named; more > 0 {
			files = append(files, fmt.Sprintf("and %d more", more))
		}
		whose := ""
		if step.Session != "" {
			whose = "  (session " + tool.OneLine(step.Session) + ")"
		}
		fmt.Fprintf(w, "%s  %-12s  %s%s\n", step.Time.Local().Format(time.DateTime), step.Command, strings.Join(files, ", "), whose)
	}
}
