// Package editor changes files without damaging them. A change touches only the
// bytes asked for, lands whole or not at all, and can be undone by another process.
//
// Begin a Change, make any number of edits, which are held in memory, and Commit it.
package editor

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding"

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
	Session string // whose change it is, if anyone's
	DryRun  bool   // take no lock, and write nothing
	NoUndo  bool   // keep no record, and go ahead even if none can be stored

	Encoding encoding.Encoding // of the files that have no byte-order mark; nil if none is named
	// Agent says that the new text is a model's, which has seen the files only as read shows them.
	// What read hid is then kept, and what it put in is refused.
	Agent bool
	Force bool // overrides the refusals that rest on a judgement, and a conflict of undo or redo

	// Guard, if set, can refuse the change of a regular file, given its present content.
	Guard func(workspace.Path, []byte) error
	// CheckSeen, if set, can refuse a model to overwrite a file.
	CheckSeen func(workspace.Path) error
	// Notify, if set, is told at once of a wait for a lock. Otherwise that is one of the notes.
	Notify func(string)
}

// A Change is edits that land together. It belongs to one goroutine.
// After an edit fails, the change must not be committed.
type Change struct {
	ctx      context.Context // ends a wait for a lock
	ws       *workspace.Workspace
	opts     Options
	tree     *journal.Tree
	journal  *journal.Journal
	plan     journal.Plan
	notes    []string
	recovery journal.Recovery
	stepping bool // it is an undo or a redo
	prepared bool

	mu     sync.Mutex       // guards files, which is filled on all cores
	files  map[string]*file // by their real paths
	inodes map[[2]uint64]*file
	order  []*file

	lookalikes   map[string]map[string]string // by folder
	unlockFolder func()                       // nil until a folder is locked
}

// A file is one that a change has read.
type file struct {
	*journal.File
	from         *file // where it was moved from
	moved        bool  // away
	named        bool  // an edit was aimed at it, even if that changed nothing
	replacements int
	rewritten    bool
	loose        bool
	fuzz         int
}

// Begin starts a change. Each edit first waits for other changes in its files' projects to
// end, and takes back any that were cut short. New ones are then held off until Close.
func Begin(ctx context.Context, ws *workspace.Workspace, opts Options) (*Change, error) {
	c := &Change{
		ctx: ctx, ws: ws, opts: opts, tree: journal.NewTree(ws), plan: journal.Plan{Command: opts.Command, Session: opts.Session, NoUndo: opts.NoUndo},
		files: map[string]*file{}, inodes: map[[2]uint64]*file{}, lookalikes: map[string]map[string]string{},
	}
	if opts.DryRun {
		c.journal = journal.View()
	} else {
		c.journal = journal.Open()
	}
	c.journal.Waiting = c.waiting
	return c, context.Cause(ctx)
}

func (c *Change) waiting(folder string) {
	if c.opts.Notify == nil {
		c.notes = append(c.notes, "This change had to wait for the lock of "+folder+".")
		return
	}
	c.opts.Notify("Waiting for another change to release the lock of " + folder + ".")
}

// lock must be called for files before they are read: at best once, since two changes that add to their locks can wait for each other.
func (c *Change) lock(paths ...workspace.Path) error {
	var files []string
	for _, p := range paths {
		if c.files[p.Real] == nil {
			files = append(files, p.Real)
		}
	}
	if c.opts.DryRun || files == nil {
		return nil
	}
	if err := c.journal.Lock(c.ctx, c.ws, files, &c.recovery); err != nil {
		return err
	}
	if c.unlockFolder == nil {
		c.unlockFolder = c.tree.LockFolder(files[0], c.waiting)
		c.tree = journal.NewTree(c.ws) // folders may have come or gone during the wait
	}
	return nil
}

// Recover takes back the changes that were cut short in or below paths, which are without links.
// Call it before looking through a tree for the files to change.
func (c *Change) Recover(paths ...string) error {
	if c.opts.DryRun {
		return nil
	}
	return c.journal.Recover(c.ctx, c.ws, journal.Scope{Paths: paths, Nested: true}, &c.recovery)
}

// Close ends the change. Unless it was committed, its edits are dropped.
func (c *Change) Close() {
	if c.unlockFolder != nil {
		c.unlockFolder()
		c.unlockFolder = nil
	}
	c.journal.Close()
}

// Notes returns what the user should know besides the result.
func (c *Change) Notes() []string { return slices.Concat(c.recovery.Notes, c.notes) }

// Recovered returns those of the notes that tell what was done even if the change fails.
func (c *Change) Recovered() []string { return c.recovery.Notes }

// A File is what a change does to one path.
type File struct {
	Path          workspace.Path
	From          *workspace.Path // where it was moved from; Before is then that file's
	Before, After Version

	Replacements int
	Rewritten    bool // all of its content was given
	Loose        bool // a match passed over differences in white space
	Fuzz         int  // how loosely an envelope matched, as the Responses API's tools count it
}

// A Version is a file at one time.
type Version struct {
	Exists   bool
	Mode     fs.FileMode
	Data     []byte            // of a link, its target
	Encoding encoding.Encoding // nil if none was named
}

// Text returns the content as UTF-8 if it is UTF-16 or in a named encoding, and else as it is. ok is false for a binary file.
func (v Version) Text() (content []byte, ok bool) {
	body, form, err := textfile.DecodeAs(v.Data, v.Encoding)
	if err != nil || !form.Converted() {
		body = v.Data
	}
	return body, !text.Binary(body)
}

func (c *Change) versionOf(s journal.State) Version {
	if s.Kind == journal.Link {
		return Version{Exists: true, Mode: fs.ModeSymlink, Data: s.Data}
	}
	return Version{s.Exists(), s.Mode, s.Data, c.opts.Encoding}
}

// Prepare ends the edits, checks that they can all land, and returns their files in the order in which they were first named.
func (c *Change) Prepare() ([]File, error) {
	if c.prepared {
		return c.report(), nil
	}
	c.settleMoves()
	for _, f := range c.order {
		f.settleMode()
		if !f.Changed() {
			continue
		}
		if err := c.checkResult(f); err != nil {
			return nil, err
		}
		c.plan.Files = append(c.plan.Files, f.File)
	}
	if err := c.plan.Check(); err != nil {
		return nil, err
	}
	c.prepared = true
	return c.report(), nil
}

// checkResult looks at a file that is about to change, whichever edits have changed it.
func (c *Change) checkResult(f *file) error {
	if c.stepping {
		return nil
	}
	if !f.Before.Exists() {
		if err := c.checkNewName(f.Path); err != nil {
			return err
		}
	}
	return c.checkNotebook(f)
}

// Commit is Prepare, and then writes the change, unless it is a dry run.
func (c *Change) Commit(ctx context.Context) ([]File, error) {
	files, err := c.Prepare()
	if err != nil || c.opts.DryRun || c.plan.Empty() {
		return files, err
	}
	if err := c.journal.Commit(ctx, c.ws, &c.plan); err != nil {
		return nil, err
	}
	for _, f := range c.plan.Files {
		if f.Parted() {
			c.notes = append(c.notes, f.From.Path.Given+" could not be linked to its new name, so its other hard links keep the old content.")
		}
	}
	return files, nil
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
		r := File{f.Path, nil, c.versionOf(f.Before), c.versionOf(f.After), f.replacements, f.rewritten, f.loose, f.fuzz}
		if f.From != nil {
			r.From, r.Before = &f.From.Path, c.versionOf(f.From.Before)
		}
		files = append(files, r)
	}
	return files
}

// load returns what stands at p, which must be locked, as the change has it so far.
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
	if err := c.ws.CheckWritable(f.Path); err != nil {
		return err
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
	if err == nil {
		err = c.lock(p)
	}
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
	body, form, err := c.decode(name, f.After.Data)
	if err != nil {
		return err
	}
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

func (c *Change) decode(name string, content []byte) ([]byte, textfile.Form, error) {
	body, form, err := textfile.DecodeAs(content, c.opts.Encoding)
	if err != nil {
		return nil, form, fault.New(fault.Invalid, "%s: %w; nothing was changed", name, err)
	}
	return body, form, nil
}

func encode(name string, body []byte, form textfile.Form) ([]byte, error) {
	content, err := form.Encode(body)
	if err != nil {
		return nil, fault.New(fault.Invalid, "%s: %w; nothing was changed", name, err)
	}
	return content, nil
}
