package cmd

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"adze/internal/base/config"
	"adze/internal/tool"
	"adze/internal/tools/shell"
)

func init() { register("job", running, newJob) }

type jobTool = tool.Def[shell.JobRequest, *shell.Result]

func newJob(a *app) *cobra.Command {
	c := &cobra.Command{
		Use:   "job SUBCOMMAND",
		Short: "Wait for, type into, list and kill commands in the background",
		Long: `Wait for, type into, list and kill commands in the background.

A job is started by 'adze sh --background', or by a plain &. It belongs to its
session, or without one to the root or the working directory.`,
		Example: `  adze sh --background 'npm run dev'
  adze job wait 1 --until 'listening on \d+'
  adze job kill 1`,
		RunE: func(c *cobra.Command, args []string) error {
			if len(args) == 0 {
				return flagError(c, errors.New("a subcommand is missing: list, wait, send or kill"))
			}
			return unknownCommand(c, args[0])
		},
	}
	c.AddCommand(newJobList(a), newJobWait(a), newJobSend(a), newJobKill(a))
	for _, each := range append(c.Commands(), c) {
		each.Annotations = map[string]string{failureStatus: "125"}
	}
	return c
}

func newJobList(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "Print each job's id, state, time, output file and command",
		Example: `  adze job list --session dev`,
		Args:    operands(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			return a.job(c.Context(), &shell.ListJobs, shell.JobRequest{})
		},
	}
}

func newJobWait(a *app) *cobra.Command {
	c := &cobra.Command{
		Use:   "wait ID",
		Short: "Print a job's new output until it ends, matches or asks for input",
		Long: `Print a job's new output until it ends, matches or asks for input.

The exit status is the job's own if it has ended. Otherwise the job lives on, and
the status is 0 after a match or at a prompt, and 124 at the time-out. It is 125
when adze itself failed or refused.`,
		Example: `  adze job wait 1
  adze job wait 2 --until 'ready|error' --timeout 30s`,
		Args: operands(1, 1),
	}
	var req shell.JobRequest
	waitFlags(c, &req, shell.DefaultWait)
	c.RunE = a.onJob(&shell.WaitJob, &req)
	return c
}

func newJobSend(a *app) *cobra.Command {
	c := &cobra.Command{
		Use:   "send ID TEXT",
		Short: "Type a line into a job's terminal, and then wait",
		Example: `  adze job send 1 'print(6 * 7)'
  adze job send 1 --raw Ctrl-C`,
		Args: operands(2, 2),
	}
	var req shell.JobRequest
	c.Flags().BoolVar(&req.Raw, "raw", false, "send TEXT as it is, without Enter; it may be the name of a key, such as Ctrl-C")
	waitFlags(c, &req, shell.DefaultTimeout)
	c.RunE = a.onJob(&shell.SendJob, &req)
	return c
}

func newJobKill(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "kill ID",
		Short:   "End a job, and all that it started",
		Example: `  adze job kill 1`,
		Args:    operands(1, 1),
		RunE:    a.onJob(&shell.KillJob, new(shell.JobRequest)),
	}
}

func waitFlags(c *cobra.Command, req *shell.JobRequest, timeout time.Duration) {
	req.Timeout = new(config.Duration(timeout))
	c.Flags().StringVar(&req.Until, "until", "", "return when the new output matches `REGEX`")
	c.Flags().Var(req.Timeout, "timeout", "return after this long; a bare number is seconds, and 0 is never")
}

// onJob returns the work of a subcommand whose operands are a job's id and perhaps a text.
func (a *app) onJob(def *jobTool, req *shell.JobRequest) func(*cobra.Command, []string) error {
	return func(c *cobra.Command, args []string) (err error) {
		if req.ID, err = strconv.Atoi(args[0]); err != nil {
			return flagError(c, fmt.Errorf("%q is not a job's id, which is a number", args[0]))
		}
		if len(args) > 1 {
			req.Text = args[1]
		}
		return a.job(c.Context(), def, *req)
	}
}

func (a *app) job(ctx context.Context, def *jobTool, req shell.JobRequest) error {
	env, err := a.open()
	if err != nil {
		return err
	}
	return a.runShell(ctx, env, func(ctx context.Context, env *tool.Env, stream *shell.Stream) (*shell.Result, error) {
		req.Stream = stream
		return def.Call(ctx, env, req)
	})
}
