//go:build linux || darwin

// Package procs finds and ends the processes that a command started.
//
// Neither a process group nor the tree of parents can tell them: setsid leaves
// the one, and a double fork the other. So on Linux each command gets a mark, a
// number stored as the shell's soft RLIMIT_LOCKS. The kernel has ignored that
// limit since 2.4.25, but hands it down through fork, exec and setsid. A process
// without a mark is judged by its parent, or else by its session and its age.
package procs

import (
	"cmp"
	"hash/fnv"
	"maps"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// A Mark names a family of shells in its high bits, and counts their commands in the low ones.
type Mark uint64

const countBits = 28

// Family returns the first mark of the family that name stands for.
func Family(name string) Mark {
	h := fnv.New64a()
	h.Write([]byte(name))
	sum := h.Sum64()
	return Mark(1<<62 | (sum^sum<<32)>>(countBits+2)<<countBits)
}

// A Scope selects what a family's commands started, from one of them on.
type Scope struct {
	From  Mark
	Since time.Duration // when that command began, by Now
	Shell int           // the shell, which leads a session; or 0

	ShellToo bool                  // else the shell is left out
	Only     bool                  // later commands are left out
	Known    map[int]time.Duration // members found earlier, with their starts
}

// WithShell widens s to the shell itself.
func (s Scope) WithShell() Scope {
	s.ShellToo = true
	return s
}

// Pinned narrows s to its first command, so that it still holds when the shell has run others.
// It also returns the members whose parent is not one.
func (s Scope) Pinned() (pinned Scope, roots []int) {
	table, known := list(), s.known()
	members := s.members(table, known)
	for _, p := range table {
		if slices.Contains(members, p.pid) && !slices.Contains(members, p.parent) {
			roots = append(roots, p.pid)
		}
	}
	s.Only, s.Known = true, known
	return s, roots
}

// SessionRoots returns the processes in the session of the shell whose parent is not in it.
func (s Scope) SessionRoots() (roots []int) {
	session := slices.DeleteFunc(list(), func(p process) bool { return p.session != s.Shell })
	for _, p := range session {
		if !slices.ContainsFunc(session, func(parent process) bool { return parent.pid == p.parent }) {
			roots = append(roots, p.pid)
		}
	}
	return roots
}

func (s Scope) known() map[int]time.Duration {
	known := map[int]time.Duration{}
	maps.Copy(known, s.Known)
	return known
}

// All widens s to every command of the family.
func (s Scope) All() Scope { return Scope{From: s.From >> countBits << countBits, Shell: s.Shell} }

type process struct {
	pid, parent, session int
	start                time.Duration
	mark                 Mark
}

// Members lists the living processes of s, oldest first.
func (s Scope) Members() []int { return s.members(list(), s.known()) }

// members adds what it finds to known, by which an orphan is recognised later.
func (s Scope) members(table []process, known map[int]time.Duration) []int {
	slices.SortFunc(table, func(a, b process) int { return cmp.Or(cmp.Compare(a.start, b.start), a.pid-b.pid) })
	var found []int
	related := map[int]bool{} // true for a member, false for a process of an earlier command
	for _, p := range table {
		start, seen := known[p.pid]
		member, hasKin := related[p.parent]
		switch {
		case p.pid == s.Shell && !s.ShellToo, p.pid == os.Getpid():
			continue
		case p.pid == s.Shell, seen && start == p.start:
			member = true
		case p.mark>>countBits == s.From>>countBits:
			member = p.mark == s.From || p.mark > s.From && !s.Only
		case hasKin:
		case s.Shell != 0 && (s.ShellToo || !s.Only) && (p.session == s.Shell || p.parent == s.Shell):
			member = p.start >= s.Since
		default:
			continue
		}
		related[p.pid] = member
		if member {
			found = append(found, p.pid)
			known[p.pid] = p.start
		}
	}
	return found
}

const (
	termGrace = 250 * time.Millisecond // enough to remove a lock file
	killGrace = 2 * time.Second        // a process stuck in the kernel cannot be waited for
)

// Kill ends the processes of s: with SIGTERM, and soon after with SIGKILL.
func (s Scope) Kill() {
	known := s.known()
	alive := s.members(list(), known)
	// All are stopped first, or one could act on another's death before its own signal came.
	signal(alive, unix.SIGSTOP, unix.SIGTERM, unix.SIGCONT)
	began := time.Now()
	for pause := time.Millisecond; len(alive) > 0 && time.Since(began) < killGrace; pause = min(2*pause, 30*time.Millisecond) {
		time.Sleep(pause)
		alive = s.members(list(), known)
		if time.Since(began) > termGrace {
			signal(alive, unix.SIGSTOP, unix.SIGKILL)
		}
	}
}

func signal(pids []int, signals ...unix.Signal) {
	for _, sig := range signals {
		for _, pid := range pids {
			_ = unix.Kill(pid, sig)
		}
	}
}

// An InputWait is the way in which a process waits for a terminal.
type InputWait int

// The ways, from the least certain.
const (
	NotWaiting InputWait = iota
	Asleep               // on descriptors that cannot be seen
	Listening            // in an event loop that watches the terminal, perhaps among other work
	Blocked              // until there is input
)

// awaitAbsence stands in where the kernel cannot announce the end of pid.
func awaitAbsence(pid int) {
	for unix.Kill(pid, 0) == nil {
		time.Sleep(time.Second)
	}
}
