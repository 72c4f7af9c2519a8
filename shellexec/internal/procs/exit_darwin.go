package procs

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// WatchExit returns a function that waits for pid to end, though it is not a child of this process.
func WatchExit(pid int) func() (status syscall.WaitStatus, known bool) {
	events := []unix.Kevent_t{{Ident: uint64(pid), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD, Fflags: unix.NOTE_EXIT | unix.NOTE_EXITSTATUS}}
	queue, err := unix.Kqueue()
	if err == nil {
		_, err = unix.Kevent(queue, events, nil, nil)
	}
	return func() (syscall.WaitStatus, bool) {
		defer unix.Close(queue)
		if err != nil {
			awaitAbsence(pid)
			return 0, false
		}
		for err = unix.EINTR; err == unix.EINTR; {
			_, err = unix.Kevent(queue, nil, events, nil)
		}
		return syscall.WaitStatus(events[0].Data), err == nil
	}
}
