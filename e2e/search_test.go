//go:build unix

package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"adze/internal/base/testenv"
)

// TestPagesAddUp follows the offsets in the notes, under any limit and byte cap, and wants each hit once and in order.
func TestPagesAddUp(t *testing.T) {
	t.Parallel()
	s, r := newSite(t), rand.New(rand.NewPCG(7, 8))
	const files = 12
	var byPath, byAge [files][]string
	for i, age := range r.Perm(files) {
		var text strings.Builder
		for line := range r.IntN(12) {
			if r.IntN(2) == 0 {
				byPath[i] = append(byPath[i], fmt.Sprintf("hit-%d-%d", i, line))
				text.WriteString(byPath[i][len(byPath[i])-1])
			}
			text.WriteString(strings.Repeat(".", r.IntN(200)) + "\n")
		}
		name, when := fmt.Sprintf("t/%d/%02d", i/4, i), time.Unix(int64(1e9-age), 0)
		s.put(name, text.String())
		s.must(os.Chtimes(s.path(name), when, when))
		byAge[age] = byPath[i]
	}
	s.put("small.toml", "[limits]\nbytes = 900\n")
	hit, next := regexp.MustCompile(`hit-\d+-\d+`), regexp.MustCompile(`offset (\d+) for`)
	for style, order := range map[string][files][]string{"plain": byPath, "gemini": byPath, "opencode": byAge} {
		for _, flags := range []string{"--limit=5 -j4", "--limit=7 -C2", "--limit=0 -B9 -A1", `--limit=4 --passthru`} {
			var got []string
			for offset := []string{"", "0"}; offset != nil && len(got) < 999; {
				args := []string{"grep", "hit", "t", "--config=small.toml", "--style", style, "--offset", offset[1]}
				out, status := s.run(append(args, strings.Fields(flags)...)...)
				page := hit.FindAllString(out, -1)
				if status != 0 || page == nil {
					t.Fatalf("%s %s: status %d\n%s", args, flags, status, out)
				}
				got, offset = append(got, page...), next.FindStringSubmatch(out)
			}
			if want := slices.Concat(order[:]...); !slices.Equal(got, want) {
				t.Errorf("%s %s:\ngot  %s\nwant %s", style, flags, got, want)
			}
		}
	}
}

func TestUnreadablePathsAreToldOf(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for _, name := range []string{"t/locked/a", "t/open/a", "t/open/locked"} {
		s.put(name, "hit\n")
	}
	s.must(os.Chmod(s.path("t/locked"), 0))
	s.must(os.Chmod(s.path("t/open/locked"), 0))
	t.Cleanup(func() { _ = os.Chmod(s.path("t/locked"), 0o755) })
	for _, dir := range []string{filepath.Dir(binary), filepath.Dir(filepath.Dir(binary)), filepath.Dir(s.dir), s.dir, s.home} {
		s.must(os.Chmod(dir, 0o755))
	}
	for line, want := range map[string]string{
		"grep hit t":                   `^adze: t/locked: permission denied\nt/open/a:hit\nadze: t/open/locked: permission denied\n$`,
		"grep hit t --no-messages":     `^t/open/a:hit\n$`,
		"grep miss t --forbid":         `permission denied`,
		"grep hit t --style=opencode":  `Found 1 matches\n(?s:.*)\(Incomplete: t/locked: permission denied\)\n\(Incomplete: t/open/locked: `,
		"glob ** t --style=opencode":   `t/open/a\n(?s:.*)\(Incomplete: t/locked: `,
		"ls t --style=opencode":        `  locked/\n  open/\n(?s:.*)\(Incomplete: t/locked: `,
		"ls t/locked --style=opencode": `^adze: t/locked: permission denied\n$`,
	} {
		cmd := s.command(strings.Fields(line)...)
		if os.Geteuid() == 0 { // root can read anything
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
		out, err := cmd.CombinedOutput()
		if cmd.ProcessState == nil {
			testenv.Lacks(t, "adze cannot be run as another user: %v", err)
		}
		if cmd.ProcessState.ExitCode() != 2 || !regexp.MustCompile(want).Match(out) {
			t.Errorf("%s: %v\n%s", line, err, out)
		}
	}
}
