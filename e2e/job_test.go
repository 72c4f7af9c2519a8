//go:build linux || darwin

package e2e

import (
	"os/exec"
	"testing"

	"adze/internal/base/testenv"
)

func TestJobsEndWithTheMCPServer(t *testing.T) {
	s := newShellSite(t)
	c := s.connect("--toolset", "gemini")
	c.expect("run_shell_command", `{"command":"echo $$ >pids; echo up; exec sleep 60","until":"up"}`, "Job 1 printed a match")
	c.expect("run_shell_command", `{"command":"sleep 60 & echo $! >>pids"}`, "Job 2 is what the command left running")
	c.expect("job", `{}`, "2  running")
	s.must(c.Close())
	s.awaitGone(s.pids("pids")...)
}

// Each program waits for its terminal in another way: in read, in select, or in an event loop.
func TestRealProgramsAreDrivenThroughATerminal(t *testing.T) {
	for _, tc := range []struct{ program, command, prompt, line, answer string }{
		{"git", "git init -q; echo a >f; git add f; echo b >>f; git add -p", "Stage this hunk", "?", "y - stage this hunk"},
		{"python3", "python3 -q", ">>> ", "import time; time.sleep(0.2); 6 * 7", "\n42\n>>> "},
		{"python3", "echo 'x = 1' >a.py; python3 -m pdb a.py", "(Pdb) ", "p 6 * 7", "\n42\n(Pdb) "},
		{"python3", `python3 -c 'import asyncio as a; l = a.new_event_loop(); l.add_reader(0, lambda: print(eval(input()), end="?", flush=True)); print(end="?", flush=True); l.run_forever()'`, "?", "6 * 7", "\n42?"},
	} {
		t.Run(tc.prompt, func(t *testing.T) {
			s := newShellSite(t)
			if _, err := exec.LookPath(tc.program); err != nil {
				testenv.Lacks(t, "%s", tc.program)
			}
			out, _ := s.adze(0, "--style", "opencode", "--session", "s", "sh", "--tty", tc.command)
			s.holds(out, tc.prompt, "is waiting for input")
			out, _ = s.adze(0, "--style", "opencode", "--session", "s", "job", "send", "1", tc.line)
			s.holds(out, tc.answer, "is waiting for input")
		})
	}
}
