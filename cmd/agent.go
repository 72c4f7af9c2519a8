package cmd

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"adze/internal/tool"
	"adze/internal/tools/subagent"
	"adze/internal/toolset"
)

const maxTaskBytes = 16 << 20

func init() { register("agent", serving, newAgent) }

func newAgent(a *app) *cobra.Command {
	var req subagent.Request
	var choice tool.Choice
	var quiet bool
	c := &cobra.Command{
		Use:   "agent [TASK]",
		Short: "Have the configured model carry out a task with tools",
		Long: `Have the model under [model] in the config file carry out a task with tools, and
print its answer. The task comes from stdin where TASK is absent.

The agent asks no one before it changes a file or runs a command. Its file tools
keep to the working directory, or to --root, and all guards and hooks hold. Its steps go to stderr, with an id
by which it can be resumed.`,
		Example: `  adze agent --read-only 'Where are retries configured?'
  adze agent --toolset claude 'Make the failing test in ./parser pass'
  adze agent --resume 3f9a1c07b2e4 'Now add a test for the empty input'`,
		Args: operands(0, 1),
		RunE: func(c *cobra.Command, args []string) error {
			req.Toolset, req.Tools = choice.Toolset, choice.Tools
			return a.agent(c.Context(), req, args, quiet)
		},
	}
	choiceFlags(c, &choice)
	flags := c.Flags()
	flags.StringVar(&req.Type, "type", "", "the `NAME` of an [[agent]] in the config file")
	flags.StringVar(&req.Resume, "resume", "", "go on with the conversation `ID`")
	flags.IntVar(&req.MaxTurns, "max-turns", 0, "stop after `N` replies of the model (default 50)")
	flags.BoolVarP(&quiet, "quiet", "q", false, "do not print the steps")
	return c
}

func (a *app) agent(ctx context.Context, req subagent.Request, args []string, quiet bool) error {
	env, err := a.open()
	if err != nil {
		return err
	}
	if req.Task, err = a.wordsForModel(args, "task"); err != nil {
		return err
	}
	req.Open, req.RootHere = toolset.ForAgent, true
	if !quiet {
		req.Progress = a.stderr
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	result, runErr := subagent.Tool.Call(ctx, env, req)
	if result == nil {
		return runErr
	}
	if result.Error != nil {
		a.warn(errors.New(result.Error.Message))
	}
	if err := errors.Join(a.show(env, result), a.out.Flush()); err != nil {
		return err
	}
	if runErr != nil {
		return failed
	}
	return nil
}

// wordsForModel returns the operand, or else stdin.
func (a *app) wordsForModel(args []string, name string) (string, error) {
	if len(args) > 0 && args[0] != "-" {
		return args[0], nil
	}
	text, err := a.readStdin(maxTaskBytes, "give the "+name+" as an operand, or pipe it in")
	return decodeText(string(text)), err
}
