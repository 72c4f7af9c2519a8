//go:build linux || darwin

// Package keeper is the process that stands between callers and bash. It outlives
// a caller, so it can kill the command of one that died, hold a session's shell
// between calls, and drain the output of background jobs.
package keeper

import (
	"crypto/rand"
	"io"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"adze/internal/base/daemon"
	"adze/shellexec/internal/procs"
)

// Name is argument 0 of a keeper. The next is its mode.
const Name = "adze-shell"

// The modes.
const (
	OneShot = "once"    // serves one call, and stays while background jobs hold its pipes
	Private = "private" // serves its starter, and ends everything when that goes
	Named   = "session" // listens; its arguments are the name, the socket and the idle time
)

// unusedFor is how long a named keeper waits for a call that gives it a shell.
const unusedFor = 3 * time.Second

type keeper struct {
	mode, name string
	listener   *daemon.Listener
	pipes      plumbing
	turn       chan struct{} // holds a token during a call
	idleFor    time.Duration
	idle       *time.Timer
	drains     sync.WaitGroup
	restricted bool // the keeper itself runs in some sandbox

	// These belong to the call whose turn it is.
	begun    bool
	newShell string    // why the next shell is new, if its caller should be told
	restore  *snapshot // what the next shell takes over

	mu       sync.Mutex // guards the rest against those who do not have the turn; stop never unlocks it
	shell    *shell
	scope    procs.Scope // of the latest command
	writable [][]byte
	dir      string
}

// Main runs a keeper with the arguments after Name. It returns only if it cannot start, or has nothing left to do.
func Main(args []string) error {
	k := &keeper{mode: args[0], turn: make(chan struct{}, 1)}
	if k.mode == Named {
		idle, err := time.ParseDuration(args[3])
		if err != nil {
			return err
		}
		return k.listen(args[1], args[2], idle)
	}
	if k.mode == Private {
		daemon.CloseInherited()
	}
	conn, err := daemon.FileConn(os.Stdin)
	if err != nil {
		return err
	}
	id := rand.Text()
	k.pipes.folder, k.scope.From = filepath.Join(os.TempDir(), "adze-"+id), procs.Family(id)
	k.stopOnSignal()
	k.serve(conn)
	// A one-shot shell that is still waiting for orders was left in the middle of its list.
	if k.mode == Private || k.shell != nil && k.shell.orders != nil && k.shell.alive() {
		k.stop(nil)
	}
	k.pipes.remove()
	k.drains.Wait()
	return nil
}

// stopOnSignal also gives commands the default handling of these signals, whatever the starter ignored.
func (k *keeper) stopOnSignal() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, unix.SIGTERM, unix.SIGINT, unix.SIGHUP)
	go func() { <-signals; k.stop(nil) }()
}

// scratch returns the folder where the keeper at socket makes FIFOs.
func scratch(socket string) string { return socket + ".d" }

// Sweep removes the processes and FIFOs of a keeper that died at socket.
func Sweep(socket string) {
	procs.Scope{From: procs.Family(socket)}.Kill()
	_ = os.RemoveAll(scratch(socket))
}

func (k *keeper) listen(name, socket string, idle time.Duration) (err error) {
	if k.listener, err = daemon.Inherit(socket); err != nil {
		return err
	}
	Sweep(socket)
	k.name, k.idleFor, k.restricted = name, idle, procs.Restricted(os.Getpid())
	k.pipes.folder, k.scope.From = scratch(socket), procs.Family(socket)
	k.stopOnSignal()
	k.idle = time.AfterFunc(unusedFor, func() {
		select {
		case k.turn <- struct{}{}:
			k.stop(nil)
		default: // the call that is running sets the timer again
		}
	})
	for {
		conn, err := k.listener.Accept()
		if err != nil {
			k.stop(nil)
		}
		go k.serve(conn)
	}
}

// serve answers one connection until it ends.
func (k *keeper) serve(conn *net.UnixConn) {
	defer conn.Close()
	requests := make(chan Request)
	go func() {
		defer close(requests)
		for {
			req, _, err := Receive[Request](conn)
			if err != nil {
				return
			}
			requests <- req
		}
	}()
	for req := range requests {
		switch req.Op {
		case Run:
			c := &call{keeper: k, Request: req, conn: conn, requests: requests}
			c.serve()
		case Status:
			k.mu.Lock()
			status := k.status()
			k.mu.Unlock()
			_ = Send(conn, status)
		case Stop:
			k.stop(conn)
		}
	}
}

func (k *keeper) status() Reply {
	return Reply{Name: []byte(k.name), Dir: []byte(k.dir), PID: os.Getpid(), Busy: len(k.turn) > 0, Writable: k.writable}
}

// stop ends the shell, all its jobs and this process, and tells conn, if any.
func (k *keeper) stop(conn *net.UnixConn) {
	k.mu.Lock()
	if k.shell != nil {
		k.shell.kill()
	}
	if k.listener != nil && k.listener.Superseded() { // the family's mark and folder may be another keeper's by now
		procs.Scope{From: procs.Family(rand.Text()), Shell: k.scope.Shell}.Kill()
	} else {
		k.scope.All().Kill()
		k.pipes.remove()
	}
	// The socket goes last: the next keeper's jobs will be of the same family.
	if k.listener != nil {
		k.listener.Close()
	}
	if conn != nil {
		_ = Send(conn, k.status())
	}
	os.Exit(0)
}

// drain discards what background jobs still write to a pipe, lest they block, or die of SIGPIPE.
func (k *keeper) drain(fd int) {
	if n, err := unix.Read(fd, make([]byte, 1)); n == 0 && err == nil {
		return
	}
	own, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 3)
	if err != nil {
		return
	}
	k.drains.Go(func() {
		pipe := os.NewFile(uintptr(own), "pipe")
		defer pipe.Close()
		_, _ = io.Copy(io.Discard, pipe)
	})
}

// running reports whether pid was started by the command that has the turn.
func (k *keeper) running(pid int) bool {
	k.mu.Lock()
	scope := k.scope
	k.mu.Unlock()
	return slices.Contains(scope.Members(), pid)
}
