//go:build linux || darwin

package keeper

import (
	"os"
	"slices"

	"adze/internal/base/fault"
	"adze/internal/base/workspace"
	"adze/shellexec/internal/wire"
)

const useAnother = "use another session, or end it with --stop"

// admitGuards holds the caller to the guards that the session was begun under, and the session to the caller's.
// runs says whether the caller wants the session's shell, and not just its jobs.
func (x *exchange) admitGuards(runs bool) error {
	x.mu.Lock()
	if x.first == nil {
		x.first = &x.guards
		x.box.Writable = x.guards.Writable
		x.pipes.sandboxed = x.box.Confines()
	}
	session, begun := *x.first, x.begun
	session.Isolation = x.box.Isolation
	x.mu.Unlock()

	err := checkRoot(&session, &x.guards)
	if err == nil && runs {
		err = checkLimits(&session, &x.guards)
	}
	if err != nil && runs && !begun && len(x.turn) == 0 {
		x.stop(nil) // the call that set the guards ran nothing, so this one may start another keeper
	}
	return err
}

func checkRoot(session, caller *wire.Guards) error {
	if caller.Rooted && caller.Home != session.Home {
		return fault.New(fault.Denied, "the session was begun in %s, and this call's root is %s; "+useAnother, session.Home, caller.Home)
	}
	return nil
}

func checkLimits(session, caller *wire.Guards) error {
	if len(session.Writable) > 0 && len(caller.Writable) == 0 {
		return fault.New(fault.Denied, "the session is sandboxed; add --sandbox, or end it with --stop")
	}
	if missing := missingLimit(session, caller); missing != "" {
		return fault.New(fault.Denied, "the session was started without %s; "+useAnother, missing)
	}
	return nil
}

// missingLimit names a limit that caller is under and started was not, or returns "".
func missingLimit(started, caller *wire.Guards) string {
	switch {
	case len(caller.Writable) > 0 && len(started.Writable) == 0:
		return "a sandbox"
	case caller.Mounts && !started.Mounts:
		return "guard.deny_paths"
	case caller.Network && !started.Network:
		return "guard.network = false"
	}
	return ""
}

// admitTyping refuses to let the caller type into a job that could do more than the caller's own commands.
func (x *exchange) admitTyping(id int, job *wire.Handoff) error {
	refuse := func(missing string) error {
		return fault.New(fault.Denied, "nothing was typed, because job %d was started without %s; start it again", id, missing)
	}
	if missing := missingLimit(&job.Guards, &x.guards); missing != "" {
		return refuse(missing)
	}
	if job.Starter == os.Getpid() { // it shares this keeper's mounts, so more can be hidden from it
		return x.box.Prepare(x.guards.Hidden)
	}
	for _, path := range x.guards.Hidden {
		if workspace.Within(x.guards.Home, path) && !slices.Contains(job.Guards.Hidden, path) {
			if _, err := os.Lstat(path); err == nil {
				return refuse(path + " hidden")
			}
		}
	}
	return nil
}

// noteHidden adds to the paths that a restart is to hide again.
func (k *keeper) noteHidden(paths []string) {
	if len(paths) == 0 {
		return
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.hidden = slices.Compact(slices.Sorted(slices.Values(slices.Concat(k.hidden, paths))))
}
