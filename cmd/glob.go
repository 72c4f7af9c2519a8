package cmd

import (
	"errors"

	"github.com/spf13/cobra"

	"adze/internal/tool"
	"adze/internal/tools/find"
	"adze/render/plain"
)

func init() { register("glob", finding, newGlob) }

func newGlob(a *app) *cobra.Command {
	var req find.GlobRequest
	c := &cobra.Command{
		Use:   "glob PATTERN [PATH]",
		Short: "Find files by their paths",
		Long: `Find files by their paths.

The pattern starts at PATH: *.ts is that folder alone, and **/*.ts any depth.
It may hold {a,b}, [a-z] and ?. Files are selected as by grep.`,
		Example: `  adze glob '**/*_test.go'
  adze glob '*.{ts,tsx}' 'app/[id]'
  adze glob --dirs 'packages/*'
  adze glob --fuzzy usrsvc
  adze glob -0 '**/*.orig' | xargs -0 rm`,
		Args: operands(1, 2),
		RunE: func(c *cobra.Command, args []string) error {
			req.Pattern, req.Limit = args[0], changedInt(c, "limit")
			if len(args) > 1 {
				req.Path = args[1]
			}
			return a.glob(c, req)
		},
	}
	flags := c.Flags()
	flags.BoolVar(&req.Dirs, "dirs", false, "find folders, and end each with a slash")
	flags.BoolVar(&req.Fuzzy, "fuzzy", false, "find paths that hold the letters of PATTERN in order, the best first")
	flags.StringArrayVar(&req.Exclude, "exclude", nil, "leave out the files and folders that match `GLOB`")
	flags.BoolVarP(&req.IgnoreCase, "ignore-case", "i", false, "match without regard to case")
	flags.BoolVar(&req.Hidden, "hidden", false, "include dot-names, as the agent styles do")
	flags.BoolVar(&req.NoIgnore, "no-ignore", false, "include ignored files")
	flags.BoolVar(&req.NoIgnoreVCS, "no-ignore-vcs", false, "include files that git ignores")
	flags.BoolVar(&req.NoIndex, "no-index", false, "do not use a watcher's list of files")
	flags.Int("limit", 0, "show at most `N` paths; 0 is no limit")
	flags.IntVar(&req.Offset, "offset", 0, "skip the first `N` paths")
	flags.BoolVar(&req.Spill, "spill", false, spillHelp)
	flags.BoolVarP(&req.Null, "null", "0", false, "end each path with a NUL")
	return c
}

// fuzzyOnScreen is few enough matches that the best ones do not scroll away.
const fuzzyOnScreen = 20

const spillHelp = "where an agent style cuts the result, save all of it to a file"

// changedInt returns the value of a flag, or nil if it was not given.
func changedInt(c *cobra.Command, name string) *int {
	if !c.Flags().Changed(name) {
		return nil
	}
	n, _ := c.Flags().GetInt(name)
	return &n
}

func (a *app) glob(c *cobra.Command, req find.GlobRequest) error {
	env, err := a.open()
	if err != nil {
		return err
	}
	if req.Fuzzy && req.Limit == nil && isTerminal(a.stdout) {
		req.Limit = new(fuzzyOnScreen)
	}
	r, err := find.Glob.Call(c.Context(), a.showProgress(env, "Searching"), req)
	if err != nil {
		return err
	}
	if req.Null {
		env = env.WithStyle(plain.Style)
	}
	if err := a.show(env, r); err != nil {
		return err
	}
	if err := a.afterWalk(r.Errors); err != nil || r.Total > 0 {
		return err
	}
	return nothingFound
}

// afterWalk puts on stderr what could not be read, and fails if there is any.
func (a *app) afterWalk(failures []tool.Failure) error {
	if err := a.out.Flush(); err != nil {
		return err
	}
	for _, failure := range failures {
		a.warnOfPath(errors.New(failure.Message))
	}
	if failures != nil {
		return failed
	}
	return nil
}
