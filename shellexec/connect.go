//go:build linux || darwin

package shellexec

import (
	"errors"
	"net"
	"os"

	"adze/internal/base/daemon"
	"adze/internal/base/fault"
	"adze/shellexec/internal/keeper"
	"adze/shellexec/internal/sandbox"
	"adze/shellexec/internal/wire"
)

// RunKeeper is the main function of a process named KeeperName. args are those after the name.
func RunKeeper(args []string) error { return keeper.Main(args) }

func (g *Guards) isolation() sandbox.Isolation {
	return sandbox.Isolation{Mounts: g.Sandbox != nil && g.Sandbox.Hides, Network: g.Offline}
}

// program says how to start a keeper for the call.
func (c *Call) program(options keeper.Options) daemon.Program {
	if options.Mode != keeper.JobsOnly {
		options.Isolation = c.isolation()
	}
	return daemon.Program{Args: append([]string{KeeperName}, options.Args()...), Env: c.environment(), Attr: options.Isolation.Attr()}
}

// startKeeper starts a keeper for this process alone.
func (c *Call) startKeeper(mode keeper.Mode) (*net.UnixConn, error) {
	conn, err := daemon.Pair(c.program(keeper.Options{Mode: mode}))
	if err != nil {
		return nil, c.isolation().Explain(fault.Path("starting a shell", err))
	}
	return conn, nil
}

// connect returns a link to the session's keeper, and starts one if there is none.
func (s *Session) connect(call *Call) (*link, error) {
	if s.options.Mode == keeper.Private {
		return s.connectPrivate(call)
	}
	conn, origin, err := daemon.Connect(s.options.Socket, call.program(s.options))
	if failed, ok := errors.AsType[*os.PathError](err); ok && failed.Op == "fork/exec" {
		return nil, call.isolation().Explain(fault.Path("starting a shell", err))
	} else if err != nil {
		return nil, fault.New(fault.CodeOf(err), "session %s cannot be started: %w; set XDG_STATE_HOME to a folder that can be written", s.options.Name, err)
	}
	l := newLink(conn)
	if origin == daemon.Replaced {
		l.newShell = keeperLost
	}
	return l, nil
}

func (s *Session) connectPrivate(call *Call) (*link, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	conn, err := s.dialPrivate()
	if errors.Is(err, daemon.ErrAbsent) {
		if s.control, err = call.startKeeper(keeper.Private); err == nil {
			conn, err = s.dialPrivate()
		}
	}
	if err != nil {
		return nil, err
	}
	l := newLink(conn)
	if s.lost {
		l.newShell, s.lost = keeperLost, false
	}
	return l, nil
}

// dial returns a link to the session's keeper, or daemon.ErrAbsent.
func (s *Session) dial() (*link, error) {
	conn, err := s.dialConn()
	if err != nil {
		return nil, err
	}
	return newLink(conn), nil
}

func (s *Session) dialConn() (*net.UnixConn, error) {
	if s.options.Mode != keeper.Private {
		return daemon.Dial(s.options.Socket)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.dialPrivate()
}

// dialPrivate hands the keeper one end of a new connection. The caller holds mu.
func (s *Session) dialPrivate() (*net.UnixConn, error) {
	if s.control == nil {
		return nil, daemon.ErrAbsent
	}
	conn, theirs, err := daemon.SocketPair()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	_ = wire.Send(s.control, wire.Request{Op: wire.Connect}, wire.Descriptors(theirs)...)
	if _, _, err := wire.Receive[wire.Reply](s.control); err != nil {
		conn.Close()
		s.control.Close()
		s.control, s.lost = nil, true
		return nil, daemon.ErrAbsent
	}
	return conn, nil
}
