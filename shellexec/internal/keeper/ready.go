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
	if c.mode != OneShot && c.Dir != "" && c.back == nil {
		back := c.shell.state
		if !c.shell.aside("builtin cd -- " + quote(c.Dir)) {
			return fault.New(fault.Denied, "%s: the shell cannot enter this folder", c.Dir)
		}
		c.back = &back
	}
	c.noteDir()
	return nil
}

func (c *call) replaceShell() error {
	c.nextScope() // or the new shell would count as part of the last command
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

// spawn starts the shell that takes the place of the last.
func (c *call) spawn(start func(launch) (*shell, error), dir string, env []string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	sh, err := c.launchMarked(start, dir, env)
	if err != nil {
		return err
	}
	c.shell.close()
	c.shell, c.scope.Shell = sh, sh.pid
	return nil
}

// launchMarked starts a shell with the mark of the latest command. The caller holds mu.
func (c *call) launchMarked(start func(launch) (*shell, error), dir string, env []string) (*shell, error) {
	if dir == "" {
		return nil, fault.New(fault.NotFound, "the working directory no longer exists; change to one that does")
	}
	own := c.scope.From.Stamp(0)
	defer own.Stamp(0)
	sh, err := start(launch{dir: dir, env: env, box: &c.box})
	c.begun = c.begun || err == nil
	return sh, err
}

// dropSecrets takes variables out of a session that an earlier caller, who did not know them for secrets, passed in.
func (c *call) dropSecrets() {
	for _, name := range c.Secrets {
		if _, inherited := os.LookupEnv(name); !inherited {
			continue
		}
		os.Unsetenv(name)
		unset := "builtin unset -v " + quote(name) + "\n"
		if c.restore != nil {
			c.restore.exports += unset
		} else if c.shell != nil && c.shell.alive() {
			c.shell.aside(unset)
		}
	}
}
