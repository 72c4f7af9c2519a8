package shell

import (
	"context"
	"io"
	"time"

	"adze/internal/base/config"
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

// Places returns the folder where the commands start, which in a session is where the last one left the shell.
func (r Request) Places(env *tool.Env) []string {
	if r.Cwd != "" {
		return []string{r.Cwd}
	}
	places := []string{"."}
	if session, _ := sessionShell(env); session != nil && !r.NoSession { // run reports the error
		if dir := session.Dir(); dir != "" {
			places = append(places, dir)
		}
	}
	return places
}

// jobHolder returns the session, or outside one the holder of the folder's jobs.
func jobHolder(env *tool.Env) (*shellexec.Session, error) {
	if session, err := sessionShell(env); session != nil || err != nil {
		return session, err
	}
	dir, err := state.Path(shellsFolder)
	if err != nil {
		return nil, fault.New(fault.IO, "jobs have no place for their socket: %w", err)
	}
	return shellexec.ForFolder(dir, env.Workspace.Dir(), shellIdle), nil
}

func stopShell(env *tool.Env) (*Result, error) {
	holder, err := jobHolder(env)
	if err != nil {
		return nil, err
	}
	was, err := holder.Stop()
	if err != nil {
		return nil, err
	}
	if was == nil && env.Config.Session == "" && env.OwnShell() == nil {
		return nil, fault.New(fault.Invalid, "this folder has no jobs, and to stop a shell you need a session; add --session NAME")
	}
	if err := env.ForgetReads(); err != nil {
		return nil, err
	}
	return &Result{Stopped: true}, nil
}

// restartShell succeeds outside a session too, where every call has a new shell anyway.
func restartShell(ctx context.Context, env *tool.Env, req Request) (*Result, error) {
	call, err := newCall(ctx, env, req)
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
		if was != nil {
			call.Inherit(was)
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

// SessionGuard returns the guards of the config, with those that the named session's shell was started under.
func SessionGuard(env *tool.Env) config.Guard {
	guard := env.Config.Guard
	dir, err := state.Path(shellsFolder)
	if err != nil || env.Config.Session == "" {
		return guard
	}
	all, _ := shellexec.List(dir)
	for _, info := range all {
		if info.Name != env.Config.Session {
			continue
		}
		guard.Sandbox = guard.Sandbox || info.Sandbox != nil
		if info.Offline {
			guard.Network = new(false)
		}
	}
	return guard
}
