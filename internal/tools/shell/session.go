package shell

import (
	"context"
	"io"
	"slices"
	"time"

	"adze/internal/base/fault"
	"adze/internal/base/state"
	"adze/internal/tool"
	"adze/shellexec"
)

const (
	shellsFolder = "shells"
	shellIdle    = time.Hour
)

// sessionShell returns the session's shell, or nil outside a session.
func sessionShell(env *tool.Env) (*shellexec.Session, error) {
	if env.Config.Session == "" {
		return env.OwnShell(), nil
	}
	dir, err := state.Path(shellsFolder)
	if err != nil {
		return nil, fault.New(fault.IO, "session %s has no place for its socket: %w", env.Config.Session, err)
	}
	return shellexec.Named(dir, env.Config.Session, shellIdle), nil
}

func stopShell(env *tool.Env) (*Result, error) {
	session, err := sessionShell(env)
	if err == nil && session != nil {
		_, err = session.Stop()
	}
	if err == nil {
		err = env.ForgetReads()
	}
	if err != nil {
		return nil, err
	}
	return &Result{Stopped: true}, nil
}

// restartShell succeeds outside a session too, where every call has a new shell anyway.
func restartShell(ctx context.Context, env *tool.Env, req Request) (*Result, error) {
	call, err := newCall(env, req)
	if err != nil {
		return nil, err
	}
	session, err := sessionShell(env)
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
		result, err := runCommands(ctx, env, call, req)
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
	return &Result{Restarted: true}, nil
}

func listShells() (*Result, error) {
	dir, err := state.Path(shellsFolder)
	if err != nil {
		return nil, err
	}
	all, err := shellexec.List(dir)
	if err != nil {
		return nil, err
	}
	result := &Result{Sessions: make([]Session, len(all))}
	for i, info := range all {
		result.Sessions[i] = Session{Name: info.Name, PID: info.PID, Dir: info.Dir, Busy: info.Busy}
		if info.Sandbox != nil {
			result.Sessions[i].Sandbox = info.Sandbox.Root
		}
	}
	return result, nil
}

// SessionSandboxed reports whether the named session's shell is in a sandbox.
func SessionSandboxed(env *tool.Env) bool {
	if env.Config.Session == "" {
		return false
	}
	shells, err := listShells()
	return err == nil && slices.ContainsFunc(shells.Sessions, func(s Session) bool { return s.Name == env.Config.Session && s.Sandbox != "" })
}
