//go:build !purego

package walker

import (
	"encoding/binary"
	"io"
	"math"
	"math/bits"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"adze/internal/base/workspace"
)

// A handle is an open folder. Names given to it must be followed by a NUL, as a listing's are.
type handle struct {
	fd    int
	owner *os.File // of fd, where the workspace opened it

	// local says that the file system is on a disk or in memory. There a short read
	// means the end of the file, which saves a call, and calls return so soon that
	// Go's scheduler need not be told of them.
	local bool
	ext4  bool // which marks a folder's last entry, so that no call is needed to learn of the end
}

func openHandle(ws *workspace.Workspace, p workspace.Path) (handle, error) {
	f, err := ws.Open(p)
	if err != nil {
		return handle{}, err
	}
	h := handleOn(int(f.Fd()))
	h.owner = f
	return h, nil
}

// handleOn finds out what file system fd is on.
func handleOn(fd int) handle {
	const zfs, bcachefs = 0x2fc12fc1, 0xca451a4e
	var fs unix.Statfs_t
	if unix.Fstatfs(fd, &fs) != nil {
		return handle{fd: fd}
	}
	switch uint32(fs.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.TMPFS_MAGIC,
		unix.OVERLAYFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC, zfs, bcachefs:
		return handle{fd: fd, local: true, ext4: fs.Type == unix.EXT4_SUPER_MAGIC}
	}
	return handle{fd: fd}
}

// call makes a system call on a descriptor and a pointer, again if a signal interrupts it.
func call(local bool, trap uintptr, fd int, p unsafe.Pointer, n int) (int, error) {
	for {
		var r uintptr
		var errno syscall.Errno
		if local {
			r, _, errno = syscall.RawSyscall6(trap, uintptr(fd), uintptr(p), uintptr(n), 0, 0, 0)
		} else {
			r, _, errno = syscall.Syscall6(trap, uintptr(fd), uintptr(p), uintptr(n), 0, 0, 0)
		}
		switch errno {
		case 0:
			return int(r), nil
		case syscall.EINTR:
		default:
			return 0, errno
		}
	}
}

// openFlags follow no link, and do not wait if a FIFO has taken the entry's place.
const openFlags = unix.O_RDONLY | unix.O_NOFOLLOW | unix.O_NONBLOCK | unix.O_CLOEXEC | unix.O_LARGEFILE

func (h *handle) openAt(name string, flags int) (int, error) {
	return call(h.local, unix.SYS_OPENAT, h.fd, unsafe.Pointer(unsafe.StringData(name)), flags|openFlags)
}

func (h *handle) enter(name string) (handle, error) {
	if h.local { // a folder on the same mount need not be asked for its file system
		how := unix.OpenHow{Flags: openFlags | unix.O_DIRECTORY, Resolve: unix.RESOLVE_NO_XDEV}
		fd, _, errno := syscall.RawSyscall6(unix.SYS_OPENAT2, uintptr(h.fd), uintptr(unsafe.Pointer(unsafe.StringData(name))),
			uintptr(unsafe.Pointer(&how)), unix.SizeofOpenHow, 0, 0)
		if errno == 0 {
			return handle{fd: int(fd), local: true, ext4: h.ext4}, nil
		}
	}
	fd, err := h.openAt(name, unix.O_DIRECTORY)
	if err != nil {
		return handle{}, err
	}
	return handleOn(fd), nil
}

func (h *handle) open(name string, f *File) (err error) {
	f.os, f.local = nil, h.local
	f.fd, err = h.openAt(name, 0)
	return err
}

// openByPath opens a file of a local file system without the weight of an os.File.
func openByPath(path string, f *File) error {
	return (&handle{fd: unix.AT_FDCWD, local: true}).open((path + "\x00")[:len(path)], f)
}

func (h *handle) close() {
	if h.owner != nil {
		h.owner.Close()
		return
	}
	(&raw{h.fd, h.local}).close()
}

func (h *handle) stat(name string) (Info, error) { return statAt(h.fd, name, unix.AT_SYMLINK_NOFOLLOW) }

// stamp is stat for the hot path: it allocates nothing.
func (h *handle) stamp(name string) (Stamp, error) {
	const flags, mask = unix.AT_SYMLINK_NOFOLLOW, unix.STATX_INO | unix.STATX_SIZE | unix.STATX_MTIME | unix.STATX_CTIME
	var st unix.Statx_t
	var errno syscall.Errno
	p := unsafe.StringData(name)
	if h.local {
		_, _, errno = syscall.RawSyscall6(unix.SYS_STATX, uintptr(h.fd), uintptr(unsafe.Pointer(p)), flags, mask, uintptr(unsafe.Pointer(&st)), 0)
	}
	if errno != 0 || !h.local {
		info, err := h.stat(name)
		return info.Stamp(), err
	}
	return Stamp{
		Device: unix.Mkdev(st.Dev_major, st.Dev_minor), Inode: st.Ino, Size: int64(st.Size),
		Modified: st.Mtime.Sec*1e9 + int64(st.Mtime.Nsec), Changed: st.Ctime.Sec*1e9 + int64(st.Ctime.Nsec),
	}, nil
}

// The layout of a linux_dirent64.
const (
	direntNext   = 8
	direntLength = 16
	direntType   = 18
	direntName   = 19

	shortestDirent = 24
)

// list has the kernel write its records into l.names, and leaves the names where they are.
func (h *handle) list(l *listing) error {
	for {
		l.names = roomFor(l.names, 32<<10)
		at := len(l.names)
		n, err := call(h.local, unix.SYS_GETDENTS64, h.fd, unsafe.Pointer(&l.names[:at+1][at]), cap(l.names)-at)
		if n == 0 {
			return err
		}
		names := l.names[:at+n]
		l.names, l.items = names, roomFor(l.items, n/shortestDirent)
		var record []byte
		for ; at < len(names); at += len(record) {
			record = names[at:][:binary.NativeEndian.Uint16(names[at+direntLength:])]
			name := direntNameOf(record)
			if string(name) != "." && string(name) != ".." {
				l.place(at+direntName, len(name), direntKinds[record[direntType]%16], binary.NativeEndian.Uint64(record))
				if record[direntType] == unix.DT_UNKNOWN {
					h.askKind(l)
				}
			}
		}
		if h.ext4 && binary.NativeEndian.Uint64(record[direntNext:]) == math.MaxInt64 {
			return nil
		}
	}
}

// direntNameOf finds the NUL that ends a record's name, which padding keeps within its last 8 bytes.
func direntNameOf(record []byte) []byte {
	const ones = 0x0101010101010101
	at := len(record) - 8
	word := binary.LittleEndian.Uint64(record[at:])
	word |= uint64((at-direntName)>>63) >> 40 // in the shortest records, the length and the type
	return record[direntName : at+bits.TrailingZeros64((word-ones)&^word&(ones<<7))/8]
}

// direntKinds gives the Kind of each type of record. A table, as files and folders come in no order that a branch could learn.
var direntKinds = [16]Kind{
	unix.DT_UNKNOWN: Regular, unix.DT_REG: Regular, unix.DT_DIR: Folder, unix.DT_LNK: Link,
	unix.DT_FIFO: Special, unix.DT_CHR: Special, unix.DT_BLK: Special, unix.DT_SOCK: Special, unix.DT_WHT: Special,
}

// askKind finds the kind of the latest entry, on a file system whose listings do not give it.
func (h *handle) askKind(l *listing) {
	it := &l.items[len(l.items)-1]
	if info, err := h.stat(l.name(it)); err == nil {
		it.kind = info.Kind
	}
}

// raw is an open file without the weight of an os.File.
type raw struct {
	fd    int
	local bool
}

func (r *raw) read(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	p = p[:min(len(p), 1<<30)] // Linux cuts longer reads short
	n, err := call(r.local, unix.SYS_READ, r.fd, unsafe.Pointer(&p[0]), len(p))
	if err == nil && (n == 0 || r.local && n < len(p)) {
		err = io.EOF
	}
	return n, err
}

func (r *raw) stat() (Info, error) { return statAt(r.fd, "", unix.AT_EMPTY_PATH) }

func (r *raw) close() {
	if r.local {
		closeSoon(r.fd)
	} else {
		_ = unix.Close(r.fd)
	}
}

func statAt(fd int, name string, flags int) (Info, error) {
	var st unix.Stat_t
	if err := unix.Fstatat(fd, name, &st, flags); err != nil {
		return Info{}, err
	}
	return Info{
		Kind: direntKinds[st.Mode>>12%16], Size: st.Size,
		Modified: st.Mtim.Nano(), Accessed: st.Atim.Nano(), Changed: st.Ctim.Nano(),
		Device: st.Dev, Inode: st.Ino,
	}, nil
}
