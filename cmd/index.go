package cmd

import (
	"adze/internal/tools/index"

	"github.com/spf13/cobra"

	"adze/render/plain"
)

func init() { register("index", finding, newIndex) }

func newIndex(a *app) *cobra.Command {
	var req index.Request
	c := &cobra.Command{
		Use:   "index [PATH]",
		Short: "Index a tree, so that searches skip files that cannot match",
		Long: `Index a tree, so that searches skip files that cannot match.

grep uses the index by itself, from any subfolder, and prints just what it would
without one: a file is skipped only if it is proven unchanged. Running this again
reads only what has changed. With a watcher (Linux), a search need not even check
each file. Without PATH, the indexed tree around this folder is meant, if there is one.`,
		Example: `  adze index
  adze index --watch ~/src/linux
  adze index --status --json`,
		Args: operands(0, 1),
		RunE: func(c *cobra.Command, args []string) error {
			if len(args) > 0 {
				req.Path = args[0]
			}
			env, err := a.open()
			if err != nil {
				return err
			}
			// An interrupted build takes its half-written file away.
			ctx, stop := interruptible(c.Context())
			defer stop()
			bar := plain.ProgressBar{Out: a.stderr, Label: "Indexing"}
			if a.canRedraw() {
				req.Progress = bar.Show
			}
			result, err := index.Tool.Call(ctx, env, req)
			bar.Clear()
			if err != nil {
				return err
			}
			return a.show(env, result)
		},
	}
	flags := c.Flags()
	flags.BoolVar(&req.Watch, "watch", false, "also start a watcher, which keeps the index fresh until it is idle for an hour")
	flags.BoolVar(&req.Status, "status", false, "describe the index and its watcher")
	flags.BoolVar(&req.Stop, "stop", false, "stop the watcher, and keep the index")
	flags.BoolVar(&req.Remove, "remove", false, "stop the watcher, and delete the index")
	return c
}
