package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"adze/internal/base/testenv"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestScript runs testdata/script. A script starts in a folder of its own, with
// adze on PATH and an empty $HOME outside it. Beside testscript's commands it has:
//
//	status N COMMAND...   run the command, which must exit with N
//	bytes FILE QUOTED     write the Go string literal QUOTED (without its quotes) to FILE
//	is FILE QUOTED        FILE, stdout or stderr must hold exactly that
//	needs PROGRAM...      skip the script without these, or in CI fail it
//
// A command's stdin is a pipe, which grep would search and edit sub refuses. The programs search and sub are those without one.
func TestScript(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           repoPath("testdata/script"),
		UpdateScripts: os.Getenv("UPDATE_SCRIPTS") != "",
		Setup: func(env *testscript.Env) error {
			home, err := os.MkdirTemp("", "home")
			if err != nil {
				return err
			}
			env.Defer(func() { _ = os.RemoveAll(home) })
			env.Values[testKey{}] = env.T()
			env.Setenv("HOME", home)
			env.Setenv("TMPDIR", home)
			env.Setenv("LANG", "C.UTF-8")
			env.Setenv("CI", "1") // so that no search starts a build that outlives the test
			env.Setenv("GORACE", raceOptions)
			return os.RemoveAll(filepath.Join(env.WorkDir, ".tmp"))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": scriptStatus,
			"bytes":  scriptBytes,
			"is":     scriptIs,
			"needs":  scriptNeeds,
		},
	})
}

func scriptStatus(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N COMMAND...")
	}
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := err.(*exec.ExitError) //nolint:errorlint // Exec does not wrap it
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

func quotedArgument(ts *testscript.TestScript, negated bool, args []string) string {
	if negated || len(args) != 2 {
		ts.Fatalf("want a file and a quoted text")
	}
	text, err := strconv.Unquote(`"` + args[1] + `"`)
	ts.Check(err)
	return text
}

func scriptBytes(ts *testscript.TestScript, negated bool, args []string) {
	text := quotedArgument(ts, negated, args)
	path := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o755))
	ts.Check(os.WriteFile(path, []byte(text), 0o644))
}

func scriptIs(ts *testscript.TestScript, negated bool, args []string) {
	if want, got := quotedArgument(ts, negated, args), ts.ReadFile(args[0]); got != want {
		ts.Fatalf("%s holds %q, want %q", args[0], got, want)
	}
}

func scriptNeeds(ts *testscript.TestScript, _ bool, programs []string) {
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			testenv.Lacks(ts.Value(testKey{}).(testing.TB), "%v", err)
		}
	}
}

// testKey holds a script's test among its values.
type testKey struct{}
