package gemini

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"adze/editor"
	"adze/internal/base/fault"
	"adze/internal/tools/edit"
	"adze/internal/tools/read"
)

func edited(w io.Writer, r *edit.Result, f *edit.FileChange) {
	switch {
	case r.Action == edit.ActionUndo && f.Status == edit.Deleted:
		fmt.Fprintf(w, "Successfully undid the creation of file: %s.\n", f.Path)
	case r.Action == edit.ActionUndo || r.Action == edit.ActionRedo:
		fmt.Fprintf(w, "Successfully restored file: %s.\n", f.Path)
	case f.Status == edit.Added:
		fmt.Fprintf(w, "Successfully created and wrote to new file: %s.\n", f.Path)
	case r.Action == edit.ActionWrite:
		fmt.Fprintf(w, "Successfully overwrote file: %s.\n", f.Path)
	default:
		fmt.Fprintf(w, "Successfully modified file: %s (%d replacements).", f.Path, max(f.Replacements, 1))
		if f.Loose {
			io.WriteString(w, " [matched using flexible strategy]")
		}
		updatedCode(w, f.Snippets)
	}
}

func updatedCode(w io.Writer, snippets []read.Snippet) {
	parting := "\nHere is the updated code:\n"
	for _, s := range snippets {
		io.WriteString(w, parting+strings.TrimSuffix(s.Text, "\n"))
		parting = "\n...\n"
	}
	fmt.Fprintln(w)
}

// changeError words the failures that Gemini's replace has words for.
func changeError(err error) string {
	if e, ok := errors.AsType[*editor.NoMatchError](err); ok {
		return fmt.Sprintf("Failed to edit, 0 occurrences found for old_string in %s. %s", e.Path, e.Advice())
	}
	if e, ok := errors.AsType[*editor.AmbiguousError](err); ok && e.Found != e.Want {
		noun := "occurrence"
		if e.Want > 1 {
			noun += "s"
		}
		return fmt.Sprintf("Failed to edit, Expected %d %s but found %d for old_string in file: %s\n(It starts at %s.)", e.Want, noun, e.Found, e.Path, e.Where())
	}
	if e, ok := errors.AsType[*editor.PathError](err); ok && e.Kind == fault.Exists {
		return "File already exists, cannot create: " + e.Path
	}
	if errors.Is(err, editor.ErrSameText) {
		return "No changes to apply. The old and the new text are the same."
	}
	return ""
}
