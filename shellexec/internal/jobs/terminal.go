//go:build linux || darwin

package jobs

import (
	"bytes"
	"errors"
	"os"

	"golang.org/x/sys/unix"

	"adze/shellexec/internal/procs"
)

// A terminal is a job's pseudo-terminal. Neither file blocks, and the slave is opened apart from the job's.
type terminal struct{ master, slave *os.File }

// keyByKey reports whether input reaches the program as it is typed, and not line by line.
func (t *terminal) keyByKey() (raw bool) {
	control(t.slave, func(fd int) {
		settings, err := unix.IoctlGetTermios(fd, getTermios)
		raw = err == nil && settings.Lflag&unix.ICANON == 0
	})
	return raw
}

// inputWait returns how the programs in the foreground wait for input.
func (t *terminal) inputWait() (wait procs.InputWait) {
	var group int
	control(t.master, func(fd int) {
		group, _ = unix.IoctlGetInt(fd, unix.TIOCGPGRP)
	})
	control(t.slave, func(fd int) {
		if unread, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0); unread != 0 {
			return
		}
		// Linux lets one reader in at a time, so a read of nothing fails just when another is blocked.
		// That works even for a program such as sudo, which /proc does not show.
		if _, err := unix.Read(fd, nil); errors.Is(err, unix.EAGAIN) {
			wait = procs.Blocked
			return
		}
		var info unix.Stat_t
		if unix.Fstat(fd, &info) == nil && group > 0 {
			wait = procs.WaitOnTerminal(group, uint64(info.Rdev)) //nolint:unconvert // its type differs by system
		}
	})
	return wait
}

// answerQueries replies to the questions that line editors ask a terminal, and wait for the answer to.
func (t *terminal) answerQueries(output []byte) {
	if bytes.IndexByte(output, 0x1b) < 0 {
		return
	}
	for _, exchange := range [][2]string{
		{"\x1b[6n", "\x1b[1;1R"},  // the cursor's position
		{"\x1b[c", "\x1b[?1;2c"},  // the kind of terminal
		{"\x1b[0c", "\x1b[?1;2c"}, // the same
	} {
		if bytes.Contains(output, []byte(exchange[0])) && t.keyByKey() {
			control(t.master, func(fd int) { _, _ = unix.Write(fd, []byte(exchange[1])) })
		}
	}
}
