package shell

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"adze/internal/tool"
)

// WriteJobs prints a line for each job: its id, state, time, output file and command.
func (r *Result) WriteJobs(w io.Writer) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, job := range r.Jobs {
		fmt.Fprintf(table, "%d\t%s\t%v\t%s\t%s\n", job.ID, job.state(), time.Duration(job.Age).Round(time.Second), job.File, job.shortCommand())
	}
	_ = table.Flush() // w keeps its own error
}

func (j *Job) state() string {
	switch {
	case j.Running && j.Terminal:
		return "running,tty"
	case j.Running:
		return "running"
	case j.Killed:
		return "killed"
	case j.ExitCode == nil:
		return "ended"
	}
	return "exit " + strconv.Itoa(*j.ExitCode)
}

// shortCommand returns enough of the command to know it by, on one line.
func (j *Job) shortCommand() string {
	const most = 60
	line := strings.Join(strings.Fields(j.Command), " ")
	if short := fmt.Sprintf("%.*s", most, line); len(short) < len(line) {
		line = short + "..."
	}
	return tool.OneLine(line)
}

func (j *Job) ending() string {
	switch {
	case j.Killed:
		return "was killed"
	case j.ExitCode == nil:
		return "has ended, with an exit code that is not known"
	}
	return fmt.Sprintf("has ended with exit code %d", *j.ExitCode)
}

func (j *Job) fileNote() string {
	switch {
	case j.File == "":
		return ""
	case j.FileError != "":
		return fmt.Sprintf(" Its output stopped being saved (%s); the start is in %s", j.FileError, j.File)
	}
	return " Output file: " + j.File
}

// JobNote says what became of the job, if there is one, and what can be done with it.
func (out *Output) JobNote(names tool.Names) string {
	job := out.Job
	if job == nil {
		return ""
	}
	state, next := "is running in the background", "wait for it or kill it"
	switch {
	case out.Wakeup == JobEnded:
		state = job.ending()
	case out.Outcome.Type != Detached:
		state = "is what the command left running"
	case out.Wakeup == OutputMatched:
		state = "printed a match, and is still running"
	case out.Wakeup == InputWanted:
		state, next = "is waiting for input", "type into it"
	case out.Wakeup == WaitTimedOut:
		state = fmt.Sprintf("is still running after a wait of %v", out.Timeout)
	}
	advice := ""
	if name := names.Tool("job"); name != "" && job.Running && (out.Started || out.Wakeup == "") {
		advice = fmt.Sprintf(" Use `%s` to %s.", name, next)
	}
	if _, isPerson := names.(tool.CommandLine); out.Wakeup == InputWanted && !isPerson { // to a tool, an empty input is none
		advice += ` For an empty line, send "Enter".`
	}
	return fmt.Sprintf("Job %d %s.%s%s", job.ID, state, advice, job.fileNote())
}
