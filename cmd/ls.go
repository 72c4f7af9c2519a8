package cmd

import (
	"github.com/spf13/cobra"

	"adze/internal/tools/find"
)

func init() { register("ls", finding, newLs) }

func newLs(a *app) *cobra.Command {
	var req find.LsRequest
	c := &cobra.Command{
		Use:   "ls [PATH]",
		Short: "List a folder, or draw its tree",
		Long: `List a folder, or draw its tree.

Folders come first. Dot-names and ignored files are left out. Under a limit,
shallow entries are kept first, so that one big folder cannot hide the others.`,
		Example: `  adze ls
  adze ls src -d 3 --ignore '*_test.go'
  adze ls --style opencode`,
		Args: operands(0, 1),
		RunE: func(c *cobra.Command, args []string) error {
			req.MaxDepth, req.Limit = changedInt(c, "max-depth"), changedInt(c, "limit")
			if len(args) > 0 {
				req.Path = args[0]
			}
			r, err := call(c.Context(), a, &find.Ls, req)
			if err != nil {
				return err
			}
			return a.afterWalk(r.Errors)
		},
	}
	flags := c.Flags()
	flags.StringArrayVar(&req.Ignore, "ignore", nil, "leave out names that match `GLOB`; with a trailing slash, folders only")
	flags.IntP("max-depth", "d", 0, "list `N` levels; 0 is all")
	flags.Int("limit", 0, "show at most `N` entries; 0 is no limit")
	flags.BoolVar(&req.Hidden, "hidden", false, "include dot-names")
	flags.BoolVar(&req.NoIgnore, "no-ignore", false, "include ignored files")
	flags.BoolVar(&req.NoIgnoreVCS, "no-ignore-vcs", false, "include files that git ignores")
	flags.BoolVar(&req.Spill, "spill", false, spillHelp)
	return c
}
