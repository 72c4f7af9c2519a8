// Package claude is the style of the claude and codex toolsets: the result lines of agentlayer, and else OpenCode's.
package claude

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"adze/editor"
	"adze/internal/tool"
	"adze/internal/tools/edit"
	"adze/internal/tools/read"
	"adze/internal/tools/shell"
	"adze/render/opencode"
)

// Style returns the style.
func Style() tool.Style {
	return tool.Style{Name: "claude", Profile: opencode.Style.Profile, Render: render, Error: errorText}
}

func render(w *tool.Writer, result tool.Result) bool {
	switch r := result.(type) {
	case *read.Result:
		writeRead(w, r)
	case *shell.Result:
		r.WriteCommands(w, writeCommand)
	default:
		return false
	}
	return true
}

func reminder(text string) string { return "<system-reminder>" + text + "</system-reminder>" }

func writeRead(w *tool.Writer, r *read.Result) {
	if len(r.Files) == 1 && r.Files[0].Repeated {
		f := &r.Files[0]
		text := fmt.Sprintf("File %s is already in your context and unchanged. If you no longer have those lines, ask once more.", f.Path)
		if f.Truncated {
			text += fmt.Sprintf(" Use offset=%d for the lines after them.", f.EndLine+1)
		}
		fmt.Fprintln(w, reminder(text))
		return
	}
	r.WriteNumbered(w, func(f *read.File) string {
		note := fmt.Sprintf("Showing lines %d-%d. Use offset=%d to continue.", f.StartLine, f.EndLine, f.EndLine+1)
		if f.ByteLimit > 0 {
			return "Output capped at " + size(f.ByteLimit) + ". " + note
		}
		return note
	})
}

func size(bytes int) string {
	if bytes%1024 == 0 {
		return strconv.Itoa(bytes/1024) + " KB"
	}
	return strconv.Itoa(bytes) + " bytes"
}

func errorText(err error) string {
	if unread, ok := errors.AsType[*tool.UnreadError](err); ok {
		text := reminder(fmt.Sprintf("You must read file %s before writing to it.", unread.Path))
		if unread.Changed {
			text += "\nIt has changed since you last read it."
		}
		return text
	}
	missed, ok := errors.AsType[*editor.NoMatchError](err)
	if !ok {
		return opencode.EditToolError(err)
	}
	if failed, ok := errors.AsType[*edit.IndexError](err); ok {
		return edit.WithNotes(err, fmt.Sprintf("Edit %d failed: could not find old_string in %s. No edit was made. %s", failed.Index, missed.Path, missed.Advice()))
	}
	return edit.WithNotes(err, fmt.Sprintf("Error: Could not find a match for the provided old_string in %s. %s", missed.Path, missed.Advice()))
}

func writeCommand(w *tool.Writer, out *shell.Output) {
	if out.Outcome.Type == shell.Detached {
		shell.WriteCommand(w, out)
		return
	}
	status := -1
	if out.Outcome.ExitCode != nil && out.Signal == 0 {
		status = *out.Outcome.ExitCode
	}
	text := fmt.Sprintf("Exit code: %d\n%s", status, out.Stdout)
	if out.Stderr != "" {
		text += "\nSTDERR: " + out.Stderr
	}
	if out.Truncated != nil {
		text = tool.EndLine(text) + "\n" + out.Truncated.Notes()
	}
	if out.Outcome.Type == shell.TimedOut {
		text = tool.EndLine(text) + "\n" + reminder(fmt.Sprintf("Command timed out after %dms", time.Duration(out.Timeout).Milliseconds()))
	}
	io.WriteString(w, tool.EndLine(text))
}
