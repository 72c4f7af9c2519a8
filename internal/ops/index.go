package ops

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"

	"adze/internal/base/config"
	"adze/internal/base/fault"
	"adze/internal/base/workspace"
	"adze/internal/engine/index"
	"adze/walker"
)

// IndexRequest builds or refreshes the index of a tree, unless one of its flags says otherwise.
type IndexRequest struct {
	Path   string `json:"path,omitempty"` // empty is the indexed tree around the workspace's folder, or else that folder
	Watch  bool   `json:"watch,omitempty"`
	Status bool   `json:"status,omitempty"`
	Stop   bool   `json:"stop,omitempty"`
	Remove bool   `json:"remove,omitempty"`
}

// IndexResult is what was done, and how the index stands afterwards.
type IndexResult struct {
	Action  IndexAction `json:"action"`
	Read    int         `json:"read"`              // files, by a build
	Stopped bool        `json:"stopped,omitempty"` // a watcher
	Removed bool        `json:"removed,omitempty"`
	index.Status
}

// An IndexAction is one of the things that a request can ask for.
type IndexAction string

// The actions.
const (
	IndexBuild  IndexAction = "build"
	IndexWatch  IndexAction = "watch"
	IndexStatus IndexAction = "status"
	IndexStop   IndexAction = "stop"
	IndexRemove IndexAction = "remove"
)

func (r *IndexRequest) action() (IndexAction, error) {
	action := IndexBuild
	for name, asked := range map[IndexAction]bool{IndexWatch: r.Watch, IndexStatus: r.Status, IndexStop: r.Stop, IndexRemove: r.Remove} {
		if asked && action != IndexBuild {
			return "", fault.New(fault.Invalid, "give only one of --watch, --status, --stop and --remove")
		} else if asked {
			action = name
		}
	}
	return action, nil
}

// Index manages the index of a tree. progress may be nil.
func (o *Ops) Index(ctx context.Context, req IndexRequest, progress index.Progress) (*IndexResult, error) {
	return run(ctx, o, "index", req, func(ctx context.Context, req IndexRequest) (*IndexResult, error) {
		action, err := req.action()
		if err == nil && action != IndexStatus {
			err = o.writable("index")
		}
		if err == nil && action == IndexWatch {
			err = index.CheckWatchable()
		}
		if err != nil {
			return nil, err
		}
		r := &IndexResult{Action: action}
		if err := o.index(ctx, req.Path, r, progress); errors.Is(err, context.Canceled) {
			return nil, fault.New(fault.IO, "interrupted; any earlier index is as it was")
		} else if err != nil {
			return nil, err
		}
		return r, nil
	})
}

func (o *Ops) index(ctx context.Context, path string, r *IndexResult, progress index.Progress) error {
	p, err := o.ws.Resolve(cmp.Or(path, "."))
	if err != nil {
		return err
	}
	builds := r.Action == IndexBuild || r.Action == IndexWatch
	place, covered := index.Covering(p.Real)
	// A tree around the one that was named is only ever looked at; one around the root is not even that.
	covered = covered && (place.Tree == p.Real || (path == "" || r.Action == IndexStatus) && o.mayRead(place.Tree))
	if err := o.checkFolder(p); err != nil && (builds || !covered) { // the index of a tree that is gone can still be removed
		return err
	}
	if !covered {
		if !builds {
			r.Status = index.Status{Tree: p.Real, State: index.Absent}
			return nil
		}
		if place, err = index.PlaceOf(p.Real); err != nil {
			return err
		}
	}
	switch {
	case builds:
		if r.Read, err = place.Build(ctx, o.ws, progress); err == nil && r.Action == IndexWatch {
			err = place.Watch(ctx, o.indexGuards())
		}
	case r.Action != IndexStatus:
		if r.Stopped, err = place.Stop(); err == nil && r.Action == IndexRemove {
			r.Removed, err = true, place.Remove(ctx)
		}
	}
	if err == nil {
		r.Status = place.Status()
	}
	return err
}

func (o *Ops) mayRead(path string) bool {
	_, err := o.ws.Resolve(path)
	return err == nil
}

func (o *Ops) checkFolder(p workspace.Path) error {
	info, err := o.ws.Stat(p.Given)
	if err == nil && !info.IsDir() {
		err = fault.New(fault.Invalid, "%s is not a folder; an index is of a whole tree", p.Given)
	}
	return err
}

func (o *Ops) indexGuards() index.Guards {
	g := index.Guards{Dir: o.ws.Dir(), Deny: o.cfg.Guard.DenyPaths}
	for _, root := range o.cfg.Roots {
		root = config.ExpandHome(root)
		if !filepath.IsAbs(root) {
			dir, _ := syscall.Getwd()
			root = dir + "/" + root // not cleaned: a ".." may follow a link
		}
		g.Roots = append(g.Roots, root)
	}
	return g
}

// guide has a walk led by whatever indexes there are. Under index = "watch" it also sees that there will be one.
func (o *Ops) guide(opts *walker.Options, s index.Search) *index.Guide {
	if o.cfg.Index == "watch" && !o.cfg.Guard.ReadOnly {
		s.Unwatched = o.startWatcher
	}
	return index.Attach(opts, s)
}

// startWatcher watches the tree of a searched folder: the indexed one around it, or else
// its git repository, or else the workspace's folder if it lies in that.
func (o *Ops) startWatcher(dir string) {
	covering, _ := index.Covering(dir)
	for _, tree := range []string{covering.Tree, repositoryOf(dir), o.ws.Dir()} {
		if place, err := index.PlaceOf(tree); err == nil && workspace.Within(tree, dir) && o.mayRead(tree) {
			place.Start(o.indexGuards())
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
