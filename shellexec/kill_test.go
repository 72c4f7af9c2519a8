//go:build linux || darwin

package shellexec

import (
	"errors"
	"io"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestInterruptKillsAllThatTheCommandStarted(t *testing.T) {
	command := `sleep 60 & echo $! >>pids
(sleep 60 & echo $! >>pids)
(trap '' TERM; sleep 60 & echo $! >>pids)
(set -m; sleep 60 & echo $! >>pids)
`
	if _, err := exec.LookPath("setsid"); err == nil {
		command += "(env -i setsid sleep 60 & echo $! >>pids)\n"
	}
	eachShell(t, func(f *fixture) {
		got := f.interrupted(command + "echo so far; echo warned >&2; touch ready; sleep 60 | cat; touch late")
		if got.stdout != "so far\n" || got.stderr != "warned\n" {
			f.Errorf("got %+v", got)
		}
		f.wantGone(f.pids("pids")...)
		f.prints("echo usable", "usable\n")
		if f.has("late") {
			f.Error("the rest of the command ran")
		}
	})
}

func TestAKilledCommandMayClearUp(t *testing.T) {
	eachShell(t, func(f *fixture) {
		// The grace is short, so a loaded machine gets a few tries.
		for range 10 {
			f.interrupted(`bash -c 'trap ": >cleared; exit" TERM; : >ready; while :; do :; done'`)
			if f.has("cleared") {
				return
			}
		}
		f.Error("it never got SIGTERM")
	})
}

func TestTimeoutIsForEachCommand(t *testing.T) {
	eachShell(t, func(f *fixture) {
		got := f.call(Call{Commands: []string{"sleep 60; touch late", "while :; do :; done"}, Timeout: 50 * time.Millisecond})
		if len(got) != 2 || got[0].Ending != TimedOut || got[1].Ending != TimedOut || f.has("late") {
			f.Errorf("got %+v", got)
		}
	})
}

func TestATimeoutThatOvertakesItsCommand(t *testing.T) {
	eachSession(t, func(f *fixture) {
		f.sh("v=kept")
		slowToArrive := "#" + strings.Repeat("x", 20_000) + "\nsleep 60; : >late"
		for wait := time.Microsecond; wait < 10*time.Millisecond; wait *= 3 {
			f.call(Call{Commands: []string{slowToArrive}, Timeout: wait})
			f.prints("echo $v", "kept\n")
			if f.has("late") {
				f.Fatalf("the command ran on after a time-out of %v", wait)
			}
		}
	})
}

func TestSessionKeepsItsStateThroughAKill(t *testing.T) {
	eachSession(t, func(f *fixture) {
		f.sh(`mkdir sub; cd sub; export E=$'two\nlines'; sleep 60 & echo $! >../job; echo ': >../ready; sleep 60; touch ../late' >script`)
		for _, command := range []string{
			": >../ready; while :; do :; done",
			"g() { : >../ready; sleep 60; touch ../late; }; h() { g; touch ../late; }; if h; then touch ../late; fi",
			". ./script; touch ../late",
			"x=$(: >../ready; sleep 60); touch ../late",
			"for i in 1 2; do : >../ready; sleep 60 || touch ../late; done\ntouch ../late",
			"sleep 60 & : >../ready; wait $!; touch ../late",
			": >../ready; exec sleep 60",
			"set -e; : >../ready; sleep 60; touch ../late",
			": >../ready; kill -STOP $$",
		} {
			f.interrupted(command)
			if got := f.sh(`echo "$PWD $E"`); got.stdout != f.dir+"/sub two\nlines\n" || got.stderr != "" {
				f.Errorf("after %q: %+v", command, got)
			}
			if f.has("late") || !alive(f.pids("job")[0]) {
				f.Fatalf("%q ran on, or took an earlier job with it", command)
			}
		}
	})
}

func TestSessionKeepsItsFunctionsWhereTheShellSurvives(t *testing.T) {
	eachSession(t, func(f *fixture) {
		f.sh("plain=1; greet() { echo hi $plain; }")
		f.interrupted(": >ready; sleep 60")
		f.prints("greet", "hi 1\n")
	})
}

func TestChildrenOfAnEarlierJobAreSpared(t *testing.T) {
	eachSession(t, func(f *fixture) {
		f.sh("mkfifo go; { read -r <go; sleep 60 & echo $! >child; : >ready; wait; } &")
		f.interrupted("echo >go; sleep 60")
		if !alive(f.pids("child")[0]) {
			f.Error("a process that an earlier job started during the command was killed")
		}
	})
}

func TestBackgroundJobOutlivesTheCall(t *testing.T) {
	eachShell(t, func(f *fixture) {
		f.prints("mkfifo go; { read -r <go; seq 100000 && echo late >&2 && : >survived; } & echo started", "started\n")
		f.prints("echo >go; until [[ -e survived ]]; do sleep 0.01; done; echo mine", "mine\n")
	})
}

func TestJobsAreListed(t *testing.T) {
	eachShell(t, func(f *fixture) {
		got := f.call(Call{Commands: []string{"sleep 60 >/dev/null 2>&1 & echo $! >job"}, ListPIDs: true})[0]
		job := f.pids("job")[0]
		defer kill(job)
		if group, _ := syscall.Getpgid(job); len(got.PIDs) != 1 || got.PIDs[0] != job || got.PID != group {
			f.Errorf("got %+v, want job %d in group %d", got, job, group)
		}
	})
}

type failingWriter struct{}

func (failingWriter) Write([]byte) (int, error) { return 0, syscall.EPIPE }

func TestAWriterThatFailsEndsTheCall(t *testing.T) {
	eachShell(t, func(f *fixture) {
		_, err := f.run(f.Context(), Call{
			Commands: []string{"sleep 60 & echo $! >pids; echo x; wait", "touch late"}, Guards: f.guards(),
			Output: func(int) (io.Writer, io.Writer) { return failingWriter{}, io.Discard },
		})
		f.wantGone(f.pids("pids")...)
		if !errors.Is(err, syscall.EPIPE) || f.has("late") {
			f.Errorf("got %v", err)
		}
	})
}

func TestShellKilledInMidCommand(t *testing.T) {
	eachSession(t, func(f *fixture) {
		if got := f.sh("v=1; echo so far; kill -KILL $$"); got.stdout != "so far\n" || got.Status != 137 || got.Signal != 9 {
			f.Errorf("got %+v", got)
		}
		if got := f.sh("echo [$v]"); got.stdout != "[]\n" || !strings.Contains(got.notice, "SIGKILL") {
			f.Errorf("the next call gave %+v", got)
		}
		f.prints(":", "")
	})
}

func TestKeeperKilledInMidCommand(t *testing.T) {
	eachSession(t, func(f *fixture) {
		got, err := f.try(f.Context(), Call{Commands: []string{"sleep 60 & echo $! $$ >pids; echo so far; kill -KILL $PPID; wait; touch late"}})
		if err == nil || len(got) != 1 || got[0].stdout != "so far\n" {
			f.Errorf("got %+v, %v", got, err)
		}
		f.wantGone(f.pids("pids")...)
		if got := f.sh("echo new"); got.stdout != "new\n" || got.notice == "" {
			f.Errorf("the next call gave %+v", got)
		}
	})
}

func TestKeeperKilledBetweenCalls(t *testing.T) {
	eachSession(t, func(f *fixture) {
		f.sh("sleep 60 & echo $PPID $$ $! >pids")
		kill(f.pids("pids")[0])
		f.wantGone(f.pids("pids")...)
		if got := f.sh("echo new"); got.stdout != "new\n" || got.notice == "" {
			f.Errorf("the next call gave %+v", got)
		}
	})
}
