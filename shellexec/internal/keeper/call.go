//go:build linux || darwin

package keeper

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"time"

	"adze/internal/base/daemon"
	"adze/internal/base/fault"
	"adze/shellexec/internal/procs"
)

// A call is one Run request, from its place in the queue to its last command.
type call struct {
	*keeper
	Request
	conn     *net.UnixConn
	requests <-chan Request // closed when the caller goes

	input      *pipe
	outputs    []*pipe
	discarding bool
	back       *snapshot // where the shell stood before it entered Dir
}

func (c *call) serve() {
	if err := c.run(); err != nil {
		_ = Send(c.conn, Reply{Error: err.Error(), Code: fault.CodeOf(err)})
	}
}

func (c *call) run() error {
	if c.Version != Version {
		return fault.New(fault.Conflict, "the session was started by another version of adze; end it with --stop")
	}
	if err := c.queue(); err != nil {
		return err
	}
	defer c.finish()
	if err := c.checkSandbox(); err != nil {
		return err
	}
	for i := range c.Commands {
		if err := c.start(i); err != nil {
			return err
		}
		if !c.await() {
			break
		}
	}
	return nil
}

// queue waits for the call's turn.
func (c *call) queue() error {
	caller := 0
	if c.mode == Named {
		caller, _ = daemon.Peer(c.conn)
		if !c.restricted && procs.Restricted(caller) {
			return fault.New(fault.Denied, "a sandboxed process may not use a session that was started outside its sandbox; leave out --session")
		}
	}
	suspicion := time.After(2 * time.Second)
	for {
		select {
		case c.turn <- struct{}{}:
			return nil
		case <-c.requests:
			return context.Canceled
		case <-suspicion:
			if c.running(caller) {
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
	idle := unusedFor
	if c.begun {
		idle = c.idleFor
	}
	<-c.turn
	if c.idle != nil {
		c.idle.Reset(idle)
	}
}

func (c *call) noteDir() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.shell != nil {
		c.dir = c.shell.state.dir
	}
}

func (c *call) checkSandbox() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch has, wants := len(c.writable) > 0, len(c.Writable) > 0; {
	case !c.begun:
		c.writable = c.Writable
		c.pipes.sandboxed = wants
	case has && !wants:
		return fault.New(fault.Denied, "the session is sandboxed; add --sandbox, or end it with --stop")
	case wants && !has:
		return fault.New(fault.Denied, "the session was started without a sandbox; use another session, or end it with --stop")
	case has && c.SameRoot && !within(string(c.Writable[0]), string(c.writable[0])):
		return fault.New(fault.Denied, "the session's sandbox is %s, not this root; use another session, or end it with --stop", c.writable[0])
	}
	return nil
}

func within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// maxArgument is well under Linux's limit of 128 KiB for one argument.
const maxArgument = 100 << 10

// start begins the command with index i, and sends the caller its pipes.
func (c *call) start(i int) error {
	command := string(c.Commands[i])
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
	_ = Send(c.conn, Reply{Scope: c.scope, NewShell: c.newShell}, theirs...)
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
	if c.mode == OneShot && len(c.Dir) > 0 {
		return string(c.Dir)
	}
	return string(c.Home)
}

func (c *call) nextScope() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.scope.From++
	c.scope.Since = procs.Now()
}

// openStreams makes a command's pipes. theirs are the ends that the caller gets.
func (c *call) openStreams(inherited bool) (s streams, theirs []int, err error) {
	for i, route := range []Route{c.Stdout, c.Stderr} {
		switch route {
		case Merged:
			s[i+1] = s[1]
		case Piped:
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

// watch returns when the running command has ended, been killed or been left to itself.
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
			case req.Op == Abort:
				c.abort()
				return
			case req.Op == Detach:
				return
			case req.Op == Release:
				c.discard()
			}
		}
	}
}

// await sees the running command to its end, and reports whether the caller wants the next.
func (c *call) await() bool {
	c.watch()
	for _, output := range c.outputs {
		output.closeWriter()
	}
	c.noteDir() // which waits for ever if the shell ended because the keeper is stopping
	var done Reply
	done.Status, done.Signal = c.shell.outcome()
	if c.Jobs {
		done.Jobs = c.scope.Members()
	}
	_ = Send(c.conn, done)
	for req := range c.requests {
		if req.Op == Abort { // it crossed the reply
			c.scope.Kill()
		}
		if req.Op == Next || req.Op == Leave {
			c.release()
			return req.Op == Next
		}
	}
	return false
}

// discard takes the reading of the outputs over from the caller. They stay open, since the shell may not have reached them yet.
func (c *call) discard() {
	if c.discarding {
		return
	}
	c.discarding = true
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
	c.outputs, c.discarding = nil, false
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
