//go:build linux || darwin

package shellexec

import (
	"context"
	"errors"
	"net"
	"os"

	"adze/internal/base/fault"
	"adze/shellexec/internal/wire"
)

// A link is a caller's connection to a keeper. It carries one exchange.
type link struct {
	conn     *net.UnixConn
	replies  chan reply // closed when the keeper goes
	newShell string     // what the call is to be told
}

type reply struct {
	wire.Reply
	files []*os.File
}

var errNoAnswer = errors.New("the process that holds the shell ended before it ran the command; try again")

// err returns the error that r carries, if any.
func (r *reply) err() error {
	if r.Error == "" {
		return nil
	}
	return fault.New(r.Code, "%s", r.Error)
}

func newLink(conn *net.UnixConn) *link {
	// The keeper is never more than two replies ahead, so the reader cannot block.
	l := &link{conn: conn, replies: make(chan reply, 2)}
	go func() {
		defer close(l.replies)
		for {
			r, files, err := wire.Receive[wire.Reply](conn)
			if err != nil {
				return
			}
			l.replies <- reply{r, files}
		}
	}()
	return l
}

func (l *link) close() { l.conn.Close() }

// begin opens the exchange. If the keeper is gone, the next read says so.
func (l *link) begin(guards *Guards, req wire.Request, files ...*os.File) {
	req.Op = wire.Begin
	req.Guards = wire.Guards{Home: guards.Home, Rooted: guards.Rooted, Isolation: guards.isolation(), DenyCommands: guards.DenyCommands}
	if box := guards.Sandbox; box != nil {
		req.Guards.Writable, req.Guards.Hidden = []string{box.Root, box.Temp}, box.Hidden
	}
	_ = wire.Send(l.conn, req, wire.Descriptors(files...)...)
}

// receive returns the next reply, or errNoAnswer if the keeper has gone.
func (l *link) receive(ctx context.Context) (reply, error) {
	select {
	case r, ok := <-l.replies:
		if !ok {
			return r, errNoAnswer
		}
		return r, r.err()
	case <-ctx.Done():
		return reply{}, ctx.Err()
	}
}

// send asks for op. If the keeper is gone, the next read says so.
func send(conn *net.UnixConn, op wire.Op) {
	_ = wire.Send(conn, wire.Request{Op: op})
}
