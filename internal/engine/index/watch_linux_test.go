package index

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"adze/internal/base/daemon"
	"adze/matcher"
	"adze/walker"
)

// watchHere returns a watch in this process, whose events wait for a barrier.
func (tr *tree) watchHere(limit int) *watch {
	tr.build()
	w := must(newWatch(tr.Place, limit, nil))
	tr.Cleanup(w.close)
	return w
}

// wantWatched checks what a search for a text visits, and how many folders it enters, under w.
func (tr *tree) wantWatched(w *watch, text, want string, folders int) {
	tr.Helper()
	ix := must(tr.open())
	defer ix.close()
	p := &plan{Guide: &Guide{traits: holdsUnknown}, ix: ix, candidates: must(ix.candidates(compile(&matcher.Query{Text: text})))}
	quiet, _ := w.barrier()
	p.prune(quiet)
	got, listed := tr.walk(walker.Options{Guide: func(string) func(walker.Listing) error { return p.list }})
	if strings.Join(got, " ") != want || listed != folders {
		tr.Fatalf("a search for %q visits %q in %d folders, want %q in %d", text, got, listed, want, folders)
	}
}

func TestQuietFoldersArePassedBy(t *testing.T) {
	tr := newTree(t, fruit())
	w := tr.watchHere(100)
	tr.wantWatched(w, "quince", "", 1)
	tr.wantWatched(w, "date", "e/f/g", 3)
	tr.write("d/c", "quince")
	tr.wantWatched(w, "quince", "d/c", 2)
	tr.write("e/f/new/h", "quince")
	tr.wantWatched(w, "quince", "d/c e/f/new/h", 5)
}

// The old folder gives no event of its own while it is held open.
func TestAFolderReplacedWhileHeldOpen(t *testing.T) {
	tr := newTree(t, fruit())
	tr.check(os.Mkdir(tr.path("empty"), 0o755))
	w := tr.watchHere(100)
	defer must(os.Open(tr.path("empty"))).Close()
	tr.check(os.Remove(tr.path("empty")))
	tr.write("empty/x", "quince")
	tr.wantWatched(w, "quince", "empty/x", 4)
}

func TestChangesBeforeTheWatchBegan(t *testing.T) {
	tr := newTree(t, fruit())
	tr.build()
	tr.write("e/f/g", "quince")
	w := must(newWatch(tr.Place, 100, nil))
	defer w.close()
	tr.wantWatched(w, "quince", "e/f/g", 3)
}

func TestHardLinks(t *testing.T) {
	tr := newTree(t, fruit())
	outside := t.TempDir() + "/link"
	tr.check(os.Link(tr.path("d/b"), outside))
	w := tr.watchHere(100)
	tr.check(os.WriteFile(outside, []byte("quince"), 0o644))
	tr.wantWatched(w, "quince", "d/b", 2)

	tr.check(os.Link(tr.path("e/f/g"), tr.path("new")))
	tr.write("new", "quince")
	tr.wantWatched(w, "quince", "d/b e/f/g new", 4)
}

func TestAFaultyIgnoreFileIsAlwaysMet(t *testing.T) {
	tr := newTree(t, map[string]string{"good/.ignore": ".*\n", "bad/.ignore": "[z-a]\n"})
	tr.wantWatched(tr.watchHere(100), "quince", "", 2)
}

func TestTooFewWatches(t *testing.T) {
	tr := newTree(t, fruit())
	w := tr.watchHere(2)
	if !strings.Contains(w.trouble, "max_user_watches") {
		t.Errorf("the trouble is %q", w.trouble)
	}
	tr.write("e/f/g", "quince")
	tr.wantWatched(w, "quince", "e/f/g", 3)
}

func TestAnOverflowingQueue(t *testing.T) {
	room := must(strconv.Atoi(strings.TrimSpace(string(must(os.ReadFile("/proc/sys/fs/inotify/max_queued_events"))))))
	if room > 1<<20 {
		t.Skip("the queue is too long to fill")
	}
	tr := newTree(t, fruit())
	w := tr.watchHere(100)
	for i := range room + 1 { // the kernel merges only equal events in a row
		tr.check(os.Chmod(tr.path([]string{"d/b", "d/c"}[i%2]), 0o644))
	}
	tr.write("e/f/g", "quince") // its events are lost
	tr.wantWatched(w, "quince", "d/b d/c e/f/g", 4)
	if _, c := w.barrier(); c.weight != heavy {
		t.Errorf("an overflow weighs %d", c.weight)
	}
}

// startWatcher starts a real one, and returns its process.
func (tr *tree) startWatcher() int {
	tr.check(tr.Watch(context.Background(), Guards{}))
	tr.Cleanup(func() { _, _ = tr.Stop() })
	return tr.watcher().PID
}

func (tr *tree) eventually(what string, done func() bool) {
	tr.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			tr.Fatalf("still waiting until %s", what)
		}
	}
}

func (tr *tree) passesAllBy() bool {
	visited, listed := tr.search(holding("no such text"))
	return len(visited) == 0 && listed == 1
}

func alive(pid int) bool { return syscall.Kill(pid, 0) == nil }

func TestAWatcherBuildsAndFoldsChangesIn(t *testing.T) {
	tr := newTree(t, fruit())
	tr.startWatcher()
	tr.eventually("the first build is in use", tr.passesAllBy)
	for i := range heavy {
		tr.write(fmt.Sprint("d/new", i), "quince")
	}
	tr.eventually("the changes are in the index", tr.passesAllBy)
	if got := tr.Status(); got.Files != 4+heavy || got.Watcher.Quiet != 4 {
		t.Errorf("the status is %+v, %+v", got, got.Watcher)
	}
}

func TestAWatcherTakesUpAnothersBuild(t *testing.T) {
	tr := newTree(t, fruit())
	tr.build()
	tr.startWatcher()
	tr.write("d/c", "quince")
	tr.wantRead(1)
	tr.write("a", "quince")
	tr.wantVisits(holding("quince"), "a d/c")
	tr.wantRead(1)
	tr.eventually("the new index is in use", tr.passesAllBy)
}

func TestAStoppedOrKilledWatcherCostsOnlySpeed(t *testing.T) {
	tr := newTree(t, fruit())
	tr.build()
	pid := tr.startWatcher()
	tr.check(syscall.Kill(pid, syscall.SIGSTOP))
	tr.write("d/c", "quince")
	got, _ := tr.search(holding("quince"))
	tr.check(syscall.Kill(pid, syscall.SIGKILL))
	if strings.Join(got, " ") != "d/c" {
		t.Errorf("past a stopped watcher, a search visits %q", got)
	}
	tr.eventually("it is dead", func() bool { return !alive(pid) })
	tr.write("e/f/g", "quince")
	tr.wantVisits(holding("quince"), "d/c e/f/g")
	if tr.startWatcher() == pid {
		t.Error("no new watcher was started")
	}
	tr.wantVisits(holding("quince"), "d/c e/f/g")
}

func TestAWatcherLeaves(t *testing.T) {
	for why, cause := range map[string]func(*tree) error{
		"stopped":       func(tr *tree) error { _, err := tr.Stop(); return err },
		"tree removed":  func(tr *tree) error { return os.RemoveAll(tr.Tree) },
		"tree renamed":  func(tr *tree) error { return os.Rename(tr.Tree, tr.Tree+"-moved") },
		"cache removed": func(tr *tree) error { return os.RemoveAll(tr.dir) },
	} {
		t.Run(why, func(t *testing.T) {
			tr := newTree(t, fruit())
			tr.build()
			pid := tr.startWatcher()
			tr.check(cause(tr))
			tr.eventually("it has left", func() bool { return !alive(pid) })
			if _, err := daemon.Dial(tr.file(socketName)); err == nil {
				t.Error("something still listens")
			}
		})
	}
}

func TestAnIdleWatcherLeaves(t *testing.T) {
	tr := newTree(t, fruit())
	tr.build()
	tr.check(os.WriteFile(tr.file(socketName), nil, 0o600))
	s := newServer(tr.Place, Guards{})
	if !s.needed() {
		t.Fatal("a new watcher would leave at once")
	}
	s.asked.Store(time.Now().Add(50*time.Millisecond - maxIdle).UnixNano())
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	s.loop(ctx)
	if ctx.Err() != nil {
		t.Error("it stayed")
	}
}

func TestQuietFoldersAreListedWithoutBeingOpened(t *testing.T) {
	files := fruit()
	files["d/.ignore"] = "c\n"
	tr := newTree(t, files)
	w := tr.watchHere(100)
	tr.write("e/f/new", "")
	ix := must(tr.open())
	defer ix.close()
	p := &plan{Guide: new(Guide), ix: ix}
	p.quiet, _ = w.barrier()
	tr.write("d/unseen", "") // after the answer, so only a walk that looks at d can know of it
	got, _ := tr.walk(walker.Options{
		Ignore: walker.Ignore{Names: []string{".ignore"}},
		Guide:  func(string) func(walker.Listing) error { return p.list },
	})
	if want := "a d/b e/f/g e/f/new"; strings.Join(got, " ") != want {
		t.Errorf("the walk visits %q, want %q", got, want)
	}
}

func TestANearlyFullDiskHasNothingToSpare(t *testing.T) {
	const gib = 1 << 30
	if spareBytes(gib/2, 8*gib) > 0 || spareBytes(4*gib, 100*gib) > 0 || spareBytes(50*gib, 4000*gib) <= 0 {
		t.Error("want a twentieth kept free, from 1 GiB to 10")
	}
}
