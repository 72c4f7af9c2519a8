//go:build linux || darwin

package shellexec

import (
	"bytes"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"adze/internal/base/fault"
	"adze/internal/base/testenv"
)

// eachHolder runs test with each kind of keeper for its jobs.
func eachHolder(t *testing.T, test func(*fixture)) {
	t.Parallel()
	in := func(t *testing.T, s *Session, run runner) *fixture {
		f := newFixture(t, run)
		f.holder = stopAtEnd(t, s)
		return f
	}
	t.Run("named", func(t *testing.T) { s := named(t); test(in(t, s, s.Run)) })
	t.Run("private", func(t *testing.T) { s := Private(); test(in(t, s, s.Run)) })
	t.Run("folder", func(t *testing.T) { test(in(t, ForFolder(t.TempDir(), "/a", time.Minute), Run)) })
	t.Run("sandboxed", func(t *testing.T) {
		s := named(t)
		f := in(t, s, s.Run)
		f.confine()
		f.sandbox.Hides = true
		test(f)
	})
}

func (f *fixture) start(command string, terminal bool) *Job {
	f.Helper()
	return f.call(Call{Commands: []string{command}, Background: true, Terminal: terminal})[0].Job
}

// wait types keys, and checks what the job then prints and why the wait ends. It stops at the output if that is to match.
func (f *fixture) wait(id int, keys, want string, wakeup Wakeup) Job {
	f.Helper()
	var output bytes.Buffer
	wait := Wait{ID: id, Keys: keys, Timeout: time.Minute, Output: &output}
	if wakeup == Matched {
		wait.Enough = func() bool { return output.String() == want }
	}
	if wakeup == TimeUp {
		wait.Timeout = 100 * time.Millisecond
	}
	job, got, err := f.holder.Wait(f.Context(), f.guards(), wait)
	if err != nil || got != wakeup || output.String() != want {
		f.Fatalf("after %q: got %.200q, wakeup %d, %v; want %.200q, wakeup %d", keys, output.String(), got, err, want, wakeup)
	}
	return job
}

func (f *fixture) wantStatus(job Job, want int) {
	f.Helper()
	if job.Status == nil || *job.Status != want {
		f.Errorf("got %+v, want status %d", job, want)
	}
}

func TestWaitShowsEachByteOnce(t *testing.T) {
	eachHolder(t, func(f *fixture) {
		f.sh("mkfifo go")
		job := f.start("echo one; read -r <go; printf 'two\\377' >&2; cat; exit 3", false)
		f.wait(1, "", "one\n", Matched)
		f.wait(1, "", "", TimeUp)
		f.sh("echo >go")
		f.wantStatus(f.wait(1, "", "two\377", JobEnded), 3)
		f.wantStatus(f.wait(1, "", "", JobEnded), 3)
		if saved, _ := os.ReadFile(job.Log); string(saved) != "one\ntwo\377" {
			f.Errorf("the log holds %q", saved)
		}
		if news := f.holder.News(f.Context(), f.guards()); len(news) > 0 {
			f.Errorf("an end that was waited for is news: %+v", news)
		}
		f.start("sleep 0.1 && exit 4 &", false)
		f.wantStatus(f.wait(2, "", "", JobEnded), 4)
	})
}

func TestAJobStartsWithItsSessionsState(t *testing.T) {
	t.Parallel()
	s := named(t)
	f := newFixture(t, s.Run)
	f.holder = s
	f.sh(`mkdir 'a b'; cd 'a b'; plain=$'it\'s\n'; export shipped=2; list=(x 'y z'); unset HOME; greet() { echo "hi $1"; }; set -u; trap 'echo traced' DEBUG`)
	f.start(`pwd; greet "$plain"; printenv shipped plain HOME; echo "${list[1]}"; cd /; shipped=3`, false)
	f.wait(1, "", f.dir+"/a b\nhi it's\n\n2\ny z\n", JobEnded)
	f.sh("trap - DEBUG")
	f.prints("echo ${PWD##*/} $shipped", "a b 2\n")
}

func TestKillTakesAllThatOneJobStarted(t *testing.T) {
	eachHolder(t, func(f *fixture) {
		f.start("echo $$ >earlier; echo up; exec sleep 60", false)
		f.start("(set -m; sleep 60 & echo $! >pids); trap '' TERM; echo $$ >>pids; echo up; sleep 60", false)
		f.sh("sleep 60 & echo $! >later")
		f.wait(1, "", "up\n", Matched)
		f.wait(2, "", "up\n", Matched)
		if job, err := f.holder.Kill(f.Context(), f.guards(), 2); err != nil || !job.Ended || !job.Killed {
			f.Errorf("got %+v, %v", job, err)
		}
		f.wantGone(f.pids("pids")...)
		others := append(f.pids("earlier"), f.pids("later")...)
		if !alive(others[0]) || !alive(others[1]) {
			f.Error("another job was killed")
		}
		if _, err := f.holder.Kill(f.Context(), f.guards(), 9); fault.CodeOf(err) != fault.NotFound {
			f.Errorf("an unknown job gave %v", err)
		}
		if _, err := f.holder.Stop(); err != nil {
			f.Fatal(err)
		}
		f.wantGone(others...)
	})
}

func TestAPlainAmpersandMakesAJob(t *testing.T) {
	eachHolder(t, func(f *fixture) {
		if got := f.sh("mkfifo go; true & wait"); got.Job != nil {
			f.Errorf("nothing runs, but there is %+v", got.Job)
		}
		if got := f.sh("{ read -r <go; echo port taken >&2; exit 5; } &"); got.Job == nil || got.Job.ID != 1 {
			f.Fatalf("got %+v", got)
		}
		if got := f.sh("sleep 60 >/dev/null 2>&1 & echo $! >quiet"); got.Job == nil {
			f.Fatal("a process that holds no output is no job")
		}
		news := f.sh("echo >go").News
		eventually(func() bool {
			news = append(news, f.holder.News(f.Context(), f.guards())...)
			return len(news) > 0
		})
		if len(news) != 1 || news[0].LastBytes != "port taken\n" {
			f.Fatalf("the news is %+v", news)
		}
		if news[0].Status != nil || f.holder.options.Mode != "jobs" { // outside a session it depends on the kernel
			f.wantStatus(news[0], 5)
		}
		if _, err := f.holder.Kill(f.Context(), f.guards(), 2); err != nil {
			f.Fatal(err)
		}
		f.wantGone(f.pids("quiet")...)
		if got := f.sh(":"); len(got.News) > 0 || got.notice != "" {
			f.Errorf("got %+v", got)
		}
	})
}

func TestATerminalJobIsTypedInto(t *testing.T) {
	eachHolder(t, func(f *fixture) {
		f.start(`[[ -t 0 && -t 1 ]] && read -rp 'name? ' name; sleep 0.2; echo "hi $name"; read -rsp 'key? ' key </dev/tty; echo ${#key}; sleep 60`, true)
		f.wait(1, "", "name? ", Prompting)
		f.wait(1, "Ada\r", "Ada\nhi Ada\nkey? ", Prompting)
		f.wait(1, "abc\r", "3\n", Matched)
		f.wait(1, "", "", TimeUp)
		f.wantStatus(f.wait(1, "\x03", "^C", JobEnded), 130)
	})
}

func TestASilentReadIsNoticed(t *testing.T) {
	if runtime.GOOS != "linux" {
		testenv.Lacks(t, "/proc")
	}
	eachHolder(t, func(f *fixture) {
		f.start("sleep 0.1; read -r a; read -rt 600 b; echo $a$b", true)
		f.wait(1, "", "", Prompting)
		f.wait(1, "1\r", "1\n", Prompting)
		f.wait(1, "2\r", "2\n12\n", JobEnded)
	})
}

func TestWhatCannotBeTyped(t *testing.T) {
	eachHolder(t, func(f *fixture) {
		f.start("printf '> '; cat >typed", true)
		f.start("echo up; sleep 60", false)
		f.wait(1, "", "> ", Prompting)
		f.wait(1, "sux\x7f", "sux\b \b", Prompting)
		denying, offline := f.guards(), f.guards()
		denying.DenyCommands, offline.Offline = []string{"sudo"}, true
		for _, tc := range []struct {
			id     int
			keys   string
			guards Guards
			want   fault.Code
		}{
			{1, "do ls\r", denying, fault.Denied},
			{1, "ls\r", offline, fault.Denied},
			{1, strings.Repeat("x", 5000), f.guards(), fault.TooLarge},
			{2, "ls\r", f.guards(), fault.Invalid},
		} {
			_, _, err := f.holder.Wait(f.Context(), tc.guards, Wait{ID: tc.id, Keys: tc.keys, Timeout: time.Second, Output: new(bytes.Buffer)})
			if fault.CodeOf(err) != tc.want {
				f.Errorf("%.20q gave %v", tc.keys, err)
			}
		}
		f.wait(1, "\r\x04", "\n", JobEnded)
		f.prints("cat typed", "su\n")
	})
}

func TestAWaitDoesNotHoldUpCalls(t *testing.T) {
	eachHolder(t, func(f *fixture) {
		f.sh("mkfifo go")
		f.start("read -r <go; echo done", false)
		var output bytes.Buffer
		waited := make(chan error)
		go func() {
			_, _, err := f.holder.Wait(f.Context(), f.guards(), Wait{ID: 1, Output: &output})
			waited <- err
		}()
		f.sh("echo >go")
		if err := <-waited; err != nil || output.String() != "done\n" {
			f.Errorf("got %q, %v", output.String(), err)
		}
		if jobs, err := f.holder.Jobs(f.Context(), f.guards()); err != nil || !slices.ContainsFunc(jobs, func(j Job) bool { return j.Ended }) {
			f.Errorf("got %+v, %v", jobs, err)
		}
	})
}
