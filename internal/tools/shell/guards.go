package shell

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"adze/internal/base/config"
	"adze/internal/base/denylist"
	"adze/internal/base/fault"
	"adze/internal/base/state"
	"adze/internal/tool"
	"adze/shellexec"
)

// placeOf returns the guards for a call that runs nothing: where it is made.
func placeOf(env *tool.Env) shellexec.Guards {
	return shellexec.Guards{Home: env.Workspace.Dir(), Rooted: env.Workspace.Rooted()}
}

// guardsOf returns the limits on what a call runs or types. sandbox asks for one that the config may not.
func guardsOf(ctx context.Context, env *tool.Env, sandbox bool) (guards shellexec.Guards, err error) {
	guard := &env.Config.Guard
	guards = placeOf(env)
	guards.Offline, guards.DenyCommands = config.IsFalse(guard.Network), guard.DenyCommands
	if sandbox || guard.Sandbox {
		guards.Sandbox, err = newSandbox(ctx, env)
	}
	return guards, err
}

// checkDenied refuses a command that holds a denied one. verb says what was to be done with it.
func checkDenied(env *tool.Env, command, verb string) error {
	rule, found := denylist.Match(env.Config.Guard.DenyCommands, command)
	if !found {
		return nil
	}
	cause := "guard.deny_commands forbids"
	if host := &env.Config.Host; slices.Contains(host.DenyCommands, rule) {
		cause = "the settings of " + host.Name + " forbid"
	}
	return fault.New(fault.Denied, "nothing was %s, because %s %q; do without it, or ask the user to run it", verb, cause, rule)
}

func newSandbox(ctx context.Context, env *tool.Env) (*shellexec.Sandbox, error) {
	temp, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, fault.Path("TMPDIR", err)
	}
	if resolved, err := filepath.EvalSymlinks(temp); err == nil {
		temp = resolved
	}
	box := &shellexec.Sandbox{Root: env.Workspace.Dir(), Temp: temp, Hides: env.Workspace.Denies()}
	if box.Hides {
		box.Hidden, err = env.Workspace.FindDenied(ctx, env.Config.Guard.DenyPaths)
		box.Hidden = append(box.Hidden, ownCopies()...)
	}
	return box, err
}

// ownCopies returns adze's own folders that may hold the text of a denied file, as the undo journal does.
func ownCopies() (paths []string) {
	if cache, err := state.CachePath(""); err == nil {
		paths = append(paths, cache)
	}
	dir, err := state.Path("")
	if err != nil {
		return paths
	}
	spills, _ := state.SpillPath()
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); entry.Name() != shellsFolder && path != spills {
			paths = append(paths, path)
		}
	}
	return paths
}
