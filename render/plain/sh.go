package plain

import (
	"fmt"
	"io"

	"adze/internal/tool"
	"adze/internal/tools/shell"
)

// Sh prints what a shell call did not stream, and on stderr what became of a command that did not end by itself.
func Sh(stdout, stderr io.Writer, r *shell.Result) {
	r.WriteSessions(stdout)
	r.WriteJobs(stdout)
	for i, out := range r.Output {
		io.WriteString(stdout, out.Stdout)
		io.WriteString(stderr, out.Stderr+out.Truncated.Notes())
		switch {
		case out.Outcome.Type == shell.TimedOut:
			which := "the command"
			if len(r.Output) > 1 {
				which = fmt.Sprintf("command %d", i+1)
			}
			fmt.Fprintf(stderr, "adze: %s timed out after %v, and was killed with all it started; raise --timeout, give 0 for none, or run it as a job with --background\n", which, out.Timeout)
		case out.Job == nil:
		case out.Started && out.Wakeup == "":
			fmt.Fprintln(stdout, out.Job.ID)
		case out.Started && out.Job.Running, out.Wakeup == shell.WaitTimedOut, out.Job.FileError != "", out.Wakeup == shell.JobEnded && out.Job.ExitCode == nil:
			fmt.Fprintf(stderr, "adze: %s\n", out.JobNote(tool.CommandLine{}))
		}
	}
	io.WriteString(stderr, r.NewsText())
}
