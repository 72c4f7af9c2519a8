package shell

import (
	"io"
	"time"

	"adze/internal/base/config"
	"adze/internal/tool"
)

// DefaultTimeout is each command's time where a request gives none.
const DefaultTimeout = 120 * time.Second

// Request runs commands in turn in one shell, or manages the session's shell.
type Request struct {
	Command tool.Strings     `json:"command,omitempty"`
	Cwd     string           `json:"cwd,omitempty"`
	Timeout *config.Duration `json:"timeout,omitempty"` // for each command; nil is the default, and 0 is none
	Stdin   bool             `json:"stdin,omitempty"`
	Sandbox bool             `json:"sandbox,omitempty"`

	// Each of these three runs the one command as a job. The call then waits for
	// it, up to Timeout, unless Background alone is set or Wait gives another time.
	Background bool             `json:"background,omitempty"`
	Terminal   bool             `json:"tty,omitempty"`
	Until      string           `json:"until,omitempty"`
	Wait       *config.Duration `json:"wait,omitempty"`

	Restart bool `json:"restart,omitempty"` // before the commands, if there are any
	Stop    bool `json:"stop,omitempty"`
	List    bool `json:"list,omitempty"`

	MaxChars  int       `json:"-"` // if not 0, a further cap on all the output together
	NoSession bool      `json:"-"` // use a shell of the call's own, even in a session
	Patches   bool      `json:"-"` // a new shell gets the command apply_patch, which models trained on Codex run there
	Input     io.Reader `json:"-"` // for Stdin
	Stream    *Stream   `json:"-"` // if set, the output goes there as it comes, and not into the result
}

func (r Request) startsJob() bool { return r.Background || r.Terminal || r.Until != "" }

// ReadsOnly lets the list of sessions through in read-only mode.
func (r Request) ReadsOnly() bool { return r.List }

// A Stream takes a call's output as it comes.
type Stream struct {
	Stdout, Stderr io.Writer
	Notice         func(string)
}
