//go:build linux || darwin

package keeper

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"adze/internal/base/fault"
	"adze/shellexec/internal/sandbox"
)

// A shell is a running bash, in a session of its own and so without a terminal.
type shell struct {
	pid    int
	exited chan struct{}
	wait   syscall.WaitStatus // once exited is closed

	// Only a lasting shell has the rest.
	orders     *os.File
	reports    chan snapshot
	pipes      []*pipe
	reportPath string
	state      snapshot
}

// A launch says how to start a shell.
type launch struct {
	dir      string
	env      []string
	box      *sandbox.Box
	fifos    string // a folder of FIFOs, which even a sandboxed shell must open
	terminal bool   // its stdin is to be its controlling terminal
}

// alone starts a shell that runs one command and exits.
func (l launch) alone(command string, std streams) (*shell, error) {
	sh, err := l.start(command, std)
	for _, output := range std[1:] {
		if output != nil {
			output.closeWriter()
		}
	}
	return sh, err
}

// lasting starts a shell that runs the driver.
func (l launch) lasting(pl *plumbing) (*shell, error) {
	orders, err := pl.open(toShell, false)
	if err != nil {
		return nil, err
	}
	reports, err := pl.open(fromShell, false)
	if err != nil {
		orders.close()
		return nil, err
	}
	if orders.fifo {
		l.fifos = pl.folder
	}
	sh, err := l.start(driverFor(reports.path, orders.path), streams{})
	if err != nil {
		orders.close()
		reports.close()
		return nil, err
	}
	sh.orders, sh.reports, sh.pipes = take(&orders.writer), make(chan snapshot), []*pipe{orders, reports}
	sh.reportPath = reports.path
	go sh.relay(take(&reports.reader))
	return sh, nil
}

func (l launch) start(program string, std streams) (*shell, error) {
	files := []uintptr{1, 1, 1} // the keeper's stdout is /dev/null, open for writing only
	null, err := os.Open(os.DevNull)
	if err != nil {
		return nil, err
	}
	defer null.Close()
	files[0] = null.Fd()
	if std[0] != nil {
		files[0] = uintptr(std[0].reader)
	}
	for i := 1; i <= 2; i++ {
		if std[i] != nil {
			files[i] = uintptr(std[i].writer)
		}
	}
	return l.exec(program, files)
}

// exec starts bash with the given descriptors as its first ones.
func (l launch) exec(program string, files []uintptr) (*shell, error) {
	bash, err := exec.LookPath("bash")
	if err != nil {
		if bash, err = exec.LookPath("/bin/bash"); err != nil {
			return nil, fault.New(fault.NotFound, "bash is not on PATH; install it")
		}
	}
	sh := &shell{exited: make(chan struct{})}
	err = l.box.Start(l.fifos, func() (err error) {
		sh.pid, err = syscall.ForkExec(bash, []string{"bash", "-c", "--", program},
			&syscall.ProcAttr{Dir: l.dir, Env: l.env, Files: files, Sys: &syscall.SysProcAttr{Setsid: true, Setctty: l.terminal}})
		if err != nil {
			return fault.Path("starting bash in "+l.dir, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	go func() {
		defer close(sh.exited)
		for {
			if _, err := syscall.Wait4(sh.pid, &sh.wait, 0, nil); err != syscall.EINTR {
				return
			}
		}
	}()
	return sh, nil
}

// relay passes on the shell's reports, until close.
func (sh *shell) relay(pipe *os.File) {
	defer pipe.Close()
	for reader := bufio.NewReader(pipe); ; {
		report, err := readSnapshot(reader)
		if err != nil {
			return
		}
		select {
		case sh.reports <- report:
		case <-sh.exited:
		}
	}
}

// close frees what a shell that has exited held.
func (sh *shell) close() {
	if sh == nil || sh.orders == nil {
		return
	}
	sh.orders.Close()
	for _, p := range sh.pipes {
		p.close()
	}
}

func (sh *shell) alive() bool {
	select {
	case <-sh.exited:
		return false
	default:
		return true
	}
}

func (sh *shell) kill() {
	if sh.alive() {
		_ = unix.Kill(sh.pid, unix.SIGKILL)
	}
	select {
	case <-sh.exited:
	case <-time.After(time.Second): // stuck in the kernel
	}
}

// outcome returns the last command's status as bash would give it, and the signal if one killed the shell.
func (sh *shell) outcome() (status, signal int) {
	if sh.alive() {
		return sh.state.status, 0
	}
	return exitStatus(sh.wait)
}

func exitStatus(wait syscall.WaitStatus) (status, signal int) {
	if wait.Signaled() {
		return 128 + int(wait.Signal()), int(wait.Signal())
	}
	return wait.ExitStatus(), 0
}

// forkedSince reports, without a look at every process, whether the last command
// started something in the background. lastJob is what $! was before it.
func (sh *shell) forkedSince(lastJob string) bool {
	if sh.alive() {
		return sh.state.lastJob != lastJob
	}
	return unix.Kill(-sh.pid, 0) == nil
}

func (sh *shell) fate() string {
	status, signal := sh.outcome()
	if signal != 0 {
		return "was killed by " + unix.SignalName(unix.Signal(signal))
	}
	return fmt.Sprintf("exited with code %d", status)
}

// begin hands the shell a command. A long one must not keep the keeper from hearing an abort.
func (sh *shell) begin(command string, std streams, last bool) {
	go sh.orders.WriteString(sh.state.order(command, std, last)) //nolint:errcheck // a shell that is gone shows in exited
}

// setupTimeout bounds what the keeper itself asks of a shell, which a trap or BASH_ENV could drag out.
const setupTimeout = 10 * time.Second

// next waits for the shell's next report, and kills a shell that gives none.
func (sh *shell) next() (snapshot, bool) {
	select {
	case report := <-sh.reports:
		return report, true
	case <-sh.exited:
	case <-time.After(setupTimeout):
		sh.kill()
	}
	return snapshot{}, false
}

// ready waits for a new shell to reach the driver's loop.
func (sh *shell) ready() (ok bool) {
	sh.state, ok = sh.next()
	return ok && sh.aside(prelude)
}

// aside runs a command of the keeper's own, unseen, and reports whether it succeeded.
func (sh *shell) aside(command string) bool {
	status, ok := sh.asideStatus(command)
	return ok && status == 0
}

// asideStatus is aside, but returns the status, if the shell lived to report one.
func (sh *shell) asideStatus(command string) (status int, ok bool) {
	go sh.orders.WriteString("\x00{ " + command + "\n} && builtin :\x00") //nolint:errcheck // as in begin
	report, ok := sh.next()
	if ok {
		sh.state.dir, sh.state.oldDir, sh.state.exports = report.dir, report.oldDir, report.exports
	}
	return report.status, ok
}

// ask returns what a command of the keeper's own prints in a subshell.
func (sh *shell) ask(command string) (output string, ok bool) {
	// Whatever is written before a report counts as part of its first field.
	const end = "\n# end of the answer\n"
	ok = sh.aside("( builtin trap - DEBUG; { " + command + "\nbuiltin printf %s " + quote(end) + "; } 1<>" + quote(sh.reportPath) + " )")
	if i := strings.LastIndex(sh.state.exports, end); ok && i >= 0 {
		output, sh.state.exports = sh.state.exports[:i], sh.state.exports[i+len(end):]
	}
	return output, ok
}

// interrupt makes a lasting shell drop its command, whose processes killAll ends.
// It fails if the shell has exited, has become another program, or does not heed the signal.
func (sh *shell) interrupt(killAll func()) bool {
	const tries, pause = 10, 50 * time.Millisecond
	for range tries {
		if !sh.alive() {
			break
		}
		_ = unix.Kill(sh.pid, unix.SIGURG)
		killAll()
		select {
		case report := <-sh.reports:
			killAll()
			tidy := afterUnwind
			for _, flag := range []string{"E", "T"} { // extdebug turns these on and off with it
				if strings.Contains(sh.state.flags, flag) {
					tidy += "; builtin set -" + flag
				}
			}
			sh.state, sh.state.status = report, 124
			return sh.aside(tidy)
		case <-sh.exited:
		case <-time.After(pause):
		}
	}
	return false
}
