package cmd

import (
	"github.com/spf13/cobra"

	"adze/internal/base/fault"
	"adze/internal/tool"
	"adze/internal/tools/edit"
)

func init() { register("undo", changing, newUndo) }

func newUndo(a *app) *cobra.Command { return newUndoAs(a, &edit.Undo) }

func newUndoAs(a *app, def *tool.Def[edit.UndoRequest, *edit.Result]) *cobra.Command {
	return stepCommand(a, def, &cobra.Command{
		Use:   "undo [FILE]",
		Short: "Take back the latest change",
		Long: `Take back the latest change that adze made under this folder, or to FILE. In a
session and without FILE, that is the session's own latest change.

Each undo steps further back. A change of many files is taken back whole, and
undoing a creation removes the file. If something else has changed a file since,
undo refuses, unless --force is given. redo brings back what undo overwrote.`,
		Example: `  adze undo
  adze undo src/main.go --dry-run
  adze undo --list`,
	})
}

// stepCommand completes c as a command that steps through the history.
func stepCommand(a *app, def *tool.Def[edit.UndoRequest, *edit.Result], c *cobra.Command) *cobra.Command {
	req := edit.UndoRequest{Flags: edit.Flags{Shield: interruptible}}
	c.Args = operands(0, 1)
	c.RunE = func(c *cobra.Command, args []string) error {
		env, err := a.open()
		if err != nil {
			return err
		}
		if req.Path, err = optionalPath(args); err != nil {
			return err
		}
		return change(a, c, env, def, req)
	}
	c.Flags().BoolVar(&req.List, "list", false, "list the steps and whose they are, the latest first")
	c.Flags().BoolVar(&req.Force, "force", false, "go ahead although something else has changed a file since")
	c.Flags().BoolVar(&req.DryRun, "dry-run", false, dryRunHelp)
	c.Flags().BoolVar(&req.NoUndo, "no-undo", false, "keep nothing of what is overwritten, as on a full disk")
	return c
}

// optionalPath returns the operand, if there is one. An empty one is an unset variable, and must not stand for none.
func optionalPath(args []string) (string, error) {
	switch {
	case len(args) == 0:
		return "", nil
	case args[0] == "":
		return "", fault.New(fault.Invalid, `"" is not a path; name a file, or leave it out`)
	}
	return args[0], nil
}
