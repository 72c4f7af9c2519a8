package gitrepo

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"adze/internal/base/testenv"
)

// isolate makes a scratch folder the home and the working directory.
func isolate(t testing.TB) {
	if _, err := exec.LookPath("git"); err != nil {
		testenv.Lacks(t, "git is not on PATH")
	}
	home := realPath(t.TempDir())
	t.Chdir(home)
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
}

func git(t testing.TB, args ...string) string {
	t.Helper()
	out, err := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %q: %v\n%s", args, err, out)
	}
	return string(out)
}

func write(t testing.TB, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func repoAt(dir string) Repo {
	top, _ := filepath.Abs(dir)
	return At(top)
}

func TestTrackedAgreesWithGit(t *testing.T) {
	for name, steps := range map[string][]string{
		"version 2": {"init", "add ."},
		"version 3": {"init", "add -N a", "add b"},
		"version 4": {"init", "add .", "update-index --index-version 4"},
		"sha256":    {"init --object-format=sha256", "add ."},
		"committed": {"init", "add .", "commit -m x", "rm -r --cached b"},
		"split":     {"init", "config splitIndex.maxPercentChange 100", "add a b", "update-index --split-index", "rm -rf --cached a/a a/b b/b", "add a-b"},
		"no index":  {"init"},
	} {
		t.Run(name, func(t *testing.T) {
			isolate(t)
			r := rand.New(rand.NewPCG(1, 2))
			var files []string
			for i := range 600 {
				path := ""
				for range 1 + r.IntN(2) {
					path += []string{"a/", "b/", "a-b/", strings.Repeat("é", 80) + "/"}[r.IntN(4)]
				}
				files = append(files, fmt.Sprint(path, i))
				write(t, files[i], "")
			}
			for _, step := range steps {
				git(t, strings.Fields(step)...)
			}
			want := strings.Split(git(t, "ls-files", "-z"), "\x00")
			tracked, err := repoAt(".").Tracked()
			if err != nil {
				t.Fatal(err)
			}
			for _, file := range files {
				dir, _ := filepath.Split(file)
				wantBelow := slices.ContainsFunc(want, func(path string) bool { return strings.HasPrefix(path, dir) })
				if tracked.Has(file) != slices.Contains(want, file) || tracked.HasBelow(dir) != wantBelow {
					t.Fatalf("%s: Has gives %v and HasBelow %v, unlike git", file, tracked.Has(file), tracked.HasBelow(dir))
				}
			}
		})
	}
}

func TestALinkedWorktreeHasItsOwnIndex(t *testing.T) {
	isolate(t)
	git(t, "init", "main")
	git(t, "-C", "main", "commit", "--allow-empty", "-m", "x")
	git(t, "-C", "main", "worktree", "add", "../linked")
	write(t, "linked/new", "")
	git(t, "-C", "linked", "add", "new")
	write(t, "linked/.git", "gitdir: ../main/.git/worktrees/linked\r\n")
	for dir, want := range map[string]bool{"main": false, "linked": true} {
		if tracked, err := repoAt(dir).Tracked(); err != nil || tracked.Has("new") != want {
			t.Errorf("%s tracks the file: %v, with the error %v", dir, !want, err)
		}
	}
}

func TestExcludesFileAgreesWithGit(t *testing.T) {
	const sets = "[core]\nexcludesFile = /included\n"
	for _, c := range []struct{ user, local string }{
		{"[include]\n\tpath = more\n", ""},
		{"[include] path = ~/more\n[Core]\r\n  EXCLUDESFILE = \"/a \\\"b#\" c  ; comment\r\n", ""},
		{"[core]\nexcludesFile = /one\\\ntwo\n[other]\nexcludesFile = /not\n[core \"sub\"]\nexcludesFile = /not\n", ""},
		{"[core]\nexcludesFile = /user\n", "[core]\nexcludesFile = ~/local\n"},
		{"", "[include]\npath = ../../../more\n"},
		{"[includeIf \"gitdir:~/work/\"]\npath = more\n", ""},
		{"[includeIf \"gitdir:./work/repo/.git\"]\npath = more\n", ""},
		{"[includeIf \"gitdir/i:WORK/\"]\npath = more\n", ""},
		{"[includeIf \"gitdir:WORK/\"]\npath = more\n", ""},
		{"[includeIf \"onbranch:topic/\"]\npath = more\n", ""},
		{"[includeIf \"onbranch:topic\"]\npath = more\n", ""},
		{"[includeIf \"hasconfig:remote.*.url:https://example.com/**\"]\npath = more\n", "[remote \"o\"]\nurl = https://example.com/a/b\n"},
		{"[includeIf \"hasconfig:remote.*.url:https://example.com/**\"]\npath = more\n", "[remote \"o\"]\nurl = https://example.org/a\n"},
	} {
		isolate(t)
		git(t, "init", "-b", "topic/x", "work/repo")
		write(t, "more", sets)
		write(t, ".gitconfig", c.user)
		write(t, "work/repo/.git/config", c.local)
		want := git(t, "-C", "work/repo", "config", "--path", "--default", "~/.config/git/ignore", "core.excludesFile")
		if got := repoAt("work/repo").ExcludesFile(); got+"\n" != want {
			t.Errorf("with %q and %q it is %q, want %q", c.user, c.local, got, want)
		}
	}
}

func TestAnIncludeLoopEnds(t *testing.T) {
	isolate(t)
	write(t, ".gitconfig", "[core]\nexcludesFile = /x\n"+strings.Repeat("[include]\npath = .gitconfig\n", 20))
	if got := (Repo{}).ExcludesFile(); got != "/x" {
		t.Errorf("it is %q", got)
	}
}

func FuzzParseConfig(f *testing.F) {
	f.Add("[a \"b\\\"]\nc = \"d\\\n ; e")
	f.Fuzz(func(t *testing.T, text string) {
		// Two newlines end whatever the text left open.
		settings := parseConfig(text + "\n\n[core]\nexcludesFile = x\n")
		if got, _ := lastValue(settings, "core.excludesfile"); got != "x" {
			t.Errorf("the last setting is lost: %q", settings)
		}
	})
}

func FuzzParseIndex(f *testing.F) {
	entry := strings.Repeat("\x00", 62)
	f.Add([]byte("DIRC\x00\x00\x00\x02\x00\x00\x00\x01" + entry + "a\x00" + entry[:20]))
	f.Add([]byte("DIRC\x00\x00\x00\x04\x00\x00\x00\x02" + entry + "\x00ab\x00" + entry + "\x01c\x00link\x00\x00\x00\x14" + entry[:40]))
	f.Fuzz(func(t *testing.T, data []byte) {
		paths, link, _ := parseIndex(bytes.NewReader(data), int64(len(data)), 20)
		parseBitmap(link, len(paths.spans))
		for i := range paths.spans {
			if strings.Contains(paths.at(i), "\x00") {
				t.Errorf("path %d is %q", i, paths.at(i))
			}
		}
	})
}
