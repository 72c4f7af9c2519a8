//go:build unix

package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

// TestKillsAtRandomMomentsLoseNothing kills changes, undos and redos. Once a command has run in
// the tree, that is all old or all new, and the journal can still take it to the other state.
func TestKillsAtRandomMomentsLoseNothing(t *testing.T) {
	t.Parallel()
	s, random := newSite(t), rand.New(rand.NewPCG(7, 7))
	old, changed, patch := fileTree{}, fileTree{}, "*** Begin Patch\n"
	for i := range 12 {
		name := fmt.Sprintf("%d/%d", i%3, i)
		switch i % 4 {
		case 0:
			changed["new/"+name], patch = treeFile{'f', "new\n"}, patch+"*** Add File: new/"+name+"\n+new\n"
		case 1:
			old[name], patch = treeFile{'x', "old\n"}, patch+"*** Delete File: "+name+"\n"
		default:
			old[name], changed[name], patch = treeFile{'f', "old\n"}, treeFile{'f', "new\n"}, patch+"*** Update File: "+name+"\n-old\n+new\n"
		}
	}
	s.lay(old)
	patchFile := s.home + "/patch"
	s.put(patchFile, patch+"*** End Patch\n")
	start := time.Now()
	s.adze(0, "patch", patchFile)
	longest := time.Since(start)

	rounds, recovered := 300, 0
	if testing.Short() {
		rounds = 30
	}
	for round, isNew, canRedo := 0, true, false; round < rounds; round++ {
		args := []string{"patch", patchFile}
		if isNew {
			args = []string{"undo"}
		} else if canRedo && round%2 == 0 {
			args = []string{"redo"}
		}
		cmd := s.command(args...)
		s.must(cmd.Start())
		time.Sleep(time.Duration(random.Int64N(int64(longest))))
		_ = cmd.Process.Kill() // it may have ended
		_ = cmd.Wait()
		if cmd.ProcessState.ExitCode() > 0 {
			t.Fatalf("round %d: %q failed", round, args)
		}
		_, notes := s.adze(0, "sh", "true")
		tree, wasNew := s.tree(), isNew
		isNew = maps.Equal(tree, changed)
		if !isNew && !maps.Equal(tree, old) {
			t.Fatalf("round %d: %q left %q", round, args, tree)
		}
		canRedo = wasNew && !isNew
		if strings.Contains(notes, "interrupted") {
			recovered++
		}
		if isNew == wasNew { // so that kills keep falling all through the work, however fast the machine is now
			longest += longest / 10
		} else {
			longest -= longest / 5
		}
	}
	t.Logf("%d of %d kills left a change to take back", recovered, rounds)
}
