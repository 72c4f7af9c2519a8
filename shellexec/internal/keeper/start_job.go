//go:build linux || darwin

package keeper

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"adze/internal/base/daemon"
	"adze/internal/base/fault"
	"adze/internal/engine/capture"
	"adze/shellexec/internal/procs"
	"adze/shellexec/internal/wire"
)

// jobProgram is the program of a job's shell. It reads a set-up and a command, each ended by a NUL, from
// descriptor 3, so that neither has a limit on its length or shows among the arguments of a process.
const jobProgram = `{ LC_ALL=C IFS= builtin read -rd '' __adze_setup; LC_ALL=C IFS= builtin read -rd '' __adze_command; } <&3; exec 3<&-; ` +
	`builtin eval -- "$__adze_setup" 2>/dev/null; builtin unset __adze_setup; builtin eval -- "$__adze_command"`

// printState prints commands that give another shell this one's variables and functions, and the options needed to parse those.
// Bash's own variables are left out, since to set one can take away its meaning.
const printState = `builtin shopt -p; builtin umask -p; builtin declare -f
builtin set -B --; builtin shopt -u nocasematch
for __adze_name in {A..Z} {a..z} _; do builtin eval "builtin set -- \"\$@\" \"\${!$__adze_name@}\""; done
for __adze_name; do case $__adze_name in
''|_|__adze_*|BASH|BASHOPTS|BASHPID|BASH_*|COMP_WORDBREAKS|DIRSTACK|EPOCH*|EUID|FUNCNAME|GROUPS|HISTCMD|LINENO) ;;
OPTIND|PIPESTATUS|PPID|PWD|RANDOM|SECONDS|SHELLOPTS|SRANDOM|UID) ;;
*) builtin declare -p "$__adze_name" ;;
esac; done`

// terminalColumns is wide, so that programs wrap and cut few lines.
const terminalColumns = 200

// startJob starts the call's command in a shell of its own, and offers it to the caller.
func (c *call) startJob() error {
	setup, dir, env, err := c.jobOrigin()
	if err != nil {
		return err
	}
	openStreams := jobPipe
	if c.Terminal {
		openStreams = jobTerminal
		setup += "\nbuiltin export TERM=xterm-256color; builtin unset COLUMNS LINES"
	}
	ours, theirs, err := openStreams()
	if err != nil {
		return fault.Path("making the job's streams", err)
	}
	defer wire.Close(ours)
	sh, scope, err := c.spawnJob(setup+"\x00"+withoutAmpersand(c.Commands[0])+"\x00", theirs, dir, env)
	wire.Close(theirs)
	if err != nil {
		return err
	}
	handoff := &wire.Handoff{Command: c.Commands[0], PID: sh.pid, Scope: scope, Terminal: c.Terminal}
	err = c.offer(handoff, wire.Descriptors(ours...), func() (int, bool) {
		<-sh.exited
		status, _ := sh.outcome()
		leftStatus, known := awaitLeftovers(scope)
		return cmp.Or(status, leftStatus), known || status != 0
	})
	if answer := <-c.requests; err != nil || answer.Op != wire.Kept {
		scope.Kill()
	}
	return nil
}

// withoutAmpersand drops a final &, with which a job would end at once and leave its work unwatched.
func withoutAmpersand(command string) string {
	rest, found := strings.CutSuffix(strings.TrimRight(command, " \t\n"), "&")
	if !found || strings.HasSuffix(rest, "&") || strings.HasSuffix(rest, `\`) || strings.HasSuffix(rest, "|") {
		return command
	}
	return rest
}

// jobOrigin returns what a job starts with: the state of the session's shell, or else that of the caller.
func (c *call) jobOrigin() (setup, dir string, env []string, err error) {
	if c.mode == OneShot {
		daemon.CloseInherited() // the caller's caller may wait for one of them to close
		return "", c.startDir(), os.Environ(), nil
	}
	if err := c.readyShell(); err != nil {
		return "", "", nil, err
	}
	setup, ok := c.shell.ask(printState)
	if !ok {
		return "", "", nil, fault.New(fault.IO, "the session's shell did not give its variables, so the job was not started; try again, or restart the session")
	}
	return setup, c.shell.state.dir, []string{"PWD=" + c.shell.state.dir}, nil
}

// spawnJob starts a shell on the files for stdin and for the outputs, and has it read script.
func (c *call) spawnJob(script string, std []*os.File, dir string, env []string) (*shell, procs.Scope, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, procs.Scope{}, err
	}
	defer reader.Close()
	go func() {
		defer writer.Close()
		_, _ = writer.WriteString(script) // a shell that is gone shows in its status
	}()
	c.nextScope()
	c.mu.Lock()
	defer c.mu.Unlock()
	sh, err := c.launchMarked(func(l launch) (*shell, error) {
		l.terminal = c.Terminal
		output := std[len(std)-1].Fd()
		return l.exec(jobProgram, []uintptr{std[0].Fd(), output, output, reader.Fd()})
	}, dir, env)
	if err != nil {
		return nil, procs.Scope{}, err
	}
	return sh, procs.Scope{From: c.scope.From, Since: c.scope.Since, Shell: sh.pid, ShellToo: true, Only: true}, nil
}

// jobPipe returns a pipe's reader for the keeper, and an empty input and its writer for the job.
func jobPipe() (ours, theirs []*os.File, err error) {
	null, err := os.Open(os.DevNull)
	if err != nil {
		return nil, nil, err
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		null.Close()
		return nil, nil, err
	}
	return []*os.File{reader}, []*os.File{null, writer}, nil
}

// jobTerminal returns both sides of a new terminal for the keeper, and the slave once more for the job.
func jobTerminal() (ours, theirs []*os.File, err error) {
	master, slave, err := pty.Open()
	if err != nil {
		return nil, nil, err
	}
	probe, err := os.OpenFile(slave.Name(), os.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK, 0)
	if err == nil {
		err = pty.Setsize(master, &pty.Winsize{Rows: capture.ScreenRows, Cols: terminalColumns})
	}
	if err == nil {
		err = unix.SetNonblock(wire.Descriptors(master)[0], true)
	}
	if err != nil {
		wire.Close([]*os.File{master, slave, probe})
		return nil, nil, err
	}
	return []*os.File{master, probe}, []*os.File{slave}, nil
}

// offer sends the caller a Handoff with its outputs, and reports on its status pipe what await returns.
func (c *call) offer(h *wire.Handoff, outputs []int, await func() (status int, known bool)) error {
	reader, writer, err := os.Pipe()
	if err != nil {
		_ = c.reply(wire.Reply{Error: err.Error(), Code: fault.IO})
		return err
	}
	defer reader.Close()
	c.background.Go(func() {
		defer writer.Close()
		if status, known := await(); known {
			fmt.Fprint(writer, status)
		}
	})
	h.Guards, h.Starter = c.guards, os.Getpid()
	h.Guards.Isolation = c.box.Isolation
	reply := wire.Reply{Handoff: h}
	if c.Background {
		reply.NewShell, reply.Jobs, c.newShell = c.newShell, c.jobs.News(), ""
	}
	return c.reply(reply, append(wire.Descriptors(reader), outputs...)...)
}
