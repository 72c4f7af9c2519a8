package ignore

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"adze/internal/base/testenv"
)

// ignores judges a path as a walk does: folder by folder.
func ignores(s *Set, file string, isDir bool) bool {
	dir, name := path.Split(file)
	return dir != "" && ignores(s, dir[:len(dir)-1], true) || s.Match(dir, name, isDir) == Matched
}

func pick(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

// randomRule keeps to the syntax that git and ripgrep share.
func randomRule(r *rand.Rand) string {
	parts := make([]string, 1+r.IntN(3)*r.IntN(2))
	for i := range parts {
		parts[i] = pick(r, "a", "b", "ab", "*", "**", "*.c", "a*", "*b*", "?", "??", "?.?", "[ab]", "[!a]*", "[^b]", "[a-c].c", "[[:upper:]]*",
			"*[]-]", `\#x`, "#x", `\!`, `s\ `, "s ", "é", "B.c", `\a`)
	}
	return pick(r, "", "", "!") + pick(r, "", "", "", "/") + strings.Join(parts, "/") + pick(r, "", "", "", "/", "  ")
}

func TestAgainstGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		testenv.Lacks(t, "git is not on PATH")
	}
	repo := t.TempDir()
	git := func(stdin string, args ...string) []byte {
		c := exec.Command("git", args...)
		c.Dir, c.Stdin, c.Env = repo, strings.NewReader(stdin), []string{"HOME=" + repo, "GIT_CONFIG_NOSYSTEM=1"}
		out, err := c.Output()
		if err != nil && c.ProcessState.ExitCode() != 1 {
			t.Fatalf("git %s: %v", args, err)
		}
		return out
	}
	git("", "init", "-q")
	isDir := map[string]bool{}
	var paths []string
	for _, dir := range []string{"", "a/", "b/", "a/a/", "a/b/", "b/ab/", "a/b/a/"} {
		if err := os.MkdirAll(filepath.Join(repo, dir), 0o755); err != nil {
			t.Fatal(err)
		}
		isDir[strings.TrimSuffix(dir, "/")] = true
		for _, name := range []string{"a", "b", "ab", "a.c", "B.c", "#x", "!", "s", "s ", "é", "x-", "abab"} {
			paths = append(paths, dir+name)
		}
	}
	r := rand.New(rand.NewPCG(1, 2))
	for round := range 200 {
		rules := make([]string, 1+r.IntN([]int{3, 3, 12, 80}[round%4])) // short sets, and masked ones
		for i := range rules {
			rules[i] = randomRule(r)
		}
		text, fold := strings.Join(rules, pick(r, "\n", "\r\n")), round%5 == 0
		if err := os.WriteFile(filepath.Join(repo, ".gitignore"), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		set, err := Parse(text, Options{Fold: fold})
		if err != nil {
			t.Fatal(err)
		}
		out := git(strings.Join(paths, "\x00"), "-c", fmt.Sprint("core.ignoreCase=", fold), "check-ignore", "-z", "--stdin")
		for _, p := range paths {
			want := bytes.Contains(append([]byte{0}, out...), []byte("\x00"+p+"\x00"))
			if got := ignores(set, p, isDir[p]); got != want {
				t.Fatalf("rules %q (fold: %v) ignore %q: %v, and in git: %v", rules, fold, p, got, want)
			}
		}
	}
}

func TestBraces(t *testing.T) {
	for glob, want := range map[string][]string{
		"*.{c,h}":      {"*.c", "*.h"},
		"{a,{b,c}x,}y": {"ay", "bxy", "cxy", "y"},
		`\{a,b\}[{]`:   {`\{a,b\}[{]`},
	} {
		got, err := ExpandBraces(glob)
		slices.Sort(got)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s gives %q, %v; want %q", glob, got, err, want)
		}
	}
	if _, err := ExpandBraces(strings.Repeat("{a,b}", 60)); err == nil {
		t.Error("2^60 alternatives were accepted")
	}
}

// In quadratic time, each of these would take the better part of an hour.
func TestHugeRules(t *testing.T) {
	brackets := strings.Repeat("[", 1<<20)
	if set, err := Parse(brackets+"{a,b}", Options{}); err != nil || !ignores(set, brackets+"b", false) {
		t.Error("unclosed brackets do not stand for themselves")
	}
	if _, err := ExpandBraces(strings.Repeat("{", 1<<19) + strings.Repeat("}", 1<<19)); err == nil {
		t.Error("256 GiB of copying were accepted")
	}
}

func TestBadRulesLeaveTheOthers(t *testing.T) {
	set, err := Parse("\uFEFFa\n{b\n[z-a]\nc\\\n[d\n", Options{})
	for _, line := range []string{"line 2", "line 3", "line 4"} {
		if err == nil || !strings.Contains(err.Error(), line) {
			t.Errorf("the error %q does not name %s", err, line)
		}
	}
	if !ignores(set, "a", false) || !ignores(set, "[d", false) || ignores(set, "b", false) {
		t.Error("want a and [d ignored, and b not")
	}
}

func TestEscapesAndClassesStayText(t *testing.T) {
	for _, c := range []struct {
		rule, path string
		want       bool
	}{
		{`a\/b`, "a/b", true},
		{`x/**\/b`, "x/y/b", true},
		{`x/**\/b`, "x/y/z/b", false},
		{`a\*`, "a", false},
		{`a\*`, "a*", true},
		{`x/[/*]b`, "x/*b", true},
		{`x/[/*]b`, "x/ab", false},
		{`*\?`, "ab", false},
	} {
		if set, err := Parse(c.rule, Options{}); err != nil || ignores(set, c.path, false) != c.want {
			t.Errorf("%s on %s: %v; want a match: %v", c.rule, c.path, err, c.want)
		}
	}
}

func TestTheIndexChangesNoVerdict(t *testing.T) {
	parts := strings.Fields(`a B ab a.c * a* *.c *b ** ?b [ab] a\.c {a,B}`)
	names := strings.Fields(`a A b B ab a.c b.C`)
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 0))
		pick := func(from ...string) string { return from[rng.IntN(len(from))] }
		var text string
		for range 1 + rng.IntN(8) {
			text += pick("", "", "!") + pick("", "/", pick(parts...)+"/", pick(parts...)+"/"+pick(parts...)+"/") + pick(parts...) + pick("", "", "/") + "\n"
		}
		opts := Options{Fold: seed%2 == 0}
		short, _ := Parse(text, opts)
		long, _ := Parse(strings.Repeat("no-such-name\n", maxScannedRules-rng.IntN(3))+text, opts)
		for range 50 {
			dir, name, isDir := pick("", pick(names...)+"/", pick(names...)+"/"+pick(names...)+"/"), pick(names...), rng.IntN(2) == 0
			if got, want := long.Match(dir, name, isDir), short.Match(dir, name, isDir); got != want {
				t.Fatalf("%q on %s%s: the verdict is %d with the index, and %d without", text, dir, name, got, want)
			}
		}
	}
}

// FuzzParse wants the masks and the index to change no verdict.
func FuzzParse(f *testing.F) {
	f.Add("*.{c,h}\n!a/**/[!x-z]?\n/b/\n\\#[[:digit:]]\\ ", "a/b", "é.c", true)
	f.Add("**\n[\n{\n\\", "", "[", false)
	f.Fuzz(func(t *testing.T, text, dir, name string, flag bool) {
		if len(text) > 200 || strings.ContainsAny(name, "/\x00") {
			t.Skip()
		}
		set, _ := Parse(strings.Repeat("no-such-name\n", minMaskedRules)+text, Options{Fold: flag})
		unmasked := &Set{rules: set.rules}
		if got, want := set.Match(dir+"/", name, flag), unmasked.Match(dir+"/", name, flag); got != want {
			t.Errorf("the verdict is %d with masks, and %d without", got, want)
		}
		indexed, _ := Parse(strings.Repeat("no-such-name\n", maxScannedRules)+text, Options{Fold: flag})
		if got, want := indexed.Match(dir+"/", name, flag), set.Match(dir+"/", name, flag); got != want {
			t.Errorf("the verdict is %d with the index, and %d without", got, want)
		}
		set, _ = Parse(text, Options{Fold: flag})
		if name != "" && !set.MayMatch(name) && set.Match(dir+"/", name, flag) != Unmatched {
			t.Error("MayMatch rules out a name that matches")
		}
	})
}
