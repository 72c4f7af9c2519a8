//go:build linux || darwin

// Package wire holds the messages between callers and a keeper.
//
// A message is its length in four bytes, then the Version in one byte, then its
// fields as codec.go describes; open files ride on the length.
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

// Version changes with the fields or the meaning of any message. A keeper hangs up
// on a request of another version; stable.go has those that every version shares.
const Version = 2

// An Op is what a Request asks for.
type Op string

// The requests.
const (
	Begin    Op = "begin"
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
	Op Op

	Guards Guards
	Call   *Call
	Job    *JobRequest
}

// Guards are the limits that a caller is under.
type Guards struct {
	Home     string // the root, or else the working directory
	Rooted   bool
	Writable []string // the sandbox, if any
	Hidden   []string
	sandbox.Isolation
	DenyCommands []string
}

// A Call is a list of commands.
type Call struct {
	Commands []string
	Dir      string
	Secrets  []string // variables to take out of a session that was started with them
	Stdin    bool
	Stdout   Route
	Stderr   Route
	ListPIDs bool

	Background bool // start the one command as a job
	Terminal   bool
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
	Command  string
	PID      int
	Scope    procs.Scope
	Terminal bool
	Guards   Guards
	Starter  int // the keeper that started them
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
	ID     int

	Handoff *Handoff
	LogPath string

	Input    string // to type before the wait
	Timeout  time.Duration
	Watching bool // the caller waits for some output
}

// A Job is the state of one.
type Job struct {
	ID, PID   int
	Command   string
	Terminal  bool
	Age       time.Duration // from its start to its end, or to now
	Ended     bool
	Killed    bool
	Status    *int // nil if it is not known
	LogPath   string
	LogError  string
	LastBytes string // of its output, in news
}

// A Span is a part of a log file.
type Span struct{ Offset, Length int64 }

// A Reply goes from the keeper to a caller.
type Reply struct {
	Error string // ends the exchange
	Code  fault.Code

	// When a command starts. The files are its Piped outputs, and with the first command its input.
	Scope    *procs.Scope
	NewShell string

	// When it ends.
	Status, Signal int
	PIDs           []int
	Forked         bool // it may have left something running

	Handoff *Handoff
	Jobs    []Job // with a command's end, the news

	// In a wait.
	Span      *Span
	Terminal  bool
	Prompting bool
}
