package journal

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"adze/internal/base/fault"
)

// A program that takes no lock may write a file at any moment, so a check before a rename
// is not enough. The old file is instead swapped out under the temporary name and checked
// there, where nothing new can open it. If it has changed, it is swapped back.

// writerWait is how long a change waits, in all, for programs that have a displaced file open for writing.
const writerWait = 100 * time.Millisecond

func errMeanwhile() error {
	return fault.New(fault.Conflict, "another program changed it meanwhile, so try again")
}

// A folder is a handle on the base of some files.
type folder struct {
	*os.Root
	dir *os.File // opened for the first exchange
}

func (d *folder) close() {
	d.Close()
	if d.dir != nil {
		d.dir.Close()
	}
}

// exchange swaps two names in one step.
func (d *folder) exchange(a, b string) (err error) {
	if d.dir == nil {
		if d.dir, err = d.Open("."); err != nil {
			return err
		}
	}
	return exchange(d.dir, a, b)
}

// renameToFree is Rename, but fails if the new name is taken.
func (d *folder) renameToFree(from, to string) error {
	switch err := d.Link(from, to); {
	case err == nil:
		return d.Remove(from)
	case errors.Is(err, fs.ErrExist):
		return errMeanwhile()
	}
	if _, err := d.Lstat(to); err == nil { // the file system has no hard links
		return errMeanwhile()
	}
	return d.Rename(from, to)
}

func sameVersion(was, now fs.FileInfo) bool {
	return os.SameFile(was, now) && was.Mode() == now.Mode() && (was.IsDir() || was.Size() == now.Size() && was.ModTime().Equal(now.ModTime()))
}

// unchanged refuses a file that has been written since it was read.
func unchanged(base *folder, f *File, _ string) error {
	now, err := base.Lstat(f.name())
	switch {
	case err != nil && !absent(err):
		return err
	case f.info == nil && err != nil, f.info != nil && err == nil && sameVersion(f.info, now):
		return nil
	}
	return errMeanwhile()
}

// moveIn puts a staged file in its place. Where the system can, it leaves the old one under the temporary name.
func moveIn(base *folder, f *File, temp string) error {
	if !f.Before.Exists() {
		err := base.renameToFree(temp, f.name())
		f.placed = err == nil
		return err
	}
	if err := unchanged(base, f, temp); err != nil {
		return err
	}
	err := base.exchange(temp, f.name())
	f.displaced = err == nil
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) || errors.Is(err, fs.ErrPermission) {
		err = base.Rename(temp, f.name())
	}
	f.placed = err == nil
	switch {
	case absent(err):
		return errMeanwhile()
	case f.Before.Kind == Regular && f.After.Kind == Regular && (errors.Is(err, syscall.EBUSY) || errors.Is(err, syscall.EXDEV)):
		f.inPlace = true // a mount point, as a file that is handed to a container is
		return errInPlace
	}
	return err
}

// remove takes a file away, unless it has been written since it was read.
func (w *writer) remove(base *folder, f *File, temp string) error {
	if f.Inode() != [2]uint64{} { // its other names keep what is written to it
		if now, err := base.Lstat(f.name()); err != nil || !os.SameFile(f.info, now) {
			return errMeanwhile()
		}
		return base.Remove(f.name())
	}
	if err := unchanged(base, f, temp); err != nil {
		return err
	}
	if err := base.Rename(f.name(), temp); err != nil {
		return err
	}
	if w.intact(base, temp, f.info, f.Before, f.recent) {
		return base.Remove(temp)
	}
	if base.renameToFree(temp, f.name()) != nil {
		w.rescue(base, f, temp)
	}
	return errMeanwhile()
}

// dropDisplaced removes the old file that moveIn left, or puts it back if it has been written since it was read.
func (w *writer) dropDisplaced(base *folder, f *File, temp string) error {
	if w.intact(base, temp, f.info, f.Before, f.recent) {
		return base.Remove(temp)
	}
	f.placed = base.exchange(temp, f.name()) != nil
	if f.placed || !w.intact(base, temp, f.staged, f.After, true) { // both files were written to
		w.rescue(base, f, temp)
	}
	return errMeanwhile()
}

// intact reports whether the file name is still the one described, once no program has it open for
// writing. If it was recent when it was described, its time may hide a write, and its bytes are compared.
func (w *writer) intact(base *folder, name string, was fs.FileInfo, content State, recent bool) bool {
	file, err := (*os.File)(nil), errors.ErrUnsupported
	if content.Kind == Regular {
		file, err = base.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	}
	if err != nil {
		now, err := base.Lstat(name)
		return err == nil && sameVersion(was, now)
	}
	defer file.Close()
	for openForWriting(file) && w.waited.Add(int64(time.Millisecond)) < int64(writerWait) {
		time.Sleep(time.Millisecond)
	}
	now, err := file.Stat()
	return err == nil && sameVersion(was, now) && (!recent || holds(file, content.Data))
}

// holds reports whether r starts with data.
func holds(r io.Reader, data []byte) bool {
	buffer := make([]byte, min(len(data), 64<<10))
	for len(data) > 0 {
		n := min(len(data), len(buffer))
		if _, err := io.ReadFull(r, buffer[:n]); err != nil || !bytes.Equal(buffer[:n], data[:n]) {
			return false
		}
		data = data[n:]
	}
	return true
}

// rescue keeps for redo another program's version of f, which stands under a temporary name and cannot go back.
func (w *writer) rescue(base *folder, f *File, temp string) {
	var version *File
	path, err := w.ws.Literal(filepath.Join(f.base, temp))
	if err == nil {
		version, err = NewTree(w.ws).Read(path)
	}
	if err == nil {
		version.Path, version.After = f.Path, State{}
		err = w.journal.storeUndone(&Plan{Command: "write by another program", Files: []*File{version}}, w.ws.Dir())
	}
	f.rescued = err == nil
	if err != nil {
		_ = base.Rename(temp, f.name()+".conflict"+temp) // it must not be swept away
	}
}
