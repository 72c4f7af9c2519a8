// Package editor changes files without damaging them. A change touches only the
// bytes asked for, lands whole or not at all, and can be undone by another process.
//
// Begin a Change, make any number of edits, which are held in memory, and Commit it.
package editor

import (
	"context"
	"io/fs"
	"os"
	"strings"
	"sync"

	"adze/editor/internal/journal"
	"adze/editor/internal/text"
	"adze/internal/base/fault"
	"adze/internal/base/textfile"
	"adze/internal/base/workspace"
)

// MaxSize is the size of the largest file that can be changed.
const MaxSize = journal.MaxSize

// Options say how a change is made.
type Options struct {
	Command string // names the change in the history
	DryRun  bool   // take no lock, and write nothing
	NoUndo  bool   // keep no record, and go ahead even if none can be stored

	// Guard, if set, can refuse the change of a regular file, given its present content.
	Guard func(workspace.Path, []byte) error
}

// A Change is edits that land together. It belongs to one goroutine.
// After an edit fails, the change must not be committed.
type Change struct {
	ws       *workspace.Workspace
	opts     Options
	tree     *journal.Tree
	journal  *journal.Journal
	plan     journal.Plan
	notes    []string
	recovery journal.Recovery

	mu     sync.Mutex       // guards files, which is filled on all cores
	files  map[string]*file // by their real paths
	inodes map[[2]uint64]*file
	order  []*file

	lockFolder   sync.Once
	unlockFolder func()
}

// A file is one that a change has read.
type file struct {
	*journal.File
	from         *file // where it was moved from
	moved        bool  // away
	named        bool  // an edit was aimed at it, even if that changed nothing
	replacements int
	loose        bool
	fuzz         int
}

// Begin waits for the user's other changes to end, and takes back any that were
// cut short. It holds off new ones until Close.
func Begin(ctx context.Context, ws *workspace.Workspace, opts Options) (*Change, error) {
	c := &Change{
		ws: ws, opts: opts, tree: journal.NewTree(ws), plan: journal.Plan{Command: opts.Command, NoUndo: opts.NoUndo},
		files: map[string]*file{}, inodes: map[[2]uint64]*file{}, unlockFolder: func() {},
	}
	if opts.DryRun {
		return c, nil
	}
	var err error
	if c.journal, err = journal.Open(ctx); err != nil {
		return nil, err
	}
	c.recovery = c.journal.Recover(ws)
	c.notes = c.recovery.Notes
	return c, nil
}

// Close ends the change. Unless it was committed, its edits are dropped.
func (c *Change) Close() {
	c.unlockFolder()
	if c.journal != nil {
		c.journal.Close()
	}
}

// Notes returns what the user should know besides the result, even after a failure.
func (c *Change) Notes() []string { return c.notes }

// A File is what a change does to one path.
type File struct {
	Path          workspace.Path
	From          *workspace.Path // where it was moved from; Before is then that file's
	Before, After Version

	Replacements int
	Loose        bool // a match passed over differences in white space
	Fuzz         int  // how loosely an envelope matched, as the Responses API's tools count it
}

// A Version is a file at one time.
type Version struct {
	Exists bool
	Mode   fs.FileMode
	Data   []byte // of a link, its target
}

// Text returns the content as UTF-8 if it is UTF-16, and else as it is. ok is false for a binary file.
func (v Version) Text() (content []byte, ok bool) {
	body, form := textfile.Decode(v.Data)
	content = v.Data
	if form.Converted() {
		content = body
	}
	return content, !text.Binary(body)
}

func versionOf(s journal.State) Version {
	if s.Kind == journal.Link {
		return Version{true, fs.ModeSymlink, s.Data}
	}
	return Version{s.Exists(), s.Mode, s.Data}
}

// Commit writes the change, unless it is a dry run, and returns its files in the order in which they were first named.
func (c *Change) Commit(ctx context.Context) ([]File, error) {
	c.settleMoves()
	for _, f := range c.order {
		f.settleMode()
		if f.Changed() {
			c.plan.Files = append(c.plan.Files, f.File)
		}
	}
	if err := c.plan.Check(); err != nil {
		return nil, err
	}
	if !c.opts.DryRun && !c.plan.Empty() {
		if err := c.journal.Commit(ctx, c.ws, &c.plan); err != nil {
			return nil, err
		}
		for _, f := range c.plan.Files {
			if f.Parted() {
				c.notes = append(c.notes, f.From.Path.Given+" could not be linked to its new name, so its other hard links keep the old content.")
			}
		}
	}
	return c.report(), nil
}

// settleMode treats a new file in place of a deleted one as a change of that file. Its mode
// could not be left to the umask: a write in place meets none, and undo must know the result.
func (f *file) settleMode() {
	if f.Before.Kind != journal.Regular || f.After.Kind != journal.Regular || f.After.Owner != nil {
		return
	}
	mode := f.Before.Mode & f.After.Mode & 0o666
	if f.After.Mode&0o100 != 0 {
		mode = executable(mode)
	}
	f.After.Mode, f.After.Owner, f.After.Attrs = mode, f.Before.Owner, f.Before.Attrs
}

// executable lets those who may read a file run it.
func executable(mode fs.FileMode) fs.FileMode { return mode | mode&0o444>>2 }

// settleMoves keeps the moves of a file that was there to a path that was free.
// In a swap or a chain, it is plainer to say what became of each path.
func (c *Change) settleMoves() {
	for _, f := range c.order {
		from := f.from
		if from == nil || f.Before.Exists() || !f.After.Exists() || from.After.Exists() || !from.Before.Exists() || from.moved {
			continue
		}
		f.From, from.moved = from.File, true
	}
}

func (c *Change) report() []File {
	var files []File
	for _, f := range c.order {
		if f.moved || !f.Changed() && (!f.named || !f.After.Exists()) {
			continue
		}
		r := File{f.Path, nil, versionOf(f.Before), versionOf(f.After), f.replacements, f.loose, f.fuzz}
		if f.From != nil {
			r.From, r.Before = &f.From.Path, versionOf(f.From.Before)
		}
		files = append(files, r)
	}
	return files
}

// load returns what stands at p, as the change has it so far.
func (c *Change) load(p workspace.Path) (*file, error) {
	if err := c.checkSettled(p); err != nil {
		return nil, err
	}
	c.mu.Lock()
	f := c.files[p.Real]
	c.mu.Unlock()
	if f != nil {
		return f, nil
	}
	if !c.opts.DryRun {
		c.lockFolder.Do(func() { c.unlockFolder = c.tree.LockFolder(p.Real) })
	}
	read, err := c.tree.Read(p)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.files[p.Real] == nil {
		c.files[p.Real] = &file{File: read}
	}
	return c.files[p.Real], nil
}

// checkSettled refuses a file of an interrupted change that could not be taken back.
func (c *Change) checkSettled(p workspace.Path) error {
	if err := c.recovery.Stuck[p.Real]; err != nil {
		return fault.New(fault.Conflict, "%s: %w", p.Given, err)
	}
	return nil
}

// claim checks that f may be changed, and makes it a part of the change.
func (c *Change) claim(f *file) error {
	if f.named {
		return nil
	}
	if f.Before.Kind == journal.Regular {
		if f.Before.Mode&0o222 == 0 {
			return fault.New(fault.Denied, "%s is write-protected (mode %04o), so nothing was changed; if it is meant to change, chmod u+w it first", f.Path.Given, uint32(f.Before.Mode.Perm()))
		}
		if c.opts.Guard != nil {
			if err := c.opts.Guard(f.Path, f.Before.Data); err != nil {
				return err
			}
		}
	}
	f.named, c.order = true, append(c.order, f)
	return nil
}

// open returns the file that name leads to, which is not a folder, and need not exist.
func (c *Change) open(name string) (*file, error) {
	p, err := c.ws.Resolve(name)
	if err != nil {
		return nil, err
	}
	f, err := c.load(p)
	if err != nil {
		return nil, err
	}
	if f.After.Kind == journal.Folder || namesFolder(name) {
		return nil, workspace.Regular(name, fs.ModeDir)
	}
	if !f.Before.Exists() {
		// What /dev/stdin and its like lead to has no path.
		if info, err := os.Stat(p.Abs); err == nil && !info.Mode().IsRegular() {
			return nil, workspace.Regular(name, info.Mode())
		}
	}
	return c.firstName(f), nil
}

func namesFolder(name string) bool {
	return strings.HasSuffix(name, "/") || strings.HasSuffix(name, "/.")
}

// firstName returns the first of a file's hard links that was met, so that edits through two names add up.
func (c *Change) firstName(f *file) *file {
	id := f.Inode()
	if id == [2]uint64{} {
		return f
	}
	if c.inodes[id] == nil {
		c.inodes[id] = f
	}
	return c.inodes[id]
}

// editText gives an existing text file the result of edit.
func (c *Change) editText(name string, edit func(f *file, body []byte) ([]byte, error)) error {
	f, err := c.open(name)
	if err != nil {
		return err
	}
	if !f.After.Exists() {
		return &PathError{Path: name, Kind: fault.NotFound}
	}
	body, form := textfile.Decode(f.After.Data)
	if text.Binary(body) {
		return errBinary(name)
	}
	if err := c.claim(f); err != nil {
		return err
	}
	if body, err = edit(f, body); err != nil {
		return err
	}
	f.After.Data, err = encode(name, body, form)
	return err
}

func encode(name string, body []byte, form textfile.Form) ([]byte, error) {
	content, err := form.Encode(body)
	if err != nil {
		return nil, fault.New(fault.Invalid, "%s: %w", name, err)
	}
	return content, nil
}

func newFile(content []byte) journal.State {
	return journal.State{Kind: journal.Regular, Mode: 0o666, Data: content}
}

// Write gives a file exactly this content, and makes it and its folders if need be.
func (c *Change) Write(name string, content []byte) error {
	f, err := c.open(name)
	if err != nil {
		return err
	}
	if err := c.claim(f); err != nil {
		return err
	}
	if !f.After.Exists() {
		f.After = newFile(nil)
	}
	f.After.Data = content
	return nil
}

// Create is Write, but refuses a name that is taken, even by a link that leads nowhere.
func (c *Change) Create(name string, content []byte) error {
	p, err := c.ws.Resolve(name)
	if err == nil {
		p, err = c.ws.ResolveLink(name)
	}
	if err != nil {
		return err
	}
	if _, err := os.Lstat(p.Real); err == nil || c.files[p.Real] != nil && c.files[p.Real].After.Exists() {
		return &PathError{Path: name, Kind: fault.Exists}
	}
	return c.Write(name, content)
}
