package tool

import (
	"cmp"
	"context"
	"encoding/json"

	"adze/editor"
	"adze/internal/tool/hook"
)

// WithNotices returns env with a receiver for what a caller should hear besides any result, such as a wait for a lock.
func (env *Env) WithNotices(notify func(string)) *Env {
	other := *env
	other.notify = notify
	return &other
}

// Notify passes on a notice, if anyone receives them.
func (env *Env) Notify(notice string) {
	if env.notify != nil {
		env.notify(notice)
	}
}

// meetInterrupted deals with a change that was killed half way, in the tree where a request works. A command
// must not run in such a tree, so that is first made whole. A tool that only reads changes nothing, and warns.
func meetInterrupted[Req any](ctx context.Context, env *Env, effect Effect, req Req) error {
	if effect != Reads && effect != Runs || !editor.Unsettled() {
		return nil
	}
	var places struct {
		Path Strings `json:"path"`
		Cwd  string  `json:"cwd"`
	}
	text, _ := hook.Encode(req)       // requests are made to be encoded
	_ = json.Unmarshal(text, &places) // one that names no place works in the workspace's folder
	if effect == Runs || len(places.Path) == 0 {
		places.Path = Strings{cmp.Or(places.Cwd, ".")}
	}
	var paths []string
	for _, name := range places.Path {
		if p, err := env.Workspace.Resolve(name); err == nil {
			paths = append(paths, p.Real)
		}
	}
	if effect == Runs && !env.Config.Guard.ReadOnly {
		return editor.Settle(ctx, env.Workspace, paths, env.Notify)
	}
	for _, warning := range editor.Interrupted(paths...) {
		env.Notify(warning)
	}
	return nil
}
