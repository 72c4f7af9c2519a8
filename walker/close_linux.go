//go:build !purego

package walker

import (
	"math/bits"
	"sync"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"
)

// Closing is a third of a search's system calls. The kernel hands out the lowest free descriptor,
// so those that a walk is done with lie side by side, and one close_range closes many.

// finished has a bit for each descriptor that waits to be closed.
var finished atomic.Uint64

// closeFrom returns the descriptor from which none waits. It is below 64, where the kernel would
// have to grow the table, which stalls a process with threads for milliseconds.
var closeFrom = sync.OnceValue(func() int { return min(56, maxDescriptors()/4) })

// closeSoon closes fd, which is open for reading on a local file system, by the end of the walk.
func closeSoon(fd int) {
	if fd < closeFrom() {
		finished.Or(1 << fd)
		return
	}
	closeNow(fd)
	closeFinished()
}

// closeFinished closes all descriptors that wait.
func closeFinished() {
	if finished.Load() == 0 {
		return
	}
	for set := finished.Swap(0); set != 0; {
		first := bits.TrailingZeros64(set)
		end := first + bits.TrailingZeros64(^(set >> first))
		closeRange(first, end)
		set = set >> end << end
	}
}

func closeRange(first, end int) {
	if _, _, errno := syscall.RawSyscall(unix.SYS_CLOSE_RANGE, uintptr(first), uintptr(end-1), 0); errno == 0 {
		return
	}
	for fd := first; fd < end; fd++ { // Linux has close_range from 5.9
		closeNow(fd)
	}
}

func closeNow(fd int) { _, _, _ = syscall.RawSyscall(unix.SYS_CLOSE, uintptr(fd), 0, 0) }
