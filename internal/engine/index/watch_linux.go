package index

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A watch knows in which folders of one index nothing has changed. A folder becomes quiet once,
// by being watched and then found as the index has it; any event ends that for good. So no
// event needs to be understood, and memory does not grow with them. New folders are not
// watched: their parents are no longer quiet, and a search walks into them.
type watch struct {
	place   Place
	inotify *os.File
	raw     syscall.RawConn
	mounts  int // a descriptor that polls ready after a mount or an unmount
	placeWD int32
	seed    uint32
	folders int
	trouble string
	wake    chan<- struct{}

	mu      sync.Mutex
	watched map[int32]watchedFolder
	quiet   bitset
	changes changes
	buf     []byte
}

type watchedFolder struct {
	number uint32
	path   string
}

// changes sum up what has happened since a watch began.
type changes struct {
	names       map[change]struct{}
	weight      int // roughly, in files that searches must now read
	first, last time.Time
	replaced    bool // the index is another
}

type change struct {
	wd   int32
	name string
}

// heavy is the weight of changes that make a refresh worth its cost.
const heavy = 32

func (c *changes) add(weight int) {
	c.last = time.Now()
	if c.weight == 0 {
		c.first = c.last
	}
	c.weight = min(c.weight+weight, heavy)
}

const (
	// A write through a mapping gives no event of its own, but the close after it does.
	folderEvents = unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB | unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE | selfEvents | unix.IN_ONLYDIR
	selfEvents   = unix.IN_DELETE_SELF | unix.IN_MOVE_SELF
	placeEvents  = unix.IN_CLOSE_WRITE | unix.IN_DELETE | unix.IN_MOVE | selfEvents
)

// watchLimit is half of the user's watches, so that editors keep theirs, and no more than memory is meant for.
func watchLimit() int {
	const most = 200_000
	text, _ := os.ReadFile("/proc/sys/fs/inotify/max_user_watches")
	if n, err := strconv.Atoi(strings.TrimSpace(string(text))); err == nil {
		return min(n/2, most)
	}
	return most
}

// newWatch watches up to limit folders, and signals wake after events once follow runs.
func newWatch(p Place, limit int, wake chan<- struct{}) (*watch, error) {
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return nil, fmt.Errorf("inotify: %w; raise fs.inotify.max_user_instances", err)
	}
	w := &watch{place: p, inotify: os.NewFile(uintptr(fd), "inotify"), wake: wake, watched: map[int32]watchedFolder{}, buf: make([]byte, 64<<10)}
	w.changes.names = map[change]struct{}{}
	w.raw, _ = w.inotify.SyscallConn() // it fails only for a nil file
	w.mounts, _ = unix.Open("/proc/self/mountinfo", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	wd, _ := unix.InotifyAddWatch(fd, p.dir, placeEvents)
	w.placeWD = int32(wd)

	ix, err := p.open()
	if err != nil {
		w.changes.add(heavy)
		return w, nil
	}
	defer ix.close()
	w.seed, w.folders, w.quiet = ix.seed, ix.folders.len(), newBitset(ix.folders.len())
	(&sweep{watch: w, ix: ix, fd: fd, room: limit}).enter(unix.AT_FDCWD, p.Tree, p.Tree)
	return w, nil
}

func (w *watch) close() {
	w.inotify.Close()
	unix.Close(w.mounts)
}

// follow takes in events as they come, until the watch is closed.
func (w *watch) follow() {
	_ = w.raw.Read(func(fd uintptr) bool {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.drain(int(fd))
		return false
	})
}

// barrier returns the folders that are quiet, and the changes, with every event up to now counted.
// The kernel queues an event before the call that caused it returns, so emptying the queue is enough.
func (w *watch) barrier() (quiet bitset, c changes) {
	_ = w.raw.Control(func(fd uintptr) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.drain(int(fd))
		if n, _ := unix.Poll([]unix.PollFd{{Fd: int32(w.mounts), Events: unix.POLLPRI}}, 0); n != 0 {
			w.doubtAll()
			w.signal()
		}
		quiet, c = slices.Clone(w.quiet), w.changes
	})
	return quiet, c
}

func (w *watch) signal() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

func (w *watch) drain(fd int) {
	const longestEvent = unix.SizeofInotifyEvent + 1024
	for {
		n, err := unix.Read(fd, w.buf)
		if err != nil {
			if !errors.Is(err, unix.EAGAIN) {
				w.doubtAll()
			}
			return
		}
		for b := w.buf[:n]; len(b) > 0; {
			wd, mask, size := binary.NativeEndian.Uint32(b), binary.NativeEndian.Uint32(b[4:]), binary.NativeEndian.Uint32(b[12:])
			w.note(int32(wd), mask, bytes.TrimRight(b[unix.SizeofInotifyEvent:][:size], "\x00"))
			b = b[unix.SizeofInotifyEvent+size:]
		}
		w.signal()
		if n < len(w.buf)-longestEvent { // that was all there was, even if more keep coming
			return
		}
	}
}

func (w *watch) doubtAll() {
	clear(w.quiet)
	w.changes.add(heavy)
}

func (w *watch) note(wd int32, mask uint32, name []byte) {
	f, ok := w.watched[wd]
	switch {
	case mask&unix.IN_Q_OVERFLOW != 0:
		w.doubtAll()
	case wd == w.placeWD && string(name) == indexName && mask&unix.IN_MOVED_TO != 0:
		w.changes.replaced = true
	case wd == w.placeWD && string(name) == indexName:
		w.changes.add(heavy)
	case ok:
		w.quiet.remove(f.number)
		w.weigh(f, change{wd, string(name)}, mask)
	}
}

func (w *watch) weigh(f watchedFolder, c change, mask uint32) {
	arrived, isDir := mask&(unix.IN_CREATE|unix.IN_MOVED_TO) != 0, mask&unix.IN_ISDIR != 0
	if arrived && !isDir {
		// A new hard link may be to a file of any folder, which then changes without an event there.
		if _, links := stampIn(unix.AT_FDCWD, f.path+"/"+c.name); links > 1 {
			w.doubtAll()
		}
	}
	weight := 0
	_, known := w.changes.names[c]
	if arrived && isDir || mask&selfEvents != 0 {
		weight = heavy
	} else if !known && w.changes.weight < heavy {
		w.changes.names[c], weight = struct{}{}, 1
	}
	w.changes.add(weight)
}
