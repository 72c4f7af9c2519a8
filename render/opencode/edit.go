package opencode

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"adze/editor"
	"adze/internal/base/fault"
	"adze/internal/ops"
	"adze/render/internal/words"
)

// ChangeView returns what Change needs of the operation.
func ChangeView() ops.ChangeView { return ops.ChangeView{Capped: true, Context: 4} }

// Change prints the result lines of the Anthropic text editor, or for a patch those of Codex.
func Change(w io.Writer, r *ops.ChangeResult) { words.Change(w, r, edited) }

// ViewOptions returns what View needs of the operation.
func ViewOptions() ops.ViewOptions { return ops.ViewOptions{Capped: true} }

// View prints a file's numbered lines, or a folder's paths.
func View(w io.Writer, r *ops.ViewResult) { words.View(w, r) }

func edited(w io.Writer, r *ops.ChangeResult, f *ops.FileChange) {
	switch {
	case r.Action == ops.ActionUndo:
		fmt.Fprintf(w, "Last edit to %s undone successfully. ", f.Path)
		undone(w, f)
	case f.Status == ops.Added:
		fmt.Fprintf(w, "File created successfully at: %s\n", f.Path)
	case r.Action == ops.ActionWrite:
		fmt.Fprintf(w, "The file %s has been edited. It now holds exactly the text given.\n", f.Path)
	default:
		what := "a snippet of " + f.Path
		if r.Action == ops.ActionInsert {
			what = "a snippet of the edited file"
		}
		fmt.Fprintf(w, "The file %s has been edited. ", f.Path)
		if len(f.Snippets) > 0 {
			words.Listing(w, what, f.Snippets...)
		}
		fmt.Fprintln(w, "Check that this is what was meant, and edit the file again if it is not.")
	}
}

func undone(w io.Writer, f *ops.FileChange) {
	switch {
	case f.Status == ops.Deleted:
		fmt.Fprintln(w, "That edit made the file, so it is gone now.")
	case len(f.Snippets) == 0:
		fmt.Fprintln(w, "The file is back as it was.")
	default:
		words.Listing(w, f.Path, f.Snippets...)
	}
}

// changeError words the failures that the Anthropic text editor has words for.
func changeError(err error) string {
	if e, ok := errors.AsType[*editor.NoMatchError](err); ok {
		return fmt.Sprintf("No replacement was performed, old_str `%s` did not appear verbatim in %s. %s", words.Short(e.Old), e.Path, e.Advice())
	}
	if e, ok := errors.AsType[*editor.AmbiguousError](err); ok && e.Want == 1 {
		lines := strings.ReplaceAll(fmt.Sprint(e.Lines), " ", ", ")
		if more := e.Found - len(e.Lines); more > 0 {
			lines += fmt.Sprintf(" and %d more", more)
		}
		return fmt.Sprintf("No replacement was performed. Multiple occurrences of old_str `%s` in lines %s. Please ensure it is unique", words.Short(e.Old), lines)
	}
	if e, ok := errors.AsType[*editor.PathError](err); ok {
		if e.Kind == fault.Exists {
			return fmt.Sprintf("File already exists at: %s. Nothing was changed; edit that file, or choose another path.", e.Path)
		}
		return fmt.Sprintf("The path %s does not exist. %s", e.Path, e.Advice())
	}
	if e, ok := errors.AsType[*editor.LineError](err); ok {
		return fmt.Sprintf("Invalid `insert_line` parameter: %d. It must be from 0 (the top) to %d (the end of %s).", e.Line, e.Lines, e.Path)
	}
	if e, ok := errors.AsType[*editor.NoHistoryError](err); ok {
		return fmt.Sprintf("No edit history found for %s.", e.Path)
	}
	if e, ok := errors.AsType[*ops.RangeError](err); ok {
		return fmt.Sprintf("Invalid `view_range` [%d, %d]: %v.", e.Range.First, e.Range.Last, e)
	}
	if errors.Is(err, editor.ErrSameText) {
		return "No changes to apply: the old and the new text are the same."
	}
	return ""
}
