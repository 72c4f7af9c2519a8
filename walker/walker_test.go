//go:build unix

package walker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"adze/internal/base/workspace"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// plant makes a tree the working directory. A text that starts with "->" makes a link.
func plant(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Dir(name), 0o755))
		if target, isLink := strings.CutPrefix(text, "->"); isLink {
			must(t, os.Symlink(target, name))
		} else {
			must(t, os.WriteFile(name, []byte(text), 0o644))
		}
	}
}

// plantRandom plants files that each hold their own path, and returns the paths in order.
func plantRandom(t *testing.T, n, depth int) []string {
	r, files := rand.New(rand.NewPCG(5, 6)), map[string]string{}
	for i := range n {
		name := ""
		for range r.IntN(depth) {
			name += []string{"a/", "a/", "a-b/", "B/", "long-name-é/"}[r.IntN(5)]
		}
		name += fmt.Sprint([]string{"a.", "0", "long-name-", "z"}[r.IntN(4)], i)
		files[name] = name
	}
	plant(t, files)
	return filesInOrder(t)
}

func filesInOrder(t *testing.T) (paths []string) {
	must(t, filepath.WalkDir(".", func(path string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

// lines is a batch whose every line counts as weight bytes.
type lines struct {
	text   []string
	weight int
}

func (l *lines) Size() int { return l.weight * len(l.text) }
func (l *lines) Reset()    { l.text = l.text[:0] }

type probe struct {
	Options
	operand string
	weight  int
	cheap   bool
	visit   func(*Entry, *Output[*lines])
	emit    func() error
}

// walk returns what the visits wrote: by default each path, or "! " and an error.
func (p probe) walk(ctx context.Context, t *testing.T) (out []string, err error) {
	ws, err := workspace.New(nil, nil)
	must(t, err)
	operand := Operand{Path: ".", Bare: true}
	if p.operand != "" {
		operand = Operand{Path: p.operand}
	}
	err = Walk(ctx, ws, []Operand{operand}, p.Options, Job[*lines]{
		Cheap:    p.cheap,
		NewBatch: func() *lines { return &lines{weight: max(p.weight, 1)} },
		NewVisitor: func(o *Output[*lines]) func(*Entry) {
			return func(e *Entry) {
				switch {
				case e.Err != nil:
					o.Batch.text = append(o.Batch.text, "! "+e.Err.Error())
				case p.visit != nil:
					p.visit(e, o)
				default:
					o.Batch.text = append(o.Batch.text, e.Path())
				}
			}
		},
		Emit: func(l *lines) error {
			out = append(out, l.text...)
			if p.emit != nil {
				return p.emit()
			}
			return nil
		},
	})
	return out, err
}

func (p probe) expect(t *testing.T, want ...string) {
	t.Helper()
	if got, err := p.walk(t.Context(), t); err != nil || !slices.Equal(got, want) {
		t.Errorf("the walk gave %q, %v\nwant %q", got, err, want)
	}
}

func contents(e *Entry, o *Output[*lines]) {
	var f File
	var text []byte
	err := e.Open(&f)
	if err == nil {
		text, err = io.ReadAll(&f)
		f.Close()
	}
	if err != nil {
		text = []byte(err.Error())
	}
	o.Batch.text = append(o.Batch.text, string(text))
	if len(text)%3 == 0 {
		o.Flush()
		runtime.Gosched()
	}
}

func TestOrderIsThatOfPathsOnAnyNumberOfThreads(t *testing.T) {
	want := plantRandom(t, 600, 4)
	for _, threads := range []int{1, 2, 7, 64} {
		for _, weight := range []int{1, maxHeld / 3} {
			probe{Options: Options{Threads: threads}, weight: weight, visit: contents}.expect(t, want...)
			probe{Options: Options{Threads: threads}, weight: weight, cheap: true}.expect(t, want...)
		}
	}
}

// The folder takes several reads to list, and several shares to visit.
func TestWideFolderIsInOrder(t *testing.T) {
	r, files := rand.New(rand.NewPCG(7, 8)), map[string]string{}
	for len(files) < 3000 {
		name := ""
		for range 1 + r.IntN(6) {
			name += []string{"a", "B", "-", "\x01", "é", "1234567", strings.Repeat("long", 9)}[r.IntN(7)]
		}
		files[name+[]string{"", "", "", "", "", "", "d/f", "d/e/f"}[r.IntN(8)]] = ""
	}
	plant(t, files)
	want := filesInOrder(t)
	for _, threads := range []int{1, 5} {
		probe{Options: Options{Threads: threads}}.expect(t, want...)
		probe{Options: Options{Threads: threads}, cheap: true}.expect(t, want...)
	}
}

func TestParkedFoldersGiveTheSameWalk(t *testing.T) {
	defer func(usual func() int) { affordableFolders = usual }(affordableFolders)
	affordableFolders = func() int { return 0 }
	want := plantRandom(t, 200, 10)
	probe{Options: Options{Threads: 8}, visit: contents}.expect(t, want...)
	before := openDescriptors()
	probe{Options: Options{Threads: 8}, visit: contents}.expect(t, want...)
	probe{Options: Options{Threads: 8}, cheap: true}.expect(t, want...)
	for _, cheap := range []bool{false, true} {
		_, _ = probe{Options: Options{Threads: 8}, cheap: cheap, emit: func() error { return io.EOF }}.walk(t.Context(), t)
	}
	if after := openDescriptors(); after > before {
		t.Errorf("%d descriptors were open before the walks, and %d after", before, after)
	}
}

func TestManyDeepBranchesShareTheDescriptors(t *testing.T) {
	const affordable, threads, depth = 20, 8, 18
	defer func(usual func() int) { affordableFolders = usual }(affordableFolders)
	affordableFolders = func() int { return affordable }
	files := map[string]string{}
	for branch := range 8 * threads {
		for level := range depth {
			files[fmt.Sprintf("%d/%sz", branch, strings.Repeat("d/", level))] = ""
		}
	}
	plant(t, files)
	var counting sync.Mutex
	most, before := 0, openDescriptors()
	probe{Options: Options{Threads: threads}, cheap: true, visit: func(e *Entry, o *Output[*lines]) {
		o.Batch.text = append(o.Batch.text, e.Path())
		if e.Depth == depth+1 { // the lock makes the workers meet at the bottom
			counting.Lock()
			defer counting.Unlock()
			time.Sleep(time.Millisecond)
			most = max(most, openDescriptors()-before)
		}
	}}.expect(t, filesInOrder(t)...)
	if bound := affordable + 9*threads; most > bound {
		t.Errorf("%d descriptors were open at once, want at most %d", most, bound)
	}
}

func openDescriptors() (n int) {
	for fd := range 1024 {
		if syscall.Fstat(fd, new(syscall.Stat_t)) == nil {
			n++
		}
	}
	return n
}

func TestSlowReaderBoundsWhatIsHeld(t *testing.T) {
	const threads, weight = 8, maxHeld / 16
	plantRandom(t, 300, 3)
	var held, most atomic.Int64
	got, err := probe{
		Options: Options{Threads: threads}, weight: weight,
		visit: func(e *Entry, o *Output[*lines]) {
			o.Batch.text = append(o.Batch.text, e.Path())
			held.Add(1)
			o.Flush()
		},
		emit: func() error {
			time.Sleep(200 * time.Microsecond)
			most.Store(max(most.Load(), held.Add(-1)))
			return nil
		},
	}.walk(t.Context(), t)
	if bound := int64(maxHeld/weight + 2*threads); err != nil || len(got) != 300 || most.Load() > bound {
		t.Errorf("%d files, %v; %d batches waited at once, want at most %d", len(got), err, most.Load(), bound)
	}
}

func TestWalkEndsEarly(t *testing.T) {
	all := plantRandom(t, 300, 3)
	got, err := probe{Options: Options{Threads: 8}, weight: maxHeld, emit: func() error { return io.EOF }}.walk(t.Context(), t)
	if !errors.Is(err, io.EOF) || len(got) == len(all) || !slices.Equal(got, all[:len(got)]) {
		t.Errorf("after Emit's error the walk gave %q, %v", got, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	got, err = probe{Options: Options{Threads: 1}, emit: func() error { cancel(); return nil }}.walk(ctx, t)
	if !errors.Is(err, context.Canceled) || len(got) == len(all) {
		t.Errorf("a cancelled walk gave %d files, %v", len(got), err)
	}
}

func TestCheapWalkDoesNotSitOnARareResult(t *testing.T) {
	files := map[string]string{}
	for i := range 400 {
		files[fmt.Sprintf("first/%d/%d/f", i/20, i)] = ""
	}
	for i := range 20 {
		files[fmt.Sprintf("rest%d/f", i)] = ""
	}
	plant(t, files)
	visits := 0
	_, err := probe{
		Options: Options{Threads: 1}, cheap: true, emit: func() error { return io.EOF },
		visit: func(e *Entry, o *Output[*lines]) {
			visits++
			if visits == 50 {
				o.Batch.text = append(o.Batch.text, e.Path())
			}
		},
	}.walk(t.Context(), t)
	if !errors.Is(err, io.EOF) || visits > 50+cheapPace.stay/entering {
		t.Errorf("the 50th file was emitted after %d visits, %v", visits, err)
	}
}

func TestLinksAndSpecialFiles(t *testing.T) {
	plant(t, map[string]string{"d/f": "", "d/up": "->..", "dead": "->gone", "e": "->d", "g": "->d/f"})
	must(t, syscall.Mkfifo("pipe", 0o644))
	probe{}.expect(t, "d/f")
	probe{operand: "e"}.expect(t, "e/f")
	probe{Options: Options{Everything: true}}.expect(t, "d", "d/f", "d/up", "dead", "e", "g", "pipe")
	const loop = ": the link leads back to ., which holds it; it was not followed"
	probe{Options: Options{Follow: true}}.expect(t, "! dead: no such file or directory", "! d/up"+loop, "d/f", "! e/up"+loop, "e/f", "g")
}

func TestFileThatBecomesALinkIsNotOpened(t *testing.T) {
	plant(t, map[string]string{"d/f": "", "d/.other": "secret"})
	got, _ := probe{visit: func(e *Entry, o *Output[*lines]) {
		if err := errors.Join(os.Remove("d/f"), os.Symlink(".other", "d/f")); err != nil {
			t.Error(err)
		}
		contents(e, o)
	}}.walk(t.Context(), t)
	if len(got) != 1 || !strings.HasPrefix(got[0], "d/f: ") {
		t.Errorf("got %q, want an error for d/f", got)
	}
}

func TestRanksOfIgnoreFiles(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(home, "config"))
	must(t, os.WriteFile(filepath.Join(home, "config"), []byte("[core]\n\texcludesfile = \"~/my rules\" # all\n"), 0o644))
	must(t, os.WriteFile(filepath.Join(home, "my rules"), []byte("[0-4]\n"), 0o644))
	files := map[string]string{
		".git/info/exclude": "![1-4]", ".gitignore": "[2-4]\nx", "d/.gitignore": "![34]", ".ignore": "4",
		"inner/.git/HEAD": "", "inner/x": "", "inner/4": "", "env/marker": "",
		".git/worktrees/w/commondir": "../..\n", "w/.git": "gitdir: ../.git/worktrees/w\n", "w/0": "", "w/2": "",
	}
	for _, name := range "01234x" {
		files["d/"+string(name)] = ""
	}
	plant(t, files)
	rules := Ignore{Names: []string{".ignore"}, Git: true, Exclude: true, Global: true, Parents: true, Marker: "marker"}
	probe{Options: Options{Ignore: rules}}.expect(t, "d/1", "d/3", "inner/x", "w/2")
	probe{Options: Options{Ignore: rules}, operand: "d"}.expect(t, "d/1", "d/3")
	rules.Parents = false
	probe{Options: Options{Ignore: rules}, operand: "d"}.expect(t, "d/3", "d/4", "d/x")
}
