//go:build linux || darwin

package keeper

import (
	"cmp"
	"strconv"
	"syscall"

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
	exits := make([]func() (syscall.WaitStatus, bool), len(roots))
	for i, pid := range roots {
		exits[i] = procs.WatchExit(pid)
	}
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
