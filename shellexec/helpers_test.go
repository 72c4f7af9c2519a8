//go:build linux || darwin

package shellexec

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"adze/internal/base/testenv"
)

func TestMain(m *testing.M) {
	switch os.Args[0] { // nobody sees a keeper's status
	case KeeperName:
		_ = RunKeeper(os.Args[1:])
		return
	case oldKeeperName:
		_ = runOldKeeper(os.Args[1], os.Args[2:])
		return
	}
	// Keepers are copies of this binary, and nobody reads their stderr: a race must end them to be seen.
	os.Setenv("GORACE", "halt_on_error=1 atexit_sleep_ms=0")
	os.Unsetenv("BASH_ENV")
	m.Run()
}

type runner func(context.Context, Call) ([]Outcome, error)

// A result is all that one command gave.
type result struct {
	Outcome
	stdout, stderr, notice string
}

// A fixture is a folder, and a way to run calls in it.
type fixture struct {
	*testing.T
	dir     string
	run     runner
	sandbox *Sandbox
	holder  *Session // of its jobs; nil if it keeps none
}

func newFixture(t *testing.T, run runner) *fixture {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return &fixture{T: t, dir: dir, run: run}
}

func stopAtEnd(t *testing.T, s *Session) *Session {
	t.Cleanup(func() {
		if _, err := s.Stop(); err != nil {
			t.Error(err)
		}
	})
	return s
}

func named(t *testing.T) *Session { return stopAtEnd(t, Named(t.TempDir(), "test", time.Minute)) }

// eachSession runs test in each kind of lasting shell.
func eachSession(t *testing.T, test func(*fixture)) {
	t.Parallel()
	t.Run("named", func(t *testing.T) { test(newFixture(t, named(t).Run)) })
	t.Run("private", func(t *testing.T) { test(newFixture(t, stopAtEnd(t, Private()).Run)) })
	t.Run("sandboxed", func(t *testing.T) {
		f := newFixture(t, named(t).Run)
		f.confine()
		test(f)
	})
}

// eachShell adds a shell of the call's own to eachSession.
func eachShell(t *testing.T, test func(*fixture)) {
	eachSession(t, test)
	t.Run("once", func(t *testing.T) { test(newFixture(t, Run)) })
}

// confine gives the fixture's calls a sandbox, or skips the test where the kernel has none.
func (f *fixture) confine() {
	f.sandbox = &Sandbox{Root: f.dir, Temp: f.TempDir()}
	probe := *f
	probe.run = Run
	if _, err := probe.try(f.Context(), Call{Commands: []string{":"}}); err != nil && strings.Contains(err.Error(), "kernel") {
		testenv.Lacks(f, "%v", err)
	}
}

func (f *fixture) guards() Guards { return Guards{Home: f.dir, Sandbox: f.sandbox} }

func (f *fixture) try(ctx context.Context, call Call) ([]result, error) {
	results := make([]result, len(call.Commands))
	buffers := make([][2]bytes.Buffer, len(call.Commands))
	call.Guards = f.guards()
	if f.holder != nil {
		call.Holder, call.CreateLog = f.holder, func() (*os.File, error) { return os.CreateTemp(f.TempDir(), "") }
	}
	call.Output = func(i int) (io.Writer, io.Writer) { return &buffers[i][0], &buffers[i][1] }
	call.NewShell = func(i int, why string) { results[i].notice = why }
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	outcomes, err := f.run(ctx, call)
	for i, outcome := range outcomes {
		results[i].Outcome, results[i].stdout, results[i].stderr = outcome, buffers[i][0].String(), buffers[i][1].String()
	}
	return results[:len(outcomes)], err
}

func (f *fixture) call(call Call) []result {
	f.Helper()
	results, err := f.try(f.Context(), call)
	if err != nil {
		f.Fatalf("%q: %v", call.Commands, err)
	}
	return results
}

func (f *fixture) sh(command string) result {
	f.Helper()
	return f.call(Call{Commands: []string{command}})[0]
}

// prints checks that command succeeds with this stdout and nothing else, in the shell that was there.
func (f *fixture) prints(command, want string) {
	f.Helper()
	if got := f.sh(command); got.stdout != want || got.stderr+got.notice != "" || got.Ending != Exited || got.Status != 0 {
		f.Errorf("%q gave %+v, want stdout %q", command, got, want)
	}
}

// interrupted runs command until it has made the file "ready", and then interrupts it.
func (f *fixture) interrupted(command string) result {
	f.Helper()
	ctx, cancel := context.WithCancel(f.Context())
	defer cancel()
	ready := filepath.Join(f.dir, "ready")
	_ = os.Remove(ready)
	go func() {
		defer cancel()
		eventually(func() bool { return exists(ready) })
	}()
	results, err := f.try(ctx, Call{Commands: []string{command}})
	if err != nil || results[0].Ending != Interrupted {
		f.Fatalf("%q gave %+v, %v; want it interrupted", command, results, err)
	}
	return results[0]
}

func (f *fixture) has(name string) bool { return exists(filepath.Join(f.dir, name)) }

// pids reads a file of process numbers.
func (f *fixture) pids(name string) (pids []int) {
	f.Helper()
	text, _ := os.ReadFile(filepath.Join(f.dir, name))
	for field := range strings.FieldsSeq(string(text)) {
		pid, _ := strconv.Atoi(field)
		pids = append(pids, pid)
	}
	if len(pids) == 0 {
		f.Fatalf("%s names no process", name)
	}
	return pids
}

func (f *fixture) wantGone(pids ...int) {
	f.Helper()
	for _, pid := range pids {
		if !eventually(func() bool { return !alive(pid) }) {
			f.Errorf("process %d lives on", pid)
			kill(pid)
		}
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// alive counts a process that has died, but is not yet reaped, as gone.
func alive(pid int) bool {
	if exists("/proc/self/stat") {
		stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
		return err == nil && !bytes.Contains(stat, []byte(") Z "))
	}
	state, err := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output()
	return err == nil && !bytes.HasPrefix(state, []byte("Z"))
}

func kill(pid int) { _ = syscall.Kill(pid, syscall.SIGKILL) }

func eventually(done func() bool) bool {
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if done() {
			return true
		}
	}
	return false
}
