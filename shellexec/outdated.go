//go:build linux || darwin

package shellexec

import (
	"context"
	"syscall"
	"time"

	"adze/internal/base/fault"
	"adze/shellexec/internal/wire"
)

// stopOutdated ends a keeper of an older version, once it has finished its command.
func (s *Session) stopOutdated(ctx context.Context, call *Call) error {
	for {
		old, err := ask(s.socket(), wire.Status, stopWait)
		switch {
		case err != nil, old.version == wire.Version:
			return nil //nolint:nilerr // another caller has replaced it
		case old.Sandbox != nil && call.Sandbox == nil:
			return fault.New(fault.Denied, "the session is sandboxed; add --sandbox, or end it with --stop")
		case !old.Busy:
			// By its number, since the socket may lead to its successor by now.
			return s.terminate(ctx, old.PID)
		}
		if err := pause(ctx); err != nil {
			return err
		}
	}
}

// terminate has the keeper pid stop, and waits until it has given up the socket.
func (s *Session) terminate(ctx context.Context, pid int) error {
	_ = syscall.Kill(pid, syscall.SIGTERM)
	for deadline := time.Now().Add(stopWait); time.Now().Before(deadline); {
		if now, err := ask(s.socket(), wire.Status, stopWait); err != nil || now.PID != pid {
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
