//go:build linux || darwin

// Package wire holds the messages between callers and a keeper.
//
// A message is its length in four bytes, then JSON; open files ride on the length.
// A connection carries one exchange. A call goes as follows, with all steps but
// the first repeated for each command:
//
//	caller: Begin, with a Call
//	keeper: a Reply that the command has started, with the pipes to read and write
//	caller: Release, Abort, both or neither
//	keeper: a Reply that it has ended
//	caller: perhaps Keep, to which the keeper replies with a Handoff if anything still runs
//	caller: Kept, if it has given that to a keeper of jobs
//	caller: Next, or Leave
//
// A call that starts a job is answered with the Handoff at once, and unless the
// caller says Kept, the job is killed. A wait for a job goes:
//
//	caller: Begin, with a JobRequest
//	keeper: any number of replies with a Span and the log file
//	caller: Next for each, or Leave if it has seen what it waits for
//	keeper: a Reply with the Job, and why the wait is over
//
// Every other exchange is one request and one reply.
package wire

import (
	"time"

	"adze/internal/base/fault"
	"adze/shellexec/internal/procs"
	"adze/shellexec/internal/sandbox"
)

// Version changes with the meaning of any message. A keeper of any version
// obeys Status and Stop, and answers a Begin of another version with a Conflict.
const Version = 2

// An Op is what a Request asks for.
type Op string

// The requests.
const (
	Begin    Op = "run"
	Withdraw Op = "withdraw" // end the call with an error, if it is still in the queue
	Release  Op = "release"  // the caller has stopped reading, so discard the output
	Abort    Op = "abort"    // kill the command
	Keep     Op = "keep"     // offer what the command left running as a job
	Kept     Op = "kept"     // the job has found a keeper
	Next     Op = "next"     // release, and go on
	Leave    Op = "leave"    // release, and skip the rest
	Connect  Op = "connect"  // serve the socket that comes with this, too
	Status   Op = "status"
	Stop     Op = "stop"
)

// A Request goes from a caller to the keeper. Begin comes with Guards, and a Call or a Job.
type Request struct {
	Op      Op
	Version int

	Guards Guards      `json:",omitzero"`
	Call   *Call       `json:",omitempty"`
	Job    *JobRequest `json:",omitempty"`
}

// Guards are the limits that a caller is under.
type Guards struct {
	Home     Text  `json:",omitempty"` // the root, or else the working directory
	Rooted   bool  `json:",omitempty"`
	Writable Texts `json:",omitempty"` // the sandbox, if any
	Hidden   Texts `json:",omitempty"`
	sandbox.Isolation
	DenyCommands Texts `json:",omitempty"`
}

// A Call is a list of commands.
type Call struct {
	Commands Texts
	Dir      Text  `json:",omitempty"`
	Secrets  Texts `json:",omitempty"` // variables to take out of a session that was started with them
	Stdin    bool  `json:",omitempty"`
	Stdout   Route `json:",omitempty"`
	Stderr   Route `json:",omitempty"`
	ListPIDs bool  `json:",omitempty"`

	Background bool `json:",omitempty"` // start the one command as a job
	Terminal   bool `json:",omitempty"`
}

// A Route is where one of a command's outputs goes.
type Route int

// The routes.
const (
	Piped   Route = iota // to a pipe that the caller is sent
	Dropped              // to /dev/null
	Merged               // stderr only: where stdout goes
)

// A Handoff describes running processes that are to become a job. Its files are a
// pipe that gives the status in decimal when they end, and then either their
// output pipes, or the master and the slave of their terminal.
type Handoff struct {
	Command  Text
	PID      int
	Scope    procs.Scope
	Terminal bool   `json:",omitempty"`
	Guards   Guards `json:",omitzero"`
	Starter  int    // the keeper that started them
}

// An Action is what a JobRequest asks for.
type Action string

// The actions.
const (
	Adopt Action = "adopt" // comes with an empty log file, and then the files of the Handoff
	List  Action = "list"
	News  Action = "news" // list the jobs whose end nobody has been told of
	Wait  Action = "wait"
	Kill  Action = "kill"
)

// A JobRequest goes to the keeper that holds the jobs.
type JobRequest struct {
	Action Action
	ID     int `json:",omitempty"`

	Handoff *Handoff `json:",omitempty"`
	LogPath Text     `json:",omitempty"`

	Input    Text          `json:",omitempty"` // to type before the wait
	Timeout  time.Duration `json:",omitempty"`
	Watching bool          `json:",omitempty"` // the caller waits for some output
}

// A Job is the state of one.
type Job struct {
	ID, PID   int
	Command   Text
	Terminal  bool          `json:",omitempty"`
	Age       time.Duration // from its start to its end, or to now
	Ended     bool          `json:",omitempty"`
	Killed    bool          `json:",omitempty"`
	Status    *int          `json:",omitempty"` // nil if it is not known
	LogPath   Text
	LogError  string `json:",omitempty"`
	LastBytes Text   `json:",omitempty"` // of its output, in news
}

// A Span is a part of a log file.
type Span struct{ Offset, Length int64 }

// A Reply goes from the keeper to a caller.
type Reply struct {
	Error   string     `json:",omitempty"` // ends the exchange
	Code    fault.Code `json:",omitempty"`
	Version int        `json:",omitempty"` // with an Error, and to Status

	// When a command starts. The files are its Piped outputs, and with the first command its input.
	Scope    *procs.Scope `json:",omitempty"`
	NewShell string       `json:",omitempty"`

	// When it ends.
	Status, Signal int   `json:",omitempty"`
	PIDs           []int `json:",omitempty"`
	Forked         bool  `json:",omitempty"` // it may have left something running

	Handoff *Handoff `json:",omitempty"`
	Jobs    []Job    `json:",omitempty"` // with a command's end, the news

	// In a wait.
	Span      *Span `json:",omitempty"`
	Terminal  bool  `json:",omitempty"`
	Prompting bool  `json:",omitempty"`

	// To Status and Stop.
	Name, Dir Text  `json:",omitempty"`
	PID       int   `json:",omitempty"`
	Busy      bool  `json:",omitempty"`
	Writable  Texts `json:",omitempty"`
	Hidden    Texts `json:",omitempty"`
	sandbox.Isolation
}
