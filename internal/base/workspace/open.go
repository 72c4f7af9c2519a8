package workspace

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"adze/internal/base/config"
	"adze/internal/base/fault"
)

// Open opens p for reading, whatever it is. It does not wait for a FIFO's writer.
func (w *Workspace) Open(p Path) (*os.File, error) { return w.open(p, os.O_RDONLY|syscall.O_NONBLOCK) }

// OpenStream is Open for a caller that was told to read p to its end: it waits for a FIFO's writer.
func (w *Workspace) OpenStream(p Path) (*os.File, error) { return w.open(p, os.O_RDONLY) }

func (w *Workspace) open(p Path, flag int) (*os.File, error) {
	f, err := w.openUnworded(p, flag)
	if err != nil {
		return nil, fault.Path(p.Given, err)
	}
	return f, nil
}

func (w *Workspace) openUnworded(p Path, flag int) (*os.File, error) {
	if !w.Confined() {
		return os.OpenFile(p.spelled, flag, 0) // also /dev/fd/63, whose link names no file
	}
	dir, name := filepath.Split(p.Real)
	if p.Real == w.dir || name == "" {
		dir, name = p.Real, "."
	}
	folder, err := w.Folder(filepath.Clean(dir))
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return OpenIn(folder, name, flag)
}

// input is ResolveInput for a caller that needs no resolved path, and so gets none if nothing is confined.
func (w *Workspace) input(name string) (Path, error) {
	if w.Confined() || name == "" {
		return w.ResolveInput(name)
	}
	if w.own() != nil {
		if _, err := w.ResolveInput(name); IsHidden(err) {
			return Path{}, err
		}
	}
	spelled := config.ExpandHome(name)
	return Path{Given: name, Real: spelled, spelled: spelled}, nil
}

// Stat describes the file that name leads to, if it may be read.
func (w *Workspace) Stat(name string) (fs.FileInfo, error) {
	p, err := w.input(name)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(p.Real)
	if err != nil {
		return nil, fault.Path(name, err)
	}
	return info, nil
}

// OpenInput resolves name and opens it for reading: with wait as OpenStream does, else as Open.
func (w *Workspace) OpenInput(name string, wait bool) (*os.File, error) {
	p, err := w.input(name)
	switch {
	case err != nil:
		return nil, err
	case wait:
		return w.OpenStream(p)
	}
	return w.Open(p)
}

// OpenRegular opens p for reading, and refuses a folder, a FIFO or a device.
func (w *Workspace) OpenRegular(p Path) (*os.File, fs.FileInfo, error) {
	f, err := w.Open(p)
	if err != nil {
		return nil, nil, err
	}
	info, err := f.Stat()
	if err == nil {
		err = Regular(p.Given, info.Mode())
	}
	if err != nil {
		f.Close()
		return nil, nil, err
	}
	return f, info, nil
}

// Regular refuses every kind of file but a regular one.
func Regular(name string, mode fs.FileMode) error {
	switch {
	case mode.IsDir():
		return fault.New(fault.IsDirectory, "%s is a directory; name a file in it, or list it with ls", name)
	case !mode.IsRegular():
		return fault.New(fault.Invalid, "%s is a FIFO, socket or device, not a regular file", name)
	}
	return nil
}

// ReadInput returns all of a file that a flag or an operand names, which may be a pipe, up to limit bytes.
func (w *Workspace) ReadInput(name string, limit int64) ([]byte, error) {
	f, err := w.OpenInput(name, true)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return ReadAll(name, f, limit)
}

// ReadAll reads f to its end, and refuses more than limit bytes, a whole number of MiB.
func ReadAll(name string, r io.Reader, limit int64) ([]byte, error) {
	tooLarge := fault.New(fault.TooLarge, "%s is over the limit of %d MiB", name, limit>>20)
	if f, ok := r.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.Size() > limit {
			return nil, tooLarge
		}
	}
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return nil, fault.Path(name, err)
	}
	if int64(len(data)) > limit {
		return nil, tooLarge
	}
	return data, nil
}

// Folder returns a handle on the folder real, which is the Real of a resolved
// path or lies above one. Give its methods single names, and open with OpenIn.
func (w *Workspace) Folder(real string) (*os.Root, error) {
	if !w.Confined() {
		return os.OpenRoot(real + string(filepath.Separator))
	}
	folder, rest, err := w.top(real)
	for name := range strings.SplitSeq(rest, string(filepath.Separator)) {
		if err != nil || name == "." {
			break
		}
		parent := folder
		folder, err = Enter(parent, name)
		parent.Close()
	}
	return folder, err
}

// top opens the folder from which real is reached, and returns the rest of the way.
func (w *Workspace) top(real string) (*os.Root, string, error) {
	if rest, ok := below(w.dir, real); ok && w.root != nil {
		folder, err := w.root.OpenRoot(".")
		return folder, rest, err
	}
	top := w.dir
	if w.root != nil {
		top = spillFolderAround(real)
		if top == "" {
			return nil, "", fault.New(fault.Denied, "outside the root %s", w.dir)
		}
	} else if !Within(top, real) {
		top = filepath.VolumeName(real) + string(filepath.Separator)
	}
	rest, _ := below(top, real)
	folder, err := os.OpenRoot(top)
	return folder, rest, err
}

func errSwapped() error {
	return fault.New(fault.Conflict, "the path was replaced while it was being opened; try again")
}

// Enter opens the folder name of parent, and refuses a link.
func Enter(parent *os.Root, name string) (*os.Root, error) {
	// The dot makes the kernel insist on a folder, so that a FIFO is not waited for.
	child, err := parent.OpenRoot(name + "/.")
	if err != nil {
		return nil, err
	}
	opened, err := child.Stat(".")
	if err == nil {
		err = stillThere(parent, name, opened)
	}
	if err != nil {
		child.Close()
		return nil, err
	}
	return child, nil
}

// OpenIn opens the existing file name of folder, and refuses a link, which
// os.Root would follow as far as it stays inside. flag must not truncate.
func OpenIn(folder *os.Root, name string, flag int) (*os.File, error) {
	f, err := folder.OpenFile(name, flag, 0)
	if err != nil {
		return nil, err
	}
	opened, err := f.Stat()
	if err == nil {
		err = stillThere(folder, name, opened)
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func stillThere(folder *os.Root, name string, opened fs.FileInfo) error {
	entry, err := folder.Lstat(name)
	if err == nil && !os.SameFile(entry, opened) {
		return errSwapped()
	}
	return err
}
