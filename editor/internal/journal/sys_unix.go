//go:build unix

package journal

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

func ownerOf(info fs.FileInfo) *Owner {
	stat := info.Sys().(*syscall.Stat_t)
	return &Owner{int(stat.Uid), int(stat.Gid)}
}

func sharedInode(info fs.FileInfo) (id [2]uint64) {
	if stat := info.Sys().(*syscall.Stat_t); stat.Nlink > 1 {
		id = [2]uint64{uint64(stat.Dev), stat.Ino} //nolint:unconvert // it is narrower on macOS
	}
	return id
}

// sized calls get for the size of a value, and then for the value.
func sized(get func([]byte) (int, error)) []byte {
	size, err := get(nil)
	if err != nil || size == 0 {
		return nil
	}
	value := make([]byte, size)
	if size, err = get(value); err != nil {
		return nil
	}
	return value[:size]
}

func attrsOf(f *os.File) (attrs []Attr) {
	fd := int(f.Fd())
	names := sized(func(b []byte) (int, error) { return unix.Flistxattr(fd, b) })
	for name := range strings.SplitSeq(string(names), "\x00") {
		// These vouch for the old content, and any write voids them.
		if name != "" && name != "security.capability" && name != "security.ima" && name != "security.evm" {
			attrs = append(attrs, Attr{name, sized(func(b []byte) (int, error) { return unix.Fgetxattr(fd, name, b) })})
		}
	}
	return attrs
}

// adopt gives a new file the owner and the attributes of s.
func adopt(f *os.File, s State) error {
	info, err := f.Stat()
	if err == nil && *ownerOf(info) != *s.Owner {
		err = f.Chown(s.Owner.User, s.Owner.Group)
	}
	fd := int(f.Fd())
	_ = unix.Fremovexattr(fd, "system.posix_acl_access") // one that the folder handed down
	for _, attr := range s.Attrs {
		err = errors.Join(err, unix.Fsetxattr(fd, attr.Name, attr.Value, 0))
	}
	return err
}

// syncFolder makes the names in a folder last. Some file systems cannot, and need not.
func syncFolder(dir *os.File) error {
	if err := dir.Sync(); !errors.Is(err, syscall.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}

// heldByOther tries to lock a folder, until it is closed.
func heldByOther(dir *os.File) bool {
	return errors.Is(unix.Flock(int(dir.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK)
}

func inodeOf(info fs.FileInfo) uint64 { return info.Sys().(*syscall.Stat_t).Ino }

// lockByte tries to lock one byte until the file is closed. The lock belongs to
// this opening of the file and not to the process, so it holds off other goroutines too.
func lockByte(file *os.File, offset int64, exclusive bool) (taken bool, err error) {
	lock := unix.Flock_t{Type: unix.F_RDLCK, Start: offset, Len: 1}
	if exclusive {
		lock.Type = unix.F_WRLCK
	}
	err = unix.FcntlFlock(file.Fd(), setDescriptionLock, &lock)
	if errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EACCES) {
		return false, nil
	}
	return err == nil, err
}
