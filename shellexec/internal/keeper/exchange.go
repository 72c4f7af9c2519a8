//go:build linux || darwin

package keeper

import (
	"net"
	"os"

	"adze/internal/base/daemon"
	"adze/internal/base/fault"
	"adze/shellexec/internal/procs"
	"adze/shellexec/internal/wire"
)

// An exchange is the keeper's end of one connection.
type exchange struct {
	*keeper
	conn     *net.UnixConn
	requests <-chan wire.Request // those after the first; closed when the caller goes
	guards   wire.Guards
	caller   int // its process, if it came by the socket
}

func (x *exchange) reply(r wire.Reply, fds ...int) error { return wire.Send(x.conn, r, fds...) }

// serve answers one connection.
func (k *keeper) serve(conn *net.UnixConn) {
	defer conn.Close()
	req, files, err := wire.ReceiveFirst(conn)
	if err != nil {
		return
	}
	switch req.Op {
	case wire.Status:
		k.mu.Lock()
		status := k.status()
		k.mu.Unlock()
		_ = wire.SendState(conn, status)
	case wire.Stop:
		k.stop(conn)
	case wire.Begin:
		defer k.idle.hold()()
		over := make(chan struct{})
		defer close(over)
		x := &exchange{keeper: k, conn: conn, requests: receiveAll(conn, over), guards: req.Guards}
		if err := x.begin(&req, files); err != nil {
			_ = x.reply(wire.Reply{Error: err.Error(), Code: fault.CodeOf(err)})
		}
	default:
		_ = wire.SendState(conn, wire.State{Error: "the session was started by another version of adze; end it with --stop", Code: fault.Conflict})
	}
}

// receiveAll passes on the requests of conn, until it ends or over is closed.
func receiveAll(conn *net.UnixConn, over <-chan struct{}) <-chan wire.Request {
	requests := make(chan wire.Request)
	go func() {
		defer close(requests)
		for {
			req, _, err := wire.Receive[wire.Request](conn)
			if err != nil {
				return
			}
			select {
			case requests <- req:
			case <-over:
				return
			}
		}
	}()
	return requests
}

func (x *exchange) begin(req *wire.Request, files []*os.File) error {
	if err := x.admit(req); err != nil {
		wire.Close(files)
		return err
	}
	if req.Job != nil {
		return x.serveJob(req.Job, files)
	}
	c := &call{exchange: x, Call: req.Call}
	return c.run()
}

// admit refuses a request that the keeper must not or cannot serve.
func (x *exchange) admit(req *wire.Request) error {
	if req.Call == nil && req.Job == nil {
		return os.ErrInvalid
	}
	if x.listener != nil {
		x.caller, _ = daemon.Peer(x.conn)
		if !x.restricted && procs.Restricted(x.caller) {
			return fault.New(fault.Denied, "a sandboxed process may not use a session or a job that was started outside its sandbox; leave out --session")
		}
	}
	if x.mode == JobsOnly { // each of its jobs has guards of its own
		return nil
	}
	return x.admitGuards(req.Call != nil)
}
