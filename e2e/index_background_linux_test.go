package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// bigTree returns a site outside CI with a repository that is big enough to gain from an index.
func bigTree(t *testing.T) *site {
	s := newSite(t)
	s.env = append(s.env, "CI=")
	s.put(".git/HEAD", "")
	s.put("small/a", "needle\n")
	for i := range 2100 {
		s.put(fmt.Sprint("big/", i), "hay\n")
	}
	return s
}

func (s *site) cachePath(name string) string { return filepath.Join(s.home, ".cache/adze", name) }

// holdBuildLock waits until no background build runs, and keeps any from starting until the file is closed.
func (s *site) holdBuildLock() *os.File {
	s.must(os.MkdirAll(s.cachePath(""), 0o700))
	lock, err := os.OpenFile(s.cachePath("index.lock"), os.O_CREATE|os.O_RDWR, 0o600)
	s.must(err)
	s.must(syscall.Flock(int(lock.Fd()), syscall.LOCK_EX))
	return lock
}

// releaseBuildLock unlocks before it closes, as a process that another test is just starting shares the descriptor.
func releaseBuildLock(lock *os.File) {
	_ = syscall.Flock(int(lock.Fd()), syscall.LOCK_UN)
	lock.Close()
}

// indexedFiles returns the status of the index once no build runs.
func (s *site) indexedFiles() string {
	releaseBuildLock(s.holdBuildLock())
	status, _ := s.adze(0, "index", "--status", "--json")
	_, files, _ := strings.Cut(status, `"files":`)
	files, _, _ = strings.Cut(files, ",")
	return files
}

func TestASearchStartsAnIndexByItself(t *testing.T) {
	t.Parallel()
	s := bigTree(t)
	search := func(args ...string) {
		t.Helper()
		s.adze(0, append([]string{"grep", "needle"}, args...)...)
	}
	wantFiles := func(when, want string) {
		t.Helper()
		if got := s.indexedFiles(); got != want {
			t.Fatalf("%s, %s files are indexed, want %s", when, got, want)
		}
	}

	search()
	search("--style=gemini", "small")
	search("--style=gemini", "--read-only")
	search("--style=gemini", "--no-index")
	s.put(s.home+"/off.toml", `index = "off"`)
	search("--style=gemini", "--config", s.home+"/off.toml")
	usual := s.env
	for _, variable := range []string{"CI=true", "HOME=" + s.dir} {
		s.env = slices.Concat(usual, []string{variable, "XDG_CACHE_HOME=" + s.home + "/.cache"})
		search("--style=gemini")
	}
	s.env = usual
	lock := s.holdBuildLock()
	search("--style=gemini")
	releaseBuildLock(lock)
	if s.exists(s.cachePath("index")) {
		t.Fatal("a build was started where none may be")
	}

	s.adze(0, "call", "grep", `{"pattern": "h.y", "path": "big"}`)
	wantFiles("after a search of a big folder", "2101")

	for i := range 150 {
		s.put(fmt.Sprint("new/", i), "needle\n")
	}
	found, _ := s.adze(0, "call", "grep", `{"pattern": "needle"}`)
	s.holds(found, "Found 151 matches")
	pauses, _ := filepath.Glob(s.cachePath("index/*/pause"))
	releaseBuildLock(s.holdBuildLock())
	s.must(os.Chtimes(pauses[0], time.Time{}, time.Now()))
	search("--style=gemini")
	wantFiles("after many files have come", "2251")
}
