package workspace

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// scratch returns a workspace rooted at a new folder, which is also the home folder, and holds these files.
func scratch(t *testing.T, deny []string, files ...string) *Workspace {
	dir := t.TempDir()
	for _, variable := range []string{"HOME", "USERPROFILE"} {
		t.Setenv(variable, dir)
	}
	t.Setenv("XDG_STATE_HOME", "")
	t.Setenv("XDG_CACHE_HOME", filepath.Join(dir, "moved"))
	for _, file := range files {
		path := filepath.Join(dir, file)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	w, err := New([]string{dir}, deny)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { w.root.Close() })
	return w
}

func wantHidden(t *testing.T, w *Workspace, want bool, names ...string) {
	t.Helper()
	for _, name := range names {
		if _, err := w.Resolve(name); IsHidden(err) != want {
			t.Errorf("%q: hidden is %v, with the error %v", name, !want, err)
		}
	}
}

// The file system's answer is given, so that every system tests the logic of all.
func TestEverySpellingOfADeniedPathIsDenied(t *testing.T) {
	w := scratch(t, []string{".env", "secrets/", "/Conf/Key.*", "café", "~/.ssh/"}, ".env", "secrets/k", "Conf/Key.pem")
	w.folds = func(string) bool { return true }
	wantHidden(t, w, true, ".ENV", ".env.", ".env . ", ".env::$DATA", ".e\u200cnv", "sub/.Env", "SECRETS/k", "Secrets./new", "ſecrets/k",
		"conf/KEY.pem", "CONF./key.new", "cafe\u0301", "CAFÉ", ".SSH/id", ".CACHE/Adze/index")
	wantHidden(t, w, false, ".envoy", "env", "secrets.txt", "sub/conf/key.pem", "cafe")
}

func TestFoldPath(t *testing.T) {
	for path, want := range map[string]string{
		`C:\Proj\SECRETS\k`: "c:/proj/secrets/k", `c:/Proj. /a.txt:zone`: "c:/proj/a.txt", "/A/../.": "/a/../.", "/\u212a/": "/k/",
	} {
		if got := foldPath(path); got != want {
			t.Errorf("%q folds to %q, want %q", path, got, want)
		}
	}
}

func TestTheRealFileSystemDecides(t *testing.T) {
	w := scratch(t, []string{".env", "secrets/"}, ".env", "secrets/k")
	_, err := os.Stat(filepath.Join(w.Dir(), ".ENV"))
	folds := err == nil
	wantHidden(t, w, folds || runtime.GOOS != "linux", ".ENV", filepath.Join("SECRETS", "k"))
	for _, dir := range []string{strings.ToLower(w.Dir()), strings.ToUpper(w.Dir())} {
		p, err := w.Resolve(filepath.Join(dir, "a"))
		if (err == nil) != folds || folds && w.Rel(p.Real) != "a" {
			t.Errorf("a file in %s resolves to %s, %v", dir, p.Real, err)
		}
		wantHidden(t, w, folds, filepath.Join(dir, ".env"))
	}
}

func TestOwnFoldersAreHidden(t *testing.T) {
	w := scratch(t, nil, ".local/state/adze/journal/1")
	wantHidden(t, w, true, ".local/state/adze", ".local/state/adze/journal/1", ".cache/adze/new", "moved/adze/index")
	wantHidden(t, w, false, ".local/state", ".cache/adze-other", "adze")
}

func TestVersionControlIsNotWritable(t *testing.T) {
	w := scratch(t, nil)
	for name, want := range map[string]bool{
		".git": false, ".git/hooks/x": false, "a/.svn/x": false, ".HG/hgrc": false, ".jj./x": false, ".g\u200cit/config": false,
		".gitignore": true, ".github/x": true, "a.git/x": true,
	} {
		p, _ := w.Resolve(name)
		if err := w.CheckWritable(p); (err == nil) != want {
			t.Errorf("%q: got %v", name, err)
		}
	}
}
