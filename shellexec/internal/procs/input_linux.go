package procs

import (
	"bytes"
	"encoding/binary"
	"os"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// WaitOnTerminal returns the most certain way in which a process of group waits,
// in select, poll or epoll, for the terminal with the given device number.
func WaitOnTerminal(group int, device uint64) InputWait {
	found := NotWaiting
	for _, name := range names("/proc") {
		pid, err := strconv.Atoi(name)
		if err != nil {
			continue
		}
		if its, _ := unix.Getpgid(pid); its == group {
			found = max(found, inspector{"/proc/" + name, device}.wait())
		}
	}
	return found
}

func names(dir string) []string {
	f, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer f.Close()
	all, _ := f.Readdirnames(-1)
	return all
}

// An inspector looks at one process through /proc.
type inspector struct {
	dir      string
	terminal uint64
}

func (in inspector) read(name string) []byte {
	text, _ := os.ReadFile(in.dir + "/" + name)
	return text
}

func (in inspector) wait() InputWait {
	found, busy, inEpoll := NotWaiting, false, false
	for _, thread := range names(in.dir + "/task") {
		stat := in.read("task/" + thread + "/stat")
		if !bytes.HasPrefix(stat[bytes.LastIndexByte(stat, ')')+1:], []byte(" S")) {
			busy = true
			continue
		}
		call := strings.Fields(string(in.read("task/" + thread + "/syscall")))
		if len(call) > 2 {
			number, first, second := parseNumber(call[0]), parseNumber(call[1]), parseNumber(call[2])
			if isSelect(number) && in.selects(first, second) || isPoll(number) && in.polls(first, second) {
				return Blocked
			}
			inEpoll = inEpoll || isEpoll(number)
			continue
		}
		// Yama shows the system call only to the process's ancestors.
		where := string(in.read("task/" + thread + "/wchan"))
		if strings.Contains(where, "ep_poll") || strings.Contains(where, "epoll") {
			inEpoll = true
		} else if strings.Contains(where, "poll") || strings.Contains(where, "select") {
			found = Asleep
		}
	}
	switch {
	case busy:
		return NotWaiting
	case inEpoll && in.listens():
		return Listening
	}
	return found
}

func parseNumber(text string) uint64 {
	n, _ := strconv.ParseUint(text, 0, 64)
	return n
}

// Newer architectures have only the later form of each call, and so no names for the numbers of the earlier.
const (
	hasOldCalls                      = runtime.GOARCH == "amd64"
	oldPoll, oldSelect, oldEpollWait = 7, 23, 232
)

func isSelect(call uint64) bool { return call == unix.SYS_PSELECT6 || hasOldCalls && call == oldSelect }
func isPoll(call uint64) bool   { return call == unix.SYS_PPOLL || hasOldCalls && call == oldPoll }
func isEpoll(call uint64) bool {
	return call == unix.SYS_EPOLL_PWAIT || call == unix.SYS_EPOLL_PWAIT2 || hasOldCalls && call == oldEpollWait
}

// maxDescriptors bounds how much of a set is looked at.
const maxDescriptors = 1024

// selects reports whether the terminal is in the fd_set at address.
func (in inspector) selects(count, address uint64) bool {
	count = min(count, maxDescriptors)
	set := in.memory(address, (count+7)/8)
	for fd := range min(count, uint64(8*len(set))) {
		if set[fd/8]>>(fd%8)&1 != 0 && in.isTerminal(strconv.FormatUint(fd, 10)) {
			return true
		}
	}
	return false
}

// polls reports whether the array of pollfd at address asks for the terminal's input.
func (in inspector) polls(address, count uint64) bool {
	const size = 8
	for entries := in.memory(address, size*min(count, maxDescriptors)); len(entries) >= size; entries = entries[size:] {
		fd, events := binary.NativeEndian.Uint32(entries), binary.NativeEndian.Uint16(entries[4:])
		if events&unix.POLLIN != 0 && in.isTerminal(strconv.FormatUint(uint64(fd), 10)) {
			return true
		}
	}
	return false
}

// listens reports whether an epoll instance asks for the terminal's input.
func (in inspector) listens() bool {
	for _, fd := range names(in.dir + "/fd") {
		if target, _ := os.Readlink(in.dir + "/fd/" + fd); target != "anon_inode:[eventpoll]" {
			continue
		}
		for line := range strings.Lines(string(in.read("fdinfo/" + fd))) {
			entry := strings.Fields(line) // tfd: FD events: HEX ...
			if len(entry) > 3 && entry[0] == "tfd:" && parseNumber("0x"+entry[3])&unix.EPOLLIN != 0 && in.isTerminal(entry[1]) {
				return true
			}
		}
	}
	return false
}

func (in inspector) memory(address, length uint64) []byte {
	f, err := os.Open(in.dir + "/mem")
	if err != nil {
		return nil
	}
	defer f.Close()
	b := make([]byte, length)
	n, _ := f.ReadAt(b, int64(address))
	return b[:n]
}

func (in inspector) isTerminal(fd string) bool {
	var info unix.Stat_t
	controlling := unix.Mkdev(5, 0) // /dev/tty
	return unix.Stat(in.dir+"/fd/"+fd, &info) == nil && info.Mode&unix.S_IFMT == unix.S_IFCHR && (info.Rdev == in.terminal || info.Rdev == controlling)
}
