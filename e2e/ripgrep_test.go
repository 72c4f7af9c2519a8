package e2e

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"adze/internal/base/testenv"
)

var (
	diffSeed  = flag.Uint64("ripgrep.seed", 1, "the first seed of TestAgainstRipgrep")
	diffTrees = flag.Int("ripgrep.trees", 12, "how many random trees it searches")
)

const searchesPerTree = 100

// TestAgainstRipgrep gives adze and ripgrep the same random trees, patterns and flags, and wants the same bytes and status.
func TestAgainstRipgrep(t *testing.T) {
	if version, _ := exec.Command("rg", "--version").Output(); !bytes.HasPrefix(version, []byte("ripgrep 15.")) {
		testenv.Lacks(t, "ripgrep 15 is not on PATH")
	}
	trees := *diffTrees
	if testing.Short() {
		trees = 1
	}
	for seed := *diffSeed; seed < *diffSeed+uint64(trees); seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			d := dice{rand.New(rand.NewPCG(seed, 0))}
			s := newSite(t)
			files := d.tree(t, s.dir)
			s.put(filepath.Join(s.home, ".config/git/ignore"), d.glob()+"\n")
			s.put(".rules", d.glob()+"\n"+d.glob()+"\n")
			for range searchesPerTree {
				args := d.search(files)
				for i := range args {
					args[i] = strings.Replace(args[i], "ABSOLUTE", s.dir, 1)
				}
				got := s.searchWith(binary, append([]string{"grep"}, args...))
				want := s.searchWith("rg", append([]string{"--sort", "path"}, args...))
				if flagList(args).perl() && strings.HasSuffix(want, "exit 2") { // PCRE2 gives up on some patterns that adze finishes
					continue
				}
				// Among alternatives, ripgrep's short cuts can pick another span than its own -P does.
				if got != want && (!flagList(args).hasAlternatives() || got != s.searchWith("rg", slices.Concat([]string{"--sort", "path"}, args, []string{"-P"}))) {
					t.Errorf("grep %q\n%s", args, firstDifference(got, want))
				}
			}
		})
	}
}

// Timings differ, and so may the bytes that a search read before it stopped early.
var varying = regexp.MustCompile(`"elapsed(_total)?":\{[^}]*\}|[0-9.]+ seconds|"bytes_searched":\d+|\d+ bytes searched`)

func steady(out []byte) (kept []byte) {
	for line := range bytes.Lines(out) {
		if bytes.Contains(line, []byte("sec")) || bytes.Contains(line, []byte("searched")) {
			line = varying.ReplaceAll(line, nil)
		}
		kept = append(kept, line...)
	}
	return kept
}

func (s *site) searchWith(program string, args []string) string {
	got := s.outcomeOf(s.commandOf(program, args...))
	return fmt.Sprintf("%s\nexit %d", steady([]byte(got.stdout)), got.status)
}

func firstDifference(got, want string) string {
	at := 0
	for at < min(len(got), len(want)) && got[at] == want[at] {
		at++
	}
	from := max(at-100, 0)
	return fmt.Sprintf("adze: %q\nrg:   %q", got[from:min(len(got), at+100)], want[from:min(len(want), at+100)])
}

type dice struct{ *rand.Rand }

func (d dice) oneIn(n int) bool              { return d.IntN(n) == 0 }
func (d dice) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

func (d dice) text() []byte {
	var text []byte
	lines, end := d.IntN(14), d.pick("\n", "\n", "\n", "\r\n")
	if d.oneIn(25) {
		lines = 6000 // several buffers
	}
	for range lines {
		for range d.IntN(7) {
			text = append(text, d.pick("foo", "bar", "Foo", "baz", " ", " ", "\t", "a", "b", "ab", "x_1", "42", "-", ".", "(", "é", "É", "Σ", "東", `"`)...)
		}
		if d.oneIn(60) {
			text = append(text, "\xff"...)
		}
		text = append(text, end...)
	}
	switch {
	case d.oneIn(5):
		return bytes.TrimSuffix(text, []byte(end))
	case d.oneIn(10):
		return slices.Insert(text, d.IntN(len(text)+1), 0)
	case d.oneIn(20):
		return append([]byte("\xEF\xBB\xBF"), text...)
	case d.oneIn(20): //nolint:gocritic // each is a new throw
		wide := []byte("\xFF\xFE")
		for _, r := range string(text) {
			wide = append(wide, byte(r), byte(r>>8))
		}
		return wide
	}
	return text
}

func (d dice) glob() string {
	return d.pick("", "", "", "!") + d.pick("*.c", "*.txt", "a*", "src", "src/", "/src", "src/*", "**/lib", "lib/**", "*.{c,go}", "?.go", "[ab].*", "*", ".*", "doc/*.txt", "B*")
}

// tree writes random files, links and ignore rules, and returns the paths of the files.
func (d dice) tree(t *testing.T, dir string) []string {
	write := func(path string, data []byte) {
		path = filepath.Join(dir, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	folder := func() string { return d.pick("", "", "src/", "src/lib/", "doc/", "lib/", ".hid/", "a b/") }
	files := []string{"src/main.c"}
	for range 14 {
		files = append(files, folder()+d.pick("a", "b", "B", "a-b", ".c", "é")+d.pick(".c", ".go", ".txt", ".py"))
	}
	for _, file := range files {
		write(file, d.text())
	}
	for range d.IntN(4) {
		write(folder()+d.pick(".gitignore", ".gitignore", ".ignore", ".rgignore"), []byte(d.glob()+"\n"+d.glob()+"\n"))
	}
	if !d.oneIn(4) {
		write(".git/info/exclude", []byte(d.glob()+"\n"))
	}
	for _, target := range []string{"src", files[1]} {
		if err := os.Symlink(target, filepath.Join(dir, "link"+filepath.Ext(target))); err != nil {
			t.Fatal(err)
		}
	}
	return files
}

// A syntax says what a pattern may hold.
type syntax struct {
	multiline, perl bool
	assertions      bool
}

func (d dice) pattern(depth int, s syntax) string {
	var pattern string
	for range 1 + d.IntN(3) {
		atom := d.pick("foo", "bar", "Foo", "a", "b", "ba", "é", "σ", " ", ".", `\w`, `\W`, `\d`, `\s`, `\S`, "[a-f]", "[^a ]", `\p{Lu}`, `\.`)
		switch {
		case s.assertions && d.oneIn(9):
			pattern += d.pick("^", "$", `\b`, `\B`)
			continue
		case s.perl && s.assertions && d.oneIn(5):
			pattern += d.pick("(?=a)", "(?!b)", `(?=\w+ )`, "(?<=a)", "(?<!fo)", `(?<=\d|ba)`)
			continue
		case s.perl && d.oneIn(6):
			atom = d.pick(`(?:(\w)\g{-1})`, "(?:a++)", "(?>ba|b)", `(?:\w*+ )`, `\h`)
		case s.multiline && d.oneIn(3):
			atom = `\n`
		case depth > 0 && d.oneIn(5):
			atom = "(" + d.pattern(depth-1, s) + "|" + d.pattern(depth-1, s) + ")"
		}
		pattern += atom + d.pick("", "", "", "", "+", "*", "?", "+?", "{2}")
	}
	return pattern
}

// wholePattern returns a pattern for these flags. Under -U, ripgrep forgets what stands before the end of its last
// match, so there the anchors go only where that cannot matter: at the end, and at the start if every match ends a line.
func (d dice) wholePattern(flags flagList, alone bool) string {
	multiline := flags.has("-U")
	pattern := d.pattern(2, syntax{multiline: multiline, perl: flags.perl(), assertions: !multiline})
	if flags.perl() { // where a match is empty, ripgrep may select the line and mark nothing
		pattern += d.pick("a", "b", "o", " ", `\d`)
	}
	if flags.perl() && flags.has("--no-unicode", "--no-pcre2-unicode") { // PCRE2 then repeats a letter's last byte alone
		pattern = strings.NewReplacer("é", "(?:é)", "σ", "(?:σ)").Replace(pattern)
	}
	if multiline && alone && d.oneIn(2) {
		return d.pick("^"+pattern+`\n`, `\b`+pattern+`\n`, pattern+"a$", pattern+`o\b`, "a"+pattern+`\n^`+d.pick("a", "b", "foo"))
	}
	return pattern
}

func (d dice) flag() string {
	switch {
	case d.oneIn(10):
		return d.pick("-P", "-P", "--engine=auto", "--auto-hybrid-regex", "-P --no-pcre2-unicode")
	case d.oneIn(6):
		return d.pick(
			"--dfa-size-limit=1K", "--regex-size-limit=50M", "-g"+d.glob()+" --glob-case-insensitive", "--maxdepth=1", "--one-file-system",
			"--no-ignore-exclude", "--no-ignore-global", "--no-ignore-parent", "--ignore-file=.rules", "--ignore-file=.rules --no-ignore-files",
			"--ignore-file-case-insensitive", "--mmap", "--passthrough", "--sort-files", "-C1 --field-context-separator=~", "--line-buffered",
			"--block-buffered", "--no-ignore-messages", "--no-messages", "--debug", "--trace", "--no-config", "-s", "-j1", "-z",
			"--type-add=x:a* -tx", "--type-clear=c --type-add=c:*.py -tc", "-C1 --no-context-separator",
		)
	}
	return d.pick(
		"-i", "-S", "-w", "-x", "-F", "-v", "-n", "-n", "-N", "-l", "-c", "-o", "-o", "-q", "-m1", "-m2", "-A1", "-B2", "-C1", "-b", "-H", "-I", "-0",
		"--count-matches", "--files-without-match", "--include-zero", "--column", "--vimgrep", "--heading", "--trim", "--passthru",
		"--json", "--json", "--stats", "--color=always", "-p", "-M12", "-M9 --max-columns-preview", "-r<$0>", "-r$1", "--stop-on-nonmatch",
		"-U", "-U", "-U --multiline-dotall", "--crlf", "--null-data", "-a", "--binary", "--no-mmap", "--no-unicode", "-aElatin1", "-Enone",
		"--hidden", "-u", "-uu", "-L", "-d1", "-d2", "-tc", "-Tgo", "--no-require-git", "--no-ignore-vcs", "--no-ignore-dot", "--max-filesize=90",
		"-g"+d.glob(), "--iglob="+d.glob(), "--sortr=path", "--path-separator=|", "--context-separator=", "--field-match-separator=\\t",
		"-p --hyperlink-format=vscode", "--color=always --no-heading --hyperlink-format=kitty", "-p --colors=match:none", "-p --colors=highlight:bg:blue",
	)
}

type flagList []string

// has reports whether a flag starts with one of the prefixes.
func (f flagList) has(prefixes ...string) bool {
	return slices.ContainsFunc(f, func(flag string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(flag, prefix) })
	})
}

func (f flagList) perl() bool { return f.has("-P", "--engine", "--auto-hybrid") }

func (f flagList) hasAlternatives() bool {
	patterns := slices.Index(f, "-e") + 1
	return patterns > 0 && (slices.Contains(f[patterns:], "-e") || strings.Contains(f[patterns], "|"))
}

// differs reports whether the flags lead to one of the differences that docs/search.md lists.
func (f flagList) differs() bool {
	context := f.has("-A", "-B", "-C", "--passthr")
	return f.has("--hyperlink") && f.has("--path-separator") ||
		f.has("--stop-on-nonmatch") && f.has("-v", "--crlf") ||
		f.has("-U") && (f.has("-w", "-x") || f.has("-o") && context || f.has("--vimgrep") && f.has("-M")) ||
		f.has("-m") && (f.has("-v") || context && (f.has("-c", "--count", "-U", "--stop-on-nonmatch") || f.perl()))
}

func (d dice) search(files []string) []string {
	var args flagList
	for range d.IntN(6) {
		if more := slices.Concat(args, flagList(strings.Fields(d.flag()))); !more.differs() {
			args = more
		}
	}
	if args.has("--files-without") || args.has("-v") && args.has("-l", "-q") { // ripgrep forgets a selected line if it then meets a NUL
		args = append(args, "-a")
	}
	if d.oneIn(12) {
		args = append(args, "--files")
	} else {
		flags, count := args, 1+d.IntN(5)/4
		for range count {
			args = append(args, "-e", d.wholePattern(flags, count == 1))
		}
	}
	for d.oneIn(3) {
		args = append(args, d.pick(".", "src", "./src/", "link", "ABSOLUTE", files[d.IntN(len(files))], files[d.IntN(len(files))]))
	}
	return args
}
