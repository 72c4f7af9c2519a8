//go:build !linux && !darwin

package shellexec

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"time"

	"adze/internal/base/fault"
	"adze/shellexec/internal/winbash"
)

func unsupported(what string) error {
	return fault.New(fault.Invalid, "%s is not available on %s; give one command, outside a session", what, runtime.GOOS)
}

// Run makes a call of one command in a shell of its own.
func Run(ctx context.Context, call Call) ([]Outcome, error) {
	switch err := call.check(); {
	case err != nil:
		return nil, err
	case call.Sandbox != nil || call.Offline:
		return nil, fault.New(fault.Denied, "the sandbox and guard.network need the Linux kernel, so nothing was run; use WSL or a Linux container, or turn them off")
	case len(call.Commands) > 1:
		return nil, unsupported("a list of commands")
	case call.Background:
		return nil, unsupported("a job")
	}
	limited := ctx
	if call.Timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, call.Timeout)
		defer cancel()
	}
	bash, found := winbash.Find(os.Getenv("PATH"), os.Getenv("SystemRoot"))
	if runtime.GOOS != "windows" {
		bash, found = "bash", true
	}
	if !found {
		return nil, fault.New(fault.NotFound, "there is no bash beside git.exe or on PATH, other than WSL's; install Git for Windows")
	}
	cmd := exec.CommandContext(limited, bash, "-c", "--", call.Commands[0])
	cmd.Dir, cmd.Env, cmd.Stdin = cmp.Or(call.Dir, call.Home), call.environment(), call.Stdin
	stdout, stderr := call.Output(0)
	cmd.Stdout, cmd.Stderr = struct{ io.Writer }{stdout}, struct{ io.Writer }{stderr} // by pipes, which a job cannot hold past the call
	cmd.WaitDelay = 100 * time.Millisecond
	cmd.Cancel = func() error {
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
		return cmd.Process.Kill()
	}
	if err := cmd.Run(); errors.Is(err, exec.ErrNotFound) {
		return nil, fault.New(fault.NotFound, "bash is not on PATH; install it")
	} else if cmd.ProcessState == nil {
		return nil, err
	}
	outcome := Outcome{Status: cmd.ProcessState.ExitCode(), PID: cmd.Process.Pid}
	if ctx.Err() != nil {
		outcome.Ending = Interrupted
	} else if limited.Err() != nil {
		outcome.Ending = TimedOut
	}
	return []Outcome{outcome}, nil
}

// A Session is a lasting shell, which this system does not have.
type Session struct{ private bool }

// Private returns a session that gives each call a new shell.
func Private() *Session { return &Session{private: true} }

// Named returns a session that refuses every call.
func Named(string, string, time.Duration) *Session { return new(Session) }

// Run makes a call.
func (s *Session) Run(ctx context.Context, call Call) ([]Outcome, error) {
	if !s.private {
		return nil, unsupported("a lasting shell")
	}
	if call.NewShell != nil {
		call.NewShell(0, "there are no lasting shells on "+runtime.GOOS+", so each call has a new one")
	}
	return Run(ctx, call)
}

// Dir is "", since no shell lasts.
func (*Session) Dir() string { return "" }

// RunKeeper fails, since this system has no keepers.
func RunKeeper([]string) error { return unsupported("a lasting shell") }

// ForFolder returns a session that holds no jobs.
func ForFolder(string, string, time.Duration) *Session { return new(Session) }

// Jobs finds none.
func (*Session) Jobs(context.Context, Guards) ([]Job, error) { return nil, nil }

// News finds none.
func (*Session) News(context.Context, Guards) []Job { return nil }

// Kill finds no job.
func (*Session) Kill(context.Context, Guards, int) (Job, error) { return Job{}, unsupported("a job") }

// Wait finds no job.
func (*Session) Wait(context.Context, Guards, Wait) (Job, Wakeup, error) {
	return Job{}, JobEnded, unsupported("a job")
}

// Stop has nothing to stop.
func (*Session) Stop() (*Info, error) { return nil, nil }

// List finds no sessions.
func List(string) ([]Info, error) { return nil, nil }
