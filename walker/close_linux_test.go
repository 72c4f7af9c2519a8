//go:build !purego

package walker

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

func TestOnlyFinishedDescriptorsAreClosed(t *testing.T) {
	fds := make([]int, 100)
	for i := range fds {
		fd, err := unix.Open(os.DevNull, unix.O_RDONLY|unix.O_CLOEXEC, 0)
		if err != nil {
			t.Fatal(err)
		}
		fds[i] = fd
	}
	kept := func(i int) bool { return i%7 == 3 || i%11 == 0 }
	for i := len(fds) - 1; i >= 0; i-- { // the low ones last, so that they wait
		if !kept(i) {
			closeSoon(fds[i])
		}
	}
	closeFinished()
	for i, fd := range fds {
		_, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
		if open := err == nil; open != kept(i) {
			t.Errorf("descriptor %d: open is %v, want %v", fd, open, kept(i))
		} else if open {
			closeNow(fd)
		}
	}
}
