//go:build unix

package journal

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"adze/internal/base/workspace"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ok(err error) { must(0, err) }

// A fixture is a tree with every kind of file that a change can meet, and an empty journal.
type fixture struct {
	dir string
	ws  *workspace.Workspace
}

func newFixture(t *testing.T) fixture {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	f := fixtureAt(t.TempDir())
	for name, content := range map[string]string{
		"a": "old a", "sub/b": "old b", "gone/c": "old c", "becomes-folder": "old d",
		"grows": strings.Repeat("x", 2000), "shrinks": strings.Repeat("y", 2000),
	} {
		ok(os.MkdirAll(filepath.Dir(f.path(name)), 0o750))
		ok(os.WriteFile(f.path(name), []byte(content), 0o640))
	}
	ok(os.Link(f.path("grows"), f.path("grows-too")))
	ok(os.Link(f.path("shrinks"), f.path("shrinks-too")))
	ok(os.Symlink("a", f.path("link")))
	return f
}

func fixtureAt(dir string) fixture {
	ws := must(workspace.New([]string{dir}, nil))
	return fixture{ws.Dir(), ws}
}

func (f fixture) path(name string) string { return filepath.Join(f.dir, name) }

func (f fixture) plan() *Plan {
	p, tree := &Plan{Command: "patch", Prune: []string{f.path("gone")}}, NewTree(f.ws)
	set := func(name string, kind Kind, content string) {
		file := must(tree.Read(must(f.ws.Literal(f.path(name)))))
		if !file.Before.Exists() {
			file.After.Mode = 0o600
		}
		file.After.Kind, file.After.Data = kind, []byte(content)
		if kind == Absent {
			file.After = State{}
		}
		p.Files = append(p.Files, file)
	}
	set("a", Regular, "new a")
	set("sub/b", Regular, "new b")
	set("gone/c", Absent, "")
	set("becomes-folder", Absent, "")
	set("becomes-folder/deep/e", Regular, "new e")
	set("grows", Regular, strings.Repeat("X", 3000))
	set("shrinks", Regular, strings.Repeat("Y", 1000))
	set("link", Link, "sub/b")
	ok(p.Check())
	return p
}

// snapshot describes everything in the tree.
func (f fixture) snapshot() map[string]string {
	all := map[string]string{}
	ok(filepath.WalkDir(f.dir, func(path string, entry fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path)
		if target, err := os.Readlink(path); err == nil {
			content = []byte(target)
		}
		all[f.ws.Rel(path)] = fmt.Sprintf("%v %.8s %x", must(entry.Info()).Mode(), content, sum(content)[:4])
		return err
	}))
	return all
}

func (f fixture) recover(t *testing.T, j *Journal) (done Recovery) {
	ok(j.Lock(t.Context(), f.ws, []string{f.path("a"), f.path("b")}, &done))
	return done
}

func (f fixture) slots(status Status) []slot {
	return slices.DeleteFunc(View().slots(f.dir), func(s slot) bool { return s.status != status })
}

// run makes the change, or takes it back, under a lock of its own, and calls fault at its nth step.
func (f fixture) run(t *testing.T, action string, n int64, fault func() error) (reached bool, err error) {
	j := Open()
	defer j.Close()
	var steps atomic.Int64
	j.probe = func() error {
		if steps.Add(1) == n {
			return fault()
		}
		return nil
	}
	f.recover(t, j)
	switch action {
	case "change":
		err = j.Commit(t.Context(), f.ws, f.plan())
	case "undo":
		err = errors.New("nothing to undo")
		for r := range j.Records(Done, f.dir) {
			plan, foreign, reverseErr := r.Reverse(f.ws)
			ok(reverseErr)
			if len(foreign) > 0 {
				t.Fatalf("changed by others: %s", Names(foreign))
			}
			err = j.Commit(t.Context(), f.ws, plan)
		}
	}
	return n > 0 && steps.Load() >= n, err
}

// TestKilled is the process that killedAt starts.
func TestKilled(t *testing.T) {
	order := strings.SplitN(os.Getenv("JOURNAL_TEST_KILL"), " ", 3)
	if len(order) != 3 {
		t.Skip("it runs only as a child of the other tests")
	}
	_, err := fixtureAt(order[2]).run(t, order[0], must(strconv.ParseInt(order[1], 10, 64)), func() error {
		ok(syscall.Kill(os.Getpid(), syscall.SIGKILL))
		select {}
	})
	ok(err)
}

func (f fixture) killedAt(t *testing.T, action string, n int64) (reached bool) {
	child := exec.Command(os.Args[0], "-test.run=^TestKilled$")
	child.Env = append(os.Environ(), fmt.Sprintf("JOURNAL_TEST_KILL=%s %d %s", action, n, f.dir))
	out, err := child.CombinedOutput()
	if err != nil && child.ProcessState.ExitCode() != -1 {
		t.Fatalf("%v\n%s", err, out)
	}
	return err != nil
}

// TestEveryStepCanFail stops a change and its undo at each step, by an error and by a kill.
// The tree is then all old or all new, and the journal agrees with it.
func TestEveryStepCanFail(t *testing.T) {
	for _, way := range []string{"change error", "change kill", "undo error", "undo kill"} {
		t.Run(way, func(t *testing.T) {
			action, fault, _ := strings.Cut(way, " ")
			f := newFixture(t)
			old := f.snapshot()
			must(f.run(t, "change", 0, nil))
			changed, isNew := f.snapshot(), true
			var n int64
			for reached := true; reached; {
				n++
				if isNew != (action == "undo") {
					must(f.run(t, map[bool]string{true: "undo", false: "change"}[isNew], 0, nil))
				}
				var err error
				if fault == "kill" {
					reached = f.killedAt(t, action, n)
					must(f.run(t, "recover", 0, nil))
				} else {
					reached, err = f.run(t, action, n, func() error { return syscall.ENOSPC })
				}
				now := f.snapshot()
				isNew = maps.Equal(now, changed)
				if !isNew && !maps.Equal(now, old) {
					t.Fatalf("step %d left\n%v\nwhich is neither\n%v\nnor\n%v", n, now, old, changed)
				}
				if landed := isNew == (action == "change"); landed == (err != nil) && (fault == "error" || !reached) {
					t.Fatalf("step %d: landed is %v, and the error is %v", n, landed, err)
				}
				if slots := f.slots(Done); isNew && len(slots) != 1 || !isNew && len(slots) != 0 || len(f.slots(pending)) > 0 {
					t.Fatalf("step %d: new is %v, and the journal holds %v", n, isNew, slots)
				}
			}
			if n < 25 {
				t.Errorf("only %d steps were tried", n)
			}
		})
	}
}

// TestAMovedFileAndItsLinksChangeTogether stops the move and change of a file with
// hard links at each step, and then the roll-back of it at each of that one's.
func TestAMovedFileAndItsLinksChangeTogether(t *testing.T) {
	type crash struct{}
	// stopped reports whether work reached its nth step. A plan of one folder takes all its steps on this goroutine.
	stopped := func(n int, work func(*Journal)) (reached bool) {
		j := Open()
		defer j.Close()
		defer func() {
			if cause := recover(); cause != nil && cause != (crash{}) {
				panic(cause)
			}
		}()
		j.probe = func() error {
			n--
			if n == 0 {
				reached = true
				panic(crash{})
			}
			return nil
		}
		work(j)
		return false
	}
	for _, name := range []string{"grows", "shrinks"} {
		content := map[string]string{"grows": strings.Repeat("X", 3000), "shrinks": strings.Repeat("Y", 1000)}[name]
		for n, m := 1, 1; ; {
			f := newFixture(t)
			old, tree := f.snapshot(), NewTree(f.ws)
			from, to := must(tree.Read(must(f.ws.Resolve(name)))), must(tree.Read(must(f.ws.Resolve("moved"))))
			to.From, to.After, from.After = from, from.Before, State{}
			to.After.Data, to.After.Mode = []byte(content), 0o750
			if !stopped(n, func(j *Journal) { ok(j.Commit(t.Context(), f.ws, &Plan{Files: []*File{from, to}})) }) {
				if now := f.snapshot(); now["moved"] != now[name+"-too"] || now["moved"] == old[name] {
					t.Errorf("%s: the change left %v", name, now)
				}
				break
			}
			again := stopped(m, func(j *Journal) { f.recover(t, j) })
			must(f.run(t, "recover", 0, nil))
			if !maps.Equal(f.snapshot(), old) {
				t.Fatalf("%s: steps %d and %d left\n%v\nwant\n%v", name, n, m, f.snapshot(), old)
			}
			m++
			if !again {
				n, m = n+1, 1
			}
		}
	}
}

// lastStep is where the fixture's change has written every file, and is still pending.
func (f fixture) lastStep(t *testing.T) int64 {
	j, steps := Open(), new(atomic.Int64)
	j.probe = func() error { steps.Add(1); return nil }
	ok(j.Commit(t.Context(), f.ws, f.plan()))
	j.Close()
	must(f.run(t, "undo", 0, nil))
	return steps.Load()
}

func TestRecoveryCanBeKilledToo(t *testing.T) {
	f := newFixture(t)
	old, last := f.snapshot(), f.lastStep(t)
	for n, reached := int64(1), true; reached; n++ {
		f.killedAt(t, "change", last)
		reached = f.killedAt(t, "recover", n)
		must(f.run(t, "recover", 0, nil))
		if !maps.Equal(f.snapshot(), old) {
			t.Fatalf("step %d left\n%v\nwant\n%v", n, f.snapshot(), old)
		}
	}
}

func TestRecoveryKeepsToItsRootAndSparesLaterWork(t *testing.T) {
	f := newFixture(t)
	f.killedAt(t, "change", f.lastStep(t))
	ok(os.WriteFile(f.path("a"), []byte("by hand"), 0))
	ok(os.WriteFile(f.path("grows"), []byte(strings.Repeat("z", 2500)), 0))
	want := f.snapshot()

	j := Open()
	defer j.Close()
	if r := fixtureAt(f.path("sub")).recover(t, j); r.Notes != nil || r.Stuck[f.path("sub/b")] == nil || !maps.Equal(f.snapshot(), want) {
		t.Fatalf("under a narrower root: %+v", r)
	}
	notes := f.recover(t, j).Notes
	if len(notes) != 1 || !strings.HasSuffix(notes[0], "since: a, grows.") {
		t.Errorf("notes: %q", notes)
	}
	if now := f.snapshot(); now["a"] != want["a"] || now["grows"] != want["grows"] || string(must(os.ReadFile(f.path("sub/b")))) != "old b" {
		t.Errorf("recovery left %v", now)
	}
}

func TestAWriterWithoutTheLockIsNoticed(t *testing.T) {
	f := newFixture(t)
	var want map[string]string
	_, err := f.run(t, "change", 1, func() error {
		ok(os.WriteFile(f.path("sub/b"), []byte("written meanwhile"), 0))
		want = f.snapshot()
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "sub/b: another program") || !maps.Equal(f.snapshot(), want) {
		t.Errorf("error %v, tree %v", err, f.snapshot())
	}
}

// TestAWriteAtAnyStepSurvives has another program write a file at each step: by
// its name, and through a descriptor that it opened before the change began.
func TestAWriteAtAnyStepSurvives(t *testing.T) {
	for _, name := range []string{"a", "gone/c", "shrinks"} {
		for n, reached := int64(1), true; reached; n++ {
			f := newFixture(t)
			var written bool
			reached, _ = f.run(t, "change", n, func() error {
				if file, err := os.OpenFile(f.path(name), os.O_WRONLY|os.O_APPEND, 0); err == nil {
					written = must(file.WriteString("THEIRS")) > 0
					ok(file.Close())
				}
				return nil
			})
			if content, _ := os.ReadFile(f.path(name)); written && !bytes.HasSuffix(content, []byte("THEIRS")) {
				t.Fatalf("a write to %s at step %d is lost: %.20q", name, n, content)
			}
		}
	}
}

func TestAWriteToADisplacedFileIsAConflict(t *testing.T) {
	f := newFixture(t)
	early := must(os.OpenFile(f.path("a"), os.O_WRONLY|os.O_APPEND, 0))
	j := Open()
	var once sync.Once
	j.probe = func() error {
		if string(must(os.ReadFile(f.path("a")))) == "new a" {
			once.Do(func() {
				must(early.WriteString(" early"))
				ok(early.Close())
				ok(os.WriteFile(f.path("a"), []byte("late"), 0))
			})
		}
		return nil
	}
	plan := f.plan()
	plan.Files = []*File{plan.Files[0], must(NewTree(f.ws).Read(must(f.ws.Resolve("next"))))}
	plan.Files[1].After = State{Kind: Regular, Mode: 0o600}
	err := j.Commit(t.Context(), f.ws, plan)
	if content := must(os.ReadFile(f.path("a"))); err == nil || string(content) != "old a early" {
		t.Fatalf("error %v, content %q", err, content)
	}
	if kept := must(os.ReadFile(f.slots(Undone)[0].path())); !bytes.HasSuffix(kept, []byte("\nlate")) {
		t.Errorf("the later write is not kept: %q", kept)
	}
}

func TestRecoverySparesAnotherProgramsCopyOfTheChangeAndKeepsWhatItOverwrites(t *testing.T) {
	f := newFixture(t)
	f.killedAt(t, "change", f.lastStep(t))
	ok(os.WriteFile(f.path("copy"), []byte("new a"), 0o640))
	ok(os.Rename(f.path("copy"), f.path("a")))
	want := f.snapshot()
	j := Open()
	defer j.Close()
	if done := fixtureAt(t.TempDir()).recover(t, j); done.Notes != nil || done.Stuck != nil || len(j.Interrupted(Scope{Paths: []string{f.path("sub")}})) != 1 {
		t.Fatalf("from another project: %+v", done)
	}
	f.recover(t, j)
	if now := f.snapshot(); now["a"] != want["a"] || now["sub/b"] == want["sub/b"] {
		t.Fatalf("recovery left %v", now)
	}
	for r := range j.Records(Undone, f.dir) {
		plan, _, err := r.Reverse(f.ws)
		ok(err)
		ok(j.Commit(t.Context(), f.ws, plan))
		break
	}
	if !maps.Equal(f.snapshot(), want) {
		t.Errorf("redo left\n%v\nwant\n%v", f.snapshot(), want)
	}
}

func TestALockHoldsOffOnlyItsProjectAndSaysSo(t *testing.T) {
	f, holder := newFixture(t), Open()
	ok(os.Mkdir(f.path(".git"), 0o700))
	f.recover(t, holder)
	j, waitedFor := Open(), ""
	defer j.Close()
	j.Waiting = func(project string) {
		waitedFor = project
		holder.Close()
	}
	fixtureAt(t.TempDir()).recover(t, j)
	if waitedFor != "" {
		t.Fatalf("another project waited for %s", waitedFor)
	}
	fixtureAt(f.path("sub")).recover(t, j)
	if waitedFor != f.dir {
		t.Errorf("it waited for %q, want %s", waitedFor, f.dir)
	}
}

func TestPruning(t *testing.T) {
	now := uint64(time.Now().UnixNano())
	many := make([]slot, maxRecords)
	for i := range many {
		many[i].id = now - uint64(maxRecords-i)
	}
	for name, c := range map[string]struct {
		slots []slot
		gone  int
	}{
		"age":   {[]slot{{id: now - uint64(maxAge+time.Hour)}, {id: now - uint64(maxAge-time.Hour)}}, 1},
		"size":  {[]slot{{id: now - 3, size: 1}, {id: now - 2, size: maxBytes / 2}, {id: now - 1, size: maxBytes / 2}}, 2},
		"count": {many, 1},
	} {
		f := newFixture(t)
		dir := must(Open().makeProject(Name(f.dir)))
		other := slot{must(Open().makeProject("/other")), 1, maxBytes, Done}
		ok(os.WriteFile(other.path(), nil, 0o600))
		for _, s := range c.slots {
			s.dir, s.status = dir, Done
			ok(os.WriteFile(s.path(), nil, 0o600))
		}
		must(f.run(t, "change", 0, nil))
		must(os.Stat(other.path()))
		if left := f.slots(Done); len(left) != len(c.slots)+1-c.gone || left[0].id != c.slots[c.gone].id {
			t.Errorf("%s: %d records are left, from %v", name, len(left), left[0])
		}
	}
}

func TestRecordsArePrivateAndChecked(t *testing.T) {
	f := newFixture(t)
	must(f.run(t, "change", 0, nil))
	j := View()
	path := f.slots(Done)[0].path()
	if dir, file := must(os.Stat(j.dir)).Mode().Perm(), must(os.Stat(path)).Mode().Perm(); dir != 0o700 || file != 0o600 {
		t.Errorf("modes %v and %v", dir, file)
	}
	good := must(os.ReadFile(path))
	for want, data := range map[error][]byte{
		errForeign: bytes.Replace(good, []byte(`"version":2`), []byte(`"version":3`), 1),
		errDamaged: bytes.Replace(good, []byte("old b"), []byte("odd b"), 1),
	} {
		ok(os.WriteFile(path, data, 0))
		r, err := j.read(f.slots(Done)[0])
		if err == nil {
			_, _, err = r.Reverse(f.ws)
		}
		if !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func FuzzRecord(f *testing.F) {
	f.Add([]byte(`{"version":1,"files":[{"path":"/a%FF","before":{"kind":"file"},"old_size":2}]}` + "\nab"))
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := decodeRecord(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return
		}
		for _, e := range r.Entries {
			if e.offset < 0 || r.header+e.offset+e.OldSize+e.NewSize > int64(len(data)) {
				t.Fatalf("%+v lies outside the record", e)
			}
		}
	})
}
