package cmd

import (
	"fmt"

	"adze/internal/tools/prompt"
	"adze/render/plain"

	"github.com/spf13/cobra"
)

func init() { register("prompt", serving, newPrompt) }

func newPrompt(a *app) *cobra.Command {
	var req prompt.Request
	c := &cobra.Command{
		Use:   "prompt",
		Short: "Print a system prompt for a coding agent",
		Long: `Print a system prompt for a coding agent: a persona that suits the model, the
repository's instructions, the environment, and your own text, in that order.

The instructions are the nearest CLAUDE.md, AGENTS.md, CONTEXT.md or GEMINI.md,
from the working directory up to the git root, with what it imports by @FILE.`,
		Example: `  adze prompt --model claude-sonnet-4-5
  adze prompt --model gpt-5 --layered --append 'Answer in French.'`,
		Args: operands(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			env, err := a.open()
			if err != nil {
				return err
			}
			result, err := prompt.Tool.Call(c.Context(), env, req)
			if err != nil {
				return err
			}
			a.warnSkipped(result.Skipped)
			return a.show(env.WithStyle(plain.Style), result) // a prompt is no tool result, and has no budget
		},
	}
	flags := c.Flags()
	flags.StringVar(&req.Model, "model", "", "the model's `NAME`, or a persona: default, claude, codex, gemini or openai")
	flags.BoolVar(&req.Layered, "layered", false, "include the user's and the git root's instructions too, and with --model those of each folder between")
	flags.StringVar(&req.Instructions, "instructions", "", "take the instructions from `FILE`")
	flags.BoolVar(&req.NoEnvironment, "no-environment", false, "leave out the folder, platform and date")
	flags.StringArrayVar((*[]string)(&req.Append), "append", nil, "add `TEXT` at the end; may be repeated")
	return c
}

func (a *app) warnSkipped(reasons []string) {
	for _, reason := range reasons {
		a.warn(fmt.Errorf("skipped %s", reason))
	}
}
