package ops

import (
	"context"
	"io"
	"time"

	"adze/internal/base/fault"
	"adze/internal/base/state"
	"adze/shellexec"
)

const (
	shellsFolder = "shells"
	shellIdle    = time.Hour
)

// shell returns the session's shell, or nil outside a session.
func (o *Ops) shell() (*shellexec.Session, error) {
	if o.cfg.Session == "" {
		return o.ownShell, nil
	}
	dir, err := state.Path(shellsFolder)
	if err != nil {
		return nil, fault.New(fault.IO, "session %s has no place for its socket: %w", o.cfg.Session, err)
	}
	return shellexec.Named(dir, o.cfg.Session, shellIdle), nil
}

func (o *Ops) stopShell() (*ShResult, error) {
	session, err := o.shell()
	if err == nil && session != nil {
		_, err = session.Stop()
	}
	if err == nil {
		err = o.forgetReads()
	}
	if err != nil {
		return nil, err
	}
	return &ShResult{Stopped: true}, nil
}

// restartShell succeeds outside a session too, where every call has a new shell anyway.
func (o *Ops) restartShell(ctx context.Context, req ShRequest, view ShView) (*ShResult, error) {
	call, err := o.shellCall(req, view)
	if err != nil {
		return nil, err
	}
	session, err := o.shell()
	if err != nil {
		return nil, err
	}
	if session != nil {
		was, err := session.Stop()
		if err != nil {
			return nil, err
		}
		if was != nil && call.Sandbox == nil {
			call.Sandbox = was.Sandbox // a restart is no way out of it
		}
	}
	if len(req.Command) > 0 {
		result, err := o.runCommands(ctx, call, req, view)
		if result != nil {
			result.Restarted = true
		}
		return result, err
	}
	if session != nil {
		call.Commands, call.Stdin = []string{":"}, nil
		call.Output = func(int) (io.Writer, io.Writer) { return io.Discard, io.Discard }
		if _, err := session.Run(ctx, call); err != nil {
			return nil, err
		}
	}
	return &ShResult{Restarted: true}, nil
}

func listShells() (*ShResult, error) {
	dir, err := state.Path(shellsFolder)
	if err != nil {
		return nil, err
	}
	all, err := shellexec.List(dir)
	if err != nil {
		return nil, err
	}
	result := &ShResult{Sessions: make([]ShSession, len(all))}
	for i, info := range all {
		result.Sessions[i] = ShSession{Name: info.Name, PID: info.PID, Dir: info.Dir, Busy: info.Busy}
		if info.Sandbox != nil {
			result.Sessions[i].Sandbox = info.Sandbox.Root
		}
	}
	return result, nil
}
