package cmd

import (
	"github.com/spf13/cobra"

	"adze/internal/tools/edit"
)

func init() { register("patch", changing, newPatch) }

func newPatch(a *app) *cobra.Command {
	var req edit.PatchRequest
	var strip int
	c := &cobra.Command{
		Use:   "patch [FILE|-]",
		Short: "Apply a diff or a patch envelope, to every file or to none",
		Long: `Apply a unified diff, a git diff or a "*** Begin Patch" envelope, from FILE or stdin.

Wrong line numbers and counts are tolerated, as are a Markdown fence or a
here-document around the patch. A hunk that is off its line must fit exactly one
place. Every file changes or none does, and undo takes all of them back.`,
		Example: `  git diff main topic | adze patch
  adze patch fix.diff --dry-run
  adze patch -R -p 1 fix.diff`,
		Args: operands(0, 1),
		RunE: func(c *cobra.Command, args []string) error {
			env, err := a.open()
			if err != nil {
				return err
			}
			if c.Flags().Changed("strip") {
				req.Strip = &strip
			}
			if len(args) > 0 && args[0] != "-" {
				req.Path, req.TextFrom = args[0], args[0]
				req.Text, err = env.ReadText("patch", req.Path, edit.MaxPatchBytes)
			} else {
				var data []byte
				data, err = a.readStdin(edit.MaxPatchBytes, "name a patch file, or pipe the patch in")
				req.Text, req.Piped = string(data), true
			}
			if err != nil {
				return err
			}
			return change(a, c, env, &edit.Patch, req)
		},
	}
	c.Flags().IntVarP(&strip, "strip", "p", 0, "drop `N` leading folders from each name (default: a/ and b/)")
	c.Flags().BoolVarP(&req.Reverse, "reverse", "R", false, "take the diff back out")
	changeFlags(c, &req.Flags)
	return c
}
