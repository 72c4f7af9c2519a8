package procs

import (
	"bytes"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// WatchExit returns a function that waits for pid to end, though it is not a child of this process.
// Once its parent has collected it, its status is known only from Linux 6.15 on.
func WatchExit(pid int) func() (status syscall.WaitStatus, known bool) {
	pidfd, err := unix.PidfdOpen(pid, 0)
	return func() (syscall.WaitStatus, bool) {
		if err != nil {
			awaitAbsence(pid)
			return 0, false
		}
		defer unix.Close(pidfd)
		for err = unix.EINTR; err == unix.EINTR; {
			_, err = unix.Poll([]unix.PollFd{{Fd: int32(pidfd), Events: unix.POLLIN}}, -1)
		}
		if status, isZombie := zombieStatus(pid); isZombie {
			return status, true
		}
		info := unix.PidfdInfo{Mask: unix.PIDFD_INFO_EXIT}
		err = unix.IoctlPidfdInfo(pidfd, &info)
		return syscall.WaitStatus(info.Exit_code), err == nil && info.Mask&unix.PIDFD_INFO_EXIT != 0
	}
}

func zombieStatus(pid int) (status syscall.WaitStatus, isZombie bool) {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	const state, exitCode = 0, 49
	if len(fields) <= exitCode || fields[state][0] != 'Z' {
		return 0, false
	}
	code, err := strconv.Atoi(string(fields[exitCode]))
	return syscall.WaitStatus(code), err == nil
}
