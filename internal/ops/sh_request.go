package ops

import (
	"io"
	"strconv"
	"strings"
	"time"

	"adze/internal/base/config"
)

// DefaultShTimeout is each command's time where a request gives none.
const DefaultShTimeout = 120 * time.Second

// ShRequest runs commands in turn in one shell, or manages the session's shell.
type ShRequest struct {
	Command Strings          `json:"command,omitempty"`
	Cwd     string           `json:"cwd,omitempty"`
	Timeout *config.Duration `json:"timeout,omitempty"` // for each command; nil is the default, and 0 is none
	Stdin   bool             `json:"stdin,omitempty"`
	Sandbox bool             `json:"sandbox,omitempty"`

	// Background, with one command and outside a session, is how long to wait before leaving it running.
	Background config.Duration `json:"background,omitempty"`

	Restart bool `json:"restart,omitempty"` // before the commands, if there are any
	Stop    bool `json:"stop,omitempty"`
	List    bool `json:"list,omitempty"`
}

// ShView is what a style or a tool needs of a shell call.
type ShView struct {
	Capped    bool // cut as the agent styles do, and drop escape sequences
	MaxChars  int  // if not 0, a further cap on all the output together
	Details   bool // fill in what the gemini style shows: Command, Dir, Jobs and Group
	NoSession bool // use a shell of the call's own, even in a session
	Patches   bool // a new shell gets the command apply_patch, which models trained on Codex run there

	Stdin  io.Reader // for a request that asks for it
	Stream *ShStream // if set, the output goes there as it comes, and not into the result
}

// An ShStream takes a call's output as it comes.
type ShStream struct {
	Stdout, Stderr io.Writer
	Notice         func(string)
}

// ShResult holds one entry for each command that was started.
type ShResult struct {
	Output []ShOutput `json:"output,omitzero"`

	Sessions  []ShSession `json:"sessions,omitzero"`
	Restarted bool        `json:"restarted,omitempty"`
	Stopped   bool        `json:"stopped,omitempty"`
}

// An ShOutput is what one command printed, and how it ended.
type ShOutput struct {
	Stdout    string    `json:"stdout"`
	Stderr    string    `json:"stderr"`
	Outcome   ShOutcome `json:"outcome"`
	Truncated *ShCut    `json:"truncated,omitempty"`
	Notice    string    `json:"notice,omitempty"` // why the command had a new shell

	Timeout config.Duration `json:"timeout,omitempty"` // the time that ran out
	Signal  int             `json:"signal,omitempty"`  // the signal that killed the shell

	Command string `json:"command,omitempty"`
	Dir     string `json:"cwd,omitempty"`
	Jobs    []int  `json:"background_pids,omitempty"`
	Group   int    `json:"pgid,omitempty"` // the shell's process, and its group
}

// An ShOutcome is the way that a command ended.
type ShOutcome struct {
	Type     ShEnding `json:"type"`
	ExitCode *int     `json:"exit_code,omitempty"` // of ShExit alone
}

// An ShEnding is the type of an ShOutcome.
type ShEnding string

// The endings.
const (
	ShExit        ShEnding = "exit"
	ShTimeout     ShEnding = "timeout"
	ShInterrupted ShEnding = "interrupted"
	ShBackground  ShEnding = "background" // it is still running
)

// An ShCut says where to find the whole of an output that is shown cut.
type ShCut struct {
	Bytes      int64  `json:"bytes"`
	File       string `json:"file,omitempty"`
	SavedBytes int64  `json:"saved_bytes"`
	Error      string `json:"error,omitempty"` // why saving failed
}

// An ShSession is a named session whose shell is alive.
type ShSession struct {
	Name    string `json:"name"`
	PID     int    `json:"pid"`
	Dir     string `json:"cwd"`
	Busy    bool   `json:"busy"`
	Sandbox string `json:"sandbox,omitempty"` // the folder that it may write
}

// Status returns the exit status that stands for the outcome, as timeout(1) and bash have it.
func (o ShOutcome) Status() int {
	switch {
	case o.Type == ShTimeout:
		return 124
	case o.Type == ShInterrupted:
		return 130
	case o.ExitCode != nil:
		return *o.ExitCode
	}
	return 0
}

// AuditDetail lists how the commands ended.
func (r *ShResult) AuditDetail() string {
	endings := make([]string, len(r.Output))
	for i, out := range r.Output {
		endings[i] = string(out.Outcome.Type)
		if out.Outcome.ExitCode != nil {
			endings[i] += " " + strconv.Itoa(*out.Outcome.ExitCode)
		}
	}
	return strings.Join(endings, ", ")
}
