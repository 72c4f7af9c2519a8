package shell

import (
	"strconv"
	"strings"

	"adze/internal/base/config"
)

// Result holds one entry for each command that was started.
type Result struct {
	Output []Output `json:"output,omitzero"`

	Sessions  []Session `json:"sessions,omitzero"`
	Restarted bool      `json:"restarted,omitempty"`
	Stopped   bool      `json:"stopped,omitempty"`
}

// An Output is what one command printed, and how it ended.
type Output struct {
	Stdout    string  `json:"stdout"`
	Stderr    string  `json:"stderr"`
	Outcome   Outcome `json:"outcome"`
	Truncated *Cut    `json:"truncated,omitempty"`
	Notice    string  `json:"notice,omitempty"` // why the command had a new shell

	Timeout config.Duration `json:"timeout,omitempty"` // the time that ran out
	Signal  int             `json:"signal,omitempty"`  // the signal that killed the shell

	Command string `json:"command,omitempty"`
	Dir     string `json:"cwd,omitempty"`
	Jobs    []int  `json:"background_pids,omitempty"`
	Group   int    `json:"pgid,omitempty"` // the shell's process, and its group
}

// An Outcome is the way that a command ended.
type Outcome struct {
	Type     Ending `json:"type"`
	ExitCode *int   `json:"exit_code,omitempty"` // of Exited alone
}

// An Ending is the type of an Outcome.
type Ending string

// The endings.
const (
	Exited      Ending = "exit"
	TimedOut    Ending = "timeout"
	Interrupted Ending = "interrupted"
	Detached    Ending = "background" // it is still running
)

// A Cut says where to find the whole of an output that is shown cut.
type Cut struct {
	Bytes      int64  `json:"bytes"`
	File       string `json:"file,omitempty"`
	SavedBytes int64  `json:"saved_bytes"`
	Error      string `json:"error,omitempty"` // why saving failed
}

// A Session is a named session whose shell is alive.
type Session struct {
	Name    string `json:"name"`
	PID     int    `json:"pid"`
	Dir     string `json:"cwd"`
	Busy    bool   `json:"busy"`
	Sandbox string `json:"sandbox,omitempty"` // the folder that it may write
}

// Status returns the exit status that stands for the outcome, as timeout(1) and bash have it.
func (o Outcome) Status() int {
	switch {
	case o.Type == TimedOut:
		return 124
	case o.Type == Interrupted:
		return 130
	case o.ExitCode != nil:
		return *o.ExitCode
	}
	return 0
}

// AuditDetail lists how the commands ended.
func (r *Result) AuditDetail() string {
	endings := make([]string, len(r.Output))
	for i, out := range r.Output {
		endings[i] = string(out.Outcome.Type)
		if out.Outcome.ExitCode != nil {
			endings[i] += " " + strconv.Itoa(*out.Outcome.ExitCode)
		}
	}
	return strings.Join(endings, ", ")
}
