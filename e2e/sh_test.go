//go:build linux || darwin

package e2e

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"adze/internal/base/testenv"
)

// newShellSite returns a site whose session s is stopped when the test ends.
func newShellSite(t *testing.T) *site {
	t.Parallel()
	s := newSite(t)
	t.Cleanup(func() { s.sh("--session", "s", "--stop") })
	return s
}

// sh returns both streams of adze sh, and the exit status.
func (s *site) sh(args ...string) (string, int) { return s.run(append([]string{"sh"}, args...)...) }

func (s *site) wantSh(status int, part string, args ...string) {
	s.t.Helper()
	if out, got := s.sh(args...); got != status || !strings.Contains(out, part) {
		s.t.Errorf("sh %q gave %d and %q, want %d and %q", args, got, out, status, part)
	}
}

// A shVictim is a call in mid-command, and its processes.
type shVictim struct {
	caller             *exec.Cmd
	keeper, shell, job int
}

func (s *site) begin(flags ...string) (v shVictim) {
	s.t.Helper()
	v.caller = s.command(slices.Concat([]string{"sh"}, flags, []string{"sleep 60 & echo $PPID $$ $!; wait; touch late"})...)
	stdout, _ := v.caller.StdoutPipe()
	if err := v.caller.Start(); err != nil {
		s.t.Fatal(err)
	}
	if _, err := fmt.Fscan(bufio.NewReader(stdout), &v.keeper, &v.shell, &v.job); err != nil {
		s.t.Fatal(err)
	}
	return v
}

func TestShCallerKilled(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM, syscall.SIGINT} {
		t.Run(signal.String(), func(t *testing.T) {
			s := newShellSite(t)
			s.wantSh(0, "", "--session", "s", "v=kept")
			alone, shared := s.begin(), s.begin("--session", "s")
			for _, v := range []shVictim{alone, shared} {
				_ = v.caller.Process.Signal(signal)
				_ = v.caller.Wait()
				if status := v.caller.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != signal && status.ExitStatus() != 128+int(signal) {
					t.Errorf("adze ended with %v", v.caller.ProcessState)
				}
			}
			s.awaitGone(alone.job, alone.shell, alone.keeper, shared.job)
			s.wantSh(0, "kept", "--session", "s", "echo $v")
			if s.exists("late") {
				t.Error("the rest of the command ran")
			}
		})
	}
}

func TestShKeeperKilled(t *testing.T) {
	s := newShellSite(t)
	for _, flags := range [][]string{nil, {"--session", "s"}} {
		v := s.begin(flags...)
		_ = syscall.Kill(v.keeper, syscall.SIGKILL)
		_ = v.caller.Wait()
		if v.caller.ProcessState.ExitCode() != 125 {
			t.Errorf("adze ended with %v", v.caller.ProcessState)
		}
		s.awaitGone(v.shell, v.job)
	}
	s.wantSh(0, "this is a new shell", "--session", "s", "true")
	if s.exists("late") {
		t.Error("the rest of the command ran")
	}
}

func TestShShellKilled(t *testing.T) {
	s := newShellSite(t)
	v := s.begin("--session", "s")
	_ = syscall.Kill(v.shell, syscall.SIGKILL)
	_ = v.caller.Wait()
	if v.caller.ProcessState.ExitCode() != 137 {
		t.Errorf("adze ended with %v", v.caller.ProcessState)
	}
	s.wantSh(0, "killed by SIGKILL", "--session", "s", "true")
	s.wantSh(0, "", "--session", "s", "--stop")
	s.awaitGone(v.job, v.keeper)
}

func TestShCallerAndKeeperKilled(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux do processes carry their session's mark")
	}
	s := newShellSite(t)
	for _, next := range []string{"--stop", "true"} {
		v := s.begin("--session", "s")
		_ = v.caller.Process.Signal(syscall.SIGSTOP)
		_ = syscall.Kill(v.keeper, syscall.SIGKILL)
		_ = v.caller.Process.Kill()
		_ = v.caller.Wait()
		s.awaitGone(v.keeper)
		s.wantSh(0, "", "--session", "s", next)
		s.awaitGone(v.shell, v.job)
	}
}

func TestShInterruptKeepsTheOutputSoFar(t *testing.T) {
	s := newShellSite(t)
	var stdout strings.Builder
	cmd := s.command("sh", "--style", "opencode", "-c", "echo so far; touch ready; sleep 60", "-c", "touch late")
	cmd.Stdout = &stdout
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	s.await("the command", func() bool { return s.exists("ready") })
	_ = cmd.Process.Signal(syscall.SIGINT)
	_ = cmd.Wait()
	if stdout.String() != "so far\n(Command was interrupted and killed.)\n" || s.exists("late") {
		t.Errorf("got %q", &stdout)
	}
}

func TestShTwentyCallersStartOneSession(t *testing.T) {
	s := newShellSite(t)
	var callers sync.WaitGroup
	for i := range 20 {
		callers.Go(func() {
			if out, status := s.sh("--session", "s", fmt.Sprintf("n=$((n+1)); echo %d; (exit %[1]d)", i)); out != fmt.Sprintln(i) || status != i {
				t.Errorf("caller %d got %q and %d", i, out, status)
			}
		})
	}
	callers.Wait()
	s.wantSh(0, "[20]", "--session", "s", "echo [$n]")
}

func TestShSandbox(t *testing.T) {
	s := newShellSite(t)
	if out, status := s.sh("--sandbox", "touch in"); status == 125 && strings.Contains(out, "kernel") && !s.exists("in") {
		testenv.Lacks(t, "%s", out)
	}
	outside, config := filepath.Join(t.TempDir(), "out"), filepath.Join(s.dir, "guard.toml")
	if err := os.WriteFile(config, []byte("[guard]\nsandbox = true\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	s.wantSh(0, "", "--sandbox", "touch in $TMPDIR/scratch")
	s.wantSh(1, "denied", "--sandbox", "touch", outside)
	s.wantSh(1, "denied", "--sandbox", "--cwd", filepath.Dir(outside), "touch out")
	s.wantSh(1, "denied", "--config", config, "--sandbox=false", "touch", outside)

	s.wantSh(1, "denied", "--session", "s", "--sandbox", "touch", outside)
	s.wantSh(125, "add --sandbox", "--session", "s", "touch", outside)
	s.wantSh(1, "denied", "--session", "s", "--restart", "touch", outside)
	s.wantSh(0, "sandboxed", "--list")

	s.wantSh(0, "", "--session", "s", "--stop")
	s.wantSh(0, "", "--session", "s", "true")
	s.wantSh(125, "without a sandbox", "--session", "s", "--config", config, "touch", outside)
	s.wantSh(125, "adze: ", "--sandbox", "adze sh --session s touch "+outside)
	if _, err := os.Stat(outside); err == nil {
		t.Error("a file was made outside the sandbox")
	}
}
