package ops

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode/utf8"

	"adze/internal/base/fault"
)

// MaxPatchBytes is the size of the largest patch, or list of edits.
const MaxPatchBytes = 256 << 20

// The subcommands of edit, and the other commands that change files, as results name them.
const (
	ActionView    = "view"
	ActionCreate  = "create"
	ActionReplace = "replace"
	ActionInsert  = "insert"
	ActionMulti   = "multi"
	ActionSub     = "sub"
	ActionWrite   = "write"
	ActionPatch   = "patch"
	ActionUndo    = "undo"
)

// ChangeFlags are what every request to change files has.
type ChangeFlags struct {
	Action string `json:"action,omitempty"` // edit's subcommand, which the operation fills in for hooks
	DryRun bool   `json:"dry-run,omitempty"`
	NoUndo bool   `json:"no-undo,omitempty"`
}

// ReplaceRequest puts New in place of Old.
type ReplaceRequest struct {
	ChangeFlags
	Path  string `json:"path"`
	Old   string `json:"old"`
	New   string `json:"new"`
	All   bool   `json:"all,omitempty"`
	Count int    `json:"count,omitempty"` // 0 is once
	Exact bool   `json:"exact,omitempty"`
}

// InsertRequest puts lines after Line; 0 is the top.
type InsertRequest struct {
	ChangeFlags
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

// WriteRequest gives a file exactly Text.
type WriteRequest struct {
	ChangeFlags
	Path string `json:"path"`
	Text string `json:"text"`
}

// CreateRequest is a WriteRequest for a file that must not exist.
type CreateRequest WriteRequest

// MultiRequest makes replacements in order, all or none.
type MultiRequest struct {
	ChangeFlags
	Path  string `json:"path,omitempty"` // of the edits that name none
	Edits []Edit `json:"edits"`
}

// An Edit is one replacement of several.
type Edit struct {
	Path  string `json:"path,omitempty"`
	Old   string `json:"old"`
	New   string `json:"new"`
	All   bool   `json:"all,omitempty"`
	Count int    `json:"count,omitempty"`
	Exact bool   `json:"exact,omitempty"`
}

// ParseEdits reads a JSON array of edits. It refuses what would be taken for a deletion: a misspelt or missing "new".
func ParseEdits(data []byte) ([]Edit, error) {
	if !utf8.Valid(data) { // the JSON decoder would change those bytes in silence
		return nil, fault.New(fault.Invalid, "the edits are not valid UTF-8, which JSON must be; for text in another encoding, use edit replace")
	}
	var given []struct {
		Edit
		New *string `json:"new"`
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&given)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("a JSON %s is out of place, near byte %d", wrong.Value, wrong.Offset)
	} else if _, end := decoder.Token(); err == nil && !errors.Is(end, io.EOF) {
		err = errors.New("more follows the array")
	}
	if err != nil {
		return nil, fault.New(fault.Invalid, `the edits cannot be read (%s); give a JSON array such as [{"path":"a.go","old":"x","new":"y","all":false}]`, strings.TrimPrefix(err.Error(), "json: "))
	}
	edits := make([]Edit, len(given))
	for i, e := range given {
		if e.New == nil {
			return nil, &EditError{i + 1, fault.New(fault.Invalid, `"new" is missing; to delete the old text, give "new":""`)}
		}
		edits[i] = e.Edit
		edits[i].New = *e.New
	}
	return edits, nil
}

// An EditError is the failure of one edit of several.
type EditError struct {
	Index int // counted from 1
	Err   error
}

func (e *EditError) Error() string { return fmt.Sprintf("edit %d: %v", e.Index, e.Err) }
func (e *EditError) Unwrap() error { return e.Err }

// PatchRequest applies the patch in Text, or if that is empty, in the file Path.
// With an Operation of the Responses API, Text is its diff and Path its file.
type PatchRequest struct {
	ChangeFlags
	Path      string `json:"path,omitempty"`
	Text      string `json:"text"`
	Operation string `json:"operation,omitempty"`
	Strip     *int   `json:"strip,omitempty"`
	Reverse   bool   `json:"reverse,omitempty"`
}

// UndoRequest takes back the latest change to the file Path, or under the folder Path or the workspace's.
type UndoRequest struct {
	ChangeFlags
	Path  string `json:"path,omitempty"`
	Force bool   `json:"force,omitempty"`
	List  bool   `json:"list,omitempty"` // only list the changes
}

// ChangeView is what a style needs of a change.
type ChangeView struct {
	Capped  bool // cut as the agent styles do
	Context int  // give snippets, with this many lines either side of a change

	// Shield, if set, gives the context for the writing, in which a signal must not simply end the process.
	Shield func(context.Context) (context.Context, context.CancelFunc)
}

// ChangeResult is what a change did, or in a dry run would do.
type ChangeResult struct {
	Action       string       `json:"action"`
	DryRun       bool         `json:"dry_run,omitempty"`
	Edits        int          `json:"edits,omitempty"` // that were asked for
	Files        []FileChange `json:"files"`
	TotalFiles   int          `json:"total_files"` // those left out by a cut too
	Replacements int          `json:"replacements,omitempty"`
	Truncated    bool         `json:"truncated,omitempty"` // files, diffs or snippets were cut
	Notes        []string     `json:"notes,omitempty"`

	History []UndoStep `json:"history,omitzero"` // not nil if that is all that was asked for
}

// A FileStatus is what became of a file.
type FileStatus string

// The statuses. A file that was moved is Modified.
const (
	Added     FileStatus = "added"
	Modified  FileStatus = "modified"
	Deleted   FileStatus = "deleted"
	Unchanged FileStatus = "unchanged"
)

// A FileChange is one file of a change.
type FileChange struct {
	Path         string     `json:"path"`
	From         string     `json:"from,omitempty"` // where it was moved from
	Status       FileStatus `json:"status"`
	Replacements int        `json:"replacements,omitempty"`
	Loose        bool       `json:"loose,omitempty"` // a match passed over white space
	Fuzz         int        `json:"fuzz,omitempty"`
	Diff         string     `json:"diff,omitempty"` // a patch that was applied has none
	Snippets     []Snippet  `json:"snippets,omitempty"`
}

// A Snippet is some lines of a file as it now is, as the agent styles show lines.
type Snippet struct {
	StartLine int    `json:"start_line"`
	Text      string `json:"text"`
}

// An UndoStep is a change that can be undone.
type UndoStep struct {
	Time    time.Time    `json:"time"`
	Command string       `json:"command"`
	Files   []FileChange `json:"files"`
}

// A NotedError is a failure, and notes on what was done all the same.
type NotedError struct {
	Err   error
	Notes []string
}

func (e *NotedError) Error() string { return e.Err.Error() + e.Suffix() }
func (e *NotedError) Unwrap() error { return e.Err }

// Suffix returns the notes, each after a newline.
func (e *NotedError) Suffix() string { return "\n(" + strings.Join(e.Notes, ")\n(") + ")" }
