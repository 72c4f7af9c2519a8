// Package shellexec runs commands in real bash: in a shell of their own, or in a
// session's, whose folder, variables, functions and jobs last from call to call.
//
// On Linux and macOS each shell is held by a second copy of the running program,
// which this package's init function takes over before main. Elsewhere there are
// no sessions, and a call has one command.
package shellexec

import (
	"io"
	"slices"
	"strings"
	"time"

	"adze/internal/base/fault"
)

// A Call is a list of commands to run in turn, in one shell. One that fails or times out does not stop the rest.
type Call struct {
	Commands []string
	Dir      string        // an absolute folder to run them in; a session then goes back to its own
	Timeout  time.Duration // for each command; 0 is none
	Stdin    io.Reader     // nil is empty
	ListJobs bool          // fill in Outcome.Jobs

	// Detach, in a call of one command and outside a session, is how long to
	// wait before returning and leaving it running. 0 is until it ends.
	Detach time.Duration

	// Output returns where each command's output goes. Nothing is written once the
	// next is asked for, or the call has returned. Two files that are one and the
	// same get their bytes in the order of writing.
	Output func(command int) (stdout, stderr io.Writer)
	// NewShell, if set, is told before a command starts that its shell has not the state of the last one, and why.
	NewShell func(command int, why string)

	// The rest counts when a shell has to be started.
	Home    string   // its folder, absolute
	Env     []string // nil is this process's; pagers and editors are switched off in either
	Sandbox *Sandbox
}

// A Sandbox lets commands write only under two folders, and to /dev/null and the like.
// A session refuses a call that has one if it has none, and the reverse.
type Sandbox struct {
	Root, Temp string
	Exact      bool // also refuse a session whose root is not within this one
}

// An Ending is the way that a command's part in a call ended.
type Ending int

// The endings. After TimedOut and Interrupted, all that the command started has been killed.
const (
	Exited      Ending = iota
	TimedOut           // by Call.Timeout
	Interrupted        // by the context; later commands are not run
	Detached           // by Call.Detach
)

// An Outcome is what became of one command.
type Outcome struct {
	Ending Ending
	Status int   // if it Exited; after a signal, 128 plus its number
	Signal int   // the signal that killed the shell itself, if one did
	PID    int   // the shell's process, and its process group
	Jobs   []int // the processes that it left running
}

// Info describes a named session.
type Info struct {
	Name    string
	PID     int // of the process that holds its shell
	Dir     string
	Busy    bool
	Sandbox *Sandbox
}

func (c *Call) check() error {
	if slices.ContainsFunc(c.Commands, func(command string) bool { return strings.Contains(command, "\x00") }) {
		return fault.New(fault.Invalid, `the command holds a NUL byte, which bash cannot take; write it as printf '\0'`)
	}
	if len(c.Commands) == 0 || c.Detach > 0 && len(c.Commands) > 1 {
		return fault.New(fault.Invalid, "a call needs a command, and one that starts in the background exactly one")
	}
	return nil
}

// unattended returns env with every pager, editor and prompt that it knows switched off. Later entries win.
func unattended(env []string) []string {
	return append(slices.Clip(env),
		"PAGER=cat", "GIT_PAGER=cat", "MANPAGER=cat", "GH_PAGER=cat", "SYSTEMD_PAGER=cat", "PSQL_PAGER=cat", "BAT_PAGER=cat", "AWS_PAGER=",
		"EDITOR=true", "VISUAL=true", "GIT_EDITOR=true", "GIT_SEQUENCE_EDITOR=true", "GH_EDITOR=true", "HGEDITOR=true", "SVN_EDITOR=true",
		"GIT_TERMINAL_PROMPT=0")
}
