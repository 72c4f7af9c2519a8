//go:build linux || darwin

// Package sandbox has the kernel limit what a shell can reach.
//
// Landlock limits where it writes. It can only allow, so it cannot take one file
// out of a folder; denied paths are covered with mounts instead, and the network
// is taken away with a namespace. The process that starts the shells lives in
// those namespaces and may change them, while each shell gives up that right.
package sandbox

import "sync"

// An Isolation is the set of namespaces that a process is started in.
type Isolation struct {
	Mounts  bool // paths can be hidden
	Network bool // there is only loopback
}

// A Box starts shells for a process that was itself started with its Isolation.
type Box struct {
	Isolation
	Writable []string // the root, and then other folders; none means that writes are not limited

	mu    sync.Mutex // guards the rest
	ready bool
	masks masks
}

// Confines reports whether b limits anything.
func (b *Box) Confines() bool { return len(b.Writable) > 0 || b.Isolation != Isolation{} }
