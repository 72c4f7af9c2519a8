package matcher

import (
	"bytes"
	"flag"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"adze/internal/base/testenv"
	"adze/matcher/internal/sample"
)

var perlRounds = flag.Uint64("perl-rounds", 200, "random patterns to try against rg -P")

func needPCRE2(t testing.TB) {
	t.Helper()
	if err := exec.Command("rg", "--pcre2-version").Run(); err != nil {
		testenv.Lacks(t, "no ripgrep with PCRE2: %v", err)
	}
}

// checkAgainstPCRE2 compares the lines, spans and groups of a random pattern with those of rg -P.
// It reports false if ripgrep refuses the pattern, as it does an unbounded look-behind, or gives up.
func checkAgainstPCRE2(t *testing.T, seed uint64) bool {
	const template = "<$0|$1|$2>"
	s := sample.Shared(seed)
	pattern := s.PerlPattern(1 + int(seed%2))
	opts, args := Options{Engine: EngineBacktrack}, []string{"--no-config", "--pcre2", "--replace", template, "--regexp", pattern}
	if seed%5 == 0 {
		opts.Case, args = CaseInsensitive, append(args, "--ignore-case")
	}
	var text []byte
	for line := range bytes.Lines(slices.Concat(s.Text(150), s.Text(150), s.Text(150), []byte("a\n"))) {
		if len(line) > 1 { // ripgrep replaces nothing in an empty line after the first
			text = append(text, line...)
		}
	}
	rg := exec.Command("rg", args...)
	rg.Stdin = bytes.NewReader(text)
	want, _ := rg.Output() // the exit code tells
	if rg.ProcessState.ExitCode() > 1 {
		return false
	}
	m := mustCompile(t, opts, pattern).NewMatcher()
	var got []byte
	for _, line := range matchingLines(m, text) {
		buf, copied := []byte(line), 0
		for _, span := range findAll(m, buf) {
			got = m.Replace(append(got, buf[copied:span[0]]...), buf, span[0], span[1], template)
			copied = span[1]
		}
		got = append(append(got, buf[copied:]...), '\n')
	}
	// After an empty match ripgrep goes on at the next byte, and may then find another inside a character.
	if !utf8.Valid(want) || !utf8.Valid(got) {
		return false
	}
	// PCRE2 10.45 wrongly makes a repeat possessive before an optional possessive group: (1+)(?:a)?+\1 misses 11.
	if !bytes.Equal(got, want) && strings.Contains(pattern, ")?+") {
		return false
	}
	if err := m.Err(); err != nil || !bytes.Equal(got, want) {
		gotLines, wantLines := strings.Split(string(got), "\n"), strings.Split(string(want), "\n")
		i := 0
		for i < min(len(gotLines), len(wantLines))-1 && gotLines[i] == wantLines[i] {
			i++
		}
		t.Errorf("seed %d, %s:\n got %q, %v\nwant %q", seed, pattern, gotLines[i], err, wantLines[i])
	}
	return true
}

func TestAgreesWithPCRE2(t *testing.T) {
	needPCRE2(t)
	compared := uint64(0)
	for seed := range *perlRounds {
		if checkAgainstPCRE2(t, seed) {
			compared++
		}
	}
	if compared < *perlRounds/2 {
		t.Errorf("only %d patterns could be compared", compared)
	}
}

func FuzzAgainstPCRE2(f *testing.F) {
	needPCRE2(f)
	f.Add(uint64(1 << 32))
	f.Fuzz(func(t *testing.T, seed uint64) { checkAgainstPCRE2(t, seed) })
}
