package shell

import (
	"strconv"
	"strings"
	"time"

	"adze/internal/base/config"
	"adze/internal/engine/capture"
	"adze/shellexec"
)

// Result holds one entry for each command that was started, or for the job that was waited for.
type Result struct {
	Output []Output `json:"output,omitzero"`
	News   []Job    `json:"ended_jobs,omitempty"` // those that have ended since the last result

	Sessions  []Session `json:"sessions,omitzero"`
	Restarted bool      `json:"restarted,omitempty"`
	Stopped   bool      `json:"stopped,omitempty"`
	Jobs      []Job     `json:"jobs,omitzero"`
	Killed    *Job      `json:"killed,omitempty"`

	captured *capture.Call // until Cut, if no hook can have changed the text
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

	Job     *Job   `json:"job,omitempty"`     // that the command is, or that it left running
	Started bool   `json:"started,omitempty"` // this call started the command as a job
	Wakeup  Wakeup `json:"wakeup,omitempty"`  // why the wait for the job is over

	Command string `json:"command,omitempty"`
	Dir     string `json:"cwd,omitempty"`
	PIDs    []int  `json:"background_pids,omitempty"`
	Group   int    `json:"pgid,omitempty"` // the shell's process, and its group
}

// An Outcome is the way that a command ended.
type Outcome struct {
	Type     Ending `json:"type"`
	ExitCode *int   `json:"exit_code,omitempty"` // of Exited alone, and not of a job whose status is unknown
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

// A Wakeup is why a wait for a job is over.
type Wakeup string

// The wakeups. After any but the first, the job is still running.
const (
	JobEnded        Wakeup = "ended"
	OutputMatched   Wakeup = "match"
	InputWanted     Wakeup = "input"
	WaitTimedOut    Wakeup = "timeout"
	WaitInterrupted Wakeup = "interrupted"
)

// A Job is a command that runs on after its call, or has done so.
type Job struct {
	ID       int             `json:"id"`
	PID      int             `json:"pid"`
	Command  string          `json:"command"`
	Terminal bool            `json:"tty,omitempty"`
	Age      config.Duration `json:"age"`
	Running  bool            `json:"running"`
	Killed   bool            `json:"killed,omitempty"`
	ExitCode *int            `json:"exit_code,omitempty"`

	File      string `json:"file"`
	FileError string `json:"file_error,omitempty"`
	LastLines string `json:"last_lines,omitempty"` // in news
}

func jobOf(j *shellexec.Job) *Job {
	if j == nil {
		return nil
	}
	return &Job{
		ID: j.ID, PID: j.PID, Command: j.Command, Terminal: j.Terminal, Age: config.Duration(j.Age.Round(time.Millisecond)),
		Running: !j.Ended, Killed: j.Killed, ExitCode: j.Status, File: j.Log, FileError: j.LogError,
	}
}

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
	case o.Type == Exited: // a status that is not known must not pass for success
		return 125
	}
	return 0
}

// Status returns the exit status that stands for the command, or for the wait for it.
func (out *Output) Status() int {
	switch out.Wakeup {
	case WaitTimedOut:
		return Outcome{Type: TimedOut}.Status()
	case WaitInterrupted:
		return Outcome{Type: Interrupted}.Status()
	default:
		return out.Outcome.Status()
	}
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
