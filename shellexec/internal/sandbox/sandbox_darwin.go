package sandbox

import (
	"syscall"

	"adze/internal/base/fault"
)

type masks struct{}

// Attr returns no namespaces, since macOS has none; Prepare refuses.
func (Isolation) Attr() syscall.SysProcAttr { return syscall.SysProcAttr{} }

// Explain returns err.
func (Isolation) Explain(err error) error { return err }

// Prepare refuses any limit.
func (b *Box) Prepare([]string) error {
	if b.Confines() {
		return fault.New(fault.Denied, "the sandbox and guard.network need the Linux kernel, so nothing was run; use a Linux container, or turn them off")
	}
	return nil
}

// Start calls start.
func (*Box) Start(_ string, start func() error) error { return start() }
