package cmd

import (
	"github.com/spf13/cobra"

	"adze/internal/tools/edit"
)

func init() { register("redo", changing, newRedo) }

func newRedo(a *app) *cobra.Command {
	return stepCommand(a, &edit.Redo, &cobra.Command{
		Use:   "redo [FILE]",
		Short: "Bring back what an undo overwrote",
		Long: `Bring back what the latest undo overwrote under this folder, or in FILE.

That includes others' work that undo --force took away, and the part of an
interrupted change that was taken back. A redo is a change like any other, so
undo takes it back in turn.`,
		Example: `  adze redo
  adze redo src/main.go --dry-run
  adze redo --list`,
	})
}
