package plain

import (
	"fmt"
	"io"

	"adze/internal/tools/shell"
)

// Sh prints what a shell call did not stream, and on stderr what became of a command that did not end by itself.
func Sh(stdout, stderr io.Writer, r *shell.Result) {
	r.WriteSessions(stdout)
	for i, out := range r.Output {
		io.WriteString(stdout, out.Stdout)
		io.WriteString(stderr, out.Stderr+out.Truncated.Notes())
		if out.Outcome.Type != shell.TimedOut {
			continue
		}
		which := "the command"
		if len(r.Output) > 1 {
			which = fmt.Sprintf("command %d", i+1)
		}
		fmt.Fprintf(stderr, "adze: %s timed out after %v, and was killed with all it started; raise --timeout, or give 0 for none\n", which, out.Timeout)
	}
}
