package warmup

import (
	"runtime"
	"syscall"
	"unsafe"
)

// The advice of madvise(2) that maps pages as a read or a write would, and changes none of them.
const (
	populateRead  = 22
	populateWrite = 23
)

// startHeap is about how much the packages' inits and a small search allocate.
const startHeap = 700 << 10

// freshHeap is too big for a size class, so it lies where the heap goes on growing.
var freshHeap *[33 << 10]byte

// prefault has an idle core map the heap and the code that the main goroutine is about to touch.
// It is only advice: a kernel before 5.14 refuses it, and so does any for a range that is not mapped.
func prefault() {
	if runtime.GOMAXPROCS(0) == 1 {
		return
	}
	freshHeap = new([33 << 10]byte)
	go func() {
		heap := uintptr(unsafe.Pointer(freshHeap))
		advise(heap, heap+startHeap, populateWrite)
		code, end := codeRange()
		advise(code, end, populateRead)
	}()
}

// codeRange returns about where the code and the types lie. The linker puts the runtime first, and constant strings last.
func codeRange() (start, end uintptr) {
	early := runtime.GC
	return **(**uintptr)(unsafe.Pointer(&early)), uintptr(unsafe.Pointer(unsafe.StringData("end of the code")))
}

func advise(start, end, advice uintptr) {
	start &^= uintptr(syscall.Getpagesize() - 1)
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, start, end-start, advice)
}
