package hook

import (
	"os/exec"
	"strconv"
)

// isolate makes cancelling cmd kill all that it started.
func isolate(cmd *exec.Cmd) {
	cmd.Cancel = func() error { return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() }
}
