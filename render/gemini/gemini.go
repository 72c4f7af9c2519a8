// Package gemini is the style of the tools that Gemini agents know.
package gemini

import (
	"errors"

	"adze/internal/tool"
	"adze/internal/tools/edit"
	"adze/internal/tools/find"
	"adze/internal/tools/grep"
	"adze/internal/tools/read"
	"adze/internal/tools/shell"
)

// Style is the style.
var Style = tool.Style{
	Name: "gemini",
	Profile: tool.Profile{
		Agent: true, IgnoreFile: ".geminiignore", AbsolutePaths: true, ListDepth: 1, ListLimit: 500,
		CountLines: true, NoGIF: true, SnippetContext: 5, ShellDetails: true,
	},
	Render: render,
	Error:  errorText,
}

// narrower is what a note suggests making more specific.
const narrower = "pattern"

func render(w *tool.Writer, result tool.Result) bool {
	switch r := result.(type) {
	case *read.Result:
		r.WriteFiles(w, readText)
	case *grep.Result:
		r.WritePage(w, grepHeader(r.Page), narrower)
	case *find.GlobResult:
		r.WritePaths(w, "No files found matching: "+tool.OneLine(r.Pattern), narrower)
	case *find.LsResult:
		r.WriteEntries(w, "", lsLine)
	case *edit.Result:
		r.WriteChange(w, edited)
	case *shell.Result:
		r.WriteCommands(w, shCommand)
	default:
		return false
	}
	return true
}

func errorText(err error) string {
	if missing, ok := errors.AsType[*shell.NoFolderError](err); ok {
		return "Directory does not exist: " + missing.Path
	}
	return edit.ErrorText(err, changeError)
}
