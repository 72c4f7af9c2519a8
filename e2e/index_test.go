//go:build unix

package e2e

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

var (
	indexSteps = flag.Int("index.steps", 1000, "changes in each run of the index's model test")
	indexSeed  = flag.Uint64("index.seed", 1, "seed of the index's model test")
)

// TestIndexNeverChangesAnAnswer makes random changes to a tree. Straight after each, a random
// search must print, on both streams, and exit as it does with --no-index.
func TestIndexNeverChangesAnAnswer(t *testing.T) {
	for i, refresh := range [][]string{{"index"}, {"index", "--watch"}} {
		t.Run(strings.Join(refresh, ""), func(t *testing.T) {
			if i == 1 && runtime.GOOS != "linux" {
				t.Skip("the watcher needs Linux")
			}
			t.Parallel()
			m := newIndexModel(t, *indexSeed*2+uint64(i))
			defer m.runIn(".", "index", "--stop")
			for step := range *indexSteps {
				if step%25 == 0 { // or soon every file would have changed, and the index would rule none out
					m.adze(0, refresh...)
					m.checkIndexIsUsed()
				}
				change := m.change()
				dir, args := m.search()
				got, want := m.runIn(dir, args...), m.runIn(dir, append(args, "--no-index")...)
				if got != want {
					t.Fatalf("step %d, after %s, in %s: adze %q\nprinted %+v\nbut without the index %+v", step, change, dir, args, got, want)
				}
			}
		})
	}
}

type indexModel struct {
	*site
	*rand.Rand
}

func newIndexModel(t *testing.T, seed uint64) *indexModel {
	m := &indexModel{newSite(t), rand.New(rand.NewPCG(seed, 0))}
	m.git("init", "-q")
	for _, branch := range []string{"one", "two"} {
		m.git("checkout", "-q", "-b", branch)
		for range 30 {
			m.write(filepath.Join(m.name(), m.name(), m.name()+".txt"))
		}
		m.git("add", "-A")
		m.git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-q", "-m", branch)
	}
	return m
}

// runIn runs adze in a folder of the tree.
func (m *indexModel) runIn(dir string, args ...string) outcome {
	cmd := m.command(args...)
	cmd.Dir = m.path(dir)
	return m.outcomeOf(cmd)
}

func (m *indexModel) git(args ...string) { m.program(nil, append([]string{"git"}, args...)...) }

// checkIndexIsUsed keeps the test from passing with an index that does nothing.
func (m *indexModel) checkIndexIsUsed() {
	args := []string{"grep", "--stats", "--hidden", "-g", "*.txt", "-g", "!.git", "absent everywhere"}
	searched := func(out string) string {
		before, _, _ := strings.Cut(out, " files searched")
		return before[strings.LastIndex(before, "\n")+1:]
	}
	if with, without := searched(m.runIn(".", args...).stdout), searched(m.runIn(".", append(args, "--no-index")...).stdout); with == without {
		m.t.Fatalf("%s files are searched with a fresh index, and without", with)
	}
}

func (m *indexModel) oneOf(choices ...string) string { return choices[m.IntN(len(choices))] }
func (m *indexModel) name() string                   { return m.oneOf("a", "b", "c", "d", "node_modules", ".h", "é x") }

// word has six bytes, so that one can take another's place without a change of size.
func (m *indexModel) word() string {
	return m.oneOf("app", "ban", "Che", "dat", "eld", "\u212A", "ſt") + m.oneOf("les", "ana", "RRY", "ter")
}

func (m *indexModel) text() string {
	text := m.word() + " " + m.word() + m.oneOf("\n", "\r\n") + m.word() + m.oneOf("\n", "")
	switch m.IntN(20) {
	case 0:
		return "\x00" + text
	case 1:
		return "\xFF\xFE" + strings.Join(strings.Split(m.oneOf("apples", "banana"), ""), "\x00") + "\x00"
	case 2:
		return ""
	}
	return text
}

// pick returns an entry of a type, outside .git.
func (m *indexModel) pick(kind fs.FileMode) string {
	var found []string
	_ = fs.WalkDir(os.DirFS(m.dir), ".", func(path string, d fs.DirEntry, err error) error {
		if path == ".git" {
			return fs.SkipDir
		}
		if err == nil && d.Type() == kind {
			found = append(found, path)
		}
		return nil
	})
	if found == nil {
		return "missing"
	}
	return m.oneOf(found...)
}

func (m *indexModel) write(name string) { m.tryPut(name, m.text()) }

// tryPut may fail, like any change here: a random name can be taken by something of another kind.
func (m *indexModel) tryPut(name, text string) {
	_ = os.MkdirAll(filepath.Dir(m.path(name)), 0o755)
	_ = os.WriteFile(m.path(name), []byte(text), 0o644)
}

// change makes a random change, and describes it.
func (m *indexModel) change() string {
	file, dir := m.pick(0), m.pick(fs.ModeDir)
	fresh := filepath.Join(m.pick(fs.ModeDir), m.name()+m.oneOf("", ".txt", ".txt", ".go"))
	kind := m.oneOf("write", "write", "overwrite", "overwrite", "create", "create", "replace", "rename", "move folder", "swap folder",
		"delete", "delete folder", "new folders", "symlink", "hard link", "ignore", "ignore", "chmod", "checkout")
	switch kind {
	case "write":
		m.write(file)
	case "overwrite":
		m.overwrite(file)
	case "create":
		m.write(fresh)
	case "replace":
		m.write(file + "~")
		_ = os.Rename(m.path(file+"~"), m.path(file))
	case "rename":
		_ = os.Rename(m.path(file), m.path(fresh))
	case "move folder":
		_ = os.Rename(m.path(dir), m.path(fresh))
	case "swap folder":
		_ = os.Rename(m.path(dir), m.path(fresh))
		m.write(filepath.Join(dir, filepath.Base(file)))
	case "delete":
		_ = os.Remove(m.path(m.oneOf(file, m.pick(fs.ModeSymlink), "link")))
	case "delete folder":
		if strings.Contains(dir, "/") {
			_ = os.RemoveAll(m.path(dir))
		}
	case "new folders":
		m.write(filepath.Join(fresh, m.name(), "new.txt"))
	case "symlink":
		_ = os.Symlink(m.path(m.oneOf(file, file, dir)), m.path(fresh))
	case "hard link": // in a folder that is watched: one made elsewhere is a documented blind spot
		_ = os.Link(m.path(file), m.path("link"))
		m.overwrite("link")
	case "ignore":
		rules := m.oneOf(filepath.Join(dir, ".gitignore"), filepath.Join(dir, ".ignore"), ".gitignore", ".git/info/exclude")
		m.tryPut(rules, m.oneOf("", "", m.name()+"/\n", m.name()+".txt\n", "*.go\n", "!"+m.name()+"\n", "[z-a]\n"))
	case "chmod":
		_ = os.Chmod(m.path(file), []fs.FileMode{0, 0o644, 0o644}[m.IntN(3)])
	case "checkout":
		m.git("checkout", "-q", "-f", m.oneOf("one", "two"))
		if m.IntN(3) == 0 {
			m.git("clean", "-qfdx")
		}
	}
	return fmt.Sprintf("%s (%s, %s, %s)", kind, file, dir, fresh)
}

// overwrite keeps a file's inode, size and mtime.
func (m *indexModel) overwrite(name string) {
	info, err := os.Stat(m.path(name))
	if err != nil || info.Size() < 6 {
		return
	}
	if f, err := os.OpenFile(m.path(name), os.O_WRONLY, 0); err == nil {
		_, _ = f.WriteString(m.word())
		f.Close()
		_ = os.Chtimes(m.path(name), time.Time{}, info.ModTime())
	}
}

// search returns a folder to search from, and the arguments.
func (m *indexModel) search() (dir string, args []string) {
	dir = m.oneOf(".", ".", ".", m.pick(fs.ModeDir))
	style := m.oneOf("plain", "plain", "opencode", "gemini")
	if m.IntN(10) == 0 {
		return dir, []string{"glob", m.oneOf("**/*.txt", "*", "a/**", "**/*.none"), "--style", style}
	}
	pattern := m.oneOf(m.word(), m.word(), m.word()+"|"+m.word(), m.word()+` \w+`, "kter", "STANA", "(x)?"+m.word(), "quince", "an")
	args = []string{"grep", "--style", style, "-e", pattern}
	for range m.IntN(3) {
		args = append(args, strings.Fields(m.oneOf(
			"-i", "-i", "-w", "-l", "-c", "-v", "-a", "-U", "-L", "-C1", "--binary", "--hidden -g !.git", "--no-ignore", "--no-ignore-vcs",
			"-g *.go", "-g *.none", "-t go", "--include *.txt", "--max-depth 2", "--files-without-match", "-c --include-zero", "--passthru",
			"-E latin1", "-E utf-16le", "--forbid", "--max-filesize 16", "--sortr path", "--null-data", "--files", "--limit 3",
		))...)
	}
	if m.IntN(5) == 0 {
		args = append(args, m.path(m.pick(fs.ModeDir)), ".")
	}
	return dir, args
}
