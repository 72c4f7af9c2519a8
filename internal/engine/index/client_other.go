//go:build !linux

package index

import (
	"context"

	"adze/internal/base/fault"
)

// CheckWatchable refuses: a watcher needs inotify.
func CheckWatchable() error {
	return fault.New(fault.Invalid, "the watcher runs on Linux only; adze index without --watch works here")
}

type question struct{}

func (Place) ask(byte) *question       { return nil }
func (*question) quiet(*reader) bitset { return nil }
func (*question) close()               {}
func (Place) watcher() *Watcher        { return nil }

// Start does nothing on this system.
func (Place) Start(Guards) {}

// BuildInBackground does nothing on this system, where a write through a mapping may not show in a stamp.
func (Place) BuildInBackground(Guards) {}

// Watch refuses on this system.
func (Place) Watch(context.Context, Guards) error { return CheckWatchable() }

// Stop has nothing to stop on this system.
func (Place) Stop() (bool, error) { return false, nil }

// RunHelper has nothing to run on this system.
func RunHelper([]string) error { return CheckWatchable() }
