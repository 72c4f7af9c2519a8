package workspace

import (
	"path/filepath"
	"strings"

	"adze/internal/base/config"
	"adze/internal/base/fault"
)

// hostRules are the path rules of the agent that adze serves.
type hostRules struct {
	name             string
	denied, readOnly pathRules
}

// SetHost takes the rules of a host, whose denied paths must be among the workspace's. Call it before the workspace is used.
func (w *Workspace) SetHost(host config.Host) (err error) {
	w.host.name = host.Name
	w.host.denied, err = w.compileRules(host.DenyPaths)
	if err != nil {
		return err
	}
	w.host.readOnly, err = w.compileRules(host.ReadOnlyPaths)
	return err
}

// denial says whose rule denies p.
func (w *Workspace) denial(p Path) error {
	switch {
	case !w.matchesPath(&w.host.denied, p):
		return errDenied
	case strings.Contains(filepath.Base(p.Real), ".env"): // closed under every host, whatever its settings say
		return hiddenError("denied, because it may hold secrets, and " + w.host.name + " does not ask before adze reads")
	}
	return hiddenError("denied by the settings of " + w.host.name)
}

// checkReadOnly refuses a change to a path that the host lets only be read.
func (w *Workspace) checkReadOnly(p Path) error {
	if w.matchesPath(&w.host.readOnly, p) {
		return fault.New(fault.Denied, "%s: the settings of %s forbid editing it, so nothing was changed", p.Given, w.host.name)
	}
	return nil
}
