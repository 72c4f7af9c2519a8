// Package slab allocates the contents of files. A big change holds hundreds of
// megabytes for a moment, and would spend a fifth of its time on page faults.
package slab

import "sync"

const (
	hugePage = 2 << 20
	slabSize = 4 * hugePage
)

// Make returns an empty buffer with room for n bytes, in huge pages if it fills some.
func Make(n int) []byte {
	b := make([]byte, n)
	if n >= 2*hugePage {
		adviseHuge(b)
	}
	return b[:0]
}

// A Pool cuts many small buffers from few big ones. It is safe for concurrent use, and its zero value is ready.
type Pool struct {
	mu    sync.Mutex
	given int
	free  []byte
}

// Make returns an empty buffer with room for n bytes.
func (p *Pool) Make(n int) []byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.given += n
	if p.given < hugePage || n > slabSize/8 {
		return Make(n)
	}
	if len(p.free) < n {
		p.free = Make(slabSize)[:slabSize]
	}
	b := p.free[:0:n]
	p.free = p.free[n:]
	return b
}
