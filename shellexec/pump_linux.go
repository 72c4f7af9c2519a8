package shellexec

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	bytesPending = unix.TIOCINQ // FIONREAD
	widePipe     = 1 << 20

	// gather is a pause after a small move. Without it each write of a flood wakes this process, which halves its speed.
	gather = 150 * time.Microsecond
)

// widen lets a busy pipe hold more, so that its two ends wake each other less often.
func widen(pipe uintptr) { _, _ = unix.FcntlInt(pipe, unix.F_SETPIPE_SZ, widePipe) }

// splice moves the output on without copying it, if w is a pipe too. Whatever
// stops it (the end, the deadline, an error) is met again by the copy that follows.
func splice(pipe syscall.RawConn, w io.Writer) {
	if info := stat(w); info == nil || info.Mode().Type() != fs.ModeNamedPipe {
		return
	}
	sink, err := w.(*os.File).SyscallConn()
	if err != nil {
		return
	}
	_ = sink.Control(func(out uintptr) {
		widen(out)
		for more := true; more; {
			err := pipe.Read(func(in uintptr) (done bool) {
				n, err := unix.Splice(int(in), nil, int(out), nil, widePipe, unix.SPLICE_F_NONBLOCK)
				if !errors.Is(err, unix.EAGAIN) {
					more = n > 0
					if more && n < widePipe/4 {
						_ = unix.Nanosleep(&unix.Timespec{Nsec: int64(gather)}, nil)
					}
					return true
				}
				if pending(in) == 0 {
					return false
				}
				_, _ = unix.Poll([]unix.PollFd{{Fd: int32(out), Events: unix.POLLOUT}}, -1)
				return true
			})
			more = more && err == nil
		}
	})
}
