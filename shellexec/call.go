//go:build linux || darwin

package shellexec

import (
	"cmp"
	"context"
	"io"
	"os"
	"syscall"
	"time"

	"adze/internal/base/fault"
	"adze/shellexec/internal/procs"
	"adze/shellexec/internal/wire"
)

func (c *Call) request() *wire.Call {
	return &wire.Call{
		Commands: c.Commands, Dir: c.Dir, Secrets: c.Secrets, Stdin: c.Stdin != nil, ListPIDs: c.ListPIDs,
		Background: c.Background, Terminal: c.Terminal,
	}
}

// routes spares a pipe where the output is a file that needs none.
func routes(stdout, stderr io.Writer) (out, err wire.Route) {
	null, _ := os.Stat(os.DevNull)
	outFile, errFile := stat(stdout), stat(stderr)
	if os.SameFile(outFile, null) {
		out = wire.Dropped
	}
	if os.SameFile(errFile, null) {
		err = wire.Dropped
	} else if os.SameFile(errFile, outFile) {
		err = wire.Merged
	}
	return out, err
}

func stat(w io.Writer) (info os.FileInfo) {
	if f, ok := w.(*os.File); ok {
		info, _ = f.Stat()
	}
	return info
}

func (l *link) run(ctx context.Context, call Call) (outcomes []Outcome, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if call.Background {
		return l.startJob(ctx, &call)
	}
	stdout, stderr := call.Output(0)
	req := call.request()
	req.Stdout, req.Stderr = routes(stdout, stderr)
	l.begin(&call.Guards, wire.Request{Call: req})
	for i := range call.Commands {
		started, err := l.started(ctx, i)
		if err != nil {
			return outcomes, err
		}
		if i > 0 {
			stdout, stderr = call.Output(i)
		}
		l.tellOfNewShell(&call, i, started.NewShell)
		out, input := startPumps(req, started.files, stdout, stderr)
		if input != nil {
			defer input.Close() // later commands read it too
			go feed(input, call.Stdin)
		}
		outcome, forked, err := l.await(ctx, &call, *started.Scope, out)
		if err == nil && outcome.Ending == Exited && (forked || out.held.Load()) {
			outcome.Job = l.keepLeftovers(ctx, &call)
		}
		outcomes = append(outcomes, outcome)
		if err != nil || outcome.Ending == Interrupted {
			send(l.conn, wire.Leave)
			return outcomes, err
		}
		send(l.conn, wire.Next)
	}
	return outcomes, nil
}

func (l *link) tellOfNewShell(call *Call, i int, why string) {
	why, l.newShell = cmp.Or(why, l.newShell), ""
	if why != "" && call.NewShell != nil {
		call.NewShell(i, why)
	}
}

// started waits for the command with index i to start, which for the first means a wait in the queue.
func (l *link) started(ctx context.Context, i int) (reply, error) {
	cancelled := ctx.Done()
	var giveUp <-chan time.Time
	for {
		select {
		case r, ok := <-l.replies:
			switch {
			case !ok && i == 0:
				return r, errNoAnswer
			case !ok:
				return r, l.lost(procs.Scope{})
			case r.Error != "":
				return r, cmp.Or(ctx.Err(), r.err())
			}
			return r, nil
		case <-cancelled: // only the keeper knows whether it is too late
			send(l.conn, wire.Withdraw)
			cancelled, giveUp = nil, time.After(stopWait)
		case <-giveUp:
			return reply{}, ctx.Err()
		}
	}
}

// startPumps starts to copy the outputs among a command's files, and returns its input, if that came too.
func startPumps(req *wire.Call, files []*os.File, stdout, stderr io.Writer) (out *pumps, input *os.File) {
	out = &pumps{broken: make(chan struct{})}
	writers := []io.Writer{stdout, stderr}
	for i, route := range []wire.Route{req.Stdout, req.Stderr} {
		if route == wire.Piped && len(files) > 0 {
			out.add(files[0], writers[i])
			files = files[1:]
		}
	}
	if len(files) > 0 {
		input = files[0]
	}
	return out, input
}

func feed(pipe *os.File, stdin io.Reader) {
	_, _ = io.Copy(pipe, stdin) // a command need not read it all
	pipe.Close()
}

// linger is how long output is still taken after a command has ended, if
// something holds its pipes: that may be a filter, as in cmd > >(tee log).
const linger = 100 * time.Millisecond

// await sees one command to its end, and reports whether it may have left something running.
func (l *link) await(ctx context.Context, call *Call, scope procs.Scope, out *pumps) (outcome Outcome, forked bool, err error) {
	outcome.PID = scope.Shell
	select {
	case done, ok := <-l.replies:
		if !ok {
			err := l.lost(scope)
			_ = out.finish(0)
			outcome.Ending = Interrupted
			return outcome, false, err
		}
		outcome.Status, outcome.Signal, outcome.PIDs, outcome.News = done.Status, done.Signal, done.PIDs, jobsOf(done.Jobs)
		return outcome, done.Forked, out.finish(linger)
	case <-after(call.Timeout):
		outcome.Ending = TimedOut
	case <-ctx.Done():
		outcome.Ending = Interrupted
	case <-out.broken:
		outcome.Ending = Interrupted
	}
	err = l.abort(out)
	select {
	case done, ok := <-l.replies:
		outcome.PIDs, outcome.News = done.PIDs, jobsOf(done.Jobs)
		if ok {
			return outcome, false, err
		}
	case <-time.After(stopWait):
	}
	return outcome, false, l.lost(scope)
}

// abort ends the output and then the command, so that bash's remarks on a
// kill stay out of the output. But a slow reader must not put off the kill.
func (l *link) abort(out *pumps) (err error) {
	finished := make(chan error, 1)
	go func() { finished <- out.finish(0) }()
	select {
	case err = <-finished:
		send(l.conn, wire.Release)
		send(l.conn, wire.Abort)
	case <-time.After(linger):
		send(l.conn, wire.Abort)
		err = <-finished
		send(l.conn, wire.Release)
	}
	return err
}

// lost kills what a keeper that is gone can no longer.
func (l *link) lost(scope procs.Scope) error {
	if scope.Shell != 0 {
		_ = syscall.Kill(scope.Shell, syscall.SIGKILL)
		scope.Kill()
	}
	return fault.New(fault.IO, "the command was killed, because its session was stopped or the process that held its shell died; the next call gets a new shell")
}

// after is time.After, but never fires for 0.
func after(d time.Duration) <-chan time.Time {
	if d <= 0 {
		return nil
	}
	return time.After(d)
}
