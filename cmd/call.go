package cmd

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"adze/internal/tool"
	"adze/internal/toolset"
)

func init() { register("call", serving, newCall) }

func newCall(a *app) *cobra.Command {
	var choice tool.Choice
	c := &cobra.Command{
		Use:   "call TOOL [JSON]",
		Short: "Run one of a model's tool calls",
		Long: `Run one of a model's tool calls, and print what the model should see, errors too.
The arguments come from stdin where JSON is absent.

The exit status is 0 whenever the tool gave a result, even no matches or a
failing command, and 2 for a tool error. Give all calls of one conversation the
same --session, so that they share a shell and the record of what was read.`,
		Example: `  adze call grep '{"pattern": "TODO", "include": "*.go"}'
  adze call bash '{"command": "go test ./..."}' --toolset anthropic --session job1
  adze call apply_patch --toolset codex < change.patch`,
		Args: operands(1, 2),
		RunE: func(c *cobra.Command, args []string) error {
			result, err := a.callTool(c.Context(), choice, args)
			if err != nil { // no fault of the model's: whoever runs the harness must hear of it too
				a.warn(err)
				result = toolset.Failure(nil, err)
			}
			a.landed = result.Landed
			if a.json {
				err = writeJSON(a.out, result)
			} else {
				_, err = io.WriteString(a.out, result.Text)
			}
			if err != nil || !result.IsError {
				return err
			}
			return failed
		},
	}
	choiceFlags(c, &choice)
	return c
}

func (a *app) callTool(ctx context.Context, choice tool.Choice, args []string) (toolset.Result, error) {
	env, err := a.open()
	if err != nil {
		return toolset.Result{}, err
	}
	var input []byte
	if len(args) > 1 && args[1] != "-" {
		input = []byte(args[1])
	} else if input, err = a.readStdin(toolset.MaxCallBytes, "give the arguments as JSON after the tool's name, or pipe them in"); err != nil {
		return toolset.Result{}, err
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	return toolset.CallAny(ctx, env, choice, args[0], input), nil
}
