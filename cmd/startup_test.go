package cmd

import (
	"os"
	"path/filepath"
	"testing"
)

// A search of one small file is all start-up, and much of that is the first use of memory.
func TestASmallSearchAllocatesLittle(t *testing.T) {
	const budget = 800
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"} {
		t.Setenv(name, home)
	}
	file := filepath.Join(home, "text")
	if err := os.WriteFile(file, []byte("one\ntwo\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	allocations := testing.AllocsPerRun(5, func() {
		if status := Main([]string{"adze", "grep", "--style", "plain", "--quiet", "two", file}); status != 0 {
			t.Fatalf("the exit status is %d", status)
		}
	})
	if allocations > budget {
		t.Errorf("the search made %v allocations; its budget is %d", allocations, budget)
	}
}
