package walker

import (
	"fmt"
	"strings"
	"sync"

	"adze/internal/base/gitrepo"
)

// Under Ignore.AsGit a walk sees a project as git does, where ripgrep sees it otherwise:
//
//   - What git tracks is left out neither by git's rules nor by Ignore.Folders and Ignore.Marker.
//     The other ignore files exist to hide tracked files, and still do.
//   - core.excludesFile comes from all of git's config files, and its rules start at the repository's top.
//   - Outside a repository, a .gitignore above an operand counts only within the workspace's folder.

// A repository is one that a walk has met. Its files are read when they are first needed.
type repository struct {
	gitrepo.Repo
	top string // the abs of its top folder

	trackedOnce  sync.Once
	tracked      *gitrepo.Tracked
	excludesOnce sync.Once
	excludes     scoped
}

// repositoryAt returns the repository whose top is abs. Operands share it, so that git's index is read once.
func (w *walk) repositoryAt(abs string) *repository {
	known, found := w.repos.Load(abs)
	if !found {
		known, _ = w.repos.LoadOrStore(abs, &repository{Repo: gitrepo.At(abs), top: abs})
	}
	return known.(*repository)
}

// tracks reports whether git tracks the entry name of f, or anything below it. The empty name is f itself.
func (w *worker) tracks(f *folder, name string, isDir bool) bool {
	repo := f.rules.repo
	if repo == nil {
		return false
	}
	repo.trackedOnce.Do(func() {
		var err error
		repo.tracked, err = repo.Tracked()
		if err != nil {
			w.fail(&RuleError{fmt.Errorf("%s: %w, so tracked files that git's rules match were left out", w.ws.Rel(repo.top+".git/index"), err)})
		}
	})
	path := strings.TrimSuffix(f.abs[len(repo.top):]+name, "/")
	return repo.tracked.Has(path) || isDir && repo.tracked.HasBelow(path+"/")
}

// globalExcludes returns the rules of core.excludesFile in repo, which may be nil.
func (w *worker) globalExcludes(repo *repository) scoped {
	if repo != nil {
		repo.excludesOnce.Do(func() {
			repo.excludes = scoped{w.parseRules("", repo.ExcludesFile(), gitrepo.ReadFile), len(repo.top), rankGlobal}
		})
		return repo.excludes
	}
	w.globalOnce.Do(func() {
		path := gitrepo.UserExcludesFile
		if w.Ignore.AsGit {
			path = gitrepo.Repo{}.ExcludesFile
		}
		w.global = scoped{w.parseRules("", path(), gitrepo.ReadFile), fromTyped, rankGlobal}
	})
	return w.global
}

// readExclude reads info/exclude for the repository whose top is abs.
func (w *walk) readExclude(abs string) (string, error) {
	if w.Ignore.AsGit {
		return gitrepo.ReadFile(w.repositoryAt(abs).ExcludePath())
	}
	// ripgrep takes a relative gitdir from the working directory. Git means it from the top, which is tried first.
	text, err := gitrepo.ReadFile(gitrepo.At(abs).ExcludePath())
	if err != nil {
		return gitrepo.ReadFile(gitrepo.AtFrom(abs, w.workDir).ExcludePath())
	}
	return text, nil
}
