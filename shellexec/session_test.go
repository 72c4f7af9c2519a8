//go:build linux || darwin

package shellexec

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"adze/internal/base/fault"
)

func TestSessionKeepsState(t *testing.T) {
	eachSession(t, func(f *fixture) {
		f.sh(`mkdir a; cd a; declare -a list=(x y); export E=2; greet() { echo "hi $1"; }; exec 7>log; umask 027; set -- p q; sleep 60 &`)
		f.prints(`pwd; greet ${list[1]}; printenv E; echo kept >&7; cat log; umask; echo $2; jobs -r | grep -c sleep`, f.dir+"/a\nhi y\n2\nkept\n0027\nq\n1\n")
		f.sh("(exit 5)")
		f.prints("echo $?", "5\n")
	})
}

func TestSettingsDoNotWedgeASession(t *testing.T) {
	eachSession(t, func(f *fixture) {
		for _, setting := range []string{
			"set -euo pipefail", "false && true", "set +e -Cf", "set -a", "IFS=x TMOUT=1 PATH=", "set -o posix", `echo "`, "set +o posix",
			"exec >log 2>&1 <log", "exec >&- 2>&-", "break", "continue", "read() { :; }; printf() { :; }; eval() { :; }",
			"trap 'echo oops' ERR", "trap 'echo step' DEBUG", "trap - DEBUG", "set -x", "set -v",
		} {
			f.sh("v=kept; " + setting)
			if got := f.sh("echo $v"); !strings.Contains(got.stdout, "kept\n") || got.notice != "" || strings.Contains(got.stderr, "adze") {
				f.Fatalf("after %q: %+v", setting, got)
			}
		}
	})
}

// The driver picks its way by BASH_VERSION, so any bash can go down that of 3.2.
func TestTheDriverForBash3(t *testing.T) {
	eachSession(t, func(f *fixture) {
		f.prints("BASH_VERSION=3.2.57; exec() { echo mine; }", "")
		f.prints("echo heard", "heard\n")
		if got := f.sh("exit 7"); got.Ending != Exited || got.Status != 7 {
			f.Errorf("got %+v", got)
		}
	})
}

func TestTwentyCallersQueue(t *testing.T) {
	eachSession(t, func(f *fixture) {
		var callers sync.WaitGroup
		for i := range 20 {
			callers.Go(func() {
				got, err := f.try(f.Context(), Call{Commands: []string{fmt.Sprintf("me=%d; n=$((n+1))", i), "echo $me; echo $me >&2"}})
				if want := fmt.Sprintln(i); err != nil || got[1].stdout != want || got[1].stderr != want {
					f.Errorf("caller %d got %+v, %v", i, got, err)
				}
			})
		}
		callers.Wait()
		f.prints("echo $n", "20\n")
	})
}

// hold keeps the session busy until release, which returns how that call ended.
func (f *fixture) hold() (release func() error) {
	ctx, cancel := context.WithCancel(f.Context())
	ended := make(chan error, 1)
	go func() {
		_, err := f.try(ctx, Call{Commands: []string{"sleep 60 & echo $! $$ $PPID >pids; : >held; wait"}})
		ended <- err
	}()
	if !eventually(func() bool { return f.has("held") }) {
		f.Fatal("the command never started")
	}
	return func() error { cancel(); return <-ended }
}

func TestACallerMayLeaveTheQueue(t *testing.T) {
	eachSession(t, func(f *fixture) {
		release := f.hold()
		ctx, cancel := context.WithTimeout(f.Context(), 50*time.Millisecond)
		defer cancel()
		if _, err := f.try(ctx, Call{Commands: []string{"touch ran"}}); !errors.Is(err, context.DeadlineExceeded) {
			f.Errorf("got %v", err)
		}
		if err := release(); err != nil {
			f.Error(err)
		}
		f.prints("! test -e ran", "")
	})
}

func TestStopEndsEverything(t *testing.T) {
	t.Parallel()
	sockets := t.TempDir()
	for _, s := range []*Session{Private(), Named(sockets, "s", time.Minute)} {
		f := newFixture(t, stopAtEnd(t, s).Run)
		f.sh("v=old; (set -m; sleep 60 & echo $! >job)")
		release := f.hold()
		if _, err := s.Stop(); err != nil {
			t.Fatal(err)
		}
		f.wantGone(append(f.pids("job"), f.pids("pids")...)...)
		_ = release()
		if left, _ := os.ReadDir(sockets); len(left) > 0 {
			t.Errorf("left over: %v", left)
		}
		f.prints("echo [$v]", "[]\n")
	}
}

func TestIdleSessionLeaves(t *testing.T) {
	t.Parallel()
	sockets := t.TempDir()
	f := newFixture(t, stopAtEnd(t, Named(sockets, "s", 50*time.Millisecond)).Run)
	f.prints("sleep 60 & echo $! $$ $PPID >pids; sleep 0.2; echo a long call is not idleness", "a long call is not idleness\n")
	f.wantGone(f.pids("pids")...)
	if left, _ := os.ReadDir(sockets); len(left) > 0 {
		t.Errorf("left over: %v", left)
	}
}

func TestNamedSessionsAreListedAndPrivate(t *testing.T) {
	t.Parallel()
	sockets := filepath.Join(t.TempDir(), strings.Repeat("long", 50), "shells")
	f := newFixture(t, nil)
	names := []string{"../odd name", strings.Repeat("z", 500)}
	for _, name := range names {
		f.run = stopAtEnd(t, Named(sockets, name, time.Minute)).Run
		f.prints("echo [$v]; v=1; cd /", "[]\n")
	}
	all, err := List(sockets)
	if err != nil || len(all) != 2 || all[0].Name != names[0] || all[1].Name != names[1] || all[0].Dir != "/" {
		t.Errorf("got %+v, %v", all, err)
	}
	paths, _ := filepath.Glob(sockets + "/*")
	for _, path := range append(paths, sockets) {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is open to others: %v, %v", path, info.Mode(), err)
		}
	}
}

func TestASessionWhoseSocketWasRemovedSparesItsSuccessor(t *testing.T) {
	t.Parallel()
	s := named(t)
	f := newFixture(t, s.Run)
	f.sh("echo $PPID >old")
	if err := os.Remove(s.options.Socket); err != nil {
		t.Fatal(err)
	}
	f.sh("v=new; kill $(<old)")
	f.wantGone(f.pids("old")...)
	f.prints("echo $v", "new\n")
}

func TestSessionRefusesAnotherSandbox(t *testing.T) {
	t.Parallel()
	f := newFixture(t, named(t).Run)
	refused := func(what string) {
		t.Helper()
		if _, err := f.try(t.Context(), Call{Commands: []string{"touch ran"}}); fault.CodeOf(err) != fault.Denied || f.has("ran") {
			t.Errorf("%s: got %v", what, err)
		}
	}
	f.sh(":")
	f.confine()
	refused("a sandbox in an open session")

	f.run = named(t).Run
	f.sh(":")
	f.sandbox = nil
	refused("no sandbox in a sandboxed session")
}

func BenchmarkCall(b *testing.B) {
	s := Named(b.TempDir(), "bench", time.Minute)
	defer s.Stop() //nolint:errcheck // it would leave by itself
	call := Call{Commands: []string{"true"}, Guards: Guards{Home: "/"}, Output: func(int) (io.Writer, io.Writer) { return io.Discard, io.Discard }}
	for b.Loop() {
		if _, err := s.Run(b.Context(), call); err != nil {
			b.Fatal(err)
		}
	}
}
