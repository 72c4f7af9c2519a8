//go:build unix

package hook

import (
	"os/exec"
	"syscall"
)

// isolate leaves cmd no terminal to wait on, and makes cancelling it kill all that it started.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
