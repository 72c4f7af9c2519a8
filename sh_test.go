//go:build linux || darwin

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// A shUser runs adze sh with a folder, a home and a TMPDIR of its own.
type shUser struct {
	*testing.T
	dir, home string
}

func newShUser(t *testing.T) *shUser {
	t.Parallel()
	u := &shUser{t, t.TempDir(), t.TempDir()}
	t.Cleanup(func() { u.sh("--session", "s", "--stop") })
	return u
}

func (u *shUser) command(args ...string) *exec.Cmd {
	cmd := exec.Command(binary, append([]string{"sh"}, args...)...)
	cmd.Dir = u.dir
	cmd.Env = []string{"HOME=" + u.home, "TMPDIR=" + u.home, "PATH=" + filepath.Dir(binary) + ":" + os.Getenv("PATH")}
	return cmd
}

// sh returns both streams, and the exit status.
func (u *shUser) sh(args ...string) (string, int) {
	cmd := u.command(args...)
	out, _ := cmd.CombinedOutput()
	return string(out), cmd.ProcessState.ExitCode()
}

func (u *shUser) want(status int, part string, args ...string) {
	u.Helper()
	if out, got := u.sh(args...); got != status || !strings.Contains(out, part) {
		u.Errorf("sh %q gave %d and %q, want %d and %q", args, got, out, status, part)
	}
}

// A shVictim is a call in mid-command, and its processes.
type shVictim struct {
	caller             *exec.Cmd
	keeper, shell, job int
}

func (u *shUser) begin(flags ...string) (v shVictim) {
	u.Helper()
	v.caller = u.command(append(flags, "sleep 60 & echo $PPID $$ $!; wait; touch late")...)
	stdout, _ := v.caller.StdoutPipe()
	if err := v.caller.Start(); err != nil {
		u.Fatal(err)
	}
	if _, err := fmt.Fscan(bufio.NewReader(stdout), &v.keeper, &v.shell, &v.job); err != nil {
		u.Fatal(err)
	}
	return v
}

func (u *shUser) until(what string, done func() bool) {
	u.Helper()
	for deadline := time.Now().Add(20 * time.Second); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			u.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (u *shUser) gone(pids ...int) {
	u.Helper()
	for _, pid := range pids {
		u.until(fmt.Sprint("the end of process ", pid), func() bool {
			stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
			return syscall.Kill(pid, 0) != nil || bytes.Contains(stat, []byte(") Z "))
		})
	}
}

func (u *shUser) has(name string) bool {
	_, err := os.Lstat(filepath.Join(u.dir, name))
	return err == nil
}

func TestShCallerKilled(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM, syscall.SIGINT} {
		t.Run(signal.String(), func(t *testing.T) {
			u := newShUser(t)
			u.want(0, "", "--session", "s", "v=kept")
			alone, shared := u.begin(), u.begin("--session", "s")
			for _, v := range []shVictim{alone, shared} {
				_ = v.caller.Process.Signal(signal)
				_ = v.caller.Wait()
				if status := v.caller.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != signal && status.ExitStatus() != 128+int(signal) {
					t.Errorf("adze ended with %v", v.caller.ProcessState)
				}
			}
			u.gone(alone.job, alone.shell, alone.keeper, shared.job)
			u.want(0, "kept", "--session", "s", "echo $v")
			if u.has("late") {
				t.Error("the rest of the command ran")
			}
		})
	}
}

func TestShKeeperKilled(t *testing.T) {
	u := newShUser(t)
	for _, flags := range [][]string{nil, {"--session", "s"}} {
		v := u.begin(flags...)
		_ = syscall.Kill(v.keeper, syscall.SIGKILL)
		_ = v.caller.Wait()
		if v.caller.ProcessState.ExitCode() != 125 {
			t.Errorf("adze ended with %v", v.caller.ProcessState)
		}
		u.gone(v.shell, v.job)
	}
	u.want(0, "this is a new shell", "--session", "s", "true")
	if u.has("late") {
		t.Error("the rest of the command ran")
	}
}

func TestShShellKilled(t *testing.T) {
	u := newShUser(t)
	v := u.begin("--session", "s")
	_ = syscall.Kill(v.shell, syscall.SIGKILL)
	_ = v.caller.Wait()
	if v.caller.ProcessState.ExitCode() != 137 {
		t.Errorf("adze ended with %v", v.caller.ProcessState)
	}
	u.want(0, "killed by SIGKILL", "--session", "s", "true")
	u.want(0, "", "--session", "s", "--stop")
	u.gone(v.job, v.keeper)
}

func TestShCallerAndKeeperKilled(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux do processes carry their session's mark")
	}
	u := newShUser(t)
	for _, next := range []string{"--stop", "true"} {
		v := u.begin("--session", "s")
		_ = v.caller.Process.Signal(syscall.SIGSTOP)
		_ = syscall.Kill(v.keeper, syscall.SIGKILL)
		_ = v.caller.Process.Kill()
		_ = v.caller.Wait()
		u.gone(v.keeper)
		u.want(0, "", "--session", "s", next)
		u.gone(v.shell, v.job)
	}
}

func TestShInterruptKeepsTheOutputSoFar(t *testing.T) {
	u := newShUser(t)
	var stdout strings.Builder
	cmd := u.command("--style", "opencode", "-c", "echo so far; touch ready; sleep 60", "-c", "touch late")
	cmd.Stdout = &stdout
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	u.until("the command", func() bool { return u.has("ready") })
	_ = cmd.Process.Signal(syscall.SIGINT)
	_ = cmd.Wait()
	if stdout.String() != "so far\n(Command was interrupted and killed.)\n" || u.has("late") {
		t.Errorf("got %q", &stdout)
	}
}

func TestShTwentyCallersStartOneSession(t *testing.T) {
	u := newShUser(t)
	var callers sync.WaitGroup
	for i := range 20 {
		callers.Go(func() {
			if out, status := u.sh("--session", "s", fmt.Sprintf("n=$((n+1)); echo %d; (exit %[1]d)", i)); out != fmt.Sprintln(i) || status != i {
				t.Errorf("caller %d got %q and %d", i, out, status)
			}
		})
	}
	callers.Wait()
	u.want(0, "[20]", "--session", "s", "echo [$n]")
}

func TestShSandbox(t *testing.T) {
	u := newShUser(t)
	if out, status := u.sh("--sandbox", "touch in"); status == 125 && strings.Contains(out, "kernel") && !u.has("in") {
		t.Skip(out)
	}
	outside, config := filepath.Join(t.TempDir(), "out"), filepath.Join(u.dir, "guard.toml")
	if err := os.WriteFile(config, []byte("[guard]\nsandbox = true\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	u.want(0, "", "--sandbox", "touch in $TMPDIR/scratch")
	u.want(1, "denied", "--sandbox", "touch", outside)
	u.want(1, "denied", "--sandbox", "--cwd", filepath.Dir(outside), "touch out")
	u.want(1, "denied", "--config", config, "--sandbox=false", "touch", outside)

	u.want(1, "denied", "--session", "s", "--sandbox", "touch", outside)
	u.want(125, "add --sandbox", "--session", "s", "touch", outside)
	u.want(1, "denied", "--session", "s", "--restart", "touch", outside)
	u.want(0, "sandboxed", "--list")

	u.want(0, "", "--session", "s", "--stop")
	u.want(0, "", "--session", "s", "true")
	u.want(125, "without a sandbox", "--session", "s", "--config", config, "touch", outside)
	u.want(125, "adze: ", "--sandbox", "adze sh --session s touch", outside)
	if _, err := os.Stat(outside); err == nil {
		t.Error("a file was made outside the sandbox")
	}
}
