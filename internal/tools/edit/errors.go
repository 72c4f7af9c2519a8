package edit

import (
	"errors"
	"fmt"
	"strings"

	"adze/editor"
	"adze/internal/base/fault"
	"adze/internal/tool"
)

// ErrorText gives a failure with reword, which returns "" for one that it does not know, and keeps what is wrapped around it.
func ErrorText(err error, reword func(error) string) string {
	text := reword(err)
	if text == "" {
		text = hunkError(err)
	}
	if text == "" {
		return err.Error()
	}
	if edit, ok := errors.AsType[*IndexError](err); ok {
		text = fmt.Sprintf("Edit %d failed, so none was made: %s", edit.Index, text)
	}
	return WithNotes(err, text)
}

// hunkError puts Codex's words for a chunk that is not found before adze's own.
func hunkError(err error) string {
	hunk, ok := errors.AsType[*editor.HunkError](err)
	switch {
	case !ok || hunk.Hunk == 0 || hunk.Code() != fault.NoMatch:
		return ""
	case hunk.Anchor != "":
		return fmt.Sprintf("Failed to find context '%s' in %s\n%v", tool.Short(hunk.Anchor), hunk.Path, hunk)
	}
	return fmt.Sprintf("Failed to find expected lines in %s:\n%s\n%v", hunk.Path, tool.Short(hunk.Old), hunk)
}

// WithNotes adds to the words for err its notes on what was done all the same.
func WithNotes(err error, text string) string {
	if noted, ok := errors.AsType[*NotedError](err); ok {
		return text + noted.Suffix()
	}
	return text
}

// A NotedError is a failure, and notes on what was done all the same.
type NotedError struct {
	Err   error
	Notes []string
}

func (e *NotedError) Error() string { return e.Err.Error() + e.Suffix() }
func (e *NotedError) Unwrap() error { return e.Err }

// Suffix returns the notes, each after a newline.
func (e *NotedError) Suffix() string { return "\n(" + strings.Join(e.Notes, ")\n(") + ")" }
