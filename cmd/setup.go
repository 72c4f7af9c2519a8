package cmd

import (
	"github.com/spf13/cobra"

	"adze/internal/engine/host"
	"adze/internal/tools/setup"
	"adze/internal/toolset"
	"adze/render/plain"
)

func init() { register("setup", serving, newSetup) }

func newSetup(a *app) *cobra.Command {
	req := setup.Request{Offers: toolset.ForHost}
	c := &cobra.Command{
		Use:   "setup AGENT",
		Short: "Add adze's tools to claude, codex, gemini or opencode",
		Long: `Add adze's tools to an agent: claude, codex, gemini or opencode.

It merges an entry into the agent's config for this project, and keeps all else
there. The agent gets the tools that only read, and may use them without asking.
With --all it also gets editing and the shell, under its own approval. Its own
tools stay, and what it forbids them it forbids adze. undo takes the change back.`,
		Example: `  adze setup claude
  adze setup opencode --all --dry-run
  adze setup codex --user --remove`,
		Args:      operands(1, 1),
		ValidArgs: host.Names(),
		RunE: func(c *cobra.Command, args []string) error {
			env, err := a.open()
			if err != nil {
				return err
			}
			req.Agent, req.ConfigFiles = args[0], a.flags.Files
			return change(a, c, env.WithStyle(plain.Style), &setup.Tool, req)
		},
	}
	flags := c.Flags()
	flags.BoolVar(&req.All, "all", false, "add editing and the shell too")
	flags.BoolVar(&req.User, "user", false, "change your own config, for every project")
	flags.BoolVar(&req.Remove, "remove", false, "take adze out again")
	flags.BoolVar(&req.DryRun, "dry-run", false, dryRunHelp)
	req.Shield = interruptible
	return c
}
