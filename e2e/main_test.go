// Package e2e tests adze from outside: through its real main function, with real files and real bash.
package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"adze/cmd"
	"adze/internal/base/testenv"
)

// binary is adze: a copy of this test binary, on PATH. So go test never caches a pass of code that has changed.
var binary string

// raceOptions make a data race in any adze process fail at once, and spare each its second of sleep on exit.
const raceOptions = "halt_on_error=1 atexit_sleep_ms=0"

func adze() { os.Exit(cmd.Main(os.Args)) }

func TestMain(m *testing.M) {
	// adze also runs as rg, and as the helper processes that it starts. Those names do not belong on PATH.
	if name := filepath.Base(os.Args[0]); name != "adze" && !strings.Contains(name, ".test") {
		adze()
	}
	if filepath.Base(os.Args[0]) != "adze" {
		testenv.KeepTempOnDisk()
	}
	testscript.Main(suite{m}, map[string]func(){"adze": adze})
}

type suite struct{ *testing.M }

// Run is called once adze is on PATH.
func (s suite) Run() int {
	var err error
	if binary, err = exec.LookPath("adze"); err != nil {
		panic(err)
	}
	for name, command := range map[string]string{"search": "grep", "sub": "edit sub"} {
		script := "#!/bin/sh\nexec adze " + command + " \"$@\" </dev/null\n"
		if err := os.WriteFile(filepath.Join(filepath.Dir(binary), name), []byte(script), 0o755); err != nil {
			panic(err)
		}
	}
	return s.M.Run()
}

// repoPath returns the path of a file of the repository.
func repoPath(name string) string { return filepath.Join("..", name) }
