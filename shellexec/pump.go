//go:build linux || darwin

package shellexec

import (
	"errors"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// pumps copy one command's pipes to their writers.
type pumps struct {
	pipes   []*os.File
	running sync.WaitGroup
	once    sync.Once
	broken  chan struct{} // closed when a writer has failed with err
	err     error
	held    atomic.Bool // a pipe still had a writer when the copying stopped
}

func (ps *pumps) add(pipe *os.File, w io.Writer) {
	ps.pipes = append(ps.pipes, pipe)
	ps.running.Go(func() {
		held, err := pump(pipe, w)
		if held {
			ps.held.Store(true)
		}
		if err != nil {
			ps.once.Do(func() { ps.err = err; close(ps.broken) })
		}
	})
}

// finish returns when the pipes have ended, or once all that they held after linger has been copied.
func (ps *pumps) finish(linger time.Duration) error {
	for _, pipe := range ps.pipes {
		_ = pipe.SetReadDeadline(time.Now().Add(linger))
	}
	ps.running.Wait()
	for _, pipe := range ps.pipes {
		pipe.Close()
	}
	return ps.err
}

const (
	smallBuffer = 8 << 10 // most commands print little
	largeBuffer = 256 << 10
)

// pump copies pipe to w until its end, or until its deadline, in which case something still holds it.
func pump(pipe *os.File, w io.Writer) (held bool, err error) {
	raw, err := pipe.SyscallConn()
	if err != nil {
		return false, err
	}
	buf := make([]byte, smallBuffer)
	for {
		n, err := pipe.Read(buf)
		if errors.Is(err, os.ErrDeadlineExceeded) {
			break
		} else if err != nil {
			return false, nil
		}
		if _, err := w.Write(buf[:n]); err != nil {
			return false, err
		}
		if n == len(buf) && n < largeBuffer {
			buf = make([]byte, largeBuffer)
			_ = raw.Control(widen)
			splice(raw, w)
		}
	}
	// A background job may write for ever, so only what is there now is taken.
	left := 0
	_ = raw.Control(func(fd uintptr) { left = pending(fd) })
	_ = pipe.SetReadDeadline(time.Time{})
	_, err = io.CopyN(struct{ io.Writer }{w}, pipe, int64(left))
	return true, err
}

func pending(pipe uintptr) int {
	n, _ := unix.IoctlGetInt(int(pipe), bytesPending)
	return n
}
