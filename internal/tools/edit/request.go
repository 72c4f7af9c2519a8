package edit

import (
	"context"

	"adze/internal/tool"
)

// MaxPatchBytes is the size of the largest patch, or list of edits.
const MaxPatchBytes = 256 << 20

// The subcommands of edit, and the other commands that change files, as results name them.
const (
	ActionCreate   = "create"
	ActionReplace  = "replace"
	ActionInsert   = "insert"
	ActionMulti    = "multi"
	ActionSub      = "sub"
	ActionInstruct = "instruct"
	ActionWrite    = "write"
	ActionPatch    = "patch"
	ActionUndo     = "undo"
	ActionRedo     = "redo"
)

// Flags are what every request to change files has.
type Flags struct {
	tool.Subcommand
	DryRun   bool   `json:"dry-run,omitempty"`
	NoUndo   bool   `json:"no-undo,omitempty"`
	Force    bool   `json:"force,omitempty"`
	Encoding string `json:"encoding,omitempty"`
	Stat     bool   `json:"stat,omitempty"` // counts by file, in place of diffs

	// Unread lifts a toolset's rule that a file is read before it is changed, for a change that finds its own files.
	Unread bool `json:"-"`
	// Shield, if set, gives the context for the writing, in which a signal must not simply end the process.
	Shield func(context.Context) (context.Context, context.CancelFunc) `json:"-"`
}

// ReadsOnly lets a dry run through in read-only mode.
func (f Flags) ReadsOnly() bool { return f.DryRun }

// ReplaceRequest puts New in place of Old.
type ReplaceRequest struct {
	Flags
	Path  string `json:"path"`
	Old   string `json:"old"`
	New   string `json:"new"`
	All   bool   `json:"all,omitempty"`
	Count int    `json:"count,omitempty"` // 0 is once
	Exact bool   `json:"exact,omitempty"`
}

// InsertRequest puts lines after Line; 0 is the top.
type InsertRequest struct {
	Flags
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

// WriteRequest gives a file exactly Text.
type WriteRequest struct {
	Flags
	Path string `json:"path"`
	Text string `json:"text"`
}

// CreateRequest is a WriteRequest for a file that must not exist.
type CreateRequest WriteRequest

// PatchRequest applies the patch in Text, or if that is empty, in the file Path.
// With an Operation of the Responses API, Text is its diff and Path its file.
type PatchRequest struct {
	Flags
	Path      string `json:"path,omitempty"`
	Text      string `json:"text"`
	Operation string `json:"operation,omitempty"`
	Strip     *int   `json:"strip,omitempty"`
	Reverse   bool   `json:"reverse,omitempty"`

	// TextFrom is the file that Text was read from. If a hook names another, that one is read.
	TextFrom string `json:"-"`
	// Piped says that Text was read from stdin.
	Piped bool `json:"-"`
}

// UndoRequest takes back, or brings back, the latest change to the file Path or under the folder Path.
// Without one, that is the session's latest under the workspace's folder.
type UndoRequest struct {
	Flags
	Path string `json:"path,omitempty"`
	List bool   `json:"list,omitempty"` // only list the changes
}

// ReadsOnly lets a list or a dry run through in read-only mode.
func (r UndoRequest) ReadsOnly() bool { return r.DryRun || r.List }
