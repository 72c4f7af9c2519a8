package capture

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

// seen returns what is shown of raw, written in pieces of the given size.
func seen(raw string, pieceSize int) string {
	v := newView(1 << 26)
	for piece := range slices.Chunk([]byte(raw), pieceSize) {
		v.screen.write(piece)
	}
	return v.excerpt().head
}

func TestOutputIsShownAsOnATerminal(t *testing.T) {
	long := strings.Repeat("x", 3*maxRow)
	for raw, want := range map[string]string{
		"\x1b[1;31mred\x1b[0m\x1b[?25l\x1b[38:2::1:2:3m": "red",
		"\x1b]0;title\aok":                          "ok",
		"\x1b]8;;file:///a\x1b\\link\x1b]8;;\x1b\\": "link",
		"\x1b(Ba\x1b7b\x1b=c\x1bPq#0\x1b\\d":        "abcd",
		"\x1b]never closed\nnext\a":                 "never closed\nnext",
		"\x1b]never closed":                         "never closed",
		"cut\x1b[3":                                 "cut",
		"\x1b[\nline\x1b\n\x1bé\x1b":                "\nline\né",
		"tabs\tand\r\nbytes \xff\xf0 stay \xc3\xa9": "tabs\tand\nbytes \uFFFD stay é",

		"1%\r50%\r100%\ndone\n":                     "100%\ndone\n",
		"kept\r":                                    "kept",
		"äöüß\r世":                                   "世öüß",
		"loading\r\x1b[Kok\n":                       "ok\n",
		"loading\x1b[2K\x1b[1Gok\n":                 "ok\n",
		"wait |\b/\b-\bx":                           "wait x",
		"a 0\nb 0\n\x1b[2Aa 1\nb 1\n":               "a 1\nb 1\n",
		"a 0\nb 0\n\x1b[2Fa 1\x1b[2E":               "a 1\nb 0\n",
		"top\na\nb\n\x1b[2A\x1b[Jc\n":               "top\nc\n",
		"a\nb\n\x1b[9Ac":                            "c\nb\n",
		"n: \x1b[s1\x1b[u2\x1b8 3":                  "n:  3",
		"a\x1b[3Cb":                                 "a   b",
		"abcd\x1b[3D\x1b[P\x1b[2@":                  "a  cd",
		"abcd\x1b[2G\x1b[1K":                        "  cd",
		"log\n\x1b[H\x1b[2Jone\n\x1b[2J\x1b[Htwo\n": "log\ntwo\n",
		"\x1b[2J\x1b[2;3Hb\x1b[1;1Ha":               "a\n  b\n",
		long + "\n" + long + "\n":                   long + "\n" + long + "\n",

		"}\n}\n}\n": "}\n}\n}\n",
		"a\n" + strings.Repeat("same\n", 700) + "b\nsame\n": "a\nsame\n[... the line above, 700 times in all ...]\nb\nsame\n",
	} {
		for _, size := range []int{1, 3, 1 << 20} {
			if got := seen(raw, size); got != want {
				t.Errorf("%.80q in pieces of %d gave %.80q, want %.80q", raw, size, got, want)
			}
		}
	}
}

func TestARedrawnFloodLeavesNoFile(t *testing.T) {
	dir := t.TempDir()
	got := captured(&Call{Limit: Size{9, 99, Unlimited}, Clean: true, Spill: spillIn(dir, 1<<30)}, strings.Repeat("\rworking", 200000)+"\rall done\n", "")
	if files, _ := os.ReadDir(dir); got.Stdout != "all done\n" || got.Cut != nil || len(files) > 0 {
		t.Errorf("got %+v and the files %v", got, files)
	}
}

func TestClassify(t *testing.T) {
	for want, lines := range map[severity][]string{
		failure: {
			"--- FAIL: TestSum (0.00s)", "a.c:3:1: error: expected ';'", "error[E0308]: mismatched types", "ValueError: bad", "not ok 7 - adds",
			"npm ERR! code 1", "Traceback (most recent call last):", "test_a.py::test_b FAILED", "thread 'main' panicked at", "panic: nil map",
			"  ✕ adds", "E   assert 1 == 2",
		},
		warning: {"a.c:1: warning: unused", "WARN slow query", "x.py:1: DeprecationWarning: old"},
		mention: {"failed to connect", "10 errors", "make: *** [all] Error 2", "Segmentation fault", "undefined reference to foo"},
		harmless: {
			"test_error_handling ... ok", "--- PASS: TestParseError (0.00s)", "cc -Werror -c src/error.c", "0 errors, no warnings",
			"Failures: 0, Errors: 0", "ok 3 - fails politely", "terror", "it is not ok", "", "✓ adds", "E = mc2", "2 × 3",
		},
	} {
		for _, line := range lines {
			if got, _ := classify([]byte(line+"\n"), keywordFragments()); got != want {
				t.Errorf("%q has severity %d, want %d", line, got, want)
			}
		}
	}
}

// The one failure stands anywhere in either stream, among floods of other problems, redrawn lines and repeats.
func TestAnOmittedFailureIsListedByItsLineInTheFile(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	listed := regexp.MustCompile(`(?m)^(\d+): (.*)$`)
	noise := []string{"case %d ok\n", "warning: unused v%d\n", "error: retry %d\n", "0%%\rstep %d\n", "%d\nsame\nsame\nsame\nsame\nsame\n"}
	for range 30 {
		var streams [2]string
		for i := range streams {
			lines := make([]string, 1+random.IntN(8000))
			for n := range lines {
				lines[n] = fmt.Sprintf(noise[random.IntN(len(noise))], n)
			}
			lines[random.IntN(len(lines))] = fmt.Sprintf("\x1b[31mFAIL\x1b[0m %c\n", 'a'+i)
			streams[i] = strings.Join(lines, "")
		}
		limit := Size{100 + random.IntN(1900), 3000 + random.IntN(30000), Unlimited}
		got := captured(&Call{Limit: limit, Clean: true, Spill: spillIn(t.TempDir(), 1<<30)}, streams[0], streams[1])
		shown := got.Stdout + got.Stderr
		limit.Lines += 2 // the markers
		if strings.Count(shown, "FAIL a\n") != 1 || strings.Count(shown, "FAIL b\n") != 1 || !measure(shown).within(limit) {
			t.Fatalf("for a limit of %+v:\n%s", limit, shown)
		}
		if got.Cut == nil {
			continue
		}
		saved, _ := os.ReadFile(got.Cut.File)
		lines := strings.Split(string(saved), "\n")
		for _, match := range listed.FindAllStringSubmatch(shown, -1) {
			n, _ := strconv.Atoi(match[1])
			if seen(lines[n-1], 99) != match[2] {
				t.Fatalf("%q is listed, but that line is %q", match[0], lines[n-1])
			}
		}
	}
}

func TestWatcher(t *testing.T) {
	for _, tc := range []struct {
		pattern, typed, output string
		want                   bool
	}{
		{`on \d+$`, "", "\x1b[32mon \x1b[1m80\x1b[0m\r\nmore", true},
		{`^name\? $`, "", "hello\nname? ", true},
		{`^50%`, "", "10%\r50%\r90%", true},
		{`a\nb`, "", numbers(1, 3000) + "a\r\nb", true},
		{`^b`, "", "ab\n" + numbers(1, 3000), false},
		{`done`, "echo done\r", "echo done\r\n", false},
		{`done`, "echo done\r", "echo done\r\ndone\r\n", true},
		{`welcome`, "secret\r", "\r\nwelcome", true},
	} {
		for _, size := range []int{1, 1 << 20} {
			w, err := NewWatcher(tc.pattern, tc.typed)
			if err != nil {
				t.Fatal(err)
			}
			for piece := range slices.Chunk([]byte(tc.output), max(size, len(tc.output)/100)) {
				_, _ = w.Write(piece)
			}
			if w.Matched() != tc.want {
				t.Errorf("%q in %.40q, in pieces of %d: got %v", tc.pattern, tc.output, size, w.Matched())
			}
		}
	}
}

func FuzzScreen(f *testing.F) {
	f.Add("\x1b[1ma\n\x1b]0;t\a\xff\x1b\x1b[", uint8(1))
	f.Add("error: é\r\x1b[2A\x1b[5C\x1b[1Kb\b\x1b[2J\x1b[3;3H\x1b[2P\x1b8", uint8(2))
	f.Fuzz(func(t *testing.T, raw string, size uint8) {
		got := seen(raw, len(raw)+1)
		if !utf8.ValidString(got) || strings.ContainsAny(got, "\x1b\r\b") {
			t.Errorf("%q gave %q", raw, got)
		}
		if pieces := seen(raw, int(size)+1); pieces != got && len(raw) < 100 {
			t.Errorf("%q gave %q, but %q in pieces of %d", raw, got, pieces, size+1)
		}
	})
}

func BenchmarkCleanFlood(b *testing.B) {
	var lines []byte
	for n := range 8000 {
		lines = fmt.Appendf(lines, "compiling unit %d of a long build\n", n)
	}
	v := newView(30000)
	b.SetBytes(int64(len(lines)))
	for b.Loop() {
		v.screen.write(lines)
	}
}
