// Package shell runs commands in bash: in a shell of their own, or in a session's.
package shell

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"adze/internal/base/config"
	"adze/internal/base/denylist"
	"adze/internal/base/fault"
	"adze/internal/base/state"
	"adze/internal/engine/capture"
	"adze/internal/tool"
	"adze/shellexec"
)

// Tool runs commands. One that fails, times out or is interrupted by ctx
// is a result, not an error. An error may come with the result so far.
var Tool = tool.Def[Request, *Result]{Info: tool.Info{Name: "sh", Effect: tool.Runs}, Run: run}

func run(ctx context.Context, env *tool.Env, req Request) (*Result, error) {
	if err := check(env, req); err != nil {
		return nil, err
	}
	if env.Withheld {
		req.Stream = nil
	}
	switch {
	case req.List:
		return listShells()
	case req.Stop:
		return stopShell(env)
	case req.Restart:
		return restartShell(ctx, env, req)
	}
	call, err := newCall(env, req)
	if err != nil {
		return nil, err
	}
	return runCommands(ctx, env, call, req)
}

func check(env *tool.Env, req Request) error {
	switch runs := len(req.Command) > 0 || req.Restart; {
	case req.List && (req.Stop || runs), req.Stop && runs:
		return fault.New(fault.Invalid, "--list and --stop each stand alone; make separate calls")
	case req.List:
		return nil
	case !runs && !req.Stop:
		return fault.New(fault.Invalid, "there is no command; give one to run")
	}
	for _, command := range req.Command {
		if rule, found := denylist.Match(env.Config.Guard.DenyCommands, command); found {
			return fault.New(fault.Denied, "nothing was run, because guard.deny_commands forbids %q; do without it, or ask the user to run it", rule)
		}
	}
	return nil
}

// newCall turns a request into a call that lacks only a place for its output.
func newCall(env *tool.Env, req Request) (call shellexec.Call, err error) {
	call = shellexec.Call{
		Commands: req.Command, Timeout: DefaultTimeout, Detach: time.Duration(req.Background), ListJobs: env.Style.ShellDetails,
		Home: env.Workspace.Dir(), Env: slices.DeleteFunc(os.Environ(), isCallersSetting),
	}
	if req.Timeout != nil {
		call.Timeout = time.Duration(*req.Timeout)
	}
	if req.Stdin {
		call.Stdin = req.Input
	}
	if req.Cwd != "" {
		if call.Dir, err = workFolder(env, req.Cwd); err != nil {
			return call, err
		}
	}
	if req.Sandbox || env.Config.Guard.Sandbox {
		temp, err := filepath.Abs(os.TempDir())
		if err != nil {
			return call, fault.Path("TMPDIR", err)
		}
		call.Sandbox = &shellexec.Sandbox{Root: env.Workspace.Dir(), Temp: temp, Exact: env.Workspace.Rooted()}
	}
	if req.Patches {
		call.Env = append(call.Env, patchFunctions(call.Sandbox != nil)...)
	}
	return call, nil
}

// patchFunctions returns the variables by which bash inherits apply_patch and its other spelling. Being
// the shell's own, they start at its folder, and can write no more than it can.
func patchFunctions(sandboxed bool) []string {
	self, err := os.Executable()
	if err != nil {
		return nil
	}
	patch := "'" + strings.ReplaceAll(self, "'", `'\''`) + "' patch --style opencode --root ."
	if sandboxed { // the journal is out of its reach
		patch += " --no-undo"
	}
	body := `() { if (($#)); then printf %s "$1" | ` + patch + "; else " + patch + "; fi; }"
	return []string{"BASH_FUNC_apply_patch%%=" + body, "BASH_FUNC_applypatch%%=" + body}
}

// isCallersSetting picks the variables that would give an adze inside the command the wrong style, or its own caller's shell to wait for.
func isCallersSetting(entry string) bool {
	return strings.HasPrefix(entry, "ADZE_STYLE=") || strings.HasPrefix(entry, "ADZE_SESSION=")
}

// A NoFolderError refuses to run a command in a folder that is not there.
type NoFolderError struct{ Path string }

func (e *NoFolderError) Error() string {
	return e.Path + " is not a folder, so nothing was run; make it first, or name another"
}

// Code implements fault.Coded.
func (*NoFolderError) Code() fault.Code { return fault.NotFound }

func workFolder(env *tool.Env, name string) (string, error) {
	p, err := env.Workspace.Resolve(name)
	if err != nil {
		return "", err
	}
	info, err := env.Workspace.Stat(name)
	if err == nil && !info.IsDir() || err != nil && fault.CodeOf(err) == fault.NotFound {
		return "", &NoFolderError{name}
	}
	return p.Real, err
}

func runCommands(ctx context.Context, env *tool.Env, call shellexec.Call, req Request) (*Result, error) {
	runCall := shellexec.Run
	if !req.NoSession {
		if session, err := sessionShell(env); err != nil {
			return nil, err
		} else if session != nil {
			runCall = session.Run
		}
	}
	outputs := make([]Output, len(call.Commands))
	captured := newCapture(env, req)
	call.Output = func(int) (io.Writer, io.Writer) { return captured.Next() }
	call.NewShell = func(i int, why string) { outputs[i].Notice = why }
	if stream := req.Stream; stream != nil {
		call.Output = func(int) (io.Writer, io.Writer) { return stream.Stdout, stream.Stderr }
		call.NewShell = func(_ int, why string) { stream.Notice(why) }
	}

	outcomes, err := runCall(ctx, call)
	if len(outcomes) == 0 {
		return nil, err
	}
	for i, text := range captured.Finish() {
		outputs[i].setText(text)
	}
	for i, outcome := range outcomes {
		out := &outputs[i]
		out.setOutcome(outcome, call.Timeout)
		if env.Style.ShellDetails {
			out.Command, out.Dir, out.Jobs, out.Group = call.Commands[i], req.Cwd, outcome.Jobs, outcome.PID
		}
	}
	return &Result{Output: outputs[:len(outcomes)]}, err
}

// maxHeldOutput bounds plain output that cannot stream, because it goes into JSON or through a hook.
const maxHeldOutput = 16 << 20

func newCapture(env *tool.Env, req Request) *capture.Call {
	limit := capture.Size{Lines: capture.Unlimited, Bytes: maxHeldOutput, Chars: cmp.Or(req.MaxChars, capture.Unlimited)}
	caps := env.Limits()
	if env.Agent() {
		const frameBytes = 800 // for the labels and notes of one command
		frame := min(frameBytes*len(req.Command), caps.Bytes/4)
		limit.Lines, limit.Bytes = caps.Lines, min(caps.Bytes-frame, maxHeldOutput)
	}
	create := func() (*os.File, error) { return state.CreateSpill("sh") }
	return &capture.Call{Limit: limit, Clean: env.Agent(), Spill: capture.Spill{Create: create, MaxBytes: state.MaxSpill}}
}

func (out *Output) setText(text capture.Text) {
	out.Stdout, out.Stderr = text.Stdout, text.Stderr
	if cut := text.Cut; cut != nil {
		out.Truncated = &Cut{Bytes: cut.Bytes, File: cut.File, SavedBytes: cut.Saved}
		if cut.Err != nil {
			out.Truncated.Error = cut.Err.Error()
		}
	}
}

func (out *Output) setOutcome(outcome shellexec.Outcome, timeout time.Duration) {
	switch outcome.Ending {
	case shellexec.Exited:
		out.Outcome, out.Signal = Outcome{Exited, &outcome.Status}, outcome.Signal
	case shellexec.TimedOut:
		out.Outcome.Type, out.Timeout = TimedOut, config.Duration(timeout)
	case shellexec.Interrupted:
		out.Outcome.Type = Interrupted
	case shellexec.Detached:
		out.Outcome.Type, out.Group = Detached, outcome.PID
	}
}
