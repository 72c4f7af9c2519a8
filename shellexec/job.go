package shellexec

import (
	"io"
	"time"
)

// A Job is a command that runs on after its call, or has done so.
type Job struct {
	ID, PID  int // ids count from 1 in each session
	Command  string
	Terminal bool
	Age      time.Duration // from its start to its end, or to now

	Ended, Killed bool
	Status        *int // if it has ended, and the system tells

	Log       string // the file of its output
	LogError  string // why that stopped growing
	LastBytes string // the end of its output, in news
}

// A Wait asks for the output of a job that no caller has had.
type Wait struct {
	ID      int
	Keys    string        // to type first
	Timeout time.Duration // 0 is none
	Output  io.Writer
	Enough  func() bool // if set, it is asked after each write to Output whether to stop
}

// A Wakeup is why a wait is over.
type Wakeup int

// The wakeups. After any but the first, the job is still running.
const (
	JobEnded  Wakeup = iota
	Matched          // Wait.Enough said so
	Prompting        // the job waits for input on its terminal
	TimeUp
)
