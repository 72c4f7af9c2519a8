//go:build linux || darwin

package shellexec

import (
	"context"
	"syscall"
	"time"

	"adze/internal/base/fault"
	"adze/shellexec/internal/wire"
)

// stopOutdated ends the session's keeper if that is of an older version, once it has finished its command.
func (s *Session) stopOutdated(ctx context.Context, call *Call) (stopped bool, err error) {
	for s.options.Socket != "" {
		old, err := ask(s.options.Socket, wire.Status, stopWait)
		switch {
		case err != nil, old.version == wire.Version:
			return false, nil //nolint:nilerr // it has left, or been replaced
		case old.version > wire.Version:
			return false, fault.New(fault.Conflict, "the session was started by a newer version of adze; use that, or end the session with --stop")
		case old.Sandbox != nil && call.Sandbox == nil:
			return false, fault.New(fault.Denied, "the session is sandboxed; add --sandbox, or end it with --stop")
		case !old.Busy:
			// By its number, since the socket may lead to its successor by now.
			return true, s.terminate(ctx, old.PID)
		}
		if err := pause(ctx); err != nil {
			return false, err
		}
	}
	return false, nil
}

// terminate has the keeper pid stop, and waits until it has given up the socket.
func (s *Session) terminate(ctx context.Context, pid int) error {
	_ = syscall.Kill(pid, syscall.SIGTERM)
	for deadline := time.Now().Add(stopWait); time.Now().Before(deadline); {
		if now, err := ask(s.options.Socket, wire.Status, stopWait); err != nil || now.PID != pid {
			return nil //nolint:nilerr // it is gone
		}
		if err := pause(ctx); err != nil {
			return err
		}
	}
	return s.errStuck()
}

// pause stands between two questions to a keeper whose messages cannot announce a change.
func pause(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(20 * time.Millisecond):
		return nil
	}
}
