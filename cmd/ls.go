package cmd

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"adze/internal/base/config"
	"adze/internal/tool"
	"adze/internal/tools/find"
)

func init() { register("ls", finding, newLs) }

func newLs(a *app) *cobra.Command {
	var req find.LsRequest
	c := &cobra.Command{
		Use:   "ls [PATH...]",
		Short: "List a folder, or draw its tree",
		Long: `List a folder, or draw its tree.

Folders come first. Dot-names and ignored files are left out. Under a limit,
shallow entries are kept first, so that one big folder cannot hide the others.`,
		Example: `  adze ls
  adze ls -l src README.md
  adze ls src -d 3 --ignore '*_test.go'
  adze ls --style opencode`,
		RunE: func(c *cobra.Command, args []string) error {
			req.MaxDepth, req.Limit, req.TakesFile = changedInt(c, "max-depth"), changedInt(c, "limit"), true
			return a.ls(c.Context(), req, args)
		},
	}
	flags := c.Flags()
	flags.BoolVarP(&req.Long, "long", "l", false, "show sizes, times and the targets of links")
	flags.StringArrayVar(&req.Ignore, "ignore", nil, "leave out names that match `GLOB`; with a trailing slash, folders only")
	flags.IntP("max-depth", "d", 0, "list `N` levels; 0 is all")
	flags.Int("limit", 0, "show at most `N` entries; 0 is no limit")
	flags.BoolVarP(&req.Hidden, "hidden", "a", false, "include dot-names")
	flags.BoolVar(&req.NoIgnore, "no-ignore", false, "include ignored files")
	flags.BoolVar(&req.NoIgnoreVCS, "no-ignore-vcs", false, "include files that git ignores")
	flags.BoolVar(&req.Spill, "spill", false, spillHelp)
	return c
}

// ls makes one call for each path, and they share one budget. A path that fails does not hold up the others.
func (a *app) ls(ctx context.Context, req find.LsRequest, paths []string) error {
	env, err := a.open()
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		paths = []string{""}
	}
	room := env.Limits()
	env = a.showProgress(env, "Listing").WithShare(len(paths))
	var failures []tool.Failure
	var previous *find.LsResult
	for i, path := range paths {
		req.Path = path
		r, err := find.Ls.Call(ctx, env, req)
		switch {
		case err != nil && len(paths) == 1:
			return err
		case err != nil:
			failures = append(failures, tool.FailureOf(err))
			continue
		case len(paths) > 1 && !a.json:
			if env.Capped() && !takeRoom(&room, env, r, i == len(paths)-1) && previous != nil {
				fmt.Fprintf(a.out, "(There is no room for the last %s. List those in another call.)\n", tool.Count(len(paths)-i, "path"))
				return a.afterWalk(failures)
			}
			a.printLsHeading(previous, r)
		}
		if err := a.show(env, r); err != nil {
			return err
		}
		previous, failures = r, append(failures, r.Errors...)
	}
	return a.afterWalk(failures)
}

// takeRoom subtracts a listing from room, and reports whether it fitted. A listing has at least one entry,
// so among very many paths it outgrows its share.
func takeRoom(room *config.Limits, env *tool.Env, r *find.LsResult, last bool) bool {
	const noteBytes = 80 // for the note on those that do not fit
	var text strings.Builder
	env.Print(&text, tool.Display{}, r)
	room.Bytes -= text.Len() + 1
	room.Lines -= strings.Count(text.String(), "\n") + 1
	return room.Lines > -tool.FrameLines && (room.Bytes >= noteBytes || last && room.Bytes >= 0)
}

// printLsHeading sets a folder apart from what stands before and after it, as ls does.
func (a *app) printLsHeading(previous, next *find.LsResult) {
	if previous != nil && (!previous.IsFile || !next.IsFile) {
		fmt.Fprintln(a.out)
	}
	if !next.IsFile && !a.style.ListNamesFolder {
		fmt.Fprintln(a.out, tool.OneLine(next.Path)+":")
	}
}
