//go:build linux || darwin

package shellexec

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"adze/internal/base/daemon"
	"adze/internal/base/fault"
	"adze/shellexec/internal/keeper"
)

// A keeper starts here, and not in main, so that every program and test that links this package can be one.
func init() {
	if len(os.Args) > 1 && os.Args[0] == keeper.Name {
		go func() { // off the main thread, which init is tied to
			if keeper.Main(os.Args[1:]) != nil {
				os.Exit(1)
			}
			os.Exit(0)
		}()
		select {}
	}
}

func (c *Call) program(args ...string) daemon.Program {
	env := c.Env
	if env == nil {
		env = os.Environ()
	}
	return daemon.Program{Args: append([]string{keeper.Name}, args...), Env: unattended(env)}
}

// Run makes a call in a shell of its own. Jobs that it leaves in the background
// live on. Even with an error, it returns the outcomes that there are.
func Run(ctx context.Context, call Call) ([]Outcome, error) {
	if err := call.check(); err != nil {
		return nil, err
	}
	conn, err := daemon.Pair(call.program(keeper.OneShot))
	if err != nil {
		return nil, fault.Path("starting a shell", err)
	}
	l := newLink(conn)
	defer l.close()
	return l.run(ctx, call)
}

// A Session is a lasting shell, started by its first call. It is safe for concurrent use: calls queue.
type Session struct {
	name, socket string // of a named session
	idle         time.Duration

	turn chan struct{} // of a private one
	mu   sync.Mutex
	link *link
	lost bool // its keeper died, and the next call should be told
}

// Private returns a session that ends with this process, however that ends.
func Private() *Session { return &Session{turn: make(chan struct{}, 1)} }

// Named returns the session that all of this user's processes know by name. Its
// socket is kept in the folder dir. It ends after idle without a call.
func Named(dir, name string, idle time.Duration) *Session {
	sum := sha256.Sum256([]byte(name))
	return &Session{name: name, idle: idle, socket: filepath.Join(dir, hex.EncodeToString(sum[:10])+socketSuffix)}
}

const (
	socketSuffix = ".sock"
	keeperLost   = "the session's process was killed, so this is a new shell, without the last one's folder, variables, functions or jobs"
)

// Run makes a call in the session's shell. Even with an error, it returns the outcomes that there are.
func (s *Session) Run(ctx context.Context, call Call) ([]Outcome, error) {
	if err := call.check(); err != nil {
		return nil, err
	}
	if call.Detach > 0 {
		return nil, fault.New(fault.Invalid, "a session cannot leave its own shell running; end the command with &")
	}
	attempt := s.runNamed
	if s.socket == "" {
		select {
		case s.turn <- struct{}{}:
			defer func() { <-s.turn }()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		attempt = s.runPrivate
	}
	// A keeper may leave just as a call reaches it. Nothing has run then, and another can be started.
	for tries := 1; ; tries++ {
		if outcomes, err := attempt(ctx, call); !errors.Is(err, errNoAnswer) || tries == 3 {
			return outcomes, err
		}
	}
}

func (s *Session) runNamed(ctx context.Context, call Call) ([]Outcome, error) {
	conn, origin, err := daemon.Connect(s.socket, call.program(keeper.Named, s.name, s.socket, s.idle.String()))
	if err != nil {
		return nil, fault.New(fault.CodeOf(err), "session %s cannot be started: %w; set XDG_STATE_HOME to a folder that can be written", s.name, err)
	}
	l := newLink(conn)
	defer l.close()
	if origin == daemon.Replaced {
		l.newShell = keeperLost
	}
	return l.run(ctx, call)
}

func (s *Session) runPrivate(ctx context.Context, call Call) ([]Outcome, error) {
	l, err := s.privateLink(call)
	if err != nil {
		return nil, err
	}
	outcomes, err := l.run(ctx, call)
	s.mu.Lock()
	defer s.mu.Unlock()
	if l.broken && s.link == l {
		l.close()
		s.link, s.lost = nil, true
	}
	return outcomes, err
}

func (s *Session) privateLink(call Call) (*link, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.link == nil {
		conn, err := daemon.Pair(call.program(keeper.Private))
		if err != nil {
			return nil, fault.Path("starting a shell", err)
		}
		s.link = newLink(conn)
		if s.lost {
			s.link.newShell, s.lost = keeperLost, false
		}
	}
	return s.link, nil
}

// stopWait is longer than a keeper takes to kill what will not go quietly.
const stopWait = 8 * time.Second

// Stop ends the session's shell and its jobs, without waiting for a command that
// is running. It returns what a named session was, or nil if there was none.
func (s *Session) Stop() (*Info, error) {
	if s.socket == "" {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.link != nil {
			s.link.hangUp(stopWait)
		}
		s.link, s.lost = nil, false
		return nil, nil
	}
	info, err := ask(s.socket, keeper.Stop, stopWait)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return nil, fault.New(fault.Timeout, "session %s does not answer; kill its %s process", s.name, keeper.Name)
	}
	if err != nil && daemon.RemoveStale(s.socket) {
		keeper.Sweep(s.socket)
	}
	if errors.Is(err, os.ErrPermission) {
		return nil, err
	}
	return info, nil
}

// List returns the named sessions whose sockets are in dir, by name.
func List(dir string) ([]Info, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && fault.CodeOf(err) != fault.NotFound {
		return nil, err
	}
	var all []Info
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), socketSuffix) {
			continue
		}
		if info, err := ask(filepath.Join(dir, entry.Name()), keeper.Status, time.Second); err == nil {
			all = append(all, *info)
		}
	}
	slices.SortFunc(all, func(a, b Info) int { return strings.Compare(a.Name, b.Name) })
	return all, nil
}

func ask(socket string, op keeper.Op, wait time.Duration) (*Info, error) {
	conn, err := daemon.Dial(socket)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(wait))
	send(conn, op)
	reply, _, err := keeper.Receive[keeper.Reply](conn)
	if err != nil {
		return nil, err
	}
	info := &Info{Name: string(reply.Name), PID: reply.PID, Dir: string(reply.Dir), Busy: reply.Busy}
	if len(reply.Writable) == 2 {
		info.Sandbox = &Sandbox{Root: string(reply.Writable[0]), Temp: string(reply.Writable[1])}
	}
	return info, nil
}

// send asks for op. If the keeper is gone, the next read says so.
func send(conn *net.UnixConn, op keeper.Op) {
	_ = keeper.Send(conn, keeper.Request{Op: op, Version: keeper.Version})
}
