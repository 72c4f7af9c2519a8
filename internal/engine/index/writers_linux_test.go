package index

import (
	"os"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"adze/internal/base/testenv"
)

// mapShared maps a file for writing, and leaves no descriptor of it open.
func (tr *tree) mapShared(name string) []byte {
	f := must(os.OpenFile(tr.path(name), os.O_RDWR, 0))
	defer f.Close()
	return must(syscall.Mmap(int(f.Fd()), 0, int(must(f.Stat()).Size()), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED))
}

func TestAFileThatWasMappedDuringABuildIsNotTrusted(t *testing.T) {
	tr := newTree(t, fruit())
	data := tr.mapShared("a")
	data[0] = 'A' // the page is dirty from here on, so no later write renews the stamp
	tr.wantRead(3)
	copy(data, "quince")
	tr.check(syscall.Munmap(data))
	tr.wantVisits(holding("quince"), "a")
	tr.wantRead(1)
	tr.wantVisits(holding("quince"), "a")
	tr.wantVisits(holding("banana"), "d/b")
}

func TestAMappingAfterTheBuildShowsInTheStamp(t *testing.T) {
	tr := newTree(t, fruit())
	tr.wantRead(4)
	data := tr.mapShared("a")
	defer func() { tr.check(syscall.Munmap(data)) }()
	copy(data, "quince"+string(data[0])) // a read first
	tr.wantVisits(holding("quince"), "a")
}

// Where no lease tells of a mapping, the flush must make its next write show.
func TestAFlushMakesAMappedWriteShow(t *testing.T) {
	tr := newTree(t, fruit())
	data := tr.mapShared("a")
	defer func() { tr.check(syscall.Munmap(data)) }()
	data[0] = 'A'
	time.Sleep(tick)
	before, _ := stampIn(unix.AT_FDCWD, tr.path("a"))
	var check writerCheck
	check.devices.Store(before.Device, &device{overlay: true})
	other := must(os.Open(tr.path("d/b")))
	defer other.Close()
	if !check.stampWillShowWrites(int(other.Fd()), before.Device) {
		t.Fatal("a file that nobody writes is not trusted")
	}
	data[1] = 'B'
	if after, _ := stampIn(unix.AT_FDCWD, tr.path("a")); after == before {
		t.Error("the write left the stamp as it was")
	}
}

func TestNoFileInMemoryIsTrusted(t *testing.T) {
	f, err := os.CreateTemp("/dev/shm", "adze-test")
	if err != nil {
		testenv.Lacks(t, "there is no tmpfs to write to: %v", err)
	}
	defer os.Remove(f.Name())
	f.Close()
	f = must(os.Open(f.Name()))
	defer f.Close()
	if new(writerCheck).stampWillShowWrites(int(f.Fd()), 0) {
		t.Error("a file on tmpfs is trusted")
	}
}
