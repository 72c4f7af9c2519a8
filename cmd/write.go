package cmd

import (
	"github.com/spf13/cobra"

	"adze/internal/tools/edit"
)

func init() { register("write", changing, newWrite) }

func newWrite(a *app) *cobra.Command {
	var req edit.WriteRequest
	c := &cobra.Command{
		Use:   "write FILE",
		Short: "Create or overwrite a file",
		Long: `Give a file exactly the text of --text, or of stdin, and print the diff.

Missing folders are made. An existing file keeps its mode, owner and links, and
undo brings back what it held. Empty stdin is refused: say --text '' to empty a file.`,
		Example: `  adze write notes/todo.md --text 'Ship it'
  sort names.txt | adze write names.txt`,
		Args: operands(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			env, err := a.textArgument(c, &req.Text)
			if err != nil {
				return err
			}
			req.Path = args[0]
			return change(a, c, env, &edit.Write, req)
		},
	}
	c.Flags().StringVar(&req.Text, "text", "", "the file's whole `TEXT` (default: stdin)")
	changeFlags(c, &req.Flags)
	return c
}
