// Package walker visits the files of a tree on all cores, selects them by
// ripgrep's rules, and releases what the visitors wrote in path order.
//
// Below an operand everything is opened relative to its folder's handle, and no
// link is followed but through the workspace, so a walk cannot leave the root.
package walker

import (
	"context"
	"io/fs"
	"path/filepath"
	"sync/atomic"

	"adze/internal/base/ignore"
	"adze/internal/base/workspace"
)

// Options say which entries a walk visits. The zero value visits every regular file that is not hidden.
type Options struct {
	Hidden        bool
	SkipVCS       bool // leave out .git and its kin, whatever other rules say
	Follow        bool // links
	OneFileSystem bool
	MaxDepth      *int   // an operand is at depth 0
	MaxSize       *int64 // of a file that is not an operand
	Ignore        Ignore

	Globs *ignore.Set // as ripgrep's -g: they decide before any other rule
	Types *Types

	// Narrow is asked once in each folder, and what it returns is asked about each
	// entry there: false drops the entry, whatever other rules say. The folder is
	// given relative to its operand, and as it would be typed in the workspace's folder.
	// The name is valid only during the call.
	Narrow func(fromOperand, typed string) func(name string, isDir bool) bool

	// FollowNamed says which links to follow, although Follow is off. Its arguments are as Narrow's.
	FollowNamed func(fromOperand, name string) bool

	// Guide is asked about each operand that is a folder, by its real path with a slash at the
	// end. What it returns, unless nil, lists that folder and those below it for the walk.
	Guide func(operand string) func(Listing) error

	// OnChanged, if set, is called for each file that a guide would have spared had it not changed.
	OnChanged func()

	Everything bool        // visit folders, links and special files too
	Links      bool        // visit the links that are not followed too
	MarkHidden bool        // visit what only Hidden would select too, marked as such
	Ignored    bool        // visit what ignore rules dropped too, marked as such
	Output     fs.FileInfo // the file that results go to, which must not be searched

	Count *atomic.Int64 // if set, the entries that pass the rules are added to it

	Threads int // 0 is one for each core
}

// Ignore says which ignore rules hold.
type Ignore struct {
	Names   []string // of files with rules for their folder, such as ".ignore"; each starts with a dot, and the first ranks highest
	Git     bool     // .gitignore
	Exclude bool     // .git/info/exclude
	Global  bool     // git's core.excludesFile
	Parents bool     // the folders above an operand count too
	Repo    Repo
	AsGit   bool // see git.go
	Fold    bool
	Extra   []*ignore.Set // ranked below all others; the last ranks highest

	Folders []string // names of folders that count as ignored
	Marker  string   // a folder that holds a file of this name counts as ignored
}

// Repo says what a git repository means to git's rules.
type Repo uint8

// The meanings.
const (
	RepoRequired   Repo = iota // they hold within a repository, up to its top
	RepoOptional               // they hold outside one too
	RepoIrrelevant             // they hold everywhere, and across a repository's top
)

// An Operand is a file or folder to walk.
type Operand struct {
	Path string
	As   string // how results spell Path, if not as it is
	Bare bool   // leave Path out of the paths below it, as for a "." that the user did not type

	Found bool // a file that an earlier walk found, and the user did not name; it is at depth 1
}

// A Batch holds what a visitor wrote until it is that output's turn.
type Batch interface {
	Size() int // the memory that it holds, or 0 if there is nothing to emit
	Reset()
}

// A Job is the work to do on each entry.
type Job[B Batch] struct {
	NewBatch func() B

	// NewVisitor is called once for each worker, never concurrently. The entry is valid only during a visit.
	NewVisitor func(*Output[B]) func(*Entry)

	// Emit gets the batches in path order, one at a time. An error ends the walk.
	Emit func(B) error

	Cheap bool // a visit reads no file, so a worker takes many at once
}

// Walk runs job on the operands in turn. It returns Emit's error, or else that
// of ctx; when ctx ends, what was already written is still emitted.
func Walk[B Batch](ctx context.Context, ws *workspace.Workspace, operands []Operand, opts Options, job Job[B]) error {
	w := &walk{ctx: ctx, ws: ws, Options: opts, pace: readingPace, workDir: withSlash(filepath.ToSlash(ws.Dir()))}
	if job.Cheap {
		w.pace = cheapPace
	}
	if opts.Output != nil && opts.Output.Mode().IsRegular() {
		w.output = infoOf(opts.Output)
	}
	steps := make([]step, len(operands))
	for i := range operands {
		steps[i].operand = &operands[i]
	}
	defer closeFinished()
	if err := schedule(w, steps, job); err != nil {
		return err
	}
	return ctx.Err()
}
