//go:build unix

package editor

import (
	"bytes"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"adze/internal/base/workspace"
)

// The records in testdata/journal1 were stored by commit c242016, in /tmp/v1fx/project: a
// replacement in a, a patch that deletes one file and adds another, and a write of a that is still pending.
func TestAJournalOfVersion1OpensAndUndoes(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	state := t.TempDir()
	t.Setenv("XDG_STATE_HOME", state)
	ws, err := workspace.New([]string{t.TempDir()}, nil)
	must(err)
	journal := filepath.Join(state, "adze/journal")
	must(os.MkdirAll(journal, 0o700))
	stored, err := os.ReadDir("testdata/journal1")
	must(err)
	for i, entry := range stored {
		record, err := os.ReadFile(filepath.Join("testdata/journal1", entry.Name()))
		must(err)
		record = bytes.ReplaceAll(record, []byte("/tmp/v1fx/project"), []byte((&url.URL{Path: ws.Dir()}).EscapedPath()))
		name := fmt.Sprintf("%020d-%d%s", time.Now().UnixNano()+int64(i), len(record), filepath.Ext(entry.Name())) // its own time has expired
		must(os.WriteFile(filepath.Join(journal, name), record, 0o600))
	}
	must(os.Mkdir(filepath.Join(ws.Dir(), "new"), 0o755))
	must(os.WriteFile(filepath.Join(ws.Dir(), "new/é"), []byte("hi\n"), 0o644))
	must(os.WriteFile(filepath.Join(ws.Dir(), "a"), []byte("three"), 0o644))

	if steps, err := History(ws, Undo, ""); err != nil || len(steps) != 2 {
		t.Fatalf("before the migration, the history is %v, %v", steps, err)
	}
	for _, step := range []struct {
		direction Direction
		want      string
	}{
		{Undo, "two\r\n||hi\n"}, {Undo, "two\r\n|bye\n|"}, {Undo, "one\r\n|bye\n|"},
		{Redo, "two\r\n|bye\n|"}, {Redo, "two\r\n||hi\n"}, {Redo, "three||hi\n"},
	} {
		must(commit(t, ws, func(c *Change) error { return c.Step(step.direction, "") }))
		var contents []string
		for _, name := range []string{"a", "gone", "new/é"} {
			content, _ := os.ReadFile(filepath.Join(ws.Dir(), name))
			contents = append(contents, string(content))
		}
		if got := strings.Join(contents, "|"); got != step.want {
			t.Fatalf("%s left %q, want %q", step.direction, got, step.want)
		}
		if left, _ := filepath.Glob(filepath.Join(journal, "*-*")); left != nil {
			t.Fatalf("not moved to their project: %q", left)
		}
	}
}
