//go:build unix

package e2e

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"
)

// A screen is a run of adze on a terminal of 10 rows.
type screen struct {
	*site
	cmd   *exec.Cmd
	tty   *os.File
	shown bytes.Buffer
}

func (s *site) onTerminal(args ...string) *screen {
	sc := &screen{site: s, cmd: s.commandOf(binary, args...)}
	sc.cmd.Env = append(sc.cmd.Env, "TERM=xterm")
	var err error
	sc.tty, err = pty.StartWithSize(sc.cmd, &pty.Winsize{Rows: 10, Cols: 80})
	s.must(err)
	s.t.Cleanup(func() { sc.tty.Close() })
	return sc
}

// await reads until text has been shown.
func (sc *screen) await(text string) {
	for !strings.Contains(sc.shown.String(), text) {
		if _, err := io.CopyN(&sc.shown, sc.tty, 1); err != nil {
			sc.t.Fatalf("%q never appeared in %q", text, sc.shown.String())
		}
	}
}

// end returns all that was shown.
func (sc *screen) end() string {
	_, _ = io.Copy(&sc.shown, sc.tty) // a terminal ends with an error
	_ = sc.cmd.Wait()
	return sc.shown.String()
}

func TestReadColoursCodeFromTheMiddleOfAComment(t *testing.T) {
	s := newSite(t)
	s.put("a.go", "package a\r\n/* func\r\nfunc */ var s = \"x\" + 1\r\n")
	s.holds(s.onTerminal("read", "a.go:3").end(), "\x1b[2mfunc */\x1b[0m \x1b[35mvar\x1b[0m s = \x1b[32m\"x\"\x1b[0m + \x1b[36m1\x1b[0m\r")
	s.env = append(s.env, "NO_COLOR=1")
	if shown := s.onTerminal("read", "a.go").end(); strings.Contains(shown, "\x1b") {
		t.Errorf("NO_COLOR left %q", shown)
	}
}

func TestReadShowsLinesThatEndInCR(t *testing.T) {
	s := newSite(t)
	s.put("a.csv", "one\rtwo\rthree\r")
	s.env = append(s.env, "NO_COLOR=1")
	s.holds(s.onTerminal("read", "a.csv:2").end(), "2 │ two\r\n    3 │ three\r\n")
}

func TestReadPagesOnlyWhatIsTallerThanTheScreen(t *testing.T) {
	s := newSite(t)
	s.env = append(s.env, "PAGER=wc -l | tr -d ' ' | sed 's/^/paged /'")
	s.put("short.txt", strings.Repeat("line\n", 9))
	s.put("tall.txt", strings.Repeat("line\n", 10))
	s.put("wide.txt", strings.Repeat("word ", 200)+"\n")
	for args, want := range map[string]string{"short.txt": "line", "tall.txt": "paged 10", "wide.txt": "paged 1", "tall.txt --no-pager": "line"} {
		s.holds(s.onTerminal(strings.Fields("read "+args)...).end(), want)
	}

	s.put("long.txt", strings.Repeat("line\n", 100_000))
	s.env = append(s.env, "PAGER=head -1")
	sc := s.onTerminal("read", "long.txt")
	if shown := sc.end(); strings.Count(shown, "\n") != 1 || !sc.cmd.ProcessState.Success() {
		t.Errorf("after a pager that left early: %v, %q", sc.cmd.ProcessState, shown)
	}
	s.env = append(s.env, "PAGER=no-such-pager")
	s.holds(s.onTerminal("read", "tall.txt").end(), "PAGER:", "line")
}

func TestSlowWorkShowsProgressThatGivesWayToResults(t *testing.T) {
	s := newSite(t)
	s.must(syscall.Mkfifo(s.path("slow"), 0o600))
	sc := s.onTerminal("grep", "--color", "never", "-N", "needle", "slow")
	sc.await("Searching, ")
	s.must(os.WriteFile(s.path("slow"), []byte("needle\n"), 0))
	s.holds(sc.end(), "\r\x1b[Kneedle\r\n")
}

func TestInteractiveSubLeavesAFileThatChangedMeanwhile(t *testing.T) {
	s := newSite(t)
	s.put("a.txt", "old\n")
	s.put("b.txt", "old\n")
	sc := s.onTerminal("edit", "sub", "--interactive", "old", "new")
	sc.await("Make this change")
	s.adze(0, "write", "a.txt", "--text", "an old one\n") // nothing is locked while a person thinks
	fmt.Fprintln(sc.tty, "a")
	s.holds(sc.end(), "a.txt changed while you were answering")
	s.has("a.txt", "an old one\n")
	s.has("b.txt", "old\n")
}
