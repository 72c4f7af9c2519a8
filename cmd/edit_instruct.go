package cmd

import (
	"github.com/spf13/cobra"

	"adze/internal/tools/edit"
)

func newEditInstruct(a *app) *cobra.Command {
	var req edit.InstructRequest
	c := &cobra.Command{
		Use:   "instruct FILE INSTRUCTION",
		Short: "Have the configured model make a change that you describe",
		Long: `Send a file and an instruction to the model under [model] in the config file,
and make the replacements that it proposes, all or none. The instruction comes
from stdin where it is absent.

A proposal that does not match goes back to the model once. undo takes the change back.`,
		Example: `  adze edit instruct shapes.py 'Document the area function'
  adze edit instruct main.go 'Return errors instead of panicking' --dry-run`,
		Args: operands(1, 2),
		RunE: func(c *cobra.Command, args []string) error {
			env, err := a.open()
			if err != nil {
				return err
			}
			if req.Instruction, err = a.wordsForModel(args[1:], "instruction"); err != nil {
				return err
			}
			req.Path = args[0]
			return change(a, c, env, &edit.Instruct, req)
		},
	}
	changeFlags(c, &req.Flags)
	return c
}
