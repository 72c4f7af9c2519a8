package index

import (
	"errors"
	"sync"

	"golang.org/x/sys/unix"
)

// A stamp does not show every write. The kernel renews it when a write call starts, and not as
// that goes on; and for a shared mapping, only at the first write to a page that is clean or newly
// mapped. So a file's text may stand for its stamp only if no such write was under way when it was read.

// A writerCheck rules out such writes for one build. Workers share it.
type writerCheck struct {
	devices sync.Map // of *device, by number
}

type device struct {
	inMemory  bool
	overlay   bool
	flushOnce sync.Once
	flushed   bool
}

// stampWillShowWrites reports whether every write to the open file fd from now on will renew its stamp.
// The stamp must be settled, and be compared again after the file is read.
func (c *writerCheck) stampWillShowWrites(fd int, deviceNumber uint64) bool {
	d := c.device(fd, deviceNumber)
	if d.inMemory {
		return false
	}
	// A read lease is refused while anyone has the file open for writing, or mapped after that.
	_, err := unix.FcntlInt(uintptr(fd), unix.F_SETLEASE, unix.F_RDLCK)
	if errors.Is(err, unix.EAGAIN) {
		return false
	}
	if err == nil {
		_, _ = unix.FcntlInt(uintptr(fd), unix.F_SETLEASE, unix.F_UNLCK) // or else closing the file ends it
		if !d.overlay {
			return true
		}
	}
	// Only a file's owner gets a lease, and one on an overlay does not see mappings. Writing all
	// dirty pages back makes them clean, and a seek for data waits for a write call to end.
	d.flushOnce.Do(func() { d.flushed = unix.Syncfs(fd) == nil })
	_, _ = unix.Seek(fd, 0, unix.SEEK_DATA) // it fails for a file without data
	_, err = unix.Seek(fd, 0, unix.SEEK_SET)
	return d.flushed && err == nil
}

func (c *writerCheck) device(fd int, number uint64) *device {
	known, found := c.devices.Load(number)
	if !found {
		var fs unix.Statfs_t
		err := unix.Fstatfs(fd, &fs)
		// tmpfs maps a page writable as soon as it is read, so a write through any later mapping can leave no trace.
		d := &device{inMemory: err != nil || fs.Type == unix.TMPFS_MAGIC, overlay: fs.Type == unix.OVERLAYFS_SUPER_MAGIC}
		known, _ = c.devices.LoadOrStore(number, d)
	}
	return known.(*device)
}
