//go:build linux || darwin

// Package keeper is the process that stands between callers and bash. It outlives
// a caller, so it can kill the command of one that died, hold a session's shell
// between calls, and look after jobs.
package keeper

import (
	"crypto/rand"
	"io"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"adze/internal/base/daemon"
	"adze/shellexec/internal/jobs"
	"adze/shellexec/internal/procs"
	"adze/shellexec/internal/sandbox"
	"adze/shellexec/internal/wire"
)

// A Mode is the kind of a keeper.
type Mode string

// The modes.
const (
	OneShot  Mode = "once"    // serves one call, and stays while what that started needs it
	Private  Mode = "private" // serves its starter, and ends everything when that goes
	Named    Mode = "session" // listens, and ends everything when it has been idle
	JobsOnly Mode = "jobs"    // listens, has no shell, and stays while a job runs
)

// Options say what a keeper is to be.
type Options struct {
	Mode         Mode
	Name, Socket string
	Idle         time.Duration
	Isolation    sandbox.Isolation // that it is started in
}

// Args returns the arguments from which Main reads o.
func (o Options) Args() []string {
	return []string{string(o.Mode), o.Name, o.Socket, o.Idle.String(), strconv.FormatBool(o.Isolation.Mounts), strconv.FormatBool(o.Isolation.Network)}
}

func parseOptions(args []string) (o Options, err error) {
	if len(args) != len(o.Args()) {
		return o, os.ErrInvalid
	}
	o = Options{Mode: Mode(args[0]), Name: args[1], Socket: args[2]}
	o.Isolation = sandbox.Isolation{Mounts: args[4] == "true", Network: args[5] == "true"}
	o.Idle, err = time.ParseDuration(args[3])
	return o, err
}

type keeper struct {
	mode       Mode
	name       string
	listener   *daemon.Listener
	idle       *idleTimer
	restricted bool // the keeper itself runs in some sandbox
	jobs       jobs.Table
	turn       chan struct{}  // holds a token during a call
	background sync.WaitGroup // what a one-shot keeper stays for

	// These belong to the call whose turn it is.
	pipes    plumbing
	box      sandbox.Box
	newShell string    // why the next shell is new, if its caller should be told
	restore  *snapshot // what the next shell takes over

	mu     sync.Mutex   // guards the rest against those who do not have the turn; stop never unlocks it
	first  *wire.Guards // of the caller who began the session
	begun  bool         // there has been a shell or a job
	hidden []string
	shell  *shell
	scope  procs.Scope // of the latest command
	dir    string
}

// Main runs a keeper with the result of Options.Args. It returns only if it cannot start, or has nothing left to do.
func Main(args []string) error {
	options, err := parseOptions(args)
	if err != nil {
		return err
	}
	k := &keeper{mode: options.Mode, name: options.Name, turn: make(chan struct{}, 1)}
	k.box.Isolation = options.Isolation
	if k.mode == Named || k.mode == JobsOnly {
		return k.listen(options.Socket, options.Idle)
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
	if k.mode == Private {
		k.serveStarter(conn)
	}
	k.serve(conn)
	// A shell that is still waiting for orders was left in the middle of its list.
	if k.shell != nil && k.shell.orders != nil && k.shell.alive() {
		k.stop(nil)
	}
	k.pipes.remove()
	k.background.Wait()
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

func (k *keeper) listen(socket string, idle time.Duration) (err error) {
	if k.listener, err = daemon.Inherit(socket); err != nil {
		return err
	}
	if k.mode == Named {
		Sweep(socket)
	}
	k.restricted = procs.Restricted(os.Getpid())
	k.pipes.folder, k.scope.From = scratch(socket), procs.Family(socket)
	k.stopOnSignal()
	k.idle = newIdleTimer(k, idle)
	for {
		conn, err := k.listener.Accept()
		if err != nil {
			k.stop(nil)
		}
		go k.serve(conn)
	}
}

// serveStarter serves each socket that comes over conn, and stops when conn ends.
func (k *keeper) serveStarter(conn *net.UnixConn) {
	for {
		_, sockets, err := wire.Receive[wire.Request](conn)
		if err != nil {
			k.stop(nil)
		}
		for _, socket := range sockets {
			if another, err := daemon.FileConn(socket); err == nil {
				go k.serve(another)
			}
		}
		wire.Close(sockets)
		_ = wire.Send(conn, wire.Reply{})
	}
}

// status describes the session. The caller holds mu.
func (k *keeper) status() wire.State {
	state := wire.State{
		Version: wire.Version, Name: []byte(k.name), Dir: []byte(k.dir), PID: os.Getpid(), Busy: len(k.turn) > 0,
		Hidden: wire.Bytes(k.hidden), Isolation: k.box.Isolation,
	}
	if k.first != nil {
		state.Writable = wire.Bytes(k.first.Writable)
	}
	return state
}

// stop ends the shell, all its jobs and this process, and tells conn, if any.
func (k *keeper) stop(conn *net.UnixConn) {
	k.mu.Lock()
	if k.shell != nil {
		k.shell.kill()
	}
	var kills sync.WaitGroup
	kills.Go(k.jobs.KillAll)
	if k.listener != nil && k.listener.Superseded() { // the family's mark and folder may be another keeper's by now
		procs.Scope{From: procs.Family(rand.Text()), Shell: k.scope.Shell}.Kill()
	} else {
		k.scope.All().Kill()
		k.pipes.remove()
	}
	kills.Wait()
	// The socket goes last: the next keeper's jobs will be of the same family.
	if k.listener != nil {
		k.listener.Close()
	}
	if conn != nil {
		_ = wire.SendState(conn, k.status())
	}
	os.Exit(0)
}

// drain discards what background processes still write to a pipe, lest they block, or die of SIGPIPE.
func (k *keeper) drain(fd int) {
	if n, err := unix.Read(fd, make([]byte, 1)); n == 0 && err == nil {
		return
	}
	own, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 3)
	if err != nil {
		return
	}
	k.background.Go(func() {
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
