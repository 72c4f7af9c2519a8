package sandbox

import (
	"errors"
	"path/filepath"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"

	"adze/internal/base/fault"
	"adze/internal/base/workspace"
)

// masks hides paths by mounting on each an empty, read-only file or folder of
// mode 0. So the path still exists, but cannot be opened, removed or renamed.
//
// The two blanks live in a tmpfs, the store, that is reached only by a descriptor.
type masks struct {
	store  int
	device uint64 // of the store
	pinned map[inode]bool
}

type inode struct{ device, number uint64 }

const (
	blankFile   = "file"
	blankFolder = "folder"

	// storeSite is where the store is mounted. Any folder would do, since a copy of what was there is mounted on top.
	storeSite = "/dev"
)

func (m *masks) init() error {
	original, err := unix.OpenTree(unix.AT_FDCWD, storeSite, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE)
	if err != nil {
		return err
	}
	defer unix.Close(original)
	if err := unix.Mount("tmpfs", storeSite, "tmpfs", 0, "mode=700"); err != nil {
		return err
	}
	m.store, err = unix.Open(storeSite, unix.O_PATH|unix.O_CLOEXEC, 0)
	var store unix.Stat_t
	err = errors.Join(err,
		unix.MoveMount(original, "", unix.AT_FDCWD, storeSite, unix.MOVE_MOUNT_F_EMPTY_PATH),
		unix.Mknodat(m.store, blankFile, unix.S_IFREG, 0),
		unix.Mkdirat(m.store, blankFolder, 0),
		unix.Fstat(m.store, &store))
	m.device, m.pinned = store.Dev, map[inode]bool{}
	return err
}

// hide masks each path, and pins the folders that lead to it from a writable one.
func (m *masks) hide(paths, writable []string) error {
	for _, path := range paths { // before any mask, which every pin above it would copy
		for dir := filepath.Dir(path); canRename(dir, writable); dir = filepath.Dir(dir) {
			if err := m.pin(dir); err != nil {
				return hideError(path, err)
			}
		}
	}
	for _, path := range paths {
		if err := m.mask(path); err != nil {
			return hideError(path, err)
		}
	}
	return nil
}

func hideError(path string, err error) error {
	return fault.New(fault.Denied, "nothing was run, because the sandbox cannot hide %s: %w; move it away, or change guard.deny_paths", path, err)
}

func canRename(dir string, writable []string) bool {
	return slices.ContainsFunc(writable, func(top string) bool { return dir != top && workspace.Within(top, dir) })
}

// stat reports whether path is there to be reached, by this process or by a command, and is not a mask already.
func (m *masks) stat(path string) (info unix.Stat_t, exposed bool, err error) {
	err = unix.Lstat(path, &info)
	if errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.EACCES) {
		return info, false, nil
	}
	return info, err == nil && info.Dev != m.device, err
}

func (m *masks) mask(path string) error {
	info, exposed, err := m.stat(path)
	if !exposed {
		return err
	}
	if info.Mode&unix.S_IFMT == unix.S_IFDIR {
		return bindReadOnly(m.store, blankFolder, unix.AT_FDCWD, path)
	}
	return bindReadOnly(m.store, blankFile, unix.AT_FDCWD, path)
}

// pin keeps dir from being renamed, which would carry a denied path off to a name that no rule matches.
//
// The kernel refuses to rename a folder that is a mount point anywhere in the
// namespace. So dir is made one in a second view of it, within the store. A mount
// on dir itself would make every rename into or out of it fail as across devices.
func (m *masks) pin(dir string) error {
	info, exposed, err := m.stat(dir)
	id := inode{info.Dev, info.Ino}
	if !exposed || m.pinned[id] || info.Mode&unix.S_IFMT != unix.S_IFDIR {
		return err
	}
	view := strconv.Itoa(len(m.pinned))
	if err := unix.Mkdirat(m.store, view, 0o700); err != nil && !errors.Is(err, unix.EEXIST) {
		return err
	}
	if err := bindReadOnly(unix.AT_FDCWD, dir, m.store, view); err != nil {
		return err
	}
	if err := bindReadOnly(m.store, blankFolder, m.store, view); err != nil {
		return err
	}
	m.pinned[id] = true
	return nil
}

// bindReadOnly mounts one path on another. If the target is a link, the link itself is covered.
func bindReadOnly(fromDir int, from string, toDir int, to string) error {
	tree, err := unix.OpenTree(fromDir, from, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE)
	if err != nil {
		return err
	}
	defer unix.Close(tree)
	if err := unix.MountSetattr(tree, "", unix.AT_EMPTY_PATH, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY}); err != nil {
		return err
	}
	return unix.MoveMount(tree, "", toDir, to, unix.MOVE_MOUNT_F_EMPTY_PATH)
}
