// Package warmup spares a short run some of its page faults, which are most of its time.
//
// It works in init, before the packages that allocate much. Go initialises a package as soon as its
// imports are ready, in the order of the import paths, so this one must import nothing above syscall.
package warmup

func init() {
	useHugePages()
	growStack(0)
}

// growStack grows the main goroutine's stack once. Otherwise it is doubled several times from deep inside
// calls, and each time the runtime looks up every frame in tables all over the binary.
//
//go:noinline
func growStack(i int) byte {
	var frame [20 << 10]byte
	frame[i] = 1
	return frame[i+1]
}
