// Package shell runs commands in bash: in a shell of their own, or in a session's, and as jobs.
package shell

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"adze/internal/base/config"
	"adze/internal/base/fault"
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
	call, err := newCall(ctx, env, req)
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
	case req.startsJob() && len(req.Command) != 1:
		return fault.New(fault.Invalid, "a job is one command; join several with && or ;")
	case req.startsJob() && req.Stdin:
		return fault.New(fault.Invalid, "a job cannot read this call's stdin; give it a file with <, or a terminal with --tty")
	}
	if req.Until != "" {
		if _, err := newWatcher(req.Until, ""); err != nil {
			return err
		}
	}
	for _, command := range req.Command {
		if err := checkDenied(env, command, "run"); err != nil {
			return err
		}
	}
	return nil
}

// newCall turns a request into a call that lacks only a place for its output.
func newCall(ctx context.Context, env *tool.Env, req Request) (call shellexec.Call, err error) {
	call = shellexec.Call{
		Commands: req.Command, Timeout: timeoutOr(req.Timeout, DefaultTimeout), ListPIDs: env.Style.ShellDetails,
		Background: req.startsJob(), Terminal: req.Terminal, CreateLog: spillCreator(env, "job"),
		Env: slices.DeleteFunc(env.Config.EnvironWithoutKeys(), isCallersSetting), Secrets: env.Config.KeyVariables(),
	}
	if req.Stdin {
		call.Stdin = req.Input
	}
	if req.Cwd != "" {
		if call.Dir, err = workFolder(env, req.Cwd); err != nil {
			return call, err
		}
	}
	if call.Guards, err = guardsOf(ctx, env, req.Sandbox); err != nil {
		return call, err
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
	patch := quote(self) + " patch --style opencode --root ."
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
	session, err := sessionShell(env)
	if err != nil && !req.NoSession {
		return nil, err
	}
	if call.Holder, err = jobHolder(env); err != nil && call.Background {
		return nil, err
	}
	runCall, ownShell := session.Run, session == nil || req.NoSession
	if ownShell {
		runCall = shellexec.Run
	}
	outputs := make([]Output, len(call.Commands))
	captured := newCapture(env, len(call.Commands), req.MaxChars)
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
	result := &Result{Output: outputs[:len(outcomes)]}
	var news []shellexec.Job
	for i, outcome := range outcomes {
		out := &outputs[i]
		out.setOutcome(outcome, call.Timeout)
		if env.Style.ShellDetails {
			out.Command, out.Dir, out.PIDs, out.Group = call.Commands[i], req.Cwd, outcome.PIDs, outcome.PID
		}
		news = append(news, outcome.News...)
	}
	// A script outside any session does not expect to hear of what others started in its folder.
	if ownShell && call.Holder != nil && !call.Background && (session != nil || env.Agent()) {
		news = call.Holder.News(ctx, placeOf(env))
	}
	result.addNews(ctx, env, news)
	if call.Background {
		return awaitStarted(ctx, env, req, result)
	}
	result.takeOutput(env, captured)
	return result, err
}

func (out *Output) setOutcome(outcome shellexec.Outcome, timeout time.Duration) {
	out.Job = jobOf(outcome.Job)
	switch outcome.Ending {
	case shellexec.Exited:
		out.Outcome, out.Signal = Outcome{Exited, &outcome.Status}, outcome.Signal
	case shellexec.TimedOut:
		out.Outcome.Type, out.Timeout = TimedOut, config.Duration(timeout)
	case shellexec.Interrupted:
		out.Outcome.Type = Interrupted
	case shellexec.Started:
		out.Outcome.Type, out.Started = Detached, true
	}
}
