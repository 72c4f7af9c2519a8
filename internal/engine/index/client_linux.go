package index

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"adze/internal/base/daemon"
	"adze/internal/base/fault"
)

// CheckWatchable refuses where there can be no watcher.
func CheckWatchable() error { return nil }

const (
	searchTimeout  = 100 * time.Millisecond // about what a search loses by checking a big tree itself
	commandTimeout = 5 * time.Second
)

// A question has been put to a watcher. If there is none, it is nil.
type question struct{ conn *net.UnixConn }

func (p Place) ask(what byte) *question {
	conn, err := daemon.Dial(p.file(socketName))
	if err != nil {
		return nil
	}
	_, _ = conn.Write([]byte{what}) // if this fails, so does the answer
	return &question{conn}
}

func (q *question) close() {
	if q != nil {
		q.conn.Close()
	}
}

func (q *question) answer(timeout time.Duration) ([]byte, error) {
	_ = q.conn.SetReadDeadline(time.Now().Add(timeout))
	return io.ReadAll(q.conn)
}

const quietHead = 12

// quiet returns the folders of ix in which nothing had changed when the question was put.
func (q *question) quiet(ix *reader) bitset {
	if q == nil {
		return nil
	}
	b, _ := q.answer(searchTimeout) // a part of the answer only leaves some out
	if len(b) < quietHead || le.Uint32(b) != ix.seed || le.Uint64(b[4:]) != mountNamespace() {
		return nil
	}
	quiet := make(bitset, (len(b)-quietHead)/8)
	for i := range quiet {
		quiet[i] = le.Uint64(b[quietHead+8*i:])
	}
	return quiet
}

// mountNamespace tells apart processes that may see different files under one path.
func mountNamespace() uint64 {
	var st unix.Stat_t
	_ = unix.Stat("/proc/self/ns/mnt", &st)
	return st.Ino
}

func (p Place) watcher() *Watcher {
	q := p.ask(askStatus)
	if q == nil {
		return nil
	}
	defer q.close()
	w := new(Watcher)
	if b, err := q.answer(commandTimeout); err != nil || json.Unmarshal(b, w) != nil {
		w.Trouble = "it does not answer"
	}
	return w
}

func (p Place) connect(g Guards) (*net.UnixConn, error) {
	if err := p.checkFileSystem(); err != nil {
		return nil, err
	}
	conn, _, err := daemon.Connect(p.file(socketName), daemon.Program{Args: helperArgs(roleWatch, p, g)})
	return conn, err
}

// Start starts a watcher if it can, which builds the index in its own time.
func (p Place) Start(g Guards) {
	if conn, err := p.connect(g); err == nil {
		conn.Close()
	}
}

// Watch starts a watcher unless one is running, and waits until it has caught up with the index.
func (p Place) Watch(ctx context.Context, g Guards) (err error) {
	for range 2 { // the first may be just leaving
		if err = p.awaitWatcher(ctx, g); err == nil {
			return nil
		}
	}
	return fault.New(fault.IO, "the index is built, but its watcher did not start: %w; searches check each file themselves", err)
}

func (p Place) awaitWatcher(ctx context.Context, g Guards) error {
	conn, err := p.connect(g)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	_, _ = conn.Write([]byte{askReady})
	b, err := (&question{conn}).answer(5 * time.Minute)
	if err == nil && len(b) == 0 {
		err = io.ErrUnexpectedEOF
	}
	return err
}

// Stop ends the watcher, and reports whether there was one.
func (p Place) Stop() (bool, error) {
	q := p.ask(askStop)
	if q == nil {
		daemon.RemoveStale(p.file(socketName))
		return false, nil
	}
	defer q.close()
	if _, err := q.answer(commandTimeout); errors.Is(err, os.ErrDeadlineExceeded) {
		return false, fault.New(fault.Timeout, "the watcher of %s does not answer; find the process named %s, and kill it", p.Tree, HelperName)
	}
	return true, nil
}
