package tool

import (
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"adze/internal/base/config"
)

type lineResult struct{ lines []string }

func (r *lineResult) WriteText(w *Writer) { io.WriteString(w, strings.Join(r.lines, "")) }

func agentEnv(bytes, lines int) *Env {
	return &Env{Config: &config.Config{Limits: config.Limits{Bytes: bytes, Lines: lines}}, Style: Style{Profile: Profile{Agent: true}}, Names: CommandLine{}}
}

// TestFitFindsTheMostThatFits has lines of very uneven length, which mislead interpolation.
func TestFitFindsTheMostThatFits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		all, limit := make([]string, random.IntN(200)), 1+random.IntN(5000)
		want, size := 0, 0
		for i := range all {
			all[i] = strings.Repeat("x", random.IntN(1<<random.IntN(12))) + "\n"
			size += len(all[i])
			if size <= limit {
				want = i + 1
			}
		}
		r := new(lineResult)
		got := agentEnv(limit, 1000).budgetOf(r).Fit(0, len(all), func(n int) { r.lines = all[:n] })
		if got != want || len(r.lines) != want {
			t.Fatalf("%d lines fit in %d bytes, and %d are kept; want %d", got, limit, len(r.lines), want)
		}
	}
}

func TestBoundKeepsBothEnds(t *testing.T) {
	for _, middle := range []string{strings.Repeat("é", 20000), strings.Repeat("\n", 4000)} {
		got := agentEnv(5000, 100).Bound("start\n" + middle + "\n(Exit code 3)\n")
		if len(got) > 5000 || strings.Count(got, "\n") > 100+FrameLines || !utf8.ValidString(got) ||
			!strings.HasPrefix(got, "start\n") || !strings.HasSuffix(got, "(Exit code 3)\n") || !strings.Contains(got, "omitted") {
			t.Errorf("got %d bytes: %.100q", len(got), got)
		}
	}
}
