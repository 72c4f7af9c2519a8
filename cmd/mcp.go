package cmd

import (
	"github.com/spf13/cobra"

	"adze/internal/base/fault"
	"adze/internal/toolset"
)

func newMCP(a *app) *cobra.Command {
	var choice toolset.Choice
	c := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the tools over MCP on stdin and stdout",
		Long: `Serve the tools over the Model Context Protocol on stdin and stdout.

The server has a session of its own: its shell and its record of reads last
until the client leaves.`,
		Example: `  claude mcp add adze -- adze mcp --toolset claude --root "$PWD"
  adze mcp --read-only --tools read,grep,glob`,
		Args: operands(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			o, err := a.open()
			if err != nil {
				return err
			}
			set, err := toolset.Open(o, choice)
			if err != nil {
				return err
			}
			if isTerminal(a.stdin) {
				return fault.New(fault.Invalid, "stdin is a terminal; mcp is for an agent to start. To try a tool, use 'adze call'")
			}
			o.OwnSession()
			defer o.Close()
			ctx, stop := interruptible(c.Context())
			defer stop()
			return set.Serve(ctx, a.stdin, a.stdout, version())
		},
	}
	choiceFlags(c, &choice)
	return c
}
