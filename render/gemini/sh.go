package gemini

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"adze/internal/tool"
	"adze/internal/tools/shell"
)

// shCommand prints eight labelled lines.
func shCommand(w *tool.Writer, out *shell.Output) {
	if out.Outcome.Type == shell.Detached && !out.Started {
		shell.WriteCommand(w, out)
		return
	}
	if out.Outcome.Type == shell.Detached {
		text := cmp.Or(strings.TrimRight(out.Stdout+out.Stderr, "\n"), "(empty)")
		fmt.Fprintf(w, "Command is running in background. PID: %d. Initial output:\n%s\n%s", out.Group, text, out.Truncated.Notes())
		return
	}
	line := func(label, value, filler string) {
		fmt.Fprintf(w, "%s: %s\n", label, cmp.Or(strings.ToValidUTF8(strings.TrimRight(value, "\n"), "\uFFFD"), filler))
	}
	exitCode := ""
	if out.Outcome.ExitCode != nil {
		exitCode = strconv.Itoa(out.Outcome.Status())
	}
	line("Command", out.ShortCommand(), "(none)")
	line("Directory", out.Dir, "(root)")
	line("Output", out.Stdout, "(empty)")
	line("Error", shFailure(out)+out.Stderr, "(none)")
	line("Exit Code", exitCode, "(none)")
	line("Signal", nonZero(out.Signal), "(none)")
	line("Background PIDs", nonZero(out.PIDs...), "(none)")
	line("Process Group PGID", nonZero(out.Group), "(none)")
	io.WriteString(w, out.Truncated.Notes())
}

// shFailure returns a line on why the command was killed, if it was.
func shFailure(out *shell.Output) string {
	switch out.Outcome.Type {
	case shell.Interrupted:
		return "Command was interrupted\n"
	case shell.TimedOut:
		seconds := strconv.FormatFloat(time.Duration(out.Timeout).Seconds(), 'f', -1, 64)
		if !strings.Contains(seconds, ".") {
			seconds += ".0"
		}
		return "Command timed out after " + seconds + " seconds\n"
	}
	return ""
}

func nonZero(numbers ...int) string {
	var texts []string
	for _, n := range numbers {
		if n != 0 {
			texts = append(texts, strconv.Itoa(n))
		}
	}
	return strings.Join(texts, ", ")
}
