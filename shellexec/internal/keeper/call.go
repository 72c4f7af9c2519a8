//go:build linux || darwin

package keeper

import (
	"context"
	"os"
	"time"

	"adze/internal/base/fault"
	"adze/shellexec/internal/procs"
	"adze/shellexec/internal/wire"
)

// A call is a list of commands, from its place in the queue to its last command.
type call struct {
	*exchange
	*wire.Call

	input    *pipe
	outputs  []*pipe
	released bool      // their reading has been taken over from the caller
	back     *snapshot // where the shell stood before it entered Dir
}

func (c *call) run() error {
	if err := c.queue(); err != nil {
		return err
	}
	defer c.finish()
	if err := c.box.Prepare(c.guards.Hidden); err != nil {
		return err
	}
	c.noteHidden(c.guards.Hidden)
	c.dropSecrets()
	if c.Background {
		return c.startJob()
	}
	for i := range c.Commands {
		if err := c.start(i); err != nil {
			return err
		}
		if !c.await(c.Commands[i]) {
			break
		}
	}
	return nil
}

// queue waits for the call's turn.
func (c *call) queue() error {
	suspicion := time.After(2 * time.Second)
	for {
		select {
		case c.turn <- struct{}{}:
			return nil
		case <-c.requests:
			return context.Canceled
		case <-suspicion:
			if c.running(c.caller) {
				return fault.New(fault.Conflict, "this call comes from the command that its session is running, and would wait for itself; leave out --session")
			}
		}
	}
}

func (c *call) finish() {
	c.release()
	c.input.close()
	if c.back != nil && c.restore != nil {
		c.restore.dir, c.restore.oldDir = c.back.dir, c.back.oldDir
	} else if c.back != nil && c.shell.alive() {
		c.shell.aside(c.back.goThere())
	}
	c.noteDir()
	<-c.turn
}

func (c *call) noteDir() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.shell != nil {
		c.dir = c.shell.state.dir
	}
}

// maxArgument is well under Linux's limit of 128 KiB for one argument.
const maxArgument = 100 << 10

// start begins the command with index i, and sends the caller its pipes.
func (c *call) start(i int) error {
	command := c.Commands[i]
	alone := c.mode == OneShot && len(c.Commands) == 1 && len(command) < maxArgument
	if !alone {
		if err := c.readyShell(); err != nil {
			return err
		}
	}
	streams, theirs, err := c.openStreams(alone)
	if err != nil {
		return err
	}
	c.nextScope()
	if alone {
		err = c.spawn(func(l launch) (*shell, error) { return l.alone(command, streams) }, c.startDir(), os.Environ())
		if err != nil {
			return err
		}
	}
	// The caller learns what to kill, should the keeper die, before a lasting shell starts anything.
	_ = c.reply(wire.Reply{Scope: &c.scope, NewShell: c.newShell}, theirs...)
	c.newShell = ""
	if c.input != nil {
		c.input.closeWriter()
	}
	if !alone {
		c.scope.From.Stamp(c.shell.pid)
		c.shell.begin(command, streams, c.mode == OneShot && i == len(c.Commands)-1)
	}
	return nil
}

func (c *call) startDir() string {
	if c.mode == OneShot && c.Dir != "" {
		return c.Dir
	}
	return c.guards.Home
}

func (c *call) nextScope() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.scope.From++
	c.scope.Since = procs.Now()
}

// openStreams makes a command's pipes. theirs are the ends that the caller gets.
func (c *call) openStreams(inherited bool) (s streams, theirs []int, err error) {
	for i, route := range []wire.Route{c.Stdout, c.Stderr} {
		switch route {
		case wire.Merged:
			s[i+1] = s[1]
		case wire.Piped:
			if s[i+1], err = c.pipes.open(fromShell, inherited); err != nil {
				return s, nil, err
			}
			c.outputs = append(c.outputs, s[i+1])
			theirs = append(theirs, s[i+1].reader)
		}
	}
	if c.Stdin && c.input == nil {
		if c.input, err = c.pipes.open(toShell, inherited); err != nil {
			return s, nil, err
		}
		theirs = append(theirs, c.input.writer)
	}
	s[0] = c.input
	return s, theirs, nil
}

// watch returns when the running command has ended or been killed.
func (c *call) watch() {
	for {
		select {
		case c.shell.state = <-c.shell.reports:
			return
		case <-c.shell.exited:
			return
		case req, connected := <-c.requests:
			switch {
			case !connected:
				c.discard()
				c.abort()
				return
			case req.Op == wire.Abort:
				c.abort()
				return
			case req.Op == wire.Release:
				c.discard()
			}
		}
	}
}

// await sees the running command to its end, and reports whether the caller wants the next.
func (c *call) await(command string) bool {
	lastJob := c.shell.state.lastJob
	c.watch()
	for _, output := range c.outputs {
		output.closeWriter()
	}
	c.noteDir() // which waits for ever if the shell ended because the keeper is stopping
	done := wire.Reply{Forked: c.shell.forkedSince(lastJob), Jobs: c.jobs.News()}
	done.Status, done.Signal = c.shell.outcome()
	if c.ListPIDs {
		done.PIDs = c.scope.Members()
	}
	_ = c.reply(done)
	for req := range c.requests {
		switch req.Op {
		case wire.Abort: // it crossed the reply
			c.scope.Kill()
		case wire.Keep:
			c.offerLeftovers(command)
		case wire.Kept:
			c.released = true
		case wire.Next, wire.Leave:
			c.release()
			return req.Op == wire.Next
		default:
		}
	}
	return false
}

// discard takes the reading of the outputs over from the caller. They stay open, since the shell may not have reached them yet.
func (c *call) discard() {
	if c.released {
		return
	}
	c.released = true
	for _, output := range c.outputs {
		c.drain(output.reader)
	}
}

// release is done with the outputs of a command that has ended.
func (c *call) release() {
	for _, output := range c.outputs {
		output.closeWriter()
	}
	c.discard()
	for _, output := range c.outputs {
		output.close()
	}
	c.outputs, c.released = nil, false
}

// abort kills the running command, and keeps a lasting shell if that can be made to drop it.
func (c *call) abort() {
	sh := c.shell
	switch {
	case sh.orders == nil: // bash may have become the command, which should get its chance to clear up
		c.scope.WithShell().Kill()
		sh.kill()
	case !sh.interrupt(c.scope.Kill):
		c.restore = &sh.state
		sh.kill()
		c.scope.Kill()
	}
}
