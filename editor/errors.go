package editor

import (
	"fmt"
	"strconv"
	"strings"

	"adze/internal/base/fault"
)

// ErrSameText refuses a replacement that would change nothing.
var ErrSameText error = sameTextError{}

type sameTextError struct{}

func (sameTextError) Code() fault.Code { return fault.Invalid }
func (sameTextError) Error() string {
	return "the old and the new text are the same, so there is nothing to change"
}

// A PathError is a file that must exist and does not, or must not and does.
type PathError struct {
	Path string
	Kind fault.Code // fault.NotFound or fault.Exists
	Near []string   // names that may have been meant, if the caller knows any
}

func (e *PathError) Code() fault.Code { return e.Kind }

func (e *PathError) Error() string {
	if e.Kind == fault.Exists {
		return e.Path + " already exists, so nothing was changed; edit it, overwrite it with write, or choose another name"
	}
	return e.Path + ": no such file. " + e.Advice()
}

// Advice says what to do about a missing file.
func (e *PathError) Advice() string {
	if len(e.Near) > 0 {
		return "Did you mean " + strings.Join(e.Near, ", or ") + "?"
	}
	return "Check the path, or create the file."
}

func errBinary(name string) error {
	return fault.New(fault.Binary, "%s is a binary file (it holds a NUL byte), so it cannot be edited as text; write can replace it whole", name)
}

// A NoMatchError is an old text that is not in its file.
type NoMatchError struct {
	Path, Old string
	Nearest   string // the numbered lines that are most like it, if any are
	hint      string // a likely cause, if one is known
}

func (*NoMatchError) Code() fault.Code { return fault.NoMatch }

func (e *NoMatchError) Error() string {
	return e.Path + ": the old text was not found, so nothing was changed. " + e.Advice()
}

// Advice says how to get a match.
func (e *NoMatchError) Advice() string { return strings.TrimSpace(e.hint + " " + advice(e.Nearest)) }

func advice(nearest string) string {
	if nearest == "" {
		return "Nothing in the file is much like it; read the file again."
	}
	return "The nearest text is:\n" + nearest
}

// An AmbiguousError is an old text that does not occur as often as it should.
type AmbiguousError struct {
	Path, Old   string
	Found, Want int   // Found counts occurrences that overlap too
	Lines       []int // where the first few start, counted from 1
	Overlap     bool  // some overlap
	Loose       bool  // they match only if white space is passed over
}

func (*AmbiguousError) Code() fault.Code { return fault.Ambiguous }

func (e *AmbiguousError) Error() string {
	found := fmt.Sprintf("%s: the old text occurs %s (%s)", e.Path, times(e.Found), e.Where())
	switch {
	case e.Loose:
		return found + ", each time with other white space, so nothing was changed; copy it exactly, or add nearby text to single one out"
	case e.Want > 1 && e.Found == e.Want:
		return found + ", but these overlap, so nothing was changed; choose a text that does not overlap itself"
	case e.Want > 1:
		return fmt.Sprintf("%s and not %s, so nothing was changed; mend the text or the count, or pass --all", found, times(e.Want))
	}
	return found + ", so nothing was changed; add nearby text to single one out, or pass --all"
}

// Where lists the lines, as in "lines 3, 8".
func (e *AmbiguousError) Where() string { return lineList(e.Lines, e.Found) }

func times(n int) string {
	if n == 1 {
		return "once"
	}
	return strconv.Itoa(n) + " times"
}

// lineList words the first lines of total.
func lineList(lines []int, total int) string {
	list := strings.ReplaceAll(strings.Trim(fmt.Sprint(lines), "[]"), " ", ", ")
	switch {
	case total > len(lines):
		return fmt.Sprintf("lines %s and %d more", list, total-len(lines))
	case len(lines) == 1:
		return "line " + list
	}
	return "lines " + list
}

// A LineError is a line number that its file does not have.
type LineError struct {
	Path        string
	Line, Lines int
}

func (*LineError) Code() fault.Code { return fault.Invalid }

func (e *LineError) Error() string {
	return fmt.Sprintf("%s has no line %d, so nothing was changed; give a line from 0 (the top) to %d (the end)", e.Path, e.Line, e.Lines)
}

// A HunkError is a hunk of a patch that cannot be applied.
type HunkError struct {
	Path    string
	Hunk    int    // counted from 1 within its file; 0 for a binary patch
	Old     string // its context and removed lines
	Anchor  string // set if this is what was not found
	AtEnd   bool   // it had to stand at the end of the file
	From    int    // lines passed before the search began
	Nearest string // the numbered lines that are most like what was not found

	code    fault.Code
	message string
}

// Code is no_match, ambiguous, or conflict for a hunk that was already applied.
func (e *HunkError) Code() fault.Code { return e.code }
func (e *HunkError) Error() string    { return e.message }

// A NoHistoryError is a file or folder with no step to undo, or to redo.
type NoHistoryError struct {
	Path      string
	Direction Direction
	Session   string // if only its steps were looked for
}

func (*NoHistoryError) Code() fault.Code { return fault.NotFound }

func (e *NoHistoryError) Error() string {
	switch {
	case e.Session != "":
		return fmt.Sprintf("nothing to %s for this session in %s; to %[1]s what another did, name its file", e.Direction, e.Path)
	case e.Direction == Redo:
		return "nothing to redo for " + e.Path + "; redo brings back only what an undo or a recovery overwrote"
	}
	return "nothing to undo for " + e.Path + "; only changes made by adze are kept, and undo --list shows them"
}
