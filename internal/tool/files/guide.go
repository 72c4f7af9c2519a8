package files

import (
	"cmp"
	"os"
	"path/filepath"
	"syscall"

	"adze/internal/base/config"
	"adze/internal/base/gitrepo"
	"adze/internal/base/workspace"
	"adze/internal/engine/index"
	"adze/internal/tool"
	"adze/walker"
)

// Guide has a walk led by whatever indexes there are, and sees that there will be one where the settings allow.
func Guide(env *tool.Env, opts *walker.Options, s index.Search) *index.Guide {
	switch mode := cmp.Or(env.Config.Index, config.IndexAuto); {
	case env.Config.Guard.ReadOnly:
	case mode == config.IndexWatch:
		s.Unwatched = func(dir string) {
			if place, ok := placeFor(env, dir, env.Workspace.Dir()); ok {
				place.Start(IndexGuards(env))
			}
		}
	// A CI job's cache does not outlive it, and no index holds what ignore rules leave out.
	case mode == config.IndexAuto && env.Agent() && os.Getenv("CI") == "" && opts.Ignore.Git:
		s.Uncovered = func(dir string) {
			if place, ok := placeFor(env, dir, dir); ok {
				place.BuildInBackground(IndexGuards(env))
			}
		}
	}
	return index.Attach(opts, s)
}

// placeFor returns the place for the tree of the searched folder dir: the indexed one around it,
// or else its git repository, or else fallback if it lies in that.
func placeFor(env *tool.Env, dir, fallback string) (index.Place, bool) {
	covering, _ := index.Covering(dir)
	for _, tree := range []string{covering.Tree, gitrepo.Top(dir), fallback} {
		if place, err := index.PlaceOf(tree); err == nil && workspace.Within(tree, dir) && env.MayRead(tree) {
			return place, true
		}
	}
	return index.Place{}, false
}

// IndexGuards returns the guards that a process which builds an index must keep.
func IndexGuards(env *tool.Env) index.Guards {
	g := index.Guards{Dir: env.Workspace.Dir(), Deny: env.Config.Guard.DenyPaths}
	for _, root := range env.Config.Roots {
		root = config.ExpandHome(root)
		if !filepath.IsAbs(root) {
			dir, _ := syscall.Getwd()
			root = dir + "/" + root // not cleaned: a ".." may follow a link
		}
		g.Roots = append(g.Roots, root)
	}
	return g
}
