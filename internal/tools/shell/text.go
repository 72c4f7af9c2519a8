package shell

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"adze/internal/tool"
)

// WriteText prints each command's stdout, its stderr, and how it ended unless that was well.
func (r *Result) WriteText(w *tool.Writer) { r.WriteCommands(w, WriteCommand) }

// WriteCommands prints the result for an agent, where command prints each command's part.
func (r *Result) WriteCommands(w *tool.Writer, command func(*tool.Writer, *Output)) {
	switch {
	case r.Stopped:
		io.WriteString(w, "Bash session stopped.\n")
	case r.Restarted && len(r.Output) == 0:
		io.WriteString(w, "Bash session restarted.\n")
	case r.Sessions != nil && len(r.Sessions) == 0:
		io.WriteString(w, "No sessions\n")
	case r.Jobs != nil && len(r.Jobs) == 0:
		io.WriteString(w, "No jobs\n")
	case r.Killed != nil:
		fmt.Fprintf(w, "Job %d %s.%s\n", r.Killed.ID, r.Killed.ending(), r.Killed.fileNote())
	}
	r.WriteJobs(w)
	r.WriteSessions(w)
	for i := range r.Output {
		if i > 0 {
			io.WriteString(w, "\n")
		}
		command(w, &r.Output[i])
		io.WriteString(w, r.Output[i].Notes(w))
	}
	io.WriteString(w, r.NewsText())
}

// WriteSessions prints a line for each session: its name, state, process and folder.
func (r *Result) WriteSessions(w io.Writer) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, s := range r.Sessions {
		state := "idle"
		if s.Busy {
			state = "busy"
		}
		if s.Sandbox != "" {
			state += ",sandboxed"
		}
		fmt.Fprintf(table, "%s\t%s\t%d\t%s\n", s.Name, state, s.PID, s.Dir)
	}
	_ = table.Flush() // w keeps its own error
}

// Notes returns the lines that say where to find the whole of an output, if it was cut.
func (cut *Cut) Notes() string {
	switch {
	case cut == nil:
		return ""
	case cut.File == "":
		return fmt.Sprintf("(Output truncated. It could not be saved: %s. Send the command's output to a file to see all of it.)\n", cut.Error)
	}
	notes := fmt.Sprintf("(Output truncated. Full output saved to %s)\n", cut.File)
	if cut.SavedBytes < cut.Bytes {
		why := "that is its limit"
		if cut.Error != "" {
			why = cut.Error
		}
		notes += fmt.Sprintf("(The file has only the first %d of %d bytes: %s. Send the command's output to a file to keep all of it.)\n", cut.SavedBytes, cut.Bytes, why)
	}
	return notes
}

// WriteCommand prints a command's part of the default form.
func WriteCommand(w *tool.Writer, out *Output) {
	switch {
	case out.Stdout != "" || out.Stderr != "":
	case out.Wakeup != "" && !out.Started:
		io.WriteString(w, "(no new output)\n")
	case out.Wakeup != "" || !out.Started:
		io.WriteString(w, "(no output)\n")
	}
	for _, text := range []string{out.Stdout, out.Stderr} {
		if text != "" {
			io.WriteString(w, strings.TrimSuffix(text, "\n")+"\n")
		}
	}
	io.WriteString(w, out.Truncated.Notes())
	switch status := out.Outcome.Status(); {
	case out.Outcome.Type == TimedOut:
		fmt.Fprintf(w, "(Command timed out after %v and was killed.)\n", out.Timeout)
	case out.Outcome.Type == Interrupted:
		io.WriteString(w, "(Command was interrupted and killed.)\n")
	case status != 0 && out.Outcome.ExitCode != nil:
		fmt.Fprintf(w, "(Exit code %d)\n", status)
	}
}
