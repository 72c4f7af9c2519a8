//go:build linux || darwin

package keeper

import (
	"fmt"
	"os"

	"adze/internal/base/fault"
)

// readyShell sees to it that a lasting shell is waiting, in the call's folder.
func (c *call) readyShell() error {
	if c.shell == nil || !c.shell.alive() {
		if err := c.replaceShell(); err != nil {
			return err
		}
	}
	if c.mode != OneShot && len(c.Dir) > 0 && c.back == nil {
		back := c.shell.state
		if !c.shell.aside("builtin cd -- " + quote(string(c.Dir))) {
			return fault.New(fault.Denied, "%s: the shell cannot enter this folder", c.Dir)
		}
		c.back = &back
	}
	c.noteDir()
	return nil
}

func (c *call) replaceShell() error {
	restore, dir, env := c.restore, c.startDir(), os.Environ()
	switch {
	case restore != nil:
		dir, env = "/", []string{}
		c.newShell = "the shell ended with the command that was killed; the new one has its folder and exported variables, but not its functions or other variables"
	case c.shell != nil:
		c.newShell = fmt.Sprintf("the last shell %s, so this is a new one, without its folder, variables or functions", c.shell.fate())
		c.back = nil
	}
	if err := c.spawn(func(l launch) (*shell, error) { return l.lasting(&c.pipes) }, dir, env); err != nil {
		return err
	}
	if !c.shell.ready() {
		return fault.New(fault.IO, "bash %s as it started; see whether BASH_ENV names a file that ends it", c.shell.fate())
	}
	c.restore = nil
	if restore != nil {
		c.shell.aside(restore.exports)
		if !c.shell.aside(restore.goThere()) {
			c.shell.aside("builtin cd -- " + quote(c.startDir()))
			c.newShell += "; that folder is gone"
		}
	}
	return nil
}

func (c *call) spawn(start func(launch) (*shell, error), dir string, env []string) error {
	if dir == "" {
		return fault.New(fault.NotFound, "the working directory no longer exists; change to one that does")
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	own := c.scope.From.Stamp(0)
	defer own.Stamp(0)
	sh, err := start(launch{dir: dir, env: env, writable: c.writable})
	if err != nil {
		return err
	}
	c.shell.close()
	c.shell, c.scope.Shell, c.begun = sh, sh.pid, true
	return nil
}
