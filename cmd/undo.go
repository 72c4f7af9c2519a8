package cmd

import (
	"github.com/spf13/cobra"

	"adze/internal/base/fault"
	"adze/internal/tools/edit"
)

func init() { register("undo", changing, newUndo) }

func newUndo(a *app) *cobra.Command {
	req := edit.UndoRequest{Flags: edit.Flags{Shield: interruptible}}
	c := &cobra.Command{
		Use:   "undo [FILE]",
		Short: "Take back the latest change",
		Long: `Take back the latest change that adze made under this folder, or to FILE.

Each undo steps further back. A change of many files is taken back whole, and
undoing a creation removes the file. If something else has changed a file since,
undo refuses, unless --force is given.`,
		Example: `  adze undo
  adze undo src/main.go --dry-run
  adze undo --list`,
		Args: operands(0, 1),
		RunE: func(c *cobra.Command, args []string) error {
			env, err := a.open()
			if err != nil {
				return err
			}
			if req.Path, err = optionalPath(args); err != nil {
				return err
			}
			if c.Parent() != c.Root() {
				return change(a, c, env, &edit.EditUndo, req)
			}
			return change(a, c, env, &edit.Undo, req)
		},
	}
	c.Flags().BoolVar(&req.List, "list", false, "list the changes that can be undone, the latest first")
	c.Flags().BoolVar(&req.Force, "force", false, "undo even if that loses later changes by others")
	c.Flags().BoolVar(&req.DryRun, "dry-run", false, dryRunHelp)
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
