package capture

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func spillIn(dir string, limit int64) Spill {
	return Spill{Create: func() (*os.File, error) { return os.CreateTemp(dir, "") }, MaxBytes: limit}
}

func numbers(from, to int) string {
	var text strings.Builder
	for n := from; n <= to; n++ {
		fmt.Fprintln(&text, n)
	}
	return text.String()
}

func captured(c *Call, stdout, stderr string) Text {
	out, err := c.Next()
	for w, text := range map[io.Writer]string{out: stdout, err: stderr} {
		for piece := range slices.Chunk([]byte(text), 777) {
			w.Write(piece)
		}
	}
	defer c.Close()
	return c.Texts()[0]
}

func TestCuts(t *testing.T) {
	lines := Size{Lines: 6, Bytes: 1000, Chars: Unlimited}
	for _, tc := range []struct {
		name                   string
		limit                  Size
		stdout, stderr, ok, no string
	}{
		{"exactly the lines", lines, numbers(1, 4), "a\nb", numbers(1, 4), "a\nb"},
		{"exactly the bytes", Size{9, 4, Unlimited}, "ab", "é", "ab", "é"},
		{"characters are not bytes", Size{9, 99, 3}, "äöü", "", "äöü", ""},
		{"escapes are free", Size{9, 4, Unlimited}, strings.Repeat("\x1b[0m", 1000) + "ok", "", "ok", ""},
		{"over the lines", lines, numbers(1, 100), "", "1\n2\n3\n[... 94 lines omitted ...]\n98\n99\n100\n", ""},
		{"a flood spares stderr", lines, numbers(1, 900000), "why\nnot\n", "1\n2\n[... 899996 lines omitted ...]\n899999\n900000\n", "why\nnot\n"},
		{"one long line", Size{9, 99, 11}, "äbc" + strings.Repeat("-", 50) + "xyü", "", "äbc\n...\nxyü", ""},
	} {
		got := captured(&Call{Limit: tc.limit, Clean: true, Spill: spillIn(t.TempDir(), 1<<30)}, tc.stdout, tc.stderr)
		if got.Stdout != tc.ok || got.Stderr != tc.no || (got.Cut != nil) != strings.Contains(tc.ok, "...") {
			t.Errorf("%s: got %+v", tc.name, got)
		}
	}
}

func TestAnyOutputFitsAndIsSavedWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	text := func() string {
		pieces := []string{"\n", "word ", "é", "世界", strings.Repeat("x", 300), "\r\n"}[random.IntN(2):]
		var b strings.Builder
		for range random.IntN(1 << random.IntN(11)) {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		return b.String()
	}
	for range 300 {
		dir := t.TempDir()
		limit := Size{1 + random.IntN(100), 20 + random.IntN(3000), 20 + random.IntN(3000)}
		stdout, stderr := text(), text()
		got := captured(&Call{Limit: limit, Spill: spillIn(dir, 1<<30)}, stdout, stderr)
		files, _ := os.ReadDir(dir)
		whole := measure(stdout + stderr)
		whole.Lines = countLines(stdout) + countLines(stderr)
		if whole.within(limit) {
			if got.Stdout != stdout || got.Stderr != stderr || got.Cut != nil || len(files) > 0 {
				t.Fatalf("%+v fits in %+v, but gave %+v", whole, limit, got)
			}
			continue
		}
		limit.Lines += 2 // the markers
		shown := measure(got.Stdout + got.Stderr)
		if !shown.within(limit) || !utf8.ValidString(got.Stdout) || !utf8.ValidString(got.Stderr) {
			t.Fatalf("%+v is shown for a limit of %+v: %+v", shown, limit, got)
		}
		if saved, err := os.ReadFile(got.Cut.File); err != nil || string(saved) != stdout+stderr || len(files) != 1 {
			t.Fatalf("%d files hold %d of %d bytes: %v", len(files), len(saved), whole.Bytes, err)
		}
	}
}

func TestCommandsShareTheLimit(t *testing.T) {
	c := &Call{Limit: Size{9, 9999, Unlimited}, Spill: spillIn(t.TempDir(), 1<<30)}
	for _, text := range []string{numbers(1, 50), "short\n", numbers(51, 99)} {
		stdout, _ := c.Next()
		io.WriteString(stdout, text)
	}
	got := c.Texts()
	if got[1].Stdout != "short\n" || got[1].Cut != nil || got[2].Stdout != "51\n52\n[... 45 lines omitted ...]\n98\n99\n" || got[0].Cut.File == got[2].Cut.File {
		t.Errorf("got %+v", got)
	}
}

func TestTheFileStopsAtItsLimit(t *testing.T) {
	all := numbers(1, 9000)
	got := captured(&Call{Limit: Size{2, 300, Unlimited}, Spill: spillIn(t.TempDir(), 5000)}, all, "")
	saved, _ := os.ReadFile(got.Cut.File)
	if string(saved) != all[:5000] || got.Cut.Saved != 5000 || got.Cut.Bytes != int64(len(all)) || !strings.HasSuffix(got.Stdout, "\n9000\n") {
		t.Errorf("got %+v and %+v", got, got.Cut)
	}
}

func TestOutputIsShownWhereItCannotBeSaved(t *testing.T) {
	got := captured(&Call{Limit: Size{4, 600, Unlimited}, Spill: spillIn("/nonexistent/folder", 5000)}, numbers(1, 9000), numbers(1, 9000))
	if !errors.Is(got.Cut.Err, os.ErrNotExist) || got.Cut.File != "" || !strings.HasSuffix(got.Stderr, "\n9000\n") {
		t.Errorf("got %+v and %+v", got, got.Cut)
	}
}
