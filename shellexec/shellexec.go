// Package shellexec runs commands in real bash: in a shell of their own, or in a
// session's, whose folder, variables, functions and jobs last from call to call.
//
// On Linux and macOS each shell is held by a keeper: a second copy of the running
// program, whose main function must call RunKeeper if its name is KeeperName.
// Elsewhere there are no sessions and no jobs, and a call has one command.
package shellexec

import (
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"adze/internal/base/fault"
)

// KeeperName is argument 0 of a keeper.
const KeeperName = "adze-shell"

// A Call is a list of commands to run in turn, in one shell. One that fails or times out does not stop the rest.
type Call struct {
	Commands []string
	Dir      string        // an absolute folder to run them in; a session then goes back to its own
	Timeout  time.Duration // for each command; 0 is none
	Stdin    io.Reader     // nil is empty
	ListPIDs bool          // fill in Outcome.PIDs

	// Background starts the one command as a job, and returns at once. Terminal gives that a terminal.
	Background, Terminal bool
	// CreateLog makes the file for a job's output. If it is nil, what a command leaves running does not become a job.
	CreateLog func() (*os.File, error)
	// Holder takes the jobs of a call outside a session.
	Holder *Session

	// Output returns where each command's output goes. Nothing is written once the
	// next is asked for, or the call has returned. Two files that are one and the
	// same get their bytes in the order of writing.
	Output func(command int) (stdout, stderr io.Writer)
	// NewShell, if set, is told before a command starts that its shell has not the state of the last one, and why.
	NewShell func(command int, why string)

	Guards
	Env     []string // for a shell that has to be started; nil is this process's. Pagers and editors are switched off.
	Secrets []string // variables that Env lacks, and that a session which was started with them must lose
}

// Guards are the limits that a caller is under. A session refuses a call if it was begun without one of them.
type Guards struct {
	Home         string // the folder of a new shell, absolute
	Rooted       bool   // Home is a root, and a session that was begun elsewhere is refused
	Sandbox      *Sandbox
	Offline      bool     // there is no network but loopback
	DenyCommands []string // for what is typed into a job
}

// A Sandbox lets commands write only under two folders, and to /dev/null and the like.
// A session that has one refuses a call without.
type Sandbox struct {
	Root, Temp string
	Hides      bool     // paths are denied, though none may exist yet
	Hidden     []string // absolute paths that can be neither read, changed nor removed
}

// An Ending is the way that a command's part in a call ended.
type Ending int

// The endings. After TimedOut and Interrupted, all that the command started has been killed.
const (
	Exited      Ending = iota
	TimedOut           // by Call.Timeout
	Interrupted        // by the context; later commands are not run
	Started            // as a job
)

// An Outcome is what became of one command.
type Outcome struct {
	Ending Ending
	Status int   // if it Exited; after a signal, 128 plus its number
	Signal int   // the signal that killed the shell itself, if one did
	PID    int   // the shell's process, and its process group
	PIDs   []int // the processes that it left running

	Job  *Job  // the command itself if it was Started, or else what it left running, if anything
	News []Job // the session's jobs that have ended since a caller was last told
}

// Info describes a named session.
type Info struct {
	Name    string
	PID     int // of the process that holds its shell
	Dir     string
	Busy    bool
	Sandbox *Sandbox
	Offline bool

	version int // of its messages
}

// Inherit adds the limits of a session that was stopped, so that a restart is no way out of them.
func (g *Guards) Inherit(was *Info) {
	g.Offline = g.Offline || was.Offline
	switch {
	case was.Sandbox == nil:
	case g.Sandbox == nil:
		g.Sandbox = was.Sandbox
	default:
		g.Sandbox.Hides = g.Sandbox.Hides || was.Sandbox.Hides
		g.Sandbox.Hidden = append(g.Sandbox.Hidden, was.Sandbox.Hidden...)
	}
}

func (c *Call) check() error {
	if slices.ContainsFunc(c.Commands, func(command string) bool { return strings.Contains(command, "\x00") }) {
		return fault.New(fault.Invalid, `the command holds a NUL byte, which bash cannot take; write it as printf '\0'`)
	}
	if len(c.Commands) == 0 || c.Background && len(c.Commands) > 1 {
		return fault.New(fault.Invalid, "a call needs a command, and one that starts in the background exactly one")
	}
	return nil
}
