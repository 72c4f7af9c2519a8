//go:build linux || darwin

package shellexec

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"syscall"
	"time"

	"adze/internal/base/fault"
	"adze/shellexec/internal/keeper"
	"adze/shellexec/internal/procs"
)

// A link is a caller's connection to a keeper. It carries one call at a time.
type link struct {
	conn     *net.UnixConn
	replies  chan reply    // closed when the keeper goes
	gone     chan struct{} // likewise
	broken   bool          // no more calls can be made
	newShell string        // what the next call is to be told
}

type reply struct {
	keeper.Reply
	files []*os.File
}

var errNoAnswer = errors.New("the process that holds the shell ended before it ran the command; try again")

func newLink(conn *net.UnixConn) *link {
	// The keeper is never more than two replies ahead, so the reader cannot block.
	l := &link{conn: conn, replies: make(chan reply, 2), gone: make(chan struct{})}
	go func() {
		defer close(l.gone)
		defer close(l.replies)
		for {
			r, files, err := keeper.Receive[keeper.Reply](conn)
			if err != nil {
				return
			}
			l.replies <- reply{r, files}
		}
	}()
	return l
}

func (l *link) close() { l.conn.Close() }

// hangUp has a private keeper end everything, and waits until it has.
func (l *link) hangUp(wait time.Duration) {
	_ = l.conn.CloseWrite()
	select {
	case <-l.gone:
	case <-time.After(wait):
	}
	l.close()
}

func (c *Call) request(stdout, stderr io.Writer) keeper.Request {
	req := keeper.Request{
		Op: keeper.Run, Version: keeper.Version, Home: []byte(c.Home), Dir: []byte(c.Dir), Stdin: c.Stdin != nil, Jobs: c.ListJobs,
	}
	for _, command := range c.Commands {
		req.Commands = append(req.Commands, []byte(command))
	}
	if box := c.Sandbox; box != nil {
		req.Writable, req.SameRoot = [][]byte{[]byte(box.Root), []byte(box.Temp)}, box.Exact
	}
	req.Stdout, req.Stderr = routes(stdout, stderr)
	return req
}

// routes spares a pipe where the output is a file that needs none.
func routes(stdout, stderr io.Writer) (out, err keeper.Route) {
	null, _ := os.Stat(os.DevNull)
	outFile, errFile := stat(stdout), stat(stderr)
	if os.SameFile(outFile, null) {
		out = keeper.Dropped
	}
	if os.SameFile(errFile, null) {
		err = keeper.Dropped
	} else if os.SameFile(errFile, outFile) {
		err = keeper.Merged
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
	stdout, stderr := call.Output(0)
	req := call.request(stdout, stderr)
	_ = keeper.Send(l.conn, req)
	for i := range call.Commands {
		started, err := l.started(ctx, i)
		if err != nil {
			return outcomes, err
		}
		if i > 0 {
			stdout, stderr = call.Output(i)
		}
		if started.NewShell == "" {
			started.NewShell = l.newShell
		}
		l.newShell = ""
		if started.NewShell != "" && call.NewShell != nil {
			call.NewShell(i, started.NewShell)
		}
		out, input := startPumps(&req, started.files, stdout, stderr)
		if input != nil {
			defer input.Close() // later commands read it too
			go feed(input, call.Stdin)
		}
		outcome, err := l.await(ctx, &call, started.Scope, out)
		outcomes = append(outcomes, outcome)
		if err != nil || outcome.Ending == Interrupted {
			send(l.conn, keeper.Leave)
			return outcomes, err
		}
		send(l.conn, keeper.Next)
	}
	return outcomes, nil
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
				l.broken = true
				return r, errNoAnswer
			case !ok:
				return r, l.lost(procs.Scope{})
			case r.Error != "":
				return r, cmp.Or(ctx.Err(), fault.New(r.Code, "%s", r.Error))
			}
			return r, nil
		case <-cancelled: // only the keeper knows whether it is too late
			send(l.conn, keeper.Withdraw)
			cancelled, giveUp = nil, time.After(stopWait)
		case <-giveUp:
			l.broken = true
			return reply{}, ctx.Err()
		}
	}
}

// startPumps starts to copy the outputs among a command's files, and returns its input, if that came too.
func startPumps(req *keeper.Request, files []*os.File, stdout, stderr io.Writer) (out *pumps, input *os.File) {
	out = &pumps{broken: make(chan struct{})}
	writers := []io.Writer{stdout, stderr}
	for i, route := range []keeper.Route{req.Stdout, req.Stderr} {
		if route == keeper.Piped && len(files) > 0 {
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

// await sees one command to its end.
func (l *link) await(ctx context.Context, call *Call, scope procs.Scope, out *pumps) (Outcome, error) {
	outcome := Outcome{PID: scope.Shell}
	request := keeper.Abort
	select {
	case done, ok := <-l.replies:
		if !ok {
			err := l.lost(scope)
			_ = out.finish(0)
			outcome.Ending = Interrupted
			return outcome, err
		}
		outcome.Status, outcome.Signal, outcome.Jobs = done.Status, done.Signal, done.Jobs
		return outcome, out.finish(linger)
	case <-after(call.Timeout):
		outcome.Ending = TimedOut
	case <-after(call.Detach):
		outcome.Ending, request = Detached, keeper.Detach
	case <-ctx.Done():
		outcome.Ending = Interrupted
	case <-out.broken:
		outcome.Ending = Interrupted
	}
	err := l.cutShort(request, out)
	select {
	case done, ok := <-l.replies:
		outcome.Jobs = done.Jobs
		if ok {
			return outcome, err
		}
	case <-time.After(stopWait):
	}
	return outcome, l.lost(scope)
}

// cutShort ends the output and then makes request, so that bash's remarks on a
// kill stay out of the output. But a slow reader must not put off the kill.
func (l *link) cutShort(request keeper.Op, out *pumps) (err error) {
	finished := make(chan error, 1)
	go func() { finished <- out.finish(0) }()
	select {
	case err = <-finished:
		send(l.conn, keeper.Release)
		send(l.conn, request)
	case <-time.After(linger):
		send(l.conn, request)
		err = <-finished
		send(l.conn, keeper.Release)
	}
	return err
}

// lost kills what a keeper that is gone can no longer.
func (l *link) lost(scope procs.Scope) error {
	l.broken = true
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
