package journal

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync/atomic"
	"syscall"

	"adze/internal/base/fault"
	"adze/internal/base/parallel"
	"adze/internal/base/workspace"
)

const (
	batchSize = 16 // files handled through one handle on their folder
	syncers   = 8  // a disk takes syncs that arrive together in one go
)

// A writer puts the files of a plan in place.
type writer struct {
	*Plan
	journal *Journal
	ws      *workspace.Workspace
	prefix  string       // of temporary files
	batches [][]int      // indexes of files with one base
	waited  atomic.Int64 // for other programs to close displaced files
}

func newWriter(j *Journal, ws *workspace.Workspace, p *Plan, id uint64) *writer {
	w := &writer{Plan: p, journal: j, ws: ws, prefix: workspace.TempPrefix(id)}
	byBase := map[string][]int{}
	for i, f := range p.Files {
		byBase[f.base] = append(byBase[f.base], i)
	}
	for _, base := range slices.Sorted(maps.Keys(byBase)) {
		w.batches = slices.AppendSeq(w.batches, slices.Chunk(byBase[base], batchSize))
	}
	return w
}

func (f *File) overwritten() bool {
	return f.inPlace && f.Before.Kind == Regular && f.After.Kind == Regular
}
func (f *File) renamedIn() bool { return f.After.Exists() && !f.overwritten() }
func (f *File) removed() bool   { return f.Before.Exists() && !f.After.Exists() }

// name returns the file's path from its base.
func (f *File) name() string {
	name, _ := filepath.Rel(f.base, f.Path.Real)
	return name
}

// A task is done to one file, with a handle on the file's base and the name of its temporary file.
type task func(base *folder, f *File, temp string) error

// each is visit, with a point before each task at which tests can stop the change.
func (w *writer) each(workers int, want func(*File) bool, do task) error {
	return w.visit(workers, want, func(base *folder, f *File, temp string) error {
		if err := w.journal.step(); err != nil {
			return err
		}
		return do(base, f, temp)
	})
}

// visit does a task for the files that want picks.
func (w *writer) visit(workers int, want func(*File) bool, do task) error {
	return parallel.Each(len(w.batches), workers, func(batch int) (err error) {
		var base folder
		for _, i := range w.batches[batch] {
			f := w.Files[i]
			if !want(f) {
				continue
			}
			if base.Root == nil {
				if base.Root, err = w.ws.Folder(f.base); err != nil {
					return worded(f, err)
				}
				defer base.close()
			}
			if err := do(&base, f, w.prefix+strconv.Itoa(i)); err != nil {
				return worded(f, err)
			}
		}
		return nil
	})
}

// worded names the user's file in an error, and not the temporary one.
func worded(f *File, err error) error {
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	return fault.Path(f.Path.Given, err)
}

// prepare does all that can be done without touching the user's files. What a full disk can stop, it stops here.
func (w *writer) prepare(ctx context.Context) error {
	var again atomic.Bool
	err := w.each(max(syncers, runtime.GOMAXPROCS(0)), (*File).renamedIn, func(base *folder, f *File, temp string) error {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		err := stage(base.Root, temp, f)
		if err == nil {
			f.staged, err = base.Lstat(temp)
		}
		if f.Before.Kind == Regular && f.After.Kind == Regular && (errors.Is(err, errInPlace) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)) {
			f.inPlace, err = true, nil
			again.Store(true)
		}
		return err
	})
	switch {
	case err != nil:
		return err
	case again.Load():
		return errInPlace
	case ctx.Err() != nil:
		return context.Cause(ctx)
	}
	return w.each(runtime.GOMAXPROCS(0), func(f *File) bool { return f.base == filepath.Dir(f.Path.Real) }, unchanged)
}

// stage writes what f is to be under the name temp.
func stage(base *os.Root, temp string, f *File) error {
	s := f.After
	if s.Kind == Link {
		err := base.Symlink(string(s.Data), temp)
		if err == nil && s.Owner != nil {
			_ = base.Lchown(temp, s.Owner.User, s.Owner.Group) // only root can, and it grants nothing
		}
		return err
	}
	f.linked = f.movesLinks() && link(base, temp, f)
	if f.linked {
		return nil
	}
	mode := s.Mode.Perm()
	if s.Owner != nil {
		mode = 0o600 // until it has its owner
	}
	file, err := base.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL|syscall.O_NONBLOCK, mode)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Write(s.Data); err != nil {
		return err
	}
	if s.Owner != nil {
		// A file that is moved or brought back has no inode to keep, and gets what it can.
		if err := errors.Join(adopt(file, s), file.Chmod(s.Mode)); err != nil && f.Before.Kind == Regular {
			return errInPlace
		}
	}
	return errors.Join(file.Sync(), file.Close())
}

// link makes temp another name of the file that f comes from. It has to go by paths, so it checks what it got.
func link(base *os.Root, temp string, f *File) bool {
	path := filepath.Join(f.base, temp)
	if os.Link(f.From.Path.Real, path) != nil {
		return false
	}
	if info, err := base.Lstat(temp); err == nil && os.SameFile(info, f.From.info) {
		return true
	}
	_ = os.Remove(path)
	return false
}

// discard removes the temporary files.
func (w *writer) discard() {
	var paths []string
	for _, batch := range w.batches {
		paths = append(paths, w.Files[batch[0]].base)
	}
	for _, dir := range slices.Compact(paths) {
		sweep(w.ws, dir, w.prefix)
	}
}

// apply changes the user's files. Removals come before what may need their names.
func (w *writer) apply() error {
	cores := runtime.GOMAXPROCS(0)
	if err := w.overwriteAll(); err != nil {
		return err
	}
	if err := w.each(cores, (*File).removed, w.remove); err != nil {
		return err
	}
	for _, dir := range slices.Backward(slices.Sorted(slices.Values(w.Prune))) {
		_ = w.inParent(dir, removeFolder) // it stays if it holds anything
	}
	for _, dir := range w.newFolders() {
		if err := w.inParent(dir, func(parent *os.Root, name string) error { return w.makeFolder(parent, name, dir) }); err != nil {
			return fault.Path(w.ws.Rel(dir), err)
		}
	}
	err := w.each(cores, (*File).renamedIn, moveIn)
	if err := cmp.Or(w.dropAllDisplaced(), err); err != nil {
		return err
	}
	if err := w.syncFolders(); err != nil {
		return err
	}
	// A moved file changes only while its new name leads to it, where a roll-back can find it.
	return w.each(1, func(f *File) bool { return f.linked && f.movedInPlace() }, func(base *folder, f *File, _ string) error {
		return w.overwrite(base.Root, f.name(), f.From.Before, f.After)
	})
}

// overwriteAll writes the files that keep their inodes, one at a time, since two may be one file.
func (w *writer) overwriteAll() error {
	written := map[[2]uint64]bool{}
	return w.each(1, (*File).overwritten, func(base *folder, f *File, temp string) error {
		if id := f.Inode(); id != [2]uint64{} && written[id] {
			return nil
		}
		if err := unchanged(base, f, temp); err != nil {
			return err
		}
		written[f.Inode()] = true
		return w.overwrite(base.Root, f.name(), f.Before, f.After)
	})
}

// dropAllDisplaced goes on after an error, since any of the displaced files may hold another program's write.
func (w *writer) dropAllDisplaced() error {
	var first atomic.Pointer[error]
	err := w.visit(runtime.GOMAXPROCS(0), func(f *File) bool { return f.displaced }, func(base *folder, f *File, temp string) error {
		f.displaced = false
		if err := w.dropDisplaced(base, f, temp); err != nil {
			first.CompareAndSwap(nil, new(worded(f, err)))
		}
		return nil
	})
	if first.Load() != nil {
		return *first.Load()
	}
	return err
}

func (w *writer) inParent(path string, do func(parent *os.Root, name string) error) error {
	parent, err := w.ws.Folder(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer parent.Close()
	return do(parent, filepath.Base(path))
}

func removeFolder(parent *os.Root, name string) error {
	if info, err := parent.Lstat(name); err != nil || !info.IsDir() {
		return err
	}
	return parent.Remove(name)
}

func (w *writer) makeFolder(parent *os.Root, name, path string) error {
	if err := w.journal.step(); err != nil {
		return err
	}
	if err := parent.Mkdir(name, 0o777); errors.Is(err, fs.ErrExist) {
		return nil // someone else needed it too
	} else if err != nil {
		return err
	}
	if i := slices.IndexFunc(w.remake, func(d Dir) bool { return string(d.Path) == path }); i >= 0 && w.remake[i].Owner != nil {
		_ = parent.Lchown(name, w.remake[i].Owner.User, w.remake[i].Owner.Group) // only root can
		return parent.Chmod(name, w.remake[i].Mode)
	}
	return nil
}

// syncFolders makes the new names last.
func (w *writer) syncFolders() error {
	dirs := w.newFolders()
	for _, batch := range w.batches {
		dirs = append(dirs, w.Files[batch[0]].base)
	}
	for _, dir := range w.Prune {
		dirs = append(dirs, filepath.Dir(dir))
	}
	slices.Sort(dirs)
	dirs = slices.Compact(dirs)
	tree := NewTree(w.ws)
	return parallel.Each(len(dirs), syncers, func(i int) error {
		if tree.base(dirs[i]) != dirs[i] { // it was pruned
			return nil
		}
		dir, err := tree.openFolder(dirs[i])
		if err == nil {
			err = errors.Join(w.journal.step(), syncFolder(dir), dir.Close())
		}
		if err != nil {
			return fault.Path(w.ws.Rel(dirs[i]), err)
		}
		return nil
	})
}

// overwrite gives a file its new content through its own inode. It grows the
// file first, so that a full disk stops it before an old byte is gone.
func (w *writer) overwrite(base *os.Root, name string, before, after State) error {
	file, err := workspace.OpenIn(base, name, os.O_WRONLY|syscall.O_NONBLOCK)
	if err != nil {
		return err
	}
	defer file.Close()
	old, data := before.Data, after.Data
	shared := min(len(old), len(data))
	if _, err := file.WriteAt(data[shared:], int64(shared)); err != nil {
		return err
	}
	if err := errors.Join(w.journal.step(), writeDifferences(file, old[:shared], data[:shared])); err != nil {
		return err
	}
	if err := errors.Join(w.journal.step(), shrink(file, old, data)); err != nil {
		return err
	}
	if info, err := file.Stat(); err != nil || info.Mode()&modeBits != after.Mode { // a write clears setuid
		if err := file.Chmod(after.Mode); err != nil && after.Mode != before.Mode {
			return err
		}
	}
	return errors.Join(file.Sync(), file.Close())
}

// shrink cuts off what is left of old after data. If another program has just appended to the file, it puts old back instead.
func shrink(file *os.File, old, data []byte) error {
	if len(data) >= len(old) {
		return nil
	}
	if info, err := file.Stat(); err == nil && info.Size() > int64(len(old)) {
		return cmp.Or(writeDifferences(file, data, old[:len(data)]), errMeanwhile())
	}
	return file.Truncate(int64(len(data)))
}

// writeDifferences leaves alone the pages that are right, so that taking back a
// failed write does not go further than the write did, and fail as it did.
func writeDifferences(file io.WriterAt, old, data []byte) error {
	const page = 512
	differs := func(at int) bool {
		return !bytes.Equal(old[at:min(at+page, len(old))], data[at:min(at+page, len(old))])
	}
	for start := 0; start < len(data); start += page {
		end := start
		for end < len(data) && differs(end) {
			end += page
		}
		if _, err := file.WriteAt(data[start:min(end, len(data))], int64(start)); err != nil {
			return fmt.Errorf("writing in place: %w", err)
		}
		start = end
	}
	return nil
}
