package matcher

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"adze/matcher/internal/sample"
)

// findAll lists matches as a printer does: an empty match right behind another is none.
func findAll(m *Matcher, text []byte) (all [][]int) {
	for from, last := 0, -1; ; {
		start, end, ok := m.Find(text, from)
		if !ok {
			return all
		}
		if start < end || end != last {
			all = append(all, []int{start, end})
		}
		from, last = max(end, start+1), end
	}
}

// matchingLines returns the lines that FindLine selects, without their terminators.
func matchingLines(m *Matcher, text []byte) (lines []string) {
	terminator := []byte{m.p.opts.terminator()}
	for from := 0; from < len(text); {
		at := m.FindLine(text, from)
		if at < 0 {
			break
		}
		start := from + bytes.LastIndex(text[from:at], terminator) + 1
		line, _, _ := bytes.Cut(text[start:], terminator)
		lines, from = append(lines, string(line)), start+len(line)+1
	}
	return lines
}

func (q *Query) holds(lower string) bool {
	switch {
	case q == nil:
		return true
	case q.And != nil:
		return !slices.ContainsFunc(q.And, func(sub *Query) bool { return !sub.holds(lower) })
	case q.Or != nil:
		return slices.ContainsFunc(q.Or, func(sub *Query) bool { return sub.holds(lower) })
	}
	return strings.Contains(lower, q.Text)
}

func mustCompile(t testing.TB, opts Options, patterns ...string) *Pattern {
	t.Helper()
	p, err := Compile(patterns, opts)
	if err != nil {
		t.Fatalf("%q: %v", patterns, err)
	}
	return p
}

func TestAgreesWithRegexp(t *testing.T) {
	for seed := range uint64(2500) {
		s := sample.Shared(seed)
		pattern := []string{"", "", "(?i)"}[seed%3] + s.Pattern(int(seed%3))
		if seed%8 == 0 { // alternatives that share their start
			pattern = strings.Join(s.Words(2+s.IntN(40), 1, 4), []string{"|", "b*|", "(a?)|", "$|^"}[s.IntN(4)])
		}
		re := regexp.MustCompile("(?m)" + pattern)
		p := mustCompile(t, Options{}, pattern)
		m, multi, needs := p.NewMatcher(), mustCompile(t, Options{Multiline: true}, pattern).NewMatcher(), p.Needs()
		for range 3 {
			text := s.Text(80)
			var want []string
			for line := range bytes.Lines(text) {
				line = bytes.TrimSuffix(line, []byte("\n"))
				if re.Match(line) {
					want = append(want, string(line))
					if !needs.holds(lowerASCII(string(line))) {
						t.Fatalf("%s matches %q, which lacks what it needs", pattern, line)
					}
				}
			}
			if got := matchingLines(m, text); !slices.Equal(got, want) {
				t.Fatalf("%s in %q: got lines %q, want %q", pattern, text, got, want)
			}
			if got := m.CountLines(text); got != len(want) {
				t.Fatalf("%s in %q: counted %d lines, want %d", pattern, text, got, len(want))
			}
			checkSpans(t, multi, re, text)
		}
	}
}

func checkSpans(t *testing.T, m *Matcher, re *regexp.Regexp, text []byte) {
	t.Helper()
	const template = "[$1|${2}|$0]"
	// Unlike regexp, ripgrep finds empty matches inside characters too.
	got := slices.DeleteFunc(findAll(m, text), func(span []int) bool { return span[0] < len(text) && !utf8.RuneStart(text[span[0]]) })
	want := re.FindAllSubmatchIndex(text, -1)
	if !slices.EqualFunc(got, want, func(a, b []int) bool { return slices.Equal(a, b[:2]) }) {
		t.Fatalf("%s in %q: got spans %v, want %v", re, text, got, want)
	}
	for _, span := range want {
		if got, want := m.Replace(nil, text, span[0], span[1], template), re.Expand(nil, []byte(template), text, span); !bytes.Equal(got, want) {
			t.Fatalf("%s in %q at %d: got groups %s, want %s", re, text, span[0], got, want)
		}
	}
}

// A look-ahead that always holds sends a pattern to the backtracker without changing its meaning.
func TestBacktrackerAgreesWithLinearEngine(t *testing.T) {
	for seed := range uint64(600) {
		s := sample.Shared(seed)
		s.Atoms, s.Looks = append(s.Atoms, `\w`, `\S`), append(s.Looks, `\b`, `\B`, `\A`, `\z`)
		pattern := s.Pattern(int(seed % 3))
		opts := Options{Engine: EngineBacktrack, Case: Case(seed % 2), Word: seed%5 == 0, Multiline: seed%7 == 0}
		linear, forced := mustCompile(t, opts, pattern).NewMatcher(), mustCompile(t, opts, "(?!(?!))"+pattern).NewMatcher()
		text := s.Text(60)
		if !opts.Multiline {
			if got, want := matchingLines(forced, text), matchingLines(linear, text); !slices.Equal(got, want) {
				t.Fatalf("%s in %q: got lines %q, want %q", pattern, text, got, want)
			}
		}
		solid := func(m *Matcher) [][]int {
			return slices.DeleteFunc(findAll(m, text), func(span []int) bool { return span[0] == span[1] })
		}
		if got, want := solid(forced), solid(linear); !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("%s in %q: got spans %v, want %v", pattern, text, got, want)
		}
	}
}

// The required patterns before the backtracker must never drop a line that it would take.
func TestRequiredPatternsKeepWhatTheBacktrackerMatches(t *testing.T) {
	for seed := range uint64(800) {
		s := sample.Shared(seed)
		s.Looks = append(s.Looks, strings.Fields(`(?=a) (?=.*b) (?!b) (?<=a) (?<=b|c) (?<!a) \1 (?i:\1) \K (?>a+) (?(1)a|b) \b (?=(b))`)...)
		s.Atoms = append(s.Atoms, `(?:\1)`, `(?:(?=a))`)
		look := func() string { return s.Looks[s.IntN(len(s.Looks))] }
		pattern := look() + "(" + s.Pattern(1) + ")" + s.Pattern(1) + look()
		if seed%3 == 0 {
			pattern = "^(?" + []string{"=", "!"}[s.IntN(2)] + ".*(" + s.Pattern(0) + "))(?!" + s.Pattern(0) + ")" + []string{"", ".*a", look()}[s.IntN(3)]
		}
		p := mustCompile(t, Options{Engine: EngineBacktrack}, pattern)
		m, text := p.NewMatcher(), s.Text(200)
		var want []string
		for line := range strings.Lines(string(text)) {
			line = strings.TrimSuffix(line, "\n")
			if _, _, ok := m.Find([]byte(line), 0); ok {
				want = append(want, line)
				if !p.Needs().holds(lowerASCII(line)) {
					t.Fatalf("%s matches %q, which lacks what it needs", pattern, line)
				}
			}
		}
		if got := matchingLines(m, text); !slices.Equal(got, want) {
			t.Fatalf("%s in %q: got lines %q, want %q", pattern, text, got, want)
		}
	}
}

func TestBlocksHoldTheMatchesOfTheirLines(t *testing.T) {
	for seed := range uint64(1500) {
		s := sample.Shared(seed)
		pattern := s.PerlPattern(int(seed%2)) + []string{"", "", `\Z`, `\G`, `\X`}[s.IntN(5)]
		p := mustCompile(t, Options{Engine: EngineBacktrack, Word: seed%9 == 0}, pattern)
		if !p.SearchesBlocks() {
			continue
		}
		m, text, offset := p.NewMatcher(), s.Text(200), 0
		var want [][]int
		for line := range bytes.Lines(text) {
			for _, span := range findAll(m, bytes.TrimSuffix(line, []byte("\n"))) {
				want = append(want, []int{offset + span[0], offset + span[1]})
			}
			offset += len(line)
		}
		if got := findAll(m, text); !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("%s in %q: got spans %v, want %v", pattern, text, got, want)
		}
	}
}

func FuzzCompile(f *testing.F) {
	f.Add(`(?x) (?P<a>\p{Greek}|[\w--\d]){2,3} \b{end}`, []byte("αβ ab\n\xff"), uint8(0))
	f.Add(`(?<=a)(b)\1\K(?(1)c|\Q.\E)`, []byte("abbc"), uint8(1))
	f.Fuzz(func(t *testing.T, pattern string, text []byte, bits uint8) {
		on := func(bit int) bool { return bits>>bit&1 != 0 }
		opts := Options{Engine: Engine(bits & 1), Case: Case(bits >> 1 & 1), Word: on(2), NoUnicode: on(3), NullData: on(4), SizeLimit: 1 << 20}
		p, err := Compile([]string{pattern}, opts)
		if err != nil {
			if err.Error() == "" {
				t.Fatal("an error without words")
			}
			return
		}
		m := p.NewMatcher()
		for _, line := range matchingLines(m, text) {
			spans := findAll(m, []byte(line))
			if spans == nil && m.Err() == nil && !strings.Contains(pattern, "R") || !p.Needs().holds(lowerASCII(line)) {
				t.Fatalf("%q selects %q, but finds %v in it and needs %+v", pattern, line, spans, p.Needs())
			}
			for _, span := range spans {
				m.Replace(nil, []byte(line), span[0], span[1], "$1$2")
			}
		}
	})
}
