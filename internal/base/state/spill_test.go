package state

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

// Each spill looks at all that are kept, so their number needs a limit however small they are.
func TestOnlyTheNewestSpillsAreKept(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	dir, err := Dir("output")
	for age := range maxSpills + 5 {
		path, written := filepath.Join(dir, strconv.Itoa(age)), time.Now().Add(-time.Duration(age)*time.Minute)
		if err := errors.Join(err, os.WriteFile(path, nil, 0o600), os.Chtimes(path, written, written)); err != nil {
			t.Fatal(err)
		}
	}
	f, err := CreateSpill("sh")
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	left, _ := os.ReadDir(dir)
	if _, err := os.Stat(filepath.Join(dir, strconv.Itoa(maxSpills-2))); err != nil || len(left) != maxSpills {
		t.Errorf("%d files are left; the oldest that should be: %v", len(left), err)
	}
}
