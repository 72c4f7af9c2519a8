package files

import (
	"os"
	"path/filepath"
	"syscall"

	"adze/internal/base/config"
	"adze/internal/base/workspace"
	"adze/internal/engine/index"
	"adze/internal/tool"
	"adze/walker"
)

// Guide has a walk led by whatever indexes there are. Under index = "watch" it also sees that there will be one.
func Guide(env *tool.Env, opts *walker.Options, s index.Search) *index.Guide {
	if env.Config.Index == "watch" && !env.Config.Guard.ReadOnly {
		s.Unwatched = func(dir string) { startWatcher(env, dir) }
	}
	return index.Attach(opts, s)
}

// startWatcher watches the tree of a searched folder: the indexed one around it, or else
// its git repository, or else the workspace's folder if it lies in that.
func startWatcher(env *tool.Env, dir string) {
	covering, _ := index.Covering(dir)
	for _, tree := range []string{covering.Tree, repositoryOf(dir), env.Workspace.Dir()} {
		if place, err := index.PlaceOf(tree); err == nil && workspace.Within(tree, dir) && env.MayRead(tree) {
			place.Start(IndexGuards(env))
			return
		}
	}
}

func repositoryOf(dir string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return ""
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
