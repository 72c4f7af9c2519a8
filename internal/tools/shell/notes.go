package shell

import (
	"fmt"
	"strings"

	"adze/internal/tool"
)

// Notes returns the lines that follow a command's part of a result in every agent style.
func (out *Output) Notes(names tool.Names) string {
	var notes strings.Builder
	for _, note := range []string{out.timeoutNote(names), out.profileNote(), out.JobNote(names)} {
		if note != "" {
			fmt.Fprintf(&notes, "(%s)\n", note)
		}
	}
	return notes.String()
}

func (out *Output) timeoutNote(names tool.Names) string {
	if out.Outcome.Type != TimedOut {
		return ""
	}
	if names.Option("background") == "" || names.Tool("job") == "" {
		return "Give it a longer timeout, or to run it as a job end the command with &."
	}
	return fmt.Sprintf("Give it a longer timeout, or run it as a job: start it with %s, and wait for it with `%s`.", names.Option("background"), names.Tool("job"))
}

// profileNote keeps a model from concluding that a program is not installed.
func (out *Output) profileNote() string {
	const noSuchProgram = 127
	missing := false
	for line := range strings.Lines(out.Stdout) {
		missing = missing || strings.HasPrefix(line, "bash: ") && strings.HasSuffix(line, ": command not found\n")
	}
	missing = missing || strings.Contains(out.Stderr, ": command not found\n")
	// Another shell, env or another language says it in other words.
	missing = missing || out.Outcome.Status() == noSuchProgram && out.Stdout+out.Stderr != ""
	if !missing {
		return ""
	}
	return "No profile such as ~/.bashrc was read, so a program that one puts on PATH is not found. Source that file, or give the program's full path."
}

// ShortCommand returns the command, or the start of a long one: its sender knows the rest.
func (out *Output) ShortCommand() string {
	const most, kept = 300, 200
	if len(out.Command) <= most {
		return out.Command
	}
	start := strings.ToValidUTF8(out.Command[:kept], "")
	return fmt.Sprintf("%s... [%d more bytes]", start, len(out.Command)-len(start))
}
