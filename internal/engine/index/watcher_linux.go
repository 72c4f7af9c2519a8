package index

import (
	"cmp"
	"context"
	"encoding/json"
	"math/bits"
	"net"
	"os"
	"runtime/debug"
	"sync/atomic"
	"time"

	"adze/internal/base/daemon"
)

// When a watcher refreshes the index, and when it leaves.
const (
	lull      = 2 * time.Second  // without an event, after heavy changes
	busiest   = 30 * time.Second // after heavy changes began, lull or not
	lightWait = 5 * time.Minute  // after any change, or a build that failed
	restRatio = 10               // of the pause after a build to its length, up to busiest
	maxIdle   = time.Hour        // without a search
)

// A server is a watcher: it answers searches from its watch, and has the index refreshed.
type server struct {
	place     Place
	guards    Guards
	socket    os.FileInfo
	namespace uint64

	watch    atomic.Pointer[watch] // nil while one is being set up, which searches do not wait for
	asked    atomic.Int64          // when it last was, in nanoseconds since 1970
	wake     chan struct{}
	commands chan command

	// These belong to run.
	trouble   string
	building  chan error
	began     time.Time // the last build
	notBefore time.Time // the next
}

type command struct {
	what byte
	conn *net.UnixConn
}

func serve(ctx context.Context, p Place, g Guards) error {
	listener, err := daemon.Inherit(p.file(socketName))
	if err != nil {
		return err
	}
	debug.SetMemoryLimit(80 << 20)
	return newServer(p, g).run(ctx, listener)
}

func newServer(p Place, g Guards) *server {
	s := &server{place: p, guards: g, namespace: mountNamespace(), wake: make(chan struct{}, 1), commands: make(chan command)}
	s.socket, _ = os.Lstat(p.file(socketName))
	s.asked.Store(time.Now().UnixNano())
	return s
}

func (s *server) run(ctx context.Context, listener *daemon.Listener) error {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go s.answer(conn)
		}
	}()
	s.rewatch()
	if _, c := s.barrier(); c.weight >= heavy {
		s.build(ctx)
	}
	stopper := s.loop(ctx)
	cancel()
	if s.building != nil {
		<-s.building
	}
	err := listener.Close()
	if stopper != nil { // it waits for this
		stopper.Close()
	}
	return err
}

func (s *server) answer(conn *net.UnixConn) {
	var what [1]byte
	_ = conn.SetReadDeadline(time.Now().Add(commandTimeout))
	if _, err := conn.Read(what[:]); err != nil {
		conn.Close()
		return
	}
	if what[0] != askStatus {
		s.asked.Store(time.Now().UnixNano())
	}
	if what[0] != askQuiet {
		s.commands <- command{what[0], conn}
		return
	}
	defer conn.Close()
	if w := s.watch.Load(); w != nil {
		quiet, _ := w.barrier()
		b := le.AppendUint64(le.AppendUint32(nil, w.seed), s.namespace)
		for _, word := range quiet {
			b = le.AppendUint64(b, word)
		}
		_, _ = conn.Write(b)
	}
}

// loop returns when the watcher is to leave, with the connection that asked for that, if one did.
func (s *server) loop(ctx context.Context) *net.UnixConn {
	for s.needed() {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(s.review(ctx)):
		case <-s.wake:
			time.Sleep(50 * time.Millisecond) // one review for a burst of events
		case err := <-s.building:
			s.built(err)
		case c := <-s.commands:
			if c.what == askStop {
				return c.conn
			}
			s.report(c)
		}
	}
	return nil
}

func (s *server) idleAt() time.Time { return time.Unix(0, s.asked.Load()).Add(maxIdle) }

// needed reports whether the tree is still there, and searches still can and do ask.
func (s *server) needed() bool {
	tree, treeErr := os.Lstat(s.place.Tree)
	socket, socketErr := os.Lstat(s.place.file(socketName))
	return treeErr == nil && tree.IsDir() && socketErr == nil && os.SameFile(socket, s.socket) && time.Now().Before(s.idleAt())
}

func (s *server) barrier() (bitset, changes) {
	if w := s.watch.Load(); w != nil {
		return w.barrier()
	}
	return nil, changes{}
}

// review does what is due, and returns how long it is until something else may be.
func (s *server) review(ctx context.Context) time.Duration {
	idle := time.Until(s.idleAt())
	_, c := s.barrier()
	if s.building == nil && c.replaced {
		s.rewatch()
		return 0
	}
	if s.building != nil || c.weight == 0 {
		return idle
	}
	wait := time.Until(c.first.Add(lightWait))
	if c.weight >= heavy {
		wait = min(time.Until(c.last.Add(lull)), time.Until(c.first.Add(busiest)))
	}
	wait = max(wait, time.Until(s.notBefore))
	if wait > 0 {
		return min(wait, idle)
	}
	s.build(ctx)
	return idle
}

func (s *server) build(ctx context.Context) {
	done := make(chan error, 1)
	s.building, s.began = done, time.Now()
	go func() { done <- buildApart(ctx, s.place, s.guards) }()
}

func (s *server) built(err error) {
	s.building = nil
	s.rewatch()
	s.notBefore = time.Now().Add(min(restRatio*time.Since(s.began), busiest))
	if err != nil {
		s.trouble, s.notBefore = err.Error(), time.Now().Add(lightWait)
	}
}

// rewatch begins anew with the index as it now is. The old watch goes first, as the new one needs its watches.
func (s *server) rewatch() {
	if old := s.watch.Swap(nil); old != nil {
		old.close()
	}
	w, err := newWatch(s.place, watchLimit(), s.wake)
	if err != nil {
		s.trouble = err.Error()
		return
	}
	s.trouble = ""
	s.watch.Store(w)
	go w.follow()
	debug.FreeOSMemory()
}

func (s *server) report(c command) {
	defer c.conn.Close()
	quiet, changes := s.barrier()
	if c.what == askReady && (changes.replaced || changes.weight > 0 || quiet == nil) {
		s.rewatch()
		quiet, _ = s.barrier()
	}
	status := Watcher{PID: os.Getpid(), Trouble: s.trouble}
	if w := s.watch.Load(); w != nil {
		status.Folders, status.Trouble = w.folders, cmp.Or(s.trouble, w.trouble)
	}
	for _, word := range quiet {
		status.Quiet += bits.OnesCount64(word)
	}
	_ = json.NewEncoder(c.conn).Encode(status)
}
