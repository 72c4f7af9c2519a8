//go:build linux || darwin

package daemon

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// ErrAbsent means that nothing listens at a socket's path.
var ErrAbsent = errors.New("not running")

// Dial connects to the daemon at path, and checks that it is this user's.
func Dial(path string) (*net.UnixConn, error) {
	var conn *net.UnixConn
	err := withShortPath(path, func(addr *net.UnixAddr) (err error) {
		conn, err = net.DialUnix("unix", nil, addr)
		return err
	})
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, unix.ENOTDIR), errors.Is(err, unix.ECONNREFUSED), errors.Is(err, unix.ENOTSOCK):
		return nil, ErrAbsent
	case err != nil:
		return nil, err
	}
	if _, err := Peer(conn); err != nil {
		conn.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return conn, nil
}

// A Program says how to run this binary as a daemon.
type Program struct {
	Args []string // from argument 0
	Env  []string // nil is this process's
	Attr syscall.SysProcAttr
}

// An Origin says how Connect came by its daemon.
type Origin int

// The origins.
const (
	Found    Origin = iota
	Started         // there was none
	Replaced        // the last one died without removing its socket
)

// Connect dials path, and first starts p there if nothing listens. Of many
// callers at once, one starts it. The socket is bound before p runs, so nobody
// waits for it to be ready; if it fails, or is just leaving, the first read fails.
func Connect(path string, p Program) (*net.UnixConn, Origin, error) {
	if conn, err := Dial(path); !errors.Is(err, ErrAbsent) {
		return conn, Found, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, Found, err
	}
	lock, err := lockFolder(path)
	if err != nil {
		return nil, Found, err
	}
	defer lock.Close()
	if conn, err := Dial(path); !errors.Is(err, ErrAbsent) {
		return conn, Found, err
	}
	origin := Started
	if os.Remove(path) == nil {
		origin = Replaced
	}
	socket, err := listen(path)
	if err != nil {
		return nil, origin, err
	}
	defer socket.Close()
	if err := start(p, socket); err != nil {
		_ = os.Remove(path)
		return nil, origin, err
	}
	conn, err := Dial(path)
	return conn, origin, err
}

// RemoveStale removes the socket at path if nothing listens there, and reports whether it did.
func RemoveStale(path string) bool {
	lock, err := lockFolder(path)
	if err != nil {
		return false
	}
	defer lock.Close()
	conn, err := Dial(path)
	if err == nil {
		conn.Close()
	}
	return errors.Is(err, ErrAbsent) && os.Remove(path) == nil
}

// Pair starts p for this process alone. Its standard input is the other end of the connection.
func Pair(p Program) (*net.UnixConn, error) {
	conn, theirs, err := SocketPair()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	if err := start(p, theirs); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// SocketPair returns a connection, and its other end for another process.
func SocketPair() (*net.UnixConn, *os.File, error) {
	syscall.ForkLock.RLock() // macOS cannot make a socket and mark it close-on-exec in one step
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err == nil {
		unix.CloseOnExec(fds[0])
		unix.CloseOnExec(fds[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, nil, err
	}
	ours, theirs := os.NewFile(uintptr(fds[0]), "socket"), os.NewFile(uintptr(fds[1]), "socket")
	defer ours.Close()
	conn, err := FileConn(ours)
	if err != nil {
		theirs.Close()
		return nil, nil, err
	}
	return conn, theirs, nil
}

// FileConn returns the connection that f is an end of: for a daemon that Pair started, os.Stdin.
func FileConn(f *os.File) (*net.UnixConn, error) {
	conn, err := net.FileConn(f)
	if err != nil {
		return nil, err
	}
	return conn.(*net.UnixConn), nil
}

// start runs p without a terminal, and in "/", so that it keeps no folder busy.
func start(p Program, socket *os.File) error {
	binary, err := os.Executable()
	if err != nil {
		return err
	}
	p.Attr.Setsid = true
	cmd := &exec.Cmd{Path: binary, Args: p.Args, Env: p.Env, Dir: "/", Stdin: socket, SysProcAttr: &p.Attr}
	if err := cmd.Start(); err != nil {
		return err
	}
	go cmd.Wait() //nolint:errcheck // only so that it leaves no zombie
	return nil
}

func listen(path string) (socket *os.File, err error) {
	err = withShortPath(path, func(addr *net.UnixAddr) error {
		listener, err := net.ListenUnix("unix", addr)
		if err != nil {
			return err
		}
		defer listener.Close()
		listener.SetUnlinkOnClose(false)
		if err := os.Chmod(path, 0o600); err != nil {
			return err
		}
		socket, err = listener.File()
		return err
	})
	return socket, err
}

// lockFolder locks the folder of path until the result is closed. Unlike a lock file, it leaves nothing behind.
func lockFolder(path string) (*os.File, error) {
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	for err = unix.EINTR; errors.Is(err, unix.EINTR); {
		err = unix.Flock(int(dir.Fd()), unix.LOCK_EX)
	}
	if err != nil {
		dir.Close()
		return nil, fmt.Errorf("locking %s: %w", dir.Name(), err)
	}
	return dir, nil
}

// withShortPath calls use with an address for path that fits in a sockaddr_un.
func withShortPath(path string, use func(*net.UnixAddr) error) error {
	if len(path) >= len(unix.RawSockaddrUnix{}.Path) {
		alias, release, err := aliasFolder(filepath.Dir(path))
		if err != nil {
			return err
		}
		defer release()
		path = filepath.Join(alias, filepath.Base(path))
	}
	return use(&net.UnixAddr{Net: "unix", Name: path})
}

// Peer returns the process at the other end of conn, and refuses one of another user.
func Peer(conn *net.UnixConn) (pid int, err error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0, err
	}
	var uid int
	if closed := raw.Control(func(fd uintptr) { pid, uid, err = credentials(int(fd)) }); closed != nil {
		return 0, closed
	}
	if err == nil && uid != os.Geteuid() {
		err = fmt.Errorf("the other end belongs to user %d: %w", uid, fs.ErrPermission)
	}
	return pid, err
}

// A Listener is a daemon's end of its socket.
type Listener struct {
	listener *net.UnixListener
	path     string
	socket   fs.FileInfo
}

// Inherit takes over the socket that Connect bound at path. Call it first thing:
// it also closes what else the starter left open, which may be a pipe that somebody waits on.
func Inherit(path string) (*Listener, error) {
	CloseInherited()
	socket, err := os.Lstat(path)
	if err != nil {
		return nil, err
	}
	listener, err := net.FileListener(os.Stdin)
	if err != nil {
		return nil, err
	}
	// Standard input stays open, so that no file takes its number, but not as a second copy of the socket.
	if err := unix.Dup2(1, 0); err != nil {
		return nil, err
	}
	return &Listener{listener.(*net.UnixListener), path, socket}, nil
}

// CloseInherited closes the descriptors past the standard three that this process was started with.
func CloseInherited() {
	entries, _ := os.ReadDir("/dev/fd")
	for _, entry := range entries {
		fd, _ := strconv.Atoi(entry.Name())
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); fd > 2 && err == nil && flags&unix.FD_CLOEXEC == 0 {
			unix.Close(fd)
		}
	}
}

// Accept returns the next connection from this user.
func (l *Listener) Accept() (*net.UnixConn, error) {
	for {
		conn, err := l.listener.AcceptUnix()
		if err != nil {
			return nil, err
		}
		if _, err := Peer(conn); err == nil {
			return conn, nil
		}
		conn.Close()
	}
}

// Superseded reports whether the socket's path is gone, or now leads to another daemon.
func (l *Listener) Superseded() bool {
	now, err := os.Lstat(l.path)
	return err != nil || !os.SameFile(now, l.socket)
}

// Close stops listening, and removes the socket unless another daemon's has taken its place.
func (l *Listener) Close() error {
	if lock, err := lockFolder(l.path); err == nil {
		defer lock.Close()
		if !l.Superseded() {
			_ = os.Remove(l.path)
		}
	}
	return l.listener.Close()
}
