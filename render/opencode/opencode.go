// Package opencode is the style of the tools that OpenCode agents know. Its forms are the results' own.
package opencode

import (
	"errors"
	"fmt"
	"strings"

	"adze/editor"
	"adze/internal/base/fault"
	"adze/internal/tool"
	"adze/internal/tools/edit"
	"adze/internal/tools/read"
)

// Style is the style.
var Style = tool.Style{
	Name: "opencode",
	Profile: tool.Profile{
		Agent: true, NewestFirst: true, SnippetContext: 4,
		ListNamesFolder: true,
		ListSkips: []string{
			"node_modules", "__pycache__", ".git", ".hg", ".jj", ".svn", "dist", "build", "target", "vendor", "bin", "obj",
			"zig-out", "coverage", "tmp", "temp", "cache", "logs", "venv", "env",
		},
	},
	Error: errorText,
}

func errorText(err error) string { return edit.ErrorText(err, changeError) }

// changeError words the failures that the Anthropic text editor has words for.
func changeError(err error) string {
	if e, ok := errors.AsType[*editor.NoMatchError](err); ok {
		return fmt.Sprintf("No replacement was performed, old_str `%s` did not appear verbatim in %s. %s", tool.Short(e.Old), e.Path, e.Advice())
	}
	if e, ok := errors.AsType[*editor.AmbiguousError](err); ok && e.Want == 1 {
		lines := strings.ReplaceAll(fmt.Sprint(e.Lines), " ", ", ")
		if more := e.Found - len(e.Lines); more > 0 {
			lines += fmt.Sprintf(" and %d more", more)
		}
		return fmt.Sprintf("No replacement was performed. Multiple occurrences of old_str `%s` in lines %s. Please ensure it is unique", tool.Short(e.Old), lines)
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
	if e, ok := errors.AsType[*editor.NoHistoryError](err); ok && e.Direction == editor.Undo && e.Session == "" {
		return fmt.Sprintf("No edit history found for %s.", e.Path)
	}
	if e, ok := errors.AsType[*read.RangeError](err); ok {
		return fmt.Sprintf("Invalid `view_range` [%d, %d]: %v.", e.Range.First, e.Range.Last, e)
	}
	if errors.Is(err, editor.ErrSameText) {
		return "No changes to apply: the old and the new text are the same."
	}
	return ""
}

// EditToolError gives the failures that OpenCode's edit has words for. Its style has the Anthropic text editor's.
func EditToolError(err error) string {
	if missed, ok := errors.AsType[*editor.NoMatchError](err); ok {
		return edit.WithNotes(err, "Could not find oldString in the file. "+missed.Advice())
	}
	many, ok := errors.AsType[*editor.AmbiguousError](err)
	if !ok {
		return errorText(err)
	}
	text := fmt.Sprintf("Found multiple matches for oldString. They start at %s of %s. Add neighbouring lines to single one out, or replace them all.", many.Where(), many.Path)
	if failed, ok := errors.AsType[*edit.IndexError](err); ok {
		text += fmt.Sprintf(" That is edit %d; none was made.", failed.Index)
	}
	return edit.WithNotes(err, text)
}
