//go:build linux || darwin

package shellexec

import (
	"os"
	"os/signal"
	"strings"
	"syscall"
	"testing"

	"adze/internal/base/daemon"
	"adze/internal/base/fault"
	"adze/shellexec/internal/wire"
)

const oldKeeperName = "adze-shell-1"

// runOldKeeper answers at socket as a keeper of version 1 does to a caller of another.
func runOldKeeper(socket string, writable []string) error {
	listener, err := daemon.Inherit(socket)
	if err != nil {
		return err
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM)
	go func() { <-signals; listener.Close() }()
	for {
		conn, err := listener.Accept()
		if err != nil {
			return err
		}
		req, _, _ := wire.ReceiveFirst(conn)
		if req.Op == wire.Status || req.Op == wire.Stop {
			_ = wire.SendState(conn, wire.State{PID: os.Getpid(), Writable: wire.Bytes(writable)})
		}
		conn.Close()
		if req.Op == wire.Stop {
			return listener.Close()
		}
	}
}

func startOldKeeper(t *testing.T, writable ...string) (*Session, int) {
	s := named(t)
	conn, _, err := daemon.Connect(s.options.Socket, daemon.Program{Args: append([]string{oldKeeperName, s.options.Socket}, writable...)})
	if err != nil {
		t.Fatal(err)
	}
	conn.Close()
	old, err := ask(s.options.Socket, wire.Status, stopWait)
	if err != nil {
		t.Fatal(err)
	}
	return s, old.PID
}

func TestAnOlderSessionIsReplaced(t *testing.T) {
	t.Parallel()
	s, old := startOldKeeper(t)
	f := newFixture(t, s.Run)
	if jobs, err := s.Jobs(t.Context(), f.guards()); len(jobs) > 0 || err != nil || !alive(old) {
		t.Errorf("a look at its jobs gave %v, %v", jobs, err)
	}
	if got := f.sh("v=new; echo $v"); got.stdout != "new\n" || !strings.Contains(got.notice, "older version") {
		t.Errorf("got %+v", got)
	}
	f.wantGone(old)
	f.prints("echo $v", "new\n")
}

func TestReplacingAnOlderSessionIsNoWayOutOfItsSandbox(t *testing.T) {
	t.Parallel()
	s, old := startOldKeeper(t, "/project", "/tmp")
	_, err := newFixture(t, s.Run).try(t.Context(), Call{Commands: []string{":"}})
	if fault.CodeOf(err) != fault.Denied || !alive(old) {
		t.Errorf("got %v", err)
	}
}
