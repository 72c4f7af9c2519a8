// Package bigstack grows the main goroutine's stack once, before other packages are initialised.
//
// Otherwise the stack is doubled several times from deep inside calls. Each time, the runtime looks up every
// frame in tables all over the binary, and the page faults for those are a twentieth of a short search.
// Go initialises a package without imports early, so importing this one is enough.
package bigstack

func init() { grow(0) }

//go:noinline
func grow(i int) byte {
	var frame [20 << 10]byte
	frame[i] = 1
	return frame[i+1]
}
