package index

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"adze/internal/base/testenv"
	"adze/internal/base/workspace"
	"adze/matcher"
	"adze/walker"
)

// TestMain lets the test binary stand in for adze as a watcher and its builds.
func TestMain(m *testing.M) {
	if os.Args[0] == HelperName {
		if err := RunHelper(os.Args); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(2)
		}
		return
	}
	testenv.KeepTempOnDisk()
	m.Run()
}

// A tree is a folder of real files, with a cache of its own.
type tree struct {
	testing.TB
	Place
	ws *workspace.Workspace
}

func newTree(t testing.TB, files map[string]string) *tree {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	dir := must(filepath.EvalSymlinks(t.TempDir()))
	if !keepsStamps(dir) {
		testenv.Lacks(t, "the temporary folder's file system cannot be indexed")
	}
	tr := &tree{t, must(PlaceOf(dir)), must(workspace.New(nil, nil))}
	for name, text := range files {
		tr.write(name, text)
	}
	return tr
}

func fruit() map[string]string {
	return map[string]string{"a": "alpha apple\n", "d/b": "beta Banana\n", "d/c": "gamma cherry\n", "e/f/g": "delta date\n"}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (tr *tree) check(err error) {
	tr.Helper()
	if err != nil {
		tr.Fatal(err)
	}
}

func (tr *tree) path(name string) string { return filepath.Join(tr.Tree, name) }

func (tr *tree) write(name, text string) {
	tr.check(os.MkdirAll(filepath.Dir(tr.path(name)), 0o755))
	tr.check(os.WriteFile(tr.path(name), []byte(text), 0o644))
}

func (tr *tree) build() int {
	tr.Helper()
	read, err := tr.Build(context.Background(), tr.ws, nil)
	tr.check(err)
	return read
}

func (tr *tree) wantRead(want int) {
	tr.Helper()
	if got := tr.build(); got != want {
		tr.Fatalf("the build read %d files, want %d", got, want)
	}
}

type names []string

func (n *names) Size() int { return len(*n) }
func (n *names) Reset()    { *n = nil }

// walk returns the files that a walk visits, and the number of folders that it lists.
func (tr *tree) walk(opts walker.Options) (visited []string, listed int) {
	var mu sync.Mutex
	if enter := opts.Guide; enter != nil {
		opts.Guide = func(operand string) func(walker.Listing) error {
			list := enter(operand)
			if list == nil {
				return nil
			}
			return func(l walker.Listing) error {
				mu.Lock()
				listed++
				mu.Unlock()
				return list(l)
			}
		}
	}
	tr.check(walker.Walk(context.Background(), tr.ws, []walker.Operand{{Path: tr.Tree, Bare: true}}, opts, walker.Job[*names]{
		NewBatch: func() *names { return new(names) },
		NewVisitor: func(out *walker.Output[*names]) func(*walker.Entry) {
			return func(e *walker.Entry) { *out.Batch = append(*out.Batch, e.Path()) }
		},
		Emit: func(n *names) error { visited = append(visited, *n...); return nil },
	}))
	return visited, listed
}

func (tr *tree) search(s Search) (visited []string, listed int) {
	var opts walker.Options
	defer Attach(&opts, s).Close()
	return tr.walk(opts)
}

func holding(text string) Search { return Search{Needs: &matcher.Query{Text: text}} }

func (tr *tree) wantVisits(s Search, want string) {
	tr.Helper()
	if got, _ := tr.search(s); strings.Join(got, " ") != want {
		tr.Fatalf("a search for %+v visits %q, want %q", s.Needs, got, want)
	}
}

func TestOnlyCandidatesAndChangedFilesAreVisited(t *testing.T) {
	tr := newTree(t, fruit())
	tr.wantVisits(holding("banana"), "a d/b d/c e/f/g")
	tr.wantRead(4)
	tr.wantVisits(holding("banana"), "d/b")
	tr.wantVisits(holding("quince"), "")
	tr.wantVisits(holding("an"), "a d/b d/c e/f/g")
	tr.wantVisits(Search{}, "a d/b d/c e/f/g")

	before := must(os.Stat(tr.path("a")))
	tr.write("a", "alpha mango\n")
	tr.check(os.Chtimes(tr.path("a"), time.Time{}, before.ModTime()))
	tr.write("d/new", "")
	tr.check(os.Rename(tr.path("e"), tr.path("moved")))
	tr.wantVisits(holding("quince"), "a d/new")
	tr.wantVisits(holding("date"), "a d/new moved/f/g")

	tr.wantRead(2)
	tr.wantVisits(holding("mango"), "a")
	tr.wantVisits(holding("apple"), "")
	tr.wantVisits(holding("date"), "moved/f/g")
}

func TestRefreshOfAnUnchangedTreeWritesNothing(t *testing.T) {
	tr := newTree(t, fruit())
	tr.build()
	before := must(os.Stat(tr.file(indexName)))
	tr.wantRead(0)
	if !os.SameFile(before, must(os.Stat(tr.file(indexName)))) {
		t.Error("the index was replaced")
	}
	tr.check(os.Remove(tr.path("d/c")))
	tr.wantRead(0)
	if got := tr.Status(); got.Files != 3 || got.Bytes != 35 || got.State != Ready {
		t.Errorf("after a deletion the status is %+v", got)
	}
}

func TestFilesThatAreNotPlainText(t *testing.T) {
	tr := newTree(t, map[string]string{
		"binary": "head\x00\x01\x02\x03needle", "stray": "a\x00needle", "late": strings.Repeat("x", binaryWithin) + "\x00needle", "empty": "",
		"long": strings.Repeat("x", 128<<10-3) + "needle", "utf16": "\xFF\xFEa\x00", "latin1": "gr\xFCn",
	})
	tr.build()
	tr.wantVisits(holding("needle"), "late long stray utf16")
	tr.wantVisits(holding("head"), "binary utf16")
	tr.wantVisits(holding("r\xFCn"), "latin1 utf16")
	tr.wantVisits(Search{Needs: &matcher.Query{Text: "needle"}, Binary: true}, "binary late long stray utf16")
}

func TestIgnoredAndDeniedFilesAreNotRead(t *testing.T) {
	tr := newTree(t, map[string]string{".ignore": "out/\n", "out/o": "object", "secret": "password", "a": "apple"})
	tr.ws = must(workspace.New(nil, []string{"secret"}))
	tr.wantRead(2)
	tr.wantVisits(holding("quince"), "out/o")
	tr.ws = must(workspace.New(nil, nil))
	tr.wantVisits(holding("quince"), "out/o secret")
}

func TestFreshStampsProveNothing(t *testing.T) {
	const second = int64(time.Second)
	s := treeScan{cutoff: 10*second + 500}
	for changed, want := range map[int64]bool{10*second + 500: true, 10*second + 501: false, 10 * second: false, 9 * second: true} {
		if got := s.settled(walker.Stamp{Changed: changed}); got != want {
			t.Errorf("settled(%d) = %v", changed, got)
		}
	}
}

func TestRefreshesDoNotPileUp(t *testing.T) {
	files := map[string]string{}
	for i := range 40 {
		files[fmt.Sprint("f", i)] = fmt.Sprintf("first%03d.", i)
	}
	tr := newTree(t, files)
	tr.build()
	for i := range 30 {
		tr.write(fmt.Sprint("f", i), fmt.Sprintf("second%03d.", i))
		tr.build()
		ix := must(tr.open())
		ix.close()
		if len(ix.segments) > maxSmallSegments+1 {
			t.Fatalf("%d segments after %d refreshes", len(ix.segments), i+1)
		}
		tr.wantVisits(holding(fmt.Sprintf("second%03d.", i/2)), fmt.Sprint("f", i/2))
		tr.wantVisits(holding(fmt.Sprintf("first%03d.", i)), "")
		tr.wantVisits(holding("first039."), "f39")
	}
}

func TestATreeOfSeveralSegments(t *testing.T) {
	tr := newTree(t, map[string]string{"0/seed": "common"})
	for i := range maxSegmentFiles + 100 { // links are quicker to make than files
		tr.check(os.Link(tr.path("0/seed"), tr.path(fmt.Sprint("0/", i))))
	}
	tr.write("0/0early", "needle")
	tr.write("z", "needle")
	tr.wantRead(maxSegmentFiles + 103)
	tr.wantVisits(holding("needle"), "0/0early z")
	tr.check(os.RemoveAll(tr.path("0")))
	tr.wantRead(1)
	tr.wantVisits(holding("needle"), "z")
	if tr.Status().Size > 2*tableSize {
		t.Errorf("the index of one file takes %d bytes", tr.Status().Size)
	}
}

func TestNoDamageHidesAFile(t *testing.T) {
	tr := newTree(t, fruit())
	tr.build()
	whole := must(os.ReadFile(tr.file(indexName)))
	try := func(what string, data []byte) {
		tr.check(os.WriteFile(tr.file(indexName), data, 0o600))
		if got, _ := tr.search(holding("banana")); !slices.Contains(got, "d/b") {
			t.Fatalf("%s: a search visits only %q", what, got)
		}
		if got := tr.Status().State; got != Damaged {
			t.Fatalf("%s: the index is %s", what, got)
		}
	}
	for i := 0; i < len(whole); i++ {
		try(fmt.Sprint("byte ", i), slices.Replace(slices.Clone(whole), i, i+1, whole[i]^1<<(i%8)))
		if i%50 == 0 {
			try(fmt.Sprint("cut at ", i), whole[:i])
			try(fmt.Sprint("zeros from ", i), append(slices.Clone(whole[:i]), make([]byte, len(whole)-i)...))
		}
		if i < tableSize-20 {
			i += 12
		}
	}
	tr.wantRead(4)
	tr.wantVisits(holding("banana"), "d/b")
}

func TestAnotherTreesIndexIsIgnored(t *testing.T) {
	other := newTree(t, fruit())
	other.build()
	tr := newTree(t, fruit())
	tr.build()
	tr.check(os.Rename(other.file(indexName), tr.file(indexName)))
	tr.wantVisits(holding("banana"), "a d/b d/c e/f/g")
	tr.wantRead(4)
}

func TestBuildsAtOnceTakeTurns(t *testing.T) {
	tr := newTree(t, fruit())
	tr.check(os.MkdirAll(tr.dir, 0o700))
	tr.check(os.WriteFile(tr.file(draftName), []byte("left by a build that was killed"), 0o600))
	reads := make(chan int)
	for range 4 {
		go func() { reads <- must(tr.Build(context.Background(), tr.ws, nil)) }()
	}
	if total := <-reads + <-reads + <-reads + <-reads; total != 4 {
		t.Errorf("the builds read %d files in all, want 4", total)
	}
	tr.wantVisits(holding("banana"), "d/b")
	if _, err := os.Stat(tr.file(draftName)); err == nil {
		t.Error("a half-written index was left")
	}
}

func TestAFileThatChangesDuringABuildIsNotIndexed(t *testing.T) {
	tr := newTree(t, fruit())
	s := must(scanTree(context.Background(), tr.ws, tr.Place))
	tr.write("a", "alpha mango\n")
	b := &build{treeScan: s, old: new(reader)}
	b.numberFolders()
	tr.check(os.MkdirAll(tr.dir, 0o700))
	if read := must(b.write(context.Background(), tr.ws, nil)); read != 3 {
		t.Errorf("%d files were indexed, want 3", read)
	}
	tr.wantVisits(holding("quince"), "a")
}

func TestTheCacheMayLieInTheTree(t *testing.T) {
	tr := newTree(t, fruit())
	t.Setenv("XDG_CACHE_HOME", tr.path(".cache"))
	tr.Place = must(PlaceOf(tr.Tree))
	tr.wantRead(4)
	tr.wantRead(0)
}

func TestIndexesOfVanishedTreesArePruned(t *testing.T) {
	tr := newTree(t, fruit())
	inner, kept := must(PlaceOf(tr.path("d"))), must(PlaceOf(tr.path("e")))
	for _, p := range []Place{inner, kept} {
		must(p.Build(context.Background(), tr.ws, nil))
		tr.check(os.Chtimes(p.dir, time.Time{}, time.Now().Add(-48*time.Hour)))
	}
	tr.check(os.RemoveAll(inner.Tree))
	tr.build()
	if gone, still := inner.Status().State, kept.Status().State; gone != Absent || still != Ready {
		t.Errorf("the vanished tree's index is %s, and the other %s", gone, still)
	}
}

func TestTheLeastUsedIndexesGoFirst(t *testing.T) {
	first := newTree(t, fruit())
	trees := []*tree{first}
	for range 3 {
		tr := &tree{t, must(PlaceOf(must(filepath.EvalSymlinks(t.TempDir())))), first.ws}
		tr.write("a", "apple")
		trees = append(trees, tr)
	}
	for i, tr := range trees {
		tr.build()
		tr.check(os.Chtimes(tr.dir, time.Time{}, time.Now().Add(time.Duration(i-9)*time.Hour)))
	}
	first.wantVisits(holding("apple"), "a")
	pruneShelf(trees[1].Place, first.size()+trees[1].size()+trees[3].size())
	for i, want := range []State{Ready, Ready, Absent, Ready} {
		if got := trees[i].Status().State; got != want {
			t.Errorf("index %d is %s, want %s", i, got, want)
		}
	}
}

func TestABuildWithoutRoomReadsNothing(t *testing.T) {
	tr := newTree(t, fruit())
	if read, err := tr.Place.build(t.Context(), tr.ws, nil, 100); read > 0 || err == nil {
		t.Errorf("it read %d files, with the error %v", read, err)
	}
}
