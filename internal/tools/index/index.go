// Package index is the tool that builds, watches and removes the index of a tree.
package index

import (
	"cmp"
	"context"
	"errors"

	"adze/internal/base/fault"
	"adze/internal/base/workspace"
	engine "adze/internal/engine/index"
	"adze/internal/tool"
	"adze/internal/tool/files"
)

// Request builds or refreshes the index of a tree, unless one of its flags says otherwise.
type Request struct {
	Path   string `json:"path,omitempty"` // empty is the indexed tree around the workspace's folder, or else that folder
	Watch  bool   `json:"watch,omitempty"`
	Status bool   `json:"status,omitempty"`
	Stop   bool   `json:"stop,omitempty"`
	Remove bool   `json:"remove,omitempty"`

	Progress engine.Progress `json:"-"` // may be nil
}

// ReadsOnly lets the status through in read-only mode.
func (r Request) ReadsOnly() bool { return r.Status }

// Result is what was done, and how the index stands afterwards.
type Result struct {
	Action  Action `json:"action"`
	Read    int    `json:"read"`              // files, by a build
	Stopped bool   `json:"stopped,omitempty"` // a watcher
	Removed bool   `json:"removed,omitempty"`
	engine.Status
}

// An Action is one of the things that a request can ask for.
type Action string

// The actions.
const (
	Build  Action = "build"
	Watch  Action = "watch"
	Status Action = "status"
	Stop   Action = "stop"
	Remove Action = "remove"
)

func (r *Request) action() (Action, error) {
	action := Build
	for name, asked := range map[Action]bool{Watch: r.Watch, Status: r.Status, Stop: r.Stop, Remove: r.Remove} {
		if asked && action != Build {
			return "", fault.New(fault.Invalid, "give only one of --watch, --status, --stop and --remove")
		} else if asked {
			action = name
		}
	}
	return action, nil
}

// Tool manages the index of a tree.
var Tool = tool.Def[Request, *Result]{Info: tool.Info{Name: "index", Effect: tool.Writes}, Run: run}

func run(ctx context.Context, env *tool.Env, req Request) (*Result, error) {
	action, err := req.action()
	if err == nil && action == Watch {
		err = engine.CheckWatchable()
	}
	if err != nil {
		return nil, err
	}
	r := &Result{Action: action}
	if err := carryOut(ctx, env, req.Path, r, req.Progress); errors.Is(err, context.Canceled) {
		return nil, fault.New(fault.IO, "interrupted; any earlier index is as it was")
	} else if err != nil {
		return nil, err
	}
	return r, nil
}

func carryOut(ctx context.Context, env *tool.Env, path string, r *Result, progress engine.Progress) error {
	p, err := env.Workspace.Resolve(cmp.Or(path, "."))
	if err != nil {
		return err
	}
	builds := r.Action == Build || r.Action == Watch
	place, covered := engine.Covering(p.Real)
	// A tree around the one that was named is only ever looked at; one around the root is not even that.
	covered = covered && (place.Tree == p.Real || (path == "" || r.Action == Status) && env.MayRead(place.Tree))
	if err := checkFolder(env, p); err != nil && (builds || !covered) { // the index of a tree that is gone can still be removed
		return err
	}
	if !covered {
		if !builds {
			r.Status = engine.Status{Tree: p.Real, State: engine.Absent}
			return nil
		}
		if place, err = engine.PlaceOf(p.Real); err != nil {
			return err
		}
	}
	switch {
	case builds:
		if r.Read, err = place.Build(ctx, env.Workspace, progress); err == nil && r.Action == Watch {
			err = place.Watch(ctx, files.IndexGuards(env))
		}
	case r.Action != Status:
		if r.Stopped, err = place.Stop(); err == nil && r.Action == Remove {
			r.Removed, err = true, place.Remove(ctx)
		}
	}
	if err == nil {
		r.Status = place.Status()
	}
	return err
}

func checkFolder(env *tool.Env, p workspace.Path) error {
	info, err := env.Workspace.Stat(p.Given)
	if err == nil && !info.IsDir() {
		err = fault.New(fault.Invalid, "%s is not a folder; an index is of a whole tree", p.Given)
	}
	return err
}
