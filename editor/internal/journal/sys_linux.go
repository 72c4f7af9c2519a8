package journal

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

const setDescriptionLock = unix.F_OFD_SETLK

func exchange(dir *os.File, a, b string) error {
	return unix.Renameat2(int(dir.Fd()), a, int(dir.Fd()), b, unix.RENAME_EXCHANGE)
}

// openForWriting reports whether any program has the file open for writing: the kernel then grants no read lease.
func openForWriting(file *os.File) bool {
	_, err := unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	return errors.Is(err, unix.EAGAIN)
}
