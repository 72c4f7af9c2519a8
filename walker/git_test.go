//go:build unix

package walker

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"adze/internal/base/testenv"
)

func git(t *testing.T, commands ...string) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		testenv.Lacks(t, "git is not on PATH")
	}
	for _, command := range commands {
		if out, err := exec.Command("git", strings.Fields(command)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", command, err, out)
		}
	}
}

func asGit(t *testing.T) probe {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	return probe{Options: Options{SkipVCS: true, Ignore: Ignore{
		Names: []string{".ignore"}, Git: true, Exclude: true, Global: true, Parents: true, Repo: RepoOptional, AsGit: true,
		Folders: []string{"node_modules"}, Marker: "pyvenv.cfg",
	}}}
}

func TestTrackedFilesBeatGitsRules(t *testing.T) {
	p := asGit(t)
	plant(t, map[string]string{
		".gitignore": "lib/\n*.gen\n", ".ignore": "hidden.gen\n", "a.gen": "", "b.gen": "", "hidden.gen": "", "lib.c": "",
		"lib/deep/kept": "", "lib/deep/built": "", "lib/deep/.gitignore": "!built\n", "lib/out/x": "",
		"node_modules/patched/i.js": "", "node_modules/other/i.js": "", "env/pyvenv.cfg": "", "env/kept": "", "venv/pyvenv.cfg": "",
		"lib/module/.gitignore": "*.o\n", "lib/module/new.gen": "", "lib/module/kept.o": "", "lib/module/built.o": "",
	})
	git(t, "init", "init lib/module", "-C lib/module add -f kept.o", "-C lib/module -c user.name=t -c user.email=t@example.com commit -m x",
		"add -f a.gen hidden.gen lib/deep/kept node_modules/patched env/kept lib/module")
	p.expect(t, "a.gen", "env/kept", "lib/deep/kept", "lib/module/kept.o", "lib/module/new.gen", "lib.c", "node_modules/patched/i.js")

	p.Ignore.AsGit = false
	p.expect(t, "lib.c")
}

func TestADamagedIndexOfGitsIsReported(t *testing.T) {
	p := asGit(t)
	plant(t, map[string]string{".git/index": "DIRC", ".gitignore": "a\n", "a": "", "b": ""})
	p.expect(t, "! .git/index: it is damaged, so tracked files that git's rules match were left out", "b")
}

func TestARepositorysExcludesFileStartsAtItsTop(t *testing.T) {
	p := asGit(t)
	plant(t, map[string]string{"r/.git/config": "[core]\nexcludesFile = .rules\n", "r/.rules": "/a\n", "r/a": "", "r/d/a": "", "a": ""})
	p.expect(t, "a", "r/d/a")
}

func TestAGitignoreAboveCountsOnlyInARepository(t *testing.T) {
	p := asGit(t)
	plant(t, map[string]string{".gitignore": "a\n", "p/.gitignore": "b\n", "p/d/a": "", "p/d/b": "", "p/d/c": ""})
	t.Chdir("p")
	p.operand = "d"
	p.expect(t, "d/a", "d/c")
	must(t, os.Mkdir(filepath.Join("..", ".git"), 0o755))
	p.expect(t, "d/c")
}
