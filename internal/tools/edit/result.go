package edit

import (
	"slices"
	"time"

	"adze/internal/tools/read"
)

// Result is what a change did, or in a dry run would do.
type Result struct {
	Action       string       `json:"action"`
	DryRun       bool         `json:"dry_run,omitempty"`
	Stat         bool         `json:"stat,omitempty"`  // the files have counts, and no diffs
	Edits        int          `json:"edits,omitempty"` // that were asked for
	Files        []FileChange `json:"files"`
	TotalFiles   int          `json:"total_files"` // those left out by a cut too
	Replacements int          `json:"replacements,omitempty"`
	Truncated    bool         `json:"truncated,omitempty"` // files, diffs or snippets were cut
	Notes        []string     `json:"notes,omitempty"`

	History []UndoStep `json:"history,omitzero"` // not nil if that is all that was asked for

	showsSnippets bool // the style shows those, and not the diffs
}

// Landed reports whether files may have been written.
func (r *Result) Landed() bool { return !r.DryRun && r.TotalFiles > 0 }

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
	Path         string         `json:"path"`
	From         string         `json:"from,omitempty"` // where it was moved from
	Status       FileStatus     `json:"status"`
	Replacements int            `json:"replacements,omitempty"`
	LinesAdded   int            `json:"lines_added,omitempty"`
	LinesRemoved int            `json:"lines_removed,omitempty"`
	Loose        bool           `json:"loose,omitempty"` // a match passed over white space
	Fuzz         int            `json:"fuzz,omitempty"`
	Diff         string         `json:"diff,omitempty"` // a patch that was applied has none
	Snippets     []read.Snippet `json:"snippets,omitempty"`

	hunks *comparison // if set, Diff is only the header, and WriteDiff gives all
}

// An UndoStep is a change that can be undone.
type UndoStep struct {
	Time    time.Time    `json:"time"`
	Command string       `json:"command"`
	Session string       `json:"session,omitempty"`
	Files   []FileChange `json:"files"`
}

// Differs reports whether any file is, or would be, other than it was.
func (r *Result) Differs() bool {
	return r.TotalFiles > len(r.Files) || slices.ContainsFunc(r.Files, func(f FileChange) bool { return f.Status != Unchanged })
}
