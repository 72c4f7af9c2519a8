package e2e

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// A site is a scratch folder to run adze in, with a home and a temporary folder of its own.
// No key, proxy or setting of the real environment reaches it.
type site struct {
	t         *testing.T
	dir, home string
	env       []string
}

func newSite(t *testing.T) *site {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return &site{t: t, dir: dir, home: t.TempDir()}
}

func (s *site) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// path places a relative name in the site.
func (s *site) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.dir, name)
}

func (s *site) exists(name string) bool {
	_, err := os.Lstat(s.path(name))
	return err == nil
}

func (s *site) put(name, text string) {
	s.t.Helper()
	s.must(os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	s.must(os.WriteFile(s.path(name), []byte(text), 0o644))
}

// get returns a file's text, or "" if there is none.
func (s *site) get(name string) string {
	text, _ := os.ReadFile(s.path(name))
	return string(text)
}

// has checks all of a file's text.
func (s *site) has(name, want string) {
	s.t.Helper()
	if got := s.get(name); got != want {
		s.t.Errorf("%s holds %q, want %q", name, got, want)
	}
}

// holds checks that text has each of the parts.
func (s *site) holds(text string, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.t.Errorf("%q is not in %.2000q", part, text)
		}
	}
}

// configure writes the user's config file.
func (s *site) configure(text string) { s.put(filepath.Join(s.home, ".config/adze/config.toml"), text) }

// command returns a run of adze in the site.
func (s *site) command(args ...string) *exec.Cmd { return s.commandOf(binary, args...) }

func (s *site) commandOf(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = s.dir
	cmd.Env = append([]string{
		"HOME=" + s.home, "TMPDIR=" + s.home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GORACE=" + raceOptions,
		"CI=1", // so that no search starts a build that outlives the test
	}, s.env...)
	return cmd
}

// An outcome is what a program printed, and its exit status.
type outcome struct {
	stdout, stderr string
	status         int
}

func (s *site) outcomeOf(cmd *exec.Cmd) outcome {
	s.t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if cmd.ProcessState == nil {
		s.t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// program runs any program, which must succeed, and returns its stdout.
func (s *site) program(stdin []byte, args ...string) []byte {
	s.t.Helper()
	cmd := s.commandOf(args[0], args[1:]...)
	cmd.Stdin = bytes.NewReader(stdin)
	got := s.outcomeOf(cmd)
	if got.status != 0 {
		s.t.Fatalf("%q: exit status %d\n%s\nstdin: %q", args, got.status, got.stderr, stdin)
	}
	return []byte(got.stdout)
}

// secretKey is the key of the tests' servers, which adze must never print.
const secretKey = "key-0123456789-abcdef"

// adze runs adze, which must exit with status.
func (s *site) adze(status int, args ...string) (stdout, stderr string) {
	s.t.Helper()
	got := s.outcomeOf(s.command(args...))
	if got.status != status {
		s.t.Fatalf("adze %q: exit status %d, want %d\n%s%s", args, got.status, status, got.stdout, got.stderr)
	}
	if strings.Contains(got.stdout+got.stderr, secretKey) {
		s.t.Errorf("adze %q printed the key:\n%s%s", args, got.stdout, got.stderr)
	}
	return got.stdout, got.stderr
}

// prints checks all that a successful run puts on stdout.
func (s *site) prints(want string, args ...string) {
	s.t.Helper()
	if got, _ := s.adze(0, args...); got != want {
		s.t.Errorf("adze %q printed %q, want %q", args, got, want)
	}
}

// fails checks that a run fails, and says want.
func (s *site) fails(want string, args ...string) {
	s.t.Helper()
	stdout, stderr := s.adze(2, args...)
	s.holds(stdout+stderr, want)
}

// run returns all that adze printed, and its exit status.
func (s *site) run(args ...string) (string, int) {
	s.t.Helper()
	cmd := s.command(args...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		s.t.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

func (s *site) await(what string, holds func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("waited in vain until %s", what)
		}
	}
}

// awaitGone waits until none of the processes is running.
func (s *site) awaitGone(pids ...int) {
	s.t.Helper()
	for _, pid := range pids {
		s.await(fmt.Sprintf("process %d is gone", pid), func() bool {
			if stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)); err == nil {
				return bytes.Contains(stat, []byte(") Z ")) // a container may have nobody to reap it
			}
			return exec.Command("sh", "-c", fmt.Sprint("kill -0 ", pid)).Run() != nil
		})
	}
}

// pids returns the process ids in a file.
func (s *site) pids(file string) []int {
	var pids []int
	for word := range strings.FieldsSeq(s.get(file)) {
		pid, err := strconv.Atoi(word)
		s.must(err)
		pids = append(pids, pid)
	}
	return pids
}
