package warmup

import (
	"syscall"
	"unsafe"
)

const (
	hugePage  = 2 << 20
	blockSize = 64 << 10 // past the size classes, so that a block takes the heap's next pages and touches none
)

// lastBlock makes the blocks escape to the heap.
var lastBlock *[blockSize]byte

func nextBlock() uintptr {
	lastBlock = new([blockSize]byte)
	return uintptr(unsafe.Pointer(lastBlock))
}

// useHugePages moves the heap on to a fresh huge page, so that one fault maps all that a short run allocates.
// It is only advice, which the kernel may pass over.
func useHugePages() {
	boundary := nextBlock()&^(hugePage-1) + hugePage
	for range hugePage/blockSize + 1 {
		if nextBlock() >= boundary { // so the runtime has mapped it; mapping it later would undo the advice
			_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, boundary, hugePage, syscall.MADV_HUGEPAGE)
			return
		}
	}
}
