//go:build unix

package e2e

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"adze/internal/base/testenv"
)

// A treeFile is a file as git knows it: its kind is 'f', 'x' or 'l'.
type treeFile struct {
	kind    byte
	content string
}

type fileTree map[string]treeFile

func (s *site) lay(tree fileTree) {
	entries, err := os.ReadDir(s.dir)
	s.must(err)
	for _, entry := range entries {
		if entry.Name() != ".git" {
			s.must(os.RemoveAll(filepath.Join(s.dir, entry.Name())))
		}
	}
	for name, f := range tree {
		path := filepath.Join(s.dir, name)
		s.must(os.MkdirAll(filepath.Dir(path), 0o755))
		if f.kind == 'l' {
			s.must(os.Symlink(f.content, path))
		} else {
			s.must(os.WriteFile(path, []byte(f.content), map[byte]fs.FileMode{'f': 0o644, 'x': 0o755}[f.kind]))
		}
	}
}

// tree reads the folder. An empty folder in it shows as a file of kind 'd'.
func (s *site) tree() fileTree {
	tree := fileTree{}
	s.must(filepath.WalkDir(s.dir, func(path string, entry fs.DirEntry, err error) error {
		s.must(err)
		name := strings.TrimPrefix(path, s.dir+"/")
		info, err := entry.Info()
		s.must(err)
		content, _ := os.ReadFile(path)
		switch target, _ := os.Readlink(path); {
		case name == ".git":
			return fs.SkipDir
		case entry.IsDir():
			if inside, _ := os.ReadDir(path); len(inside) == 0 {
				tree[name] = treeFile{kind: 'd'}
			}
		case target != "":
			tree[name] = treeFile{'l', target}
		case info.Mode()&0o100 != 0:
			tree[name] = treeFile{'x', string(content)}
		default:
			tree[name] = treeFile{'f', string(content)}
		}
		return nil
	}))
	return tree
}

type treeMaker struct{ *rand.Rand }

func (r treeMaker) pick(from ...string) string { return from[r.IntN(len(from))] }

func (r treeMaker) name() string {
	part := func() string { return r.pick("a", "b", "c", "two words", "é", `q"\`, "tab\t", "~", "-x") }
	return r.pick(part(), part(), part()+"/"+part(), part()+"/"+part()+"/"+part())
}

func (r treeMaker) line() string {
	return r.pick("x", "x", "x", "", "", "}", "-- a/f", "++ b/f", "@@ -1 +1 @@", "- ", "```", "\\ No", "*** End Patch", "\xff", "\uFEFF", " ", "a\rb",
		fmt.Sprint("line ", r.IntN(1000)), fmt.Sprint("another line ", r.IntN(1000))) + r.pick("\n", "\n", "\n", "\r\n")
}

// vary changes a few lines of content.
func (r treeMaker) vary(content string) string {
	lines := slices.Collect(strings.Lines(content))
	for range 1 + r.IntN(4) {
		at := r.IntN(len(lines) + 1)
		lines = slices.Delete(lines, at, min(at+r.IntN(3), len(lines)))
		if r.IntN(4) > 0 {
			lines = slices.Insert(lines, at, r.line())
		}
	}
	content = strings.Join(lines, "")
	if r.IntN(5) == 0 {
		return strings.TrimSuffix(content, "\n")
	}
	return content
}

func (r treeMaker) file() treeFile {
	if r.IntN(10) == 0 {
		return treeFile{'l', r.pick("a", "b/c", "../nowhere")}
	}
	content := r.pick("", "", "", "", "", "\uFEFF", "\x00", "\xff\xfex\x00")
	for range r.IntN(40) {
		content += r.line()
	}
	return treeFile{r.pick("f", "f", "x")[0], content}
}

// put adds a file, in place of whatever is in its way.
func (t fileTree) put(name string, f treeFile) {
	maps.DeleteFunc(t, func(other string, _ treeFile) bool {
		return strings.HasPrefix(other, name+"/") || strings.HasPrefix(name, other+"/")
	})
	t[name] = f
}

func (r treeMaker) next(old fileTree) fileTree {
	tree := fileTree{}
	for _, name := range slices.Sorted(maps.Keys(old)) {
		f := old[name]
		if f.kind != 'l' && r.IntN(3) > 0 {
			f = treeFile{r.pick(string(f.kind), string(f.kind), "f", "x")[0], r.vary(f.content)}
		}
		switch r.IntN(8) {
		case 0:
		case 1:
			tree.put(r.name(), f)
		case 2:
			tree.put(name, old[name])
			tree.put(r.name(), f)
		default:
			tree.put(name, f)
		}
	}
	for range 1 + r.IntN(max(2, 10-len(old))) {
		tree.put(r.name(), r.file())
	}
	return tree
}

func TestAGitDiffGivesTheSecondTree(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		testenv.Lacks(t, "git is not installed")
	}
	t.Parallel()
	s, r := newSite(t), treeMaker{rand.New(rand.NewPCG(5, 5))}
	s.program(nil, "git", "init", "-q")
	store := func(tree fileTree) string {
		s.lay(tree)
		return strings.TrimSpace(string(s.program(nil, "sh", "-c", "rm -f .git/index; git add -A && git write-tree")))
	}
	old := r.next(nil)
	oldID := store(old)
	for round := range 25 {
		tree := r.next(old)
		id := store(tree)
		flags := strings.Fields(r.pick("--no-renames", "-M", "-M30%", "-C -C") + r.pick("", "", " -U0", " -U1", " --patience"))
		patch := s.program(nil, append([]string{"git", "diff", "--binary", oldID, id}, flags...)...)
		s.lay(old)
		for _, step := range []struct {
			args string
			want fileTree
		}{{"patch", tree}, {"patch -R", old}, {"undo", tree}, {"undo", old}} {
			s.program(patch, append([]string{binary}, strings.Fields(step.args)...)...)
			for name, got := range s.tree() {
				if got != step.want[name] {
					t.Fatalf("round %d, %s: %q is %q, want %q\n%s", round, step.args, name, got, step.want[name], patch)
				}
			}
			if got := len(s.tree()); got != len(step.want) {
				t.Fatalf("round %d, %s: %d files, want %d\n%s", round, step.args, got, len(step.want), patch)
			}
		}
		old, oldID = tree, id
	}
}

func TestFiftyProcessesEditOneFile(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	var before, after string
	for i := range 50 {
		before, after = before+fmt.Sprintf("old %02d\n", i), after+fmt.Sprintf("new %02d\n", i)
	}
	s.lay(fileTree{"f": {'f', before}})
	together := func(args func(i int) []string, want string) {
		var group sync.WaitGroup
		for i := range 50 {
			group.Go(func() {
				if out, err := s.command(args(i)...).CombinedOutput(); err != nil {
					t.Errorf("%q: %v\n%s", args(i), err, out)
				}
			})
		}
		group.Wait()
		if !maps.Equal(s.tree(), fileTree{"f": {'f', want}}) {
			t.Fatalf("the folder holds %q", s.tree())
		}
	}
	together(func(i int) []string {
		return []string{"edit", "replace", "f", "--old", fmt.Sprintf("old %02d", i), "--new", fmt.Sprintf("new %02d", i)}
	}, after)
	together(func(int) []string { return []string{"undo"} }, before)
}

func TestASignalLeavesNoHalfOfAChange(t *testing.T) {
	t.Parallel()
	s, old, changed := newSite(t), fileTree{}, fileTree{}
	for i := range 100 {
		old[fmt.Sprint(i)], changed[fmt.Sprint(i)] = treeFile{'f', "old"}, treeFile{'f', "new"}
	}
	s.lay(old)
	sub := s.command("edit", "sub", "old", "new")
	s.must(sub.Start())
	s.await("the writing has begun", func() bool {
		staged, _ := filepath.Glob(s.path(".adze-*"))
		return staged != nil || s.get("0") == "new"
	})
	s.must(sub.Process.Signal(syscall.SIGTERM))
	err := sub.Wait()
	if got := s.tree(); !maps.Equal(got, changed) && (err == nil || !maps.Equal(got, old)) {
		t.Errorf("it ended with %v, and left %q", err, got)
	}
}
