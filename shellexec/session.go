//go:build linux || darwin

package shellexec

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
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
	"adze/shellexec/internal/wire"
)

// Run makes a call in a shell of its own. What it leaves in the background
// lives on. Even with an error, it returns the outcomes that there are.
func Run(ctx context.Context, call Call) ([]Outcome, error) {
	if err := call.check(); err != nil {
		return nil, err
	}
	conn, err := call.startKeeper(keeper.OneShot)
	if err != nil {
		return nil, err
	}
	l := newLink(conn)
	defer l.close()
	return l.run(ctx, call)
}

// A Session is a lasting shell and its jobs, started by its first call. It is
// safe for concurrent use: calls queue, and what is asked of jobs does not.
type Session struct {
	options keeper.Options

	mu      sync.Mutex
	control *net.UnixConn // to a private keeper, which ends when this does
	lost    bool          // that keeper died, and the next call should be told
}

// Private returns a session that ends with this process, however that ends.
func Private() *Session { return &Session{options: keeper.Options{Mode: keeper.Private}} }

// Named returns the session that all of this user's processes know by name. Its
// socket is kept in the folder dir. It ends after idle without a call.
func Named(dir, name string, idle time.Duration) *Session {
	return &Session{options: keeper.Options{Mode: keeper.Named, Name: name, Socket: socketPath(dir, name, socketSuffix), Idle: idle}}
}

// ForFolder returns the Holder of the jobs that are started in folder outside a session.
// It runs no calls, and ends once it has been idle without a running job.
func ForFolder(dir, folder string, idle time.Duration) *Session {
	return &Session{options: keeper.Options{Mode: keeper.JobsOnly, Name: folder, Socket: socketPath(dir, folder, ".jobs"), Idle: idle}}
}

func socketPath(dir, name, suffix string) string {
	sum := sha256.Sum256([]byte(name))
	return filepath.Join(dir, hex.EncodeToString(sum[:10])+suffix)
}

const (
	socketSuffix   = ".sock"
	withoutState   = ", so this is a new shell, without the last one's folder, variables, functions or jobs"
	keeperLost     = "the session's process was killed" + withoutState
	keeperOutdated = "the session was started by an older version of adze" + withoutState
)

// Run makes a call in the session's shell. Even with an error, it returns the outcomes that there are.
func (s *Session) Run(ctx context.Context, call Call) (outcomes []Outcome, err error) {
	if err := call.check(); err != nil {
		return nil, err
	}
	call.Holder = s
	err = s.withKeeper(ctx, &call, func(l *link) (err error) {
		outcomes, err = l.run(ctx, call)
		return err
	})
	return outcomes, err
}

// withKeeper calls use with a link to the session's keeper, which is started for call if need be.
func (s *Session) withKeeper(ctx context.Context, call *Call, use func(*link) error) error {
	const maxTries = 4
	newShell := ""
	for tries := 1; ; tries++ {
		l, err := s.connect(call)
		if err != nil {
			return err
		}
		l.newShell = cmp.Or(newShell, l.newShell)
		err = use(l)
		l.close()
		// A keeper may leave just as a call reaches it, or be of another version. Nothing has run then.
		if !errors.Is(err, errNoAnswer) || tries == maxTries {
			return err
		}
		stopped, err := s.stopOutdated(ctx, call)
		if err != nil {
			return err
		}
		if stopped {
			newShell = keeperOutdated
		}
	}
}

// Dir returns the folder where the session's shell is, or "" if there is no shell or it does not answer.
func (s *Session) Dir() string {
	conn, err := s.dialConn()
	if err != nil {
		return ""
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(time.Second))
	state, _ := wire.Ask(conn, wire.Status)
	return string(state.Dir)
}

func (s *Session) errStuck() error {
	return fault.New(fault.Timeout, "session %s does not answer; kill its %s process", s.options.Name, KeeperName)
}

// stopWait is longer than a keeper takes to kill what will not go quietly.
const stopWait = 8 * time.Second

// Stop ends the session's shell and its jobs, without waiting for a command that
// is running. It returns what a named session was, or nil if there was none.
func (s *Session) Stop() (*Info, error) {
	if s.options.Mode == keeper.Private {
		s.stopPrivate()
		return nil, nil
	}
	info, err := ask(s.options.Socket, wire.Stop, stopWait)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return nil, s.errStuck()
	}
	if err != nil && daemon.RemoveStale(s.options.Socket) {
		keeper.Sweep(s.options.Socket)
	}
	if errors.Is(err, os.ErrPermission) {
		return nil, err
	}
	return info, nil
}

// stopPrivate has the keeper end everything, and waits until it has.
func (s *Session) stopPrivate() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.control != nil {
		_ = s.control.CloseWrite()
		_ = s.control.SetReadDeadline(time.Now().Add(stopWait))
		_, _ = io.Copy(io.Discard, s.control)
		s.control.Close()
	}
	s.control, s.lost = nil, false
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
		if info, err := ask(filepath.Join(dir, entry.Name()), wire.Status, time.Second); err == nil {
			all = append(all, *info)
		}
	}
	slices.SortFunc(all, func(a, b Info) int { return strings.Compare(a.Name, b.Name) })
	return all, nil
}

func ask(socket string, op wire.Op, wait time.Duration) (*Info, error) {
	conn, err := daemon.Dial(socket)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(wait))
	state, err := wire.Ask(conn, op)
	if err != nil {
		return nil, err
	}
	info := &Info{Name: string(state.Name), PID: state.PID, Dir: string(state.Dir), Busy: state.Busy, Offline: state.Network, version: state.Version}
	if len(state.Writable) == 2 {
		info.Sandbox = &Sandbox{Root: string(state.Writable[0]), Temp: string(state.Writable[1]), Hides: state.Mounts}
		for _, path := range state.Hidden {
			info.Sandbox.Hidden = append(info.Sandbox.Hidden, string(path))
		}
	}
	return info, nil
}
