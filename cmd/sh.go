package cmd

import (
	"context"
	"errors"
	"syscall"

	"github.com/spf13/cobra"

	"adze/internal/base/config"
	"adze/internal/base/fault"
	"adze/internal/tool"
	"adze/internal/tools/shell"
	"adze/render/plain"
)

func init() { register("sh", running, newSh) }

func newSh(a *app) *cobra.Command {
	var req shell.Request
	timeout := config.Duration(shell.DefaultTimeout)
	c := &cobra.Command{
		Use:   "sh [FLAGS] COMMAND...",
		Short: "Run a command in bash, or in a shell that lasts",
		Long: `Run a command in bash, or in a shell that lasts.

Flags end at the first operand. One operand is a script. Of several, each is one
word, unless it is wholly an operator such as '|' or '&&'. With --session, the
folder, variables, functions and jobs last between calls. The command has no
pager or editor, and without --tty an empty stdin and no terminal.

The exit status is the last command's own: 124 after a time-out, and 125 when
adze itself failed or refused.`,
		Example: `  adze sh --timeout 10m 'make test'
  adze sh --session dev 'cd api && source .venv/bin/activate'
  adze sh --json -c 'go build ./...' -c 'go vet ./...'
  adze sh --background 'npm run dev'
  adze sh --sandbox ./configure`,
		Annotations: map[string]string{failureStatus: "125"},
		RunE: func(c *cobra.Command, args []string) error {
			if len(args) > 0 && len(req.Command) > 0 {
				return flagError(c, errors.New("there is both a -c and an operand; quote each command whole"))
			} else if len(args) > 0 {
				req.Command = tool.Strings{shell.Join(args)}
			}
			if c.Flags().Changed("timeout") {
				req.Timeout = &timeout
			}
			return a.sh(c.Context(), req)
		},
	}
	flags := c.Flags()
	flags.SetInterspersed(false)
	flags.StringArrayVarP((*[]string)(&req.Command), "command", "c", nil, "run `COMMAND`; repeat it to run several in turn in one shell")
	flags.Var(&timeout, "timeout", "kill each command after this long; a bare number is seconds, and 0 is never")
	flags.StringVar(&req.Cwd, "cwd", "", "run in `DIR`; a session goes back to its own folder afterwards")
	flags.BoolVar(&req.Stdin, "stdin", false, "pass stdin on to the command")
	flags.BoolVar(&req.Background, "background", false, "start the command as a job, without a time-out, and print its id; see 'adze job'")
	flags.BoolVar(&req.Terminal, "tty", false, "run the command as a job on a terminal; without --background, also wait for it")
	flags.BoolVar(&req.Sandbox, "sandbox", false, "let the command write only under the root and $TMPDIR, and hide the denied paths (Linux)")
	flags.BoolVar(&req.Restart, "restart", false, "end the session's shell and its jobs, and start a new one")
	flags.BoolVar(&req.Stop, "stop", false, "end the session's shell and its jobs, and forget what it read; without a session, end the folder's jobs")
	flags.BoolVar(&req.List, "list", false, "list the sessions that have a shell")
	return c
}

func (a *app) sh(ctx context.Context, req shell.Request) error {
	env, err := a.open()
	if err != nil {
		return err
	}
	if req.Restart && env.Config.Session == "" {
		return fault.New(fault.Invalid, "to restart a shell you need a session; add --session NAME")
	}
	return a.runShell(ctx, env, func(ctx context.Context, env *tool.Env, stream *shell.Stream) (*shell.Result, error) {
		req.Input, req.Stream = a.stdin, stream
		return shell.Tool.Call(ctx, env, req)
	})
}

// runShell makes a call of sh or job, with a stream if the style has one, prints its result and returns its status.
func (a *app) runShell(ctx context.Context, env *tool.Env, call func(context.Context, *tool.Env, *shell.Stream) (*shell.Result, error)) error {
	var stream *shell.Stream
	if a.json {
		style := env.Style
		style.ShellDetails = false
		env = env.WithStyle(style)
	} else if !env.Agent() {
		stream = &shell.Stream{Stdout: a.stdout, Stderr: a.stderr, Notice: a.shNotice}
	}

	ctx, resignal := catchInterrupts(ctx)
	defer resignal()
	result, err := call(ctx, env, stream)
	if result == nil || errors.Is(err, syscall.EPIPE) {
		return err
	}
	if err := a.showSh(env, result); err != nil {
		return err
	}
	switch {
	case err != nil: // stdout already has its one JSON object
		a.warn(err)
		return status(125)
	case len(result.Output) == 0:
		return nil
	}
	return status(result.Output[len(result.Output)-1].Status())
}

func (a *app) shNotice(text string) { a.warn(errors.New(text)) }

func (a *app) showSh(env *tool.Env, result *shell.Result) error {
	for _, out := range result.Output {
		if out.Notice != "" {
			a.shNotice(out.Notice)
		}
	}
	if a.json || env.Agent() {
		return errors.Join(a.show(env, result), a.out.Flush())
	}
	plain.Sh(a.out, orderedStderr{a}, result)
	return a.out.Flush()
}

// orderedStderr writes to stderr after what stdout holds, since the two may be one file.
type orderedStderr struct{ *app }

func (o orderedStderr) Write(b []byte) (int, error) {
	_ = o.out.Flush() // it keeps its error for the last flush
	return o.stderr.Write(b)
}
