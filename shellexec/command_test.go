//go:build linux || darwin

package shellexec

import (
	"context"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"adze/internal/base/fault"
)

func TestCommandsBehaveAsUnderBashDashC(t *testing.T) {
	commands := []string{
		`printf 'out\r\n\n end'; printf err >&2; (exit 7)`,
		"cat <<'END'\ncosts $5 and `ticks`\n\tEOF\nEND",
		"tr a-z A-Z <<END\nnever closed",
		"echo a # it's a comment", "echo b;", "true &", "echo c\n\n", "# only a comment", "", "echo \\",
		`echo "never closed`, "if", "echo $(", "done; done", "}", "-x",
		`printf '\0000\0\0\0\377\376'; echo '<<exit>>'`,
		"cat; read -r x; echo $?",
		"echo $LINENO\necho $LINENO",
		"echo $((1/0)); echo same line",
		"echo one >/dev/stdout; echo two >/dev/stderr",
		"exec >/dev/null; echo hidden", "exec <&- >&- 2>&-", "exec echo replaced",
		"(set -e; false; echo no)", "set -e; false; echo no", "echo bye; exit 4", "trap 'echo last' EXIT; exit 3",
		"yes | head -n 1; echo ${PIPESTATUS[0]}",
		"echo \xff\xfe caf\xc3\xa9",
	}
	eachShell(t, func(f *fixture) {
		for _, command := range commands {
			var stderr strings.Builder
			bash := exec.Command("bash", "-c", "--", command)
			bash.Stderr = &stderr
			stdout, _ := bash.Output()
			f.sh(":") // as in a new shell, $? is 0
			got := f.sh(command)
			if got.stdout != string(stdout) || got.Status != bash.ProcessState.ExitCode() || (got.stderr == "") != (stderr.Len() == 0) {
				f.Errorf("%q gave %+v; bash gives %q, %q and %v", command, got, stdout, &stderr, bash.ProcessState)
			}
		}
	})
}

func echoes(f *fixture, text string) {
	f.Helper()
	f.prints("printf %s '"+strings.ReplaceAll(text, "'", `'\''`)+"'", text)
}

func TestAnyTextReachesBashUnchanged(t *testing.T) {
	eachShell(t, func(f *fixture) {
		random := rand.New(rand.NewPCG(1, 2))
		for _, size := range []int{1, 50, 5000, 150_000} { // the last is too long for an argument
			text := make([]byte, size)
			for i := range text {
				text[i] = byte(2 + random.IntN(125)) // old versions of bash mangle \x01 and \x7f
			}
			echoes(f, string(text))
		}
	})
}

func FuzzCommandText(f *testing.F) {
	for _, seed := range []string{"plain", "'\"\\\n", "$(x) `y` ${z", "\xff\xc3", "\r\n"} {
		f.Add(seed)
	}
	session := Private()
	f.Cleanup(func() { _, _ = session.Stop() })
	f.Fuzz(func(t *testing.T, text string) {
		echoes(&fixture{T: t, dir: "/", run: session.Run}, strings.NewReplacer("\x00", "", "\x01", "", "\x7f", "").Replace(text))
	})
}

func TestBadCallsAreRefused(t *testing.T) {
	f := newFixture(t, Run)
	for _, call := range []Call{{}, {Commands: []string{"echo \x00"}}, {Commands: []string{":", ":"}, Background: true}} {
		if _, err := f.try(t.Context(), call); fault.CodeOf(err) != fault.Invalid {
			t.Errorf("%q: got %v", call.Commands, err)
		}
	}
}

func TestCommandsOfOneCallShareAShell(t *testing.T) {
	eachShell(t, func(f *fixture) {
		got := f.call(Call{Commands: []string{"v=7", "echo bad >&2; false", "echo $? $v; exit 3", "echo [$v]"}})
		if got[1].Status != 1 || got[1].stderr != "bad\n" || got[2].stdout != "1 7\n" || got[2].Status != 3 ||
			got[3].stdout != "[]\n" || !strings.Contains(got[3].notice, "code 3") {
			f.Errorf("got %+v", got)
		}
	})
}

func TestStdin(t *testing.T) {
	eachShell(t, func(f *fixture) {
		big := strings.Repeat("0123456789abcde\n", 1<<16)
		if got := f.call(Call{Commands: []string{"cat"}, Stdin: strings.NewReader(big)}); got[0].stdout != big {
			f.Errorf("cat gave %d bytes of %d", len(got[0].stdout), len(big))
		}
		got := f.call(Call{Commands: []string{"read -r x; echo $x", "cat"}, Stdin: strings.NewReader("a\nb\n")})
		if got[0].stdout != "a\n" || got[1].stdout != "b\n" {
			f.Errorf("two commands gave %+v", got)
		}
		idle, writer := io.Pipe()
		defer writer.Close()
		for _, unread := range []io.Reader{idle, strings.NewReader(big)} {
			if got := f.call(Call{Commands: []string{"echo done"}, Stdin: unread}); got[0].stdout != "done\n" {
				f.Errorf("with stdin left unread: %+v", got)
			}
		}
	})
}

func TestOneFileForBothStreamsKeepsTheirOrder(t *testing.T) {
	eachShell(t, func(f *fixture) {
		log, err := os.Create(filepath.Join(f.dir, "log"))
		if err != nil {
			f.Fatal(err)
		}
		defer log.Close()
		_, err = f.run(f.Context(), Call{
			Commands: []string{"for i in {1..200}; do echo a; echo b >&2; done"}, Guards: f.guards(),
			Output: func(int) (io.Writer, io.Writer) { return log, log },
		})
		if got, _ := os.ReadFile(log.Name()); err != nil || string(got) != strings.Repeat("a\nb\n", 200) {
			f.Errorf("got %q, %v", got, err)
		}
	})
}

func TestLongOutputIntoAPipe(t *testing.T) {
	t.Parallel()
	want, _ := exec.Command("seq", "900000").Output()
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	go func() {
		defer writer.Close()
		_, _ = Run(context.Background(), Call{
			Commands: []string{"seq 900000"}, Guards: Guards{Home: "/"}, Output: func(int) (io.Writer, io.Writer) { return writer, io.Discard },
		})
	}()
	if got, _ := io.ReadAll(reader); string(got) != string(want) {
		t.Errorf("got %d bytes, which differ from seq's %d", len(got), len(want))
	}
}

func TestDirHoldsForOneCall(t *testing.T) {
	eachShell(t, func(f *fixture) {
		odd := filepath.Join(f.dir, "it's $(a)\n-b")
		if err := os.Mkdir(odd, 0o700); err != nil {
			f.Fatal(err)
		}
		if got := f.call(Call{Commands: []string{":", "pwd"}, Dir: odd}); got[1].stdout != odd+"\n" {
			f.Errorf("got %+v", got)
		}
		f.prints("pwd", f.dir+"\n")
		if _, err := f.try(f.Context(), Call{Commands: []string{"touch ran"}, Dir: odd + "x"}); err == nil || f.has("ran") {
			f.Errorf("a missing folder gave %v", err)
		}
	})
}

func TestASessionHasNoTerminalAndNoStrayDescriptor(t *testing.T) {
	eachSession(t, func(f *fixture) {
		f.prints("for fd in {3..20}; do [[ -e /dev/fd/$fd ]] && echo $fd; done; (: </dev/tty) 2>/dev/null || echo none", "none\n")
	})
}

func TestSandbox(t *testing.T) {
	eachShell(t, func(f *fixture) {
		f.confine()
		outside := f.TempDir()
		kept := filepath.Join(outside, "kept")
		if err := os.WriteFile(kept, []byte("old"), 0o600); err != nil {
			f.Fatal(err)
		}
		f.prints("mkdir a b && echo x >a/f && mv a/f b && ln -s "+outside+" link && touch "+f.sandbox.Temp+"/t && cat "+kept+" >/dev/null", "")
		for _, write := range []string{"touch link/new", "echo x >link/kept", "rm link/kept", "mv link/kept .", "mkdir link/dir", "ln link/kept hard"} {
			if got := f.sh(write); got.Status == 0 {
				f.Errorf("%q succeeded", write)
			}
		}
		entries, _ := os.ReadDir(outside)
		if text, _ := os.ReadFile(kept); len(entries) != 1 || string(text) != "old" {
			f.Errorf("outside the sandbox there are %v, and the file holds %q", entries, text)
		}
	})
}
