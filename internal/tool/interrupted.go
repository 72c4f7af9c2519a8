package tool

import (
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

// A placed request works somewhere other than its paths say.
type placed interface{ Places(*Env) []string }

// meetInterrupted deals with a change that was killed half way, in the tree where a request works. A command
// must not run in such a tree, so that is first made whole. A call that only reads changes nothing, and warns.
func meetInterrupted[Req any](ctx context.Context, env *Env, effect Effect, req Req) error {
	if r, ok := any(req).(harmless); ok && effect == Writes && r.ReadsOnly() {
		effect = Reads
	}
	if effect != Reads && effect != Runs || !editor.Unsettled() {
		return nil
	}
	var paths []string
	for _, name := range placesOf(env, req) {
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

// placesOf returns the files and folders where a request works. One that names none works in the workspace's folder.
func placesOf(env *Env, req any) []string {
	if r, ok := req.(placed); ok {
		return r.Places(env)
	}
	var named struct {
		Path Strings `json:"path"`
	}
	text, _ := hook.Encode(req) // requests are made to be encoded
	_ = json.Unmarshal(text, &named)
	if len(named.Path) == 0 {
		return []string{"."}
	}
	return named.Path
}
