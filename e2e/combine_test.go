package e2e

import (
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"adze/internal/base/testenv"
)

// TestCombinedPatternsSelectAsGitGrep gives both programs the same random expressions, in git's spelling.
func TestCombinedPatternsSelectAsGitGrep(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		testenv.Lacks(t, "%v", err)
	}
	s, random := newSite(t), rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	var text strings.Builder
	for range 20_000 { // several buffers
		for range random.IntN(5) {
			text.WriteString(pick("ant ", "bee ", "cat ", "Cat", "dog"))
		}
		text.WriteString("\n")
	}
	s.put("a.txt", text.String()+"ant dog")
	pattern := func() string { return pick("ant", "bee", "cat", "^ant", "dog$", "b.*c", "t b") }
	for range 40 {
		args := strings.Fields(pick("-n", "-n -v", "-c", "-n -i", "-n -A1", "-n -m3"))
		for range 1 + random.IntN(2) {
			args = append(args, "-e", pattern())
			for range random.IntN(3) {
				args = slices.Concat(args, strings.Fields(pick("--and -e", "--and --not -e")), []string{pattern()})
			}
		}
		args = append(args, "a.txt")
		want, _ := s.commandOf("git", slices.Concat([]string{"grep", "--no-index", "-h"}, args)...).Output() // it exits 1 for no match
		if got, _ := s.run(append([]string{"grep"}, args...)...); got != string(want) {
			t.Errorf("%q prints %d bytes, and git grep %d", args, len(got), len(want))
		}
	}
}
