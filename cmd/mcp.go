package cmd

import (
	"os"

	"github.com/spf13/cobra"

	"adze/internal/engine/host"
	"adze/internal/mcp"
	"adze/internal/tool"

	"adze/internal/base/fault"
	"adze/internal/toolset"
)

func init() { register("mcp", serving, newMCP) }

func newMCP(a *app) *cobra.Command {
	var choice tool.Choice
	var hostName string
	c := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the tools over MCP on stdin and stdout",
		Long: `Serve the tools over the Model Context Protocol on stdin and stdout.

The server has a session of its own: its shell and its record of reads last
until the client leaves. 'adze setup' registers it with an agent.`,
		Example: `  adze mcp --toolset claude --root .
  adze mcp --read-only --tools read,grep,glob`,
		Args: operands(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			rules, err := hostRules(hostName)
			if err != nil {
				return err
			}
			a.flags.Host = rules.Host
			env, err := a.open()
			if err != nil {
				return err
			}
			env = env.WithOwnSession()
			defer env.Close()
			set, err := toolset.Open(env, choice)
			if err != nil {
				return err
			}
			set.Withhold(rules)
			if isTerminal(a.stdin) {
				return fault.New(fault.Invalid, "stdin is a terminal; mcp is for an agent to start. To try a tool, use 'adze call'")
			}
			ctx, stop := interruptible(c.Context())
			defer stop()
			return mcp.Serve(ctx, set, a.stdin, a.stdout, version())
		},
	}
	choiceFlags(c, &choice)
	c.Flags().StringVar(&hostName, "host", "", "also forbid what the settings of this `AGENT` forbid its own tools")
	return c
}

func hostRules(name string) (host.Rules, error) {
	if name == "" {
		return host.Rules{}, nil
	}
	agent, err := host.Named(name)
	if err != nil {
		return host.Rules{}, err
	}
	dir, err := os.Getwd()
	if err != nil {
		return host.Rules{}, err
	}
	return agent.Rules(dir)
}
