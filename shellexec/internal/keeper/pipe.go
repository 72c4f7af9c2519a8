//go:build linux || darwin

package keeper

import (
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"

	"adze/internal/base/fault"
)

// A pipe is one that bash can open by a path, since a running shell cannot be
// handed a descriptor. Each command has its own, so a job that an earlier one
// left running cannot write into its result.
type pipe struct {
	reader, writer int // -1 once closed
	path           string
	fifo           bool
}

// streams are a command's stdin, stdout and stderr; nil is /dev/null.
type streams [3]*pipe

type direction bool

const (
	toShell   direction = true
	fromShell direction = false
)

// plumbing makes pipes. A shell reaches them through /proc, or, where there is
// none or the sandbox bars it, as FIFOs.
type plumbing struct {
	folder    string
	sandboxed bool
	count     int
}

// open makes a pipe whose near end does not block. One that the shell will inherit needs no path.
func (pl *plumbing) open(dir direction, inherited bool) (*pipe, error) {
	p := &pipe{reader: -1, writer: -1}
	var err error
	self, noProc := os.Readlink("/proc/self")
	if inherited || noProc == nil && !pl.sandboxed {
		var fds [2]int
		if err = unix.Pipe(fds[:]); err == nil {
			p.reader, p.writer = fds[0], fds[1]
			unix.CloseOnExec(p.reader)
			unix.CloseOnExec(p.writer)
			p.path = "/proc/" + self + "/fd/" + strconv.Itoa(p.reader) // either end opens both ways
		}
	} else {
		err = pl.makeFIFO(p)
	}
	near := p.reader
	if dir == toShell {
		near = p.writer
	}
	if err == nil {
		err = unix.SetNonblock(near, true)
	}
	if err != nil {
		p.close()
		return nil, fault.Path("making a pipe for the shell", err)
	}
	return p, nil
}

func (pl *plumbing) makeFIFO(p *pipe) (err error) {
	if err := os.MkdirAll(pl.folder, 0o700); err != nil {
		return err
	}
	pl.count++
	p.path, p.fifo = filepath.Join(pl.folder, strconv.Itoa(pl.count)), true
	if err := unix.Mkfifo(p.path, 0o600); err != nil {
		return err
	}
	if p.reader, err = unix.Open(p.path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0); err != nil {
		return err
	}
	p.writer, err = unix.Open(p.path, unix.O_WRONLY|unix.O_CLOEXEC, 0)
	return err
}

func (pl *plumbing) remove() { _ = os.RemoveAll(pl.folder) }

func (p *pipe) closeWriter() {
	if p.writer >= 0 {
		unix.Close(p.writer)
		p.writer = -1
	}
}

func (p *pipe) close() {
	if p == nil {
		return
	}
	p.closeWriter()
	if p.reader >= 0 {
		unix.Close(p.reader)
		p.reader = -1
	}
	if p.fifo {
		_ = unix.Unlink(p.path)
	}
}

// take moves one end of a pipe into a file.
func take(end *int) *os.File {
	f := os.NewFile(uintptr(*end), "pipe")
	*end = -1
	return f
}
