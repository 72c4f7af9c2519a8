package words

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"adze/editor"
	"adze/internal/base/diff"
	"adze/internal/base/fault"
	"adze/internal/ops"
)

// Change prints the result of a change. The agent styles agree but for the edits of single files, which edited words.
func Change(out io.Writer, r *ops.ChangeResult, edited func(io.Writer, *ops.ChangeResult, *ops.FileChange)) {
	w := new(strings.Builder)
	switch {
	case r.History != nil:
		History(w, r)
	case r.TotalFiles == 0 && r.Action == ops.ActionSub:
		fmt.Fprintln(w, "No matches found")
	case r.DryRun:
		diffs(w, r)
		fmt.Fprintln(w, "(Dry run: nothing was written.)")
	case r.Action == ops.ActionPatch:
		fmt.Fprintln(w, "Success. Updated the following files:")
		for _, status := range []ops.FileStatus{ops.Added, ops.Modified, ops.Unchanged, ops.Deleted} {
			for _, f := range r.Files {
				if f.Status == status {
					fmt.Fprintln(w, StatusLine(f))
				}
			}
		}
	case r.Action == ops.ActionSub:
		fmt.Fprintf(w, "Made %s.\n", Substitutions(r))
		diffs(w, r)
	case r.TotalFiles == 0:
		fmt.Fprintln(w, "No file was left to change.")
	default:
		for i := range r.Files {
			edited(w, r, &r.Files[i])
		}
	}
	for _, note := range ChangeNotes(r) {
		fmt.Fprintf(w, "(%s)\n", note)
	}
	io.WriteString(out, strings.ToValidUTF8(w.String(), "\uFFFD"))
}

func diffs(w io.Writer, r *ops.ChangeResult) {
	for _, f := range r.Files {
		if f.Diff == "" && f.Status != ops.Unchanged {
			fmt.Fprintln(w, StatusLine(f))
		}
		io.WriteString(w, f.Diff)
	}
}

// ChangeNotes returns the notes of a result, with one for a cut.
func ChangeNotes(r *ops.ChangeResult) []string {
	const rest = "The plain style prints all of it"
	notes := r.Notes[:len(r.Notes):len(r.Notes)]
	switch {
	case !r.Truncated:
		return notes
	case r.History != nil:
		return append(notes, "Older changes are left out. "+rest+".")
	case r.DryRun:
		return append(notes, fmt.Sprintf("The diff of %s is cut short. %s.", Count(r.TotalFiles, "file"), rest))
	case r.Action == ops.ActionWrite || r.Action == ops.ActionCreate:
		return notes
	}
	return append(notes, fmt.Sprintf("The whole change was made, to %s, but only its start is shown. Read the files for the rest.", Count(r.TotalFiles, "file")))
}

// Substitutions gives the totals of edit sub.
func Substitutions(r *ops.ChangeResult) string {
	return Count(r.Replacements, "replacement") + " in " + Count(r.TotalFiles, "file")
}

// StatusLine is A, M or D, and the path.
func StatusLine(f ops.FileChange) string {
	path := f.Path
	if strings.ContainsFunc(path, func(r rune) bool { return r < ' ' }) {
		path = diff.Quote(path)
	}
	switch f.Status {
	case ops.Added:
		return "A " + path
	case ops.Deleted:
		return "D " + path
	}
	return "M " + path
}

// History prints the changes that can be undone, a line each.
func History(w io.Writer, r *ops.ChangeResult) {
	const named = 5
	if len(r.History) == 0 {
		fmt.Fprintln(w, "Nothing to undo")
	}
	for _, step := range r.History {
		var files []string
		for _, f := range step.Files[:min(len(step.Files), named)] {
			files = append(files, StatusLine(f))
		}
		if more := len(step.Files) - named; more > 0 {
			files = append(files, fmt.Sprintf("and %d more", more))
		}
		fmt.Fprintf(w, "%s  %-12s  %s\n", step.Time.Local().Format(time.DateTime), step.Command, strings.Join(files, ", "))
	}
}

// CatN prints lines as cat -n does.
func CatN(w io.Writer, first int, text string) {
	for line := range strings.Lines(text) {
		fmt.Fprintf(w, "%6d\t%s\n", first, strings.TrimSuffix(line, "\n"))
		first++
	}
}

// Listing prints snippets as the Anthropic text editor does.
func Listing(w io.Writer, what string, snippets ...ops.Snippet) {
	fmt.Fprintf(w, "Here's the result of running `cat -n` on %s:\n", what)
	for i, s := range snippets {
		if i > 0 {
			fmt.Fprintln(w, "   ...")
		}
		CatN(w, s.StartLine, s.Text)
	}
}

// View prints a file's lines or a folder's paths, as the Anthropic text editor does.
func View(out io.Writer, r *ops.ViewResult) {
	w := new(strings.Builder)
	switch {
	case r.MIME != "":
		DataURL(w, &r.FileRead)
	case r.Folder:
		fmt.Fprintf(w, "Here's the files and directories up to 2 levels deep in %s, excluding hidden items:\n", r.Path)
		for _, path := range r.Entries {
			fmt.Fprintln(w, OneLine(strings.TrimSuffix(path, "/")))
		}
		if r.Truncated {
			fmt.Fprintf(w, "(Showing %d of %d entries. View a folder within it for the rest.)\n", len(r.Entries), r.TotalEntries)
		}
	default:
		Listing(w, r.Path, ops.Snippet{StartLine: r.StartLine, Text: r.Text})
		if r.Truncated {
			fmt.Fprintf(w, "(Showing lines %d-%d of %d. Use the range [%d, -1] for more.)\n", r.StartLine, r.EndLine, r.TotalLines, r.EndLine+1)
		}
		if len(r.CutLines) > 0 {
			fmt.Fprintf(w, "(%s)\n", cutLines(&r.FileRead))
		}
	}
	for _, note := range r.Notes {
		fmt.Fprintf(w, "(%s)\n", note)
	}
	io.WriteString(out, strings.ToValidUTF8(w.String(), "\uFFFD"))
}

// Noted words a failure with reword, which returns "" for one that it does not know, and keeps what is wrapped around it.
func Noted(err error, reword func(error) string) string {
	text := reword(err)
	if text == "" {
		text = hunkError(err)
	}
	if text == "" {
		return err.Error()
	}
	if edit, ok := errors.AsType[*ops.EditError](err); ok {
		text = fmt.Sprintf("Edit %d failed, so none was made: %s", edit.Index, text)
	}
	if noted, ok := errors.AsType[*ops.NotedError](err); ok {
		text += noted.Suffix()
	}
	return text
}

// hunkError puts Codex's words for a chunk that is not found before adze's own.
func hunkError(err error) string {
	hunk, ok := errors.AsType[*editor.HunkError](err)
	switch {
	case !ok || hunk.Hunk == 0 || hunk.Code() != fault.NoMatch:
		return ""
	case hunk.Anchor != "":
		return fmt.Sprintf("Failed to find context '%s' in %s\n%v", Short(hunk.Anchor), hunk.Path, hunk)
	}
	return fmt.Sprintf("Failed to find expected lines in %s:\n%s\n%v", hunk.Path, Short(hunk.Old), hunk)
}

// Short cuts a text of the caller's that a message repeats.
func Short(text string) string {
	if short := fmt.Sprintf("%.*s", ops.MaxLineChars, text); len(short) < len(text) {
		return short + "..."
	}
	return text
}
