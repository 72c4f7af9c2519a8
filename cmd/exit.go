package cmd

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"adze/internal/base/fault"
	"adze/internal/tool"
)

// A status ends a command that has said all it has to say, with this exit status.
type status int

const (
	nothingFound status = 1
	failed       status = 2
)

func (s status) Error() string { return "exit status " + strconv.Itoa(int(s)) }

// failureStatus is the annotation of a command whose own failures exit with a status other than 2.
const failureStatus = "failure-status"

// finish flushes the output, reports err, and returns the exit status.
func (a *app) finish(ran *cobra.Command, args []string, err error) int {
	a.endProgress()
	if flushErr := a.out.Flush(); flushErr != nil && (err == nil || isStatus(err)) {
		err = fault.Path("stdout", flushErr)
	}
	if err == nil || errors.Is(err, syscall.EPIPE) {
		return 0
	}
	if a.landed && !isStatus(err) {
		fmt.Fprintf(a.stderr, "adze: the change was made, but its result could not be printed (%v)\n", err)
		return 0
	}
	if s, ok := errors.AsType[status](err); ok {
		return int(s)
	}
	if errors.As(err, new(usageError)) || ran == nil {
		// Parsing may have stopped short of the flag.
		a.json = a.json || slices.Contains(args, "--json")
		err = fault.New(fault.Invalid, "%w", err)
	}
	a.report(ran, err)
	if ran != nil && ran.Annotations[failureStatus] != "" {
		code, _ := strconv.Atoi(ran.Annotations[failureStatus])
		return code
	}
	return int(failed)
}

func isStatus(err error) bool { return errors.As(err, new(status)) }

// report prints err on stderr, and under --json on stdout too, except for grep, whose stdout is ripgrep's.
func (a *app) report(ran *cobra.Command, err error) {
	a.warn(err)
	if !a.json || ran != nil && ran.Name() == "grep" {
		return
	}
	_ = writeJSON(a.stdout, struct {
		Error tool.Failure `json:"error"`
	}{tool.FailureOf(err)})
}

// warn prints err on stderr in the words of the style in force.
func (a *app) warn(err error) {
	text := "adze: " + strings.TrimSuffix(a.style.ErrorText(err), "\n") + "\n"
	if a.style.Agent {
		text = strings.ToValidUTF8(text, "\uFFFD")
	}
	if a.env != nil && a.env.Capped() {
		text = a.env.Bound(text)
	}
	fmt.Fprint(a.messages, text)
}

// warnOfPath is warn for one of many paths. In an agent style only the first few are named, so that they cannot fill the budget.
func (a *app) warnOfPath(err error) {
	const most = 20
	switch n := a.troubles.Add(1); {
	case !a.style.Agent || n <= most:
		a.warn(err)
	case n == most+1:
		a.warn(errors.New("more paths failed, and are not named"))
	}
}

// A usageError is a mistake in the command line.
type usageError struct {
	error
	command string
}

func (e usageError) Error() string {
	if errors.As(e.error, new(guessError)) {
		return e.error.Error()
	}
	return fmt.Sprintf("%v; see '%s --help'", e.error, e.command)
}

func flagError(c *cobra.Command, err error) error { return usageError{err, c.CommandPath()} }

// operands checks that a command has from least to most operands; a negative most is no bound.
func operands(least, most int) cobra.PositionalArgs {
	return func(c *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return flagError(c, fmt.Errorf("an operand is missing from '%s'", usage(c)))
		case most >= 0 && len(args) > most:
			return flagError(c, fmt.Errorf("%q is one operand too many for '%s'", args[most], usage(c)))
		}
		return nil
	}
}
