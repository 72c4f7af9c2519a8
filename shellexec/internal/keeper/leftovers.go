//go:build linux || darwin

package keeper

import (
	"cmp"
	"strconv"
	"syscall"
	"time"

	"adze/shellexec/internal/procs"
	"adze/shellexec/internal/wire"
)

// offerLeftovers offers as one job all that command left running, as with a plain &.
// The job ends when they all have, and its status is that of the first that failed.
func (c *call) offerLeftovers(command string) {
	scope, roots := c.scope.Pinned()
	if len(roots) == 0 {
		_ = c.reply(wire.Reply{})
		return
	}
	var outputs []int
	for _, output := range c.outputs {
		outputs = append(outputs, output.reader)
	}
	exits := watchExits(roots)
	parent := c.shell
	_ = c.offer(&wire.Handoff{Command: command, PID: roots[0], Scope: scope}, outputs, func() (status int, allKnown bool) {
		allKnown = true
		for i, await := range exits {
			wait, known := await()
			its, _ := exitStatus(wait)
			if !known {
				its, known = c.askStatus(parent, roots[i])
			}
			status, allKnown = cmp.Or(status, its), allKnown && known
		}
		return status, allKnown || status != 0
	})
}

// cleanUpTime is how soon after a job's shell a process may end and be taken for one that the command itself stopped.
const cleanUpTime = 250 * time.Millisecond

// awaitLeftovers waits for what a job's shell has left running, and returns the status of the first that failed.
// A daemon, such as that of a build tool, has left the shell's session, and does not keep the job from ending.
func awaitLeftovers(scope procs.Scope) (status int, allKnown bool) {
	began := time.Now()
	allKnown = true
	for roots := scope.SessionRoots(); len(roots) > 0; roots = scope.SessionRoots() {
		for _, await := range watchExits(roots) {
			wait, known := await()
			if time.Since(began) > cleanUpTime {
				its, _ := exitStatus(wait)
				status, allKnown = cmp.Or(status, its), allKnown && known
			}
		}
	}
	return status, allKnown || status != 0
}

func watchExits(pids []int) []func() (syscall.WaitStatus, bool) {
	exits := make([]func() (syscall.WaitStatus, bool), len(pids))
	for i, pid := range pids {
		exits[i] = procs.WatchExit(pid)
	}
	return exits
}

// askStatus gets the status of an ended process from the lasting shell that started it, between two calls.
func (k *keeper) askStatus(parent *shell, pid int) (status int, known bool) {
	if parent.orders == nil {
		return 0, false
	}
	k.turn <- struct{}{}
	defer func() { <-k.turn }()
	if !parent.alive() {
		return 0, false
	}
	const notItsChild = 127
	status, ok := parent.asideStatus("builtin wait " + strconv.Itoa(pid))
	if !ok || status == notItsChild {
		return 0, false
	}
	return status, true
}
