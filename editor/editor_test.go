package editor

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"adze/internal/base/workspace"
)

// A sample is a file made of pieces, each of which is known both as text and as stored.
type sample struct {
	encoding string
	lines    []string // with their endings
}

func (s sample) stored() []byte {
	all := strings.Join(s.lines, "")
	switch s.encoding {
	case "utf-8":
		return []byte(all)
	case "bom":
		return []byte("\uFEFF" + all)
	}
	var b []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + all)) {
		if unit == '¤' {
			unit = 0xd800 // a surrogate without its pair
		}
		b = append(b, byte(unit), byte(unit>>8))
		if s.encoding == "utf-16be" {
			slices.Reverse(b[len(b)-2:])
		}
	}
	return b
}

// randomSample gives each line a number of its own, as <n> at its start and [n] at its end.
func randomSample(r *rand.Rand) sample {
	s := sample{encoding: []string{"utf-8", "bom", "utf-16le", "utf-16be"}[r.IntN(4)]}
	pieces := []string{"word", " ", "\t", "é", "😀", "\r", "$1", "¤"}
	if !strings.HasPrefix(s.encoding, "utf-16") {
		pieces = append(pieces, "\xff", "\xc3", "\xed\xa0\x80")
	}
	junk := func() (text string) {
		for range r.IntN(4) {
			text += pieces[r.IntN(len(pieces))]
		}
		return text
	}
	for n := range 2 + r.IntN(8) {
		s.lines = append(s.lines, fmt.Sprintf("<%d>%s[%[1]d]%[3]s", n, junk(), []string{"\n", "\r\n"}[r.IntN(2)]))
	}
	last := &s.lines[len(s.lines)-1]
	if r.IntN(2) == 0 {
		*last = strings.TrimRight(*last, "\r\n")
	}
	return s
}

func ending(line string) string { return line[strings.LastIndexByte(line, ']')+1:] }

// randomEdit returns an edit, and the sample as it must be afterwards.
func randomEdit(r *rand.Rand, s sample) (func(*Change) error, sample) {
	n := r.IntN(len(s.lines) - 1)
	line, next, eol := s.lines[n], s.lines[n+1], ending(s.lines[n])
	s.lines = slices.Clone(s.lines)
	switch r.IntN(3) {
	case 0:
		s.lines = slices.Insert(s.lines, n+1, "ü"+eol+"x"+eol)
		return func(c *Change) error { return c.Insert("f", n+1, "ü\nx") }, s
	case 1:
		old := fmt.Sprintf("[%d]\n<%d>", n, n+1)
		s.lines[n], s.lines[n+1] = line[:strings.LastIndexByte(line, '[')]+"$0"+eol+"ü"+eol, next[strings.IndexByte(next, '>')+1:]
		return func(c *Change) error { return c.Replace("f", Replacement{Old: old, New: "$0\nü\n", Exact: true}) }, s
	}
	for i := range s.lines {
		s.lines[i] = "<<" + s.lines[i][1:]
	}
	return func(c *Change) error { return c.Replace("f", Replacement{Old: "<", New: "<<", Count: len(s.lines)}) }, s
}

func commit(t *testing.T, ws *workspace.Workspace, edit func(*Change) error) error {
	t.Helper()
	c, err := Begin(t.Context(), ws, Options{Command: "test", Force: true})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	if err = edit(c); err == nil {
		_, err = c.Commit(t.Context())
	}
	return err
}

func TestAnEditChangesOnlyItsOwnBytesAndUndoRestoresAll(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	ws, err := workspace.New([]string{t.TempDir()}, nil)
	if err != nil {
		t.Fatal(err)
	}
	path, r := filepath.Join(ws.Dir(), "f"), rand.New(rand.NewPCG(4, 4))
	for range 120 {
		before := randomSample(r)
		edit, after := randomEdit(r, before)
		if err := os.WriteFile(path, before.stored(), 0o644); err != nil {
			t.Fatal(err)
		}
		for _, step := range []struct {
			edit func(*Change) error
			want sample
		}{{edit, after}, {func(c *Change) error { return c.Step(Undo, "f") }, before}} {
			err := commit(t, ws, step.edit)
			if got, readErr := os.ReadFile(path); errors.Join(err, readErr) != nil || !bytes.Equal(got, step.want.stored()) {
				t.Fatalf("%q\nbecame %q (%v)\nwant   %q", before.stored(), got, err, step.want.stored())
			}
		}
	}
}
