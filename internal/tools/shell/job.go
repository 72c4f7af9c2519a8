package shell

import (
	"context"
	"io"
	"time"

	"adze/internal/base/config"
	"adze/internal/base/fault"
	"adze/internal/engine/capture"
	"adze/internal/tool"
	"adze/shellexec"
)

// DefaultWait is how long a wait for a job lasts where the request does not say. It is to outlast a build.
const DefaultWait = 30 * time.Minute

// A JobRequest asks something of the jobs of the session, or without one of the folder.
type JobRequest struct {
	tool.Subcommand
	ID      int              `json:"id,omitempty"`
	Text    string           `json:"command"` // to type; under this key, a hook for sh judges it as it does a command
	Raw     bool             `json:"raw,omitempty"`
	Until   string           `json:"until,omitempty"`
	Timeout *config.Duration `json:"timeout,omitempty"` // nil is the default, and 0 is none

	MaxChars int     `json:"-"`
	Stream   *Stream `json:"-"`
}

// ReadsOnly lets a look at the jobs through in read-only mode.
func (r JobRequest) ReadsOnly() bool { return r.Action == "list" || r.Action == "wait" }

// The subcommands of job. To type is to run a command, so hooks and the audit log know it as sh.
var (
	ListJobs = tool.Def[JobRequest, *Result]{Info: tool.Info{Name: "job", Effect: tool.Runs}, Action: "list", Run: listJobs}
	KillJob  = tool.Def[JobRequest, *Result]{Info: tool.Info{Name: "job", Effect: tool.Runs}, Action: "kill", Run: killJob}
	WaitJob  = tool.Def[JobRequest, *Result]{Info: tool.Info{Name: "job", Effect: tool.Runs}, Action: "wait", ResultTwin: "sh", Run: waitForJob}
	SendJob  = tool.Def[JobRequest, *Result]{Info: tool.Info{Name: "sh", Effect: tool.Runs}, Action: "send", Twin: "job", Run: sendToJob}
)

func listJobs(ctx context.Context, env *tool.Env, _ JobRequest) (*Result, error) {
	holder, err := jobHolder(env)
	if err != nil {
		return nil, err
	}
	jobs, err := holder.Jobs(ctx, placeOf(env))
	if err != nil {
		return nil, err
	}
	result := &Result{Jobs: make([]Job, len(jobs))}
	for i := range jobs {
		result.Jobs[i] = *jobOf(&jobs[i])
	}
	return result, nil
}

func killJob(ctx context.Context, env *tool.Env, req JobRequest) (*Result, error) {
	holder, err := jobHolder(env)
	if err != nil {
		return nil, err
	}
	job, err := holder.Kill(ctx, placeOf(env), req.ID)
	if err != nil {
		return nil, err
	}
	if !job.Ended {
		return nil, fault.New(fault.IO, "job %d is still running, since process %d could not be killed; it may belong to another user", job.ID, job.PID)
	}
	return &Result{Killed: jobOf(&job)}, nil
}

func waitForJob(ctx context.Context, env *tool.Env, req JobRequest) (*Result, error) {
	return await(ctx, env, placeOf(env), req, "", DefaultWait)
}

func sendToJob(ctx context.Context, env *tool.Env, req JobRequest) (*Result, error) {
	if !req.Raw { // the job judges keys, which may be part of a line
		if err := checkDenied(env, req.Text, "typed"); err != nil {
			return nil, err
		}
	}
	guards, err := guardsOf(ctx, env, false)
	if err != nil {
		return nil, err
	}
	return await(ctx, env, guards, req, keysFor(req.Text, req.Raw), DefaultTimeout)
}

// await types keys into a job, and waits for it.
func await(ctx context.Context, env *tool.Env, guards shellexec.Guards, req JobRequest, keys string, usualTimeout time.Duration) (*Result, error) {
	holder, err := jobHolder(env)
	if err != nil {
		return nil, err
	}
	wait := shellexec.Wait{ID: req.ID, Keys: keys, Timeout: timeoutOr(req.Timeout, usualTimeout)}
	captured := newCapture(env, 1, req.MaxChars)
	wait.Output, _ = captured.Next()
	if req.Stream != nil && !env.Withheld {
		wait.Output = req.Stream.Stdout
	}
	if req.Until != "" {
		watcher, err := newWatcher(req.Until, keys)
		if err != nil {
			return nil, err
		}
		wait.Output, wait.Enough = io.MultiWriter(wait.Output, watcher), watcher.Matched
	}

	job, wakeup, err := holder.Wait(ctx, guards, wait)
	out := Output{Outcome: Outcome{Type: Detached}, Job: jobOf(&job)}
	switch {
	case err != nil && ctx.Err() != nil: // what was read counts as shown, so it must be in the result
		out.Job, out.Wakeup = &Job{ID: req.ID, Running: true}, WaitInterrupted
	case err != nil:
		captured.Close()
		return nil, err
	case wakeup == shellexec.JobEnded:
		out.Outcome, out.Wakeup = Outcome{Exited, job.Status}, JobEnded
	case wakeup == shellexec.Matched:
		out.Wakeup = OutputMatched
	case wakeup == shellexec.Prompting:
		out.Wakeup = InputWanted
	default:
		out.Wakeup, out.Timeout = WaitTimedOut, config.Duration(wait.Timeout)
	}
	if env.Style.ShellDetails {
		out.Command, out.Group = job.Command, job.PID
	}
	result := &Result{Output: []Output{out}}
	result.takeOutput(env, captured)
	result.addNews(ctx, env, holder.News(ctx, guards))
	return result, nil
}

func newWatcher(pattern, keys string) (*capture.Watcher, error) {
	watcher, err := capture.NewWatcher(pattern, keys)
	if err != nil {
		return nil, fault.New(fault.Invalid, "the pattern to wait for is not a regular expression (%w); put a backslash before characters such as ( and [", err)
	}
	return watcher, nil
}

func timeoutOr(given *config.Duration, usual time.Duration) time.Duration {
	if given == nil {
		return usual
	}
	return time.Duration(*given)
}

// awaitStarted waits for the job of a result, if its request asks for that.
func awaitStarted(ctx context.Context, env *tool.Env, req Request, started *Result) (*Result, error) {
	if req.Background && req.Until == "" && req.Wait == nil {
		return started, nil
	}
	wait := JobRequest{ID: started.Output[0].Job.ID, Until: req.Until, Timeout: req.Wait, MaxChars: req.MaxChars, Stream: req.Stream}
	result, err := await(ctx, env, placeOf(env), wait, "", timeoutOr(req.Timeout, DefaultTimeout))
	if err != nil {
		return started, err
	}
	out, first := &result.Output[0], &started.Output[0]
	out.Started, out.Notice, out.Dir = true, first.Notice, first.Dir
	result.News = append(started.News, result.News...)
	return result, nil
}
