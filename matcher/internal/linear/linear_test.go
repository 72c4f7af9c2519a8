package linear

import (
	"bytes"
	"flag"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"adze/matcher/internal/charset"
	"adze/matcher/internal/nfa"
	"adze/matcher/internal/sample"
	"adze/matcher/internal/syntax"
)

var roundsFlag = flag.Uint64("rounds", 800, "random patterns to try")

func rounds() uint64 {
	if testing.Short() {
		return *roundsFlag / 8
	}
	return *roundsFlag
}

// parse returns a tree whose matches lie within lines.
func parse(t *testing.T, pattern string) *syntax.Node {
	t.Helper()
	tree, err := syntax.Parse(pattern, syntax.MultiLine|syntax.Unicode, 0)
	if err != nil {
		t.Fatalf("%s: %v", pattern, err)
	}
	return tree.Root.WithoutGroups().Rewrite(func(n *syntax.Node) *syntax.Node {
		if n.Op == syntax.Class {
			return syntax.NewClass(n.Set.Minus(charset.Pairs("\n\n")), n.Bytes)
		} else if n.Op == syntax.Assert && n.Look <= syntax.EndText {
			return syntax.NewAssert(n.Look + syntax.StartLine)
		}
		return n
	})
}

type finder func(buf []byte, from int) (start, end int, ok bool)

// plainFinder is the VM alone, which defines the answer.
func plainFinder(root *syntax.Node, context nfa.Context) finder {
	vm := nfa.NewVM(nfa.Compile(root, nfa.Config{Context: context}))
	return func(buf []byte, from int) (int, int, bool) {
		slots := make([]int, 2)
		_, outcome := vm.Search(buf, from, len(buf), false, slots)
		return slots[0], slots[1], outcome == nfa.Found
	}
}

func spans(find finder, text []byte) (all [][2]int) {
	for from := 0; from <= len(text); {
		start, end, ok := find(text, from)
		if !ok {
			break
		}
		all, from = append(all, [2]int{start, end}), max(end, start+1)
	}
	return all
}

// spansInBatches is spans with the help of MoreMatches.
func spansInBatches(s *Searcher, text []byte) (all [][2]int) {
	for from := 0; from <= len(text); {
		start, end, ok := s.Find(text, from)
		if !ok {
			break
		}
		all, from = append(all, [2]int{start, end}), max(end, start+1)
		if start < end {
			var more []nfa.Span
			more, from = s.MoreMatches(nil, text, from)
			for _, match := range more {
				all = append(all, [2]int{match.Start, match.End})
			}
		}
	}
	return all
}

// lineEnds returns where each line ends in which find reports an offset.
func lineEnds(find func(buf []byte, from int) int, text []byte) (ends []int) {
	for from := 0; from < len(text); ends = append(ends, from) {
		at := find(text, from)
		if at < 0 {
			break
		}
		line, _, _ := bytes.Cut(text[at:], []byte("\n"))
		from = at + len(line) + 1
	}
	return ends
}

// lineEndsInBatches is lineEnds with the help of MoreLines.
func lineEndsInBatches(t *testing.T, s *Searcher, text []byte) []int {
	var more []nfa.Span
	return lineEnds(func(buf []byte, from int) int {
		if len(more) == 0 {
			at := s.FindLine(buf, from)
			if at >= 0 {
				more, _ = s.MoreLines(nil, buf, s.LineEnd(buf, at))
			}
			return at
		}
		line := more[0]
		more = more[1:]
		if buf[line.Start-1] != '\n' || s.LineEnd(buf, line.Start) != line.End {
			t.Errorf("%v is no line", line)
		}
		return line.Start
	}, text)
}

// searchers returns one that chooses, one that changes its strategy at every chance, one held to each
// strategy, and one that uses the backtracker in place of the DFA.
func searchers(newSearcher func(*Program) *Searcher, p *Program) []*Searcher {
	all := []*Searcher{newSearcher(p), newSearcher(p)}
	all[1].chooser.complete()
	for i := range all[1].chooser.strategies {
		all[1].chooser.strategies[i].scan = 0
		s := newSearcher(p)
		s.chooser.complete()
		s.chooser = chooser{strategies: s.chooser.strategies[i : i+1]}
		s.chooser.choose()
		all = append(all, s)
	}
	if p.backtracker != nil {
		s := newSearcher(p)
		s.turn = math.MaxInt64
		all = append(all, s)
	}
	return all
}

func checkWays(t *testing.T, pattern string, cacheLimit int, texts ...[]byte) {
	t.Helper()
	root := parse(t, pattern)
	plain := plainFinder(root, nfa.Context{})
	matches := searchers(NewSearcher, Compile(root, Config{Terminator: '\n', CacheLimit: cacheLimit}))
	lines := searchers(NewLineSearcher, Compile(root.Core(), Config{Terminator: '\n', CacheLimit: cacheLimit}))
	for _, text := range texts {
		want := spans(plain, text)
		for i, s := range matches {
			if got := spans(s.Find, text); !slices.Equal(got, want) {
				t.Fatalf("searcher %d for %s in %.300q:\n got %.300s\nwant %.300s", i, pattern, text, fmt.Sprint(got), fmt.Sprint(want))
			}
			if got := spansInBatches(s, text); !slices.Equal(got, want) {
				t.Fatalf("searcher %d for %s in batches of %.300q:\n got %.300s\nwant %.300s", i, pattern, text, fmt.Sprint(got), fmt.Sprint(want))
			}
		}
		wantLines := lineEnds(func(buf []byte, from int) int {
			if start, _, ok := plain(buf, from); ok && (start < len(buf) || buf[start-1] != '\n') {
				return start
			}
			return -1
		}, text)
		for i, s := range lines {
			if got := lineEnds(s.FindLine, text); !slices.Equal(got, wantLines) {
				t.Fatalf("line searcher %d for %s in %.300q:\n got %.300s\nwant %.300s", i, pattern, text, fmt.Sprint(got), fmt.Sprint(wantLines))
			}
			if got := lineEndsInBatches(t, s, text); !slices.Equal(got, wantLines) {
				t.Fatalf("line searcher %d for %s in batches of %.300q:\n got %.300s\nwant %.300s", i, pattern, text, fmt.Sprint(got), fmt.Sprint(wantLines))
			}
			if got := s.CountLines(text); got != len(wantLines) {
				t.Fatalf("line searcher %d for %s in %.300q: counted %d lines, want %d", i, pattern, text, got, len(wantLines))
			}
		}
	}
}

func TestEveryWayAgreesWithTheVM(t *testing.T) {
	for seed := range rounds() {
		s := sample.Full(seed)
		pattern := []string{"", "", "(?i)"}[seed%3] + s.Pattern(int(seed%4))
		if seed%10 == 0 {
			pattern = fmt.Sprintf(`%s%s{%d,}%[1]s`, []string{"", `\b`}[s.IntN(2)], s.Atoms[s.IntN(len(s.Atoms))], 1+s.IntN(3))
		}
		texts := [][]byte{s.Text(10), s.Text(40), s.Text(40), s.Text(300)}
		if seed%49 == 0 {
			texts = append(texts, s.Text(40000))
		}
		checkWays(t, pattern, 0, texts...)
	}
}

func TestWordListsAgreeWithTheVM(t *testing.T) {
	for seed := range rounds() / 5 {
		s := sample.Full(seed)
		least := 1 + s.IntN(12)
		words := s.Words(2+s.IntN(1<<s.IntN(9)), least, least+s.IntN(12))
		extra := slices.Clone(words)
		for _, word := range words {
			extra = append(extra, strings.ToUpper(word), strings.Replace(word, "k", charset.Kelvin, 1), word[1:])
		}
		if seed%4 == 0 {
			for i := range words {
				words[i] = []string{"", "", `\w+`}[s.IntN(3)] + words[i] + []string{"", `\d?`, `\b`}[s.IntN(3)]
			}
		}
		frame := []string{"%s", "(?i)%s", "(?i-u)%s", `\b{start-half}(?:%s)\b{end-half}`, `(?i)\b(?:%s)\b`, "^(?:%s)$", `a*(?:%s)b`}[s.IntN(7)]
		checkWays(t, fmt.Sprintf(frame, strings.Join(words, "|")), 0, s.Text(5, extra...), s.Text(60, extra...), s.Text(1500, extra...))
	}
}

// Long texts of few scripts make the bit streams learn their blocks.
func TestWideTextsAgreeWithTheVM(t *testing.T) {
	for seed := range rounds() / 5 {
		s := sample.Shared(seed)
		s.Atoms = strings.Fields(`\w \w \W \s . [^a] [а-я] [^я] \p{Cyrillic} \p{Han} \p{Lu} \p{Hiragana} (?i:я) я 東 a \x20`)
		s.Looks = append(s.Looks, strings.Fields(`\b \b \B \< \> \b{start-half} \b{end-half}`)...)
		s.Chars = strings.Split("яяжЯЖ  é×東京あ。—", "")
		var rare []string
		if seed%2 == 0 {
			rare = []string{strings.Repeat("я", 30), strings.Repeat("яж ", 20), "\xD0", "\xA9", "\xE3\x81", "\xE0\x80\x80", "😀", "٣"}
		}
		texts := [][]byte{s.Text(2000), s.Text(2000), append(s.Text(2000), s.Text(200, rare...)...)}
		if seed%16 == 0 {
			texts = append(texts, s.Text(20000, rare...))
		}
		checkWays(t, s.Pattern(int(seed%2))+[]string{"", "", `\w{26}`, `.{2,30}$`}[s.IntN(4)], 0, texts...)
	}
}

// Long runs make the DFA skip by vector, forwards and backwards.
func TestLongRunsAgreeWithTheVM(t *testing.T) {
	for seed := range rounds() / 5 {
		s := sample.Full(seed)
		s.Atoms = strings.Fields(`(?:.*) (?:a*) (?:[^b]+) (?:\w*?) a b c`)
		var text []byte
		for range 12 {
			text = append(append(text, s.Text(3)...), bytes.Repeat([]byte{"aac "[s.IntN(4)]}, s.IntN(500))...)
		}
		checkWays(t, s.Pattern(int(seed%2)), 0, text)
	}
}

func TestTheBacktrackerTakesOverFromADearDFA(t *testing.T) {
	s := sample.Shared(1)
	text := make([]byte, 60000)
	for i := range text {
		text[i] = "abcdefgh"[s.IntN(8)]
	}
	const pattern = `a.{0,40}bc.{0,40}ddd`
	checkWays(t, pattern, 0, text)
	searcher := NewSearcher(Compile(parse(t, pattern), Config{Terminator: '\n'}))
	spans(searcher.Find, text)
	if searcher.machine == nil || searcher.vm != nil {
		t.Errorf("the backtracker ran: %v; the VM ran: %v", searcher.machine != nil, searcher.vm != nil)
	}
}

func FuzzEveryWay(f *testing.F) {
	f.Add(`\b[а-я]{2,}.*?\w$`, []byte("да и нет\n\xD0 東京"), uint8(60))
	f.Fuzz(func(t *testing.T, pattern string, text []byte, copies uint8) {
		if !utf8.ValidString(pattern) {
			return
		}
		tree, err := syntax.Parse(pattern, syntax.MultiLine|syntax.Unicode, 0)
		spansLines := func(n *syntax.Node) bool { return strings.Contains(n.Text, "\n") }
		if err == nil && tree.Root.Size() < 1<<20 && !tree.Root.Any(spansLines) {
			checkWays(t, pattern, 0, bytes.Repeat(text[:min(len(text), 100)], 1+int(copies%64)))
		}
	})
}

func TestTheVMTakesOverFromAFullCache(t *testing.T) {
	s := sample.Shared(1)
	text := make([]byte, 30000)
	for i := range text {
		if text[i] = "01"[s.IntN(2)]; s.IntN(3000) == 0 {
			text[i] = "\nx"[s.IntN(2)]
		}
	}
	for _, pattern := range []string{`[01]*1[01]{24}`, `1[01]{24}x`, `x[01]{20}1[01]*`, `[01]{20}1[01]*x`} {
		checkWays(t, pattern, 1, text)
	}
}

func TestLongCountsAndLines(t *testing.T) {
	var text []byte
	for _, n := range []int{62, 63, 64, 65, 127, 128, 129, 200, 201, 20000} {
		text = fmt.Appendf(text, "%s\nb%sb\n", strings.Repeat("a", n), strings.Repeat("a", n))
	}
	for _, pattern := range []string{`^a{64}$`, `^a{63,128}$`, `ba{129,}b`, `b\w{0,200}b`, `^(?:aa)*$`, "b" + strings.Repeat("a", 200) + "b"} {
		checkWays(t, pattern, 0, text)
	}
	checkWays(t, `b\w*c$`, 0, []byte("bc\nb"+strings.Repeat("a", 1<<20)+"c\nb\nbac"))
}

// The runner keeps its marks between calls, and must notice that a buffer was filled anew.
func TestARefilledBufferIsSearchedAfresh(t *testing.T) {
	for _, s := range searchers(NewLineSearcher, Compile(parse(t, `\w\s+\w`), Config{Terminator: '\n'})) {
		buf := []byte("a b\nccc\nd e\n")
		s.FindLine(buf, 0)
		copy(buf, "aab\nc c\ndde\n")
		if at := s.FindLine(buf, 4); at < 4 || at > 7 {
			t.Errorf("got offset %d, want one in the second line", at)
		}
	}
}

func TestAFilterThatDoesNotPayIsDropped(t *testing.T) {
	s := NewLineSearcher(Compile(parse(t, `QZ\w*X\d`), Config{Terminator: '\n'}))
	first := s.chooser.strategy
	if at := s.FindLine(bytes.Repeat([]byte("QZ X1 "), 20000), 0); at >= 0 || first.filter == nil || s.chooser.strategy == first {
		t.Errorf("got offset %d, and the way went from %+v to %+v", at, first, s.chooser.strategy)
	}
}

// Each match here is followed by a long look for a better one, which later searches must cut short.
func TestFutileLooksAreNotRepeated(t *testing.T) {
	text := []byte(strings.Repeat("a", 1500) + "\n" + strings.Repeat("aé", 500) + "b" + strings.Repeat("a", 1200))
	for _, pattern := range []string{`a.*b|a`, `(?:aa)*b|a`, `a.*?b|é`} {
		checkWays(t, pattern, 0, text)
	}
	// Were the work quadratic, this would take hours.
	long := bytes.Repeat([]byte("a"), 1<<19)
	if got := len(spans(NewSearcher(Compile(parse(t, `a.*b|a`), Config{})).Find, long)); got != len(long) {
		t.Errorf("got %d matches, want %d", got, len(long))
	}
}

func TestMatchesAcrossLinesAgreeWithTheVM(t *testing.T) {
	for seed := range rounds() / 2 {
		s := sample.Full(seed)
		s.Atoms = append(s.Atoms, `\n`, `\s+`, `(?s:.)`)
		pattern, context := s.Pattern(int(seed%3)), nfa.Context{NULEdge: seed%4 == 0}
		tree, _ := syntax.Parse(pattern, syntax.MultiLine|syntax.Unicode, 0)
		root, config := tree.Root.WithoutGroups(), Config{Context: context, Terminator: '\n'}
		if context.NULEdge {
			config.Terminator = 0
		}
		texts := [][]byte{s.Text(4), s.Text(60), s.Text(60)}
		if seed%15 == 0 {
			texts = append(texts, s.Text(40000), append(bytes.Repeat([]byte("."), 16<<10-s.IntN(30)), s.Text(60)...))
		}
		all := searchers(NewSearcher, Compile(root, config))
		for _, text := range texts {
			want := spans(plainFinder(root, context), text)
			for i, searcher := range all {
				if got := spans(searcher.Find, text); !slices.Equal(got, want) {
					t.Fatalf("searcher %d for %s in %.300q:\n got %.300s\nwant %.300s", i, pattern, text, fmt.Sprint(got), fmt.Sprint(want))
				}
			}
		}
	}
}
