//go:build !linux || purego

package walker

import (
	"os"
	"syscall"

	"adze/internal/base/fault"
	"adze/internal/base/workspace"
)

// A handle is an open folder. This is the portable twin of the one for Linux.
type handle struct{ root *os.Root }

func openHandle(ws *workspace.Workspace, p workspace.Path) (handle, error) {
	root, err := ws.Folder(p.Real)
	if err != nil {
		return handle{}, fault.Path(p.Given, err)
	}
	return handle{root}, nil
}

func (h *handle) enter(name string) (handle, error) {
	root, err := workspace.Enter(h.root, name)
	return handle{root}, err
}

func (h *handle) open(name string, f *File) (err error) {
	f.os, err = workspace.OpenIn(h.root, name, os.O_RDONLY|syscall.O_NONBLOCK)
	return err
}

func openByPath(path string, f *File) (err error) {
	f.os, err = os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	return err
}

func (h *handle) close() { h.root.Close() }

func (h *handle) stat(name string) (Info, error) {
	info, err := h.root.Lstat(name)
	if err != nil {
		return Info{}, err
	}
	return infoOf(info), nil
}

func (h *handle) stamp(name string) (Stamp, error) {
	info, err := h.stat(name)
	return info.Stamp(), err
}

func (h *handle) list(l *listing) error {
	dir, err := h.root.Open(".")
	if err != nil {
		return err
	}
	defer dir.Close()
	entries, err := dir.ReadDir(-1)
	for _, entry := range entries {
		l.add([]byte(entry.Name()), kindOf(entry.Type()), 0)
	}
	return err
}

// raw is never open here: every File is an os.File.
type raw struct{ fd int }

func (*raw) read([]byte) (int, error) { return 0, os.ErrClosed }
func (*raw) stat() (Info, error)      { return Info{}, os.ErrClosed }
func (*raw) close()                   {}

// closeFinished has nothing to do, since every file is closed at once.
func closeFinished() {}
