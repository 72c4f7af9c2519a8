package cmd

import (
	"github.com/spf13/cobra"

	"adze/internal/tools/outline"
)

func init() { register("outline", finding, newOutline) }

func newOutline(a *app) *cobra.Command {
	var req outline.Request
	var hidden bool
	c := &cobra.Command{
		Use:   "outline PATH...",
		Short: "List the definitions in files",
		Long: `List the definitions in files: each one's lines and signature, nested.

A folder stands for the source files in it. The languages are Go, Python,
JavaScript, TypeScript, Rust, C, C++, Java, C#, Kotlin, Swift, Ruby, PHP, shell
and Markdown. To see one definition whole, use read --symbol.`,
		Example: `  adze outline main.go
  adze outline src -g '*.ts' --json`,
		Args: operands(1, -1),
		RunE: func(c *cobra.Command, args []string) error {
			req.Path = args
			if c.Flags().Changed("hidden") {
				req.Hidden = &hidden
			}
			r, err := call(c.Context(), a, &outline.Tool, req)
			if err != nil {
				return err
			}
			return a.afterWalk(r.Errors)
		},
	}
	flags := c.Flags()
	flags.IntVar(&req.Offset, "offset", 0, "leave out the definitions in the first `N` lines")
	flags.StringArrayVarP(&req.Glob, "glob", "g", nil, "in a folder, take only the files that match `GLOB`; with ! before it, leave them out")
	flags.BoolVar(&hidden, "hidden", false, "include dot-names")
	flags.BoolVar(&req.NoIgnore, "no-ignore", false, "include ignored files")
	flags.BoolVar(&req.NoIndex, "no-index", false, "walk the tree even if it has an index")
	return c
}
