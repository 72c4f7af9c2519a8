package search

import (
	"io"
	"syscall"

	"golang.org/x/sys/unix"
)

// widenPipe gives a pipe a larger buffer, so that its writer and its reader wake each other less often.
func widenPipe(r io.Reader) {
	const size = 256 << 10 // more would push the data out of the cache
	file, ok := r.(syscall.Conn)
	if !ok {
		return
	}
	conn, err := file.SyscallConn()
	if err != nil {
		return
	}
	_ = conn.Control(func(fd uintptr) { // the search works without it
		if now, err := unix.FcntlInt(fd, unix.F_GETPIPE_SZ, 0); err == nil && now < size {
			_, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, size)
		}
	})
}
