//go:build linux || darwin

package jobs

import (
	"bytes"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"
)

// A reader of any speed gets the output in order, and is told wherever some was dropped.
func TestLogStaysBoundedAndMarksItsGaps(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	gap := regexp.MustCompile(`\n\[\.\.\. \d+ bytes dropped[^\n]*\n`)
	for range 50 {
		file, err := os.CreateTemp(t.TempDir(), "")
		if err != nil {
			t.Fatal(err)
		}
		l := newLog(file, file.Name())
		l.limits = logLimits{size: 1000, head: 100, tail: 300}
		var written, read []byte
		var position int64
		catchUp := func() {
			for position < l.end {
				span, next := l.span(position)
				part := make([]byte, span.Length)
				if _, err := l.file.ReadAt(part, span.Offset); err != nil {
					t.Fatal(err)
				}
				read, position = append(read, part...), next
			}
		}
		laziness := 1 + random.IntN(60)
		for range 100 {
			piece := make([]byte, 1+random.IntN(100))
			for i := range piece {
				piece[i] = 'a' + byte(random.IntN(26))
			}
			l.append(piece)
			written = append(written, piece...)
			if random.IntN(laziness) == 0 {
				catchUp()
			}
		}
		catchUp()
		l.close()
		saved, _ := os.ReadFile(l.path)
		if len(saved) > 1000 || !bytes.HasPrefix(saved, written[:100]) || !bytes.HasSuffix(saved, written[len(written)-300:]) {
			t.Fatalf("the file holds %q", saved)
		}
		parts := gap.Split(string(read), -1)
		if !regexp.MustCompile("^" + strings.Join(parts, ".+") + "$").Match(written) {
			t.Fatalf("read %q of %q", read, written)
		}
	}
}

func TestALineIsJudgedAsEdited(t *testing.T) {
	for keys, want := range map[string][2]string{
		"ls\rpw":            {"ls\n", "pw"},
		"suxé\x7f\bdo\r":    {"sudo\n", ""},
		"a\r\x7fecho \x15b": {"a\n", "b"},
		"a\rsu\\\rdo":       {"a\n", "su\\\ndo"},
		"a\\\\\r":           {"a\\\\\n", ""},
	} {
		text := edit(nil, keys)
		if at := lastLineStart(text); [2]string{string(text[:at]), string(text[at:])} != want {
			t.Errorf("%q gave %q, entered up to %d", keys, text, at)
		}
	}
}
