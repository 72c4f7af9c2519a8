package matcher

import (
	"bytes"
	"flag"
	"go/build"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"adze/internal/base/simd"
)

var corpusPath = flag.String("corpus", filepath.Join(build.Default.GOROOT, "src", "net"), "a file or folder for the benchmarks to search")

const corpusSize = 8 << 20

// corpus returns the text to search, in pieces of whole lines the size of a source file.
var corpus = sync.OnceValue(func() (pieces [][]byte) {
	var text []byte
	_ = filepath.WalkDir(*corpusPath, func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); len(text) < corpusSize && !bytes.Contains(data, []byte{0}) {
			text = append(text, data...)
		}
		return err
	})
	for text = text[:min(len(text), corpusSize)]; len(text) > 0; {
		size := min(len(text), 16<<10)
		size += simd.IndexByte(text[size:], '\n') + 1
		pieces, text = append(pieces, text[:size]), text[size:]
	}
	return pieces
})

type workload struct {
	name     string
	opts     Options
	patterns []string
}

func workloads() []workload {
	fold, word, perl := Options{Case: CaseInsensitive}, Options{Word: true}, Options{Engine: EngineBacktrack}
	one := func(name string, opts Options, pattern string) workload {
		return workload{name, opts, []string{pattern}}
	}
	return []workload{
		one("rare", Options{}, `ErrNoSuchWidget`),
		one("common", Options{}, `return`),
		one("byte", Options{}, `e`),
		one("folded", fold, `sockaddr_storage`),
		one("word", word, `err`),
		one("few", fold, `warning|deprecated|obsolete|hack`),
		one("suffix", Options{}, `\w+Timeout\(`),
		one("inner", Options{}, `if .*len.*\{`),
		one("address", Options{}, `\b\d{1,3}\.\d{1,3}\.\d{1,3}\.\d{1,3}\b`),
		one("email", Options{}, `[\w.+-]+@[\w.-]+\.\w+`),
		one("classes", Options{}, `[A-Z][a-z]+[A-Z][a-z]+[0-9]`),
		one("phrase", Options{}, `\w{6}\s+\w{6}\s+\w{6}`),
		one("call", Options{}, `\w+\s*\([^)]*\)\s*\{`),
		one("loop", Options{}, `(\w+, ){4,}\w+`),
		one("blank", Options{}, `^\s*$`),
		one("trailing", Options{}, `\s+$`),
		one("long", Options{}, `^.{100,}$`),
		one("token", Options{}, `\w+`),
		one("number", Options{}, `\b\d+\b`),
		one("string", Options{}, `"(?:[^"\\]|\\.)*"`),
		one("script", Options{}, `\p{Cyrillic}+`),
		one("behind", perl, `(?<=err )!= \w+`),
		one("doubled", perl, `\b(\w+) \1\b`),
		one("unless", perl, `^(?!.*return).*nil`),
		{"words30", Options{}, vocabulary(30, 6)},
		{"words100", fold, vocabulary(100, 6)},
		{"words10000", Options{}, vocabulary(10000, 8)},
		{"short10000", word, vocabulary(10000, 3)},
		{"folded10000", fold, vocabulary(10000, 6)},
		{"regexes1000", Options{}, strings.Split(strings.Join(vocabulary(1000, 6), `\s*[=(]`+"\n"), "\n")},
	}
}

var identifiers = sync.OnceValue(func() []string {
	pieces := corpus()
	words := regexp.MustCompile(`[A-Za-z_]\w+`).FindAllString(string(bytes.Join(pieces[:min(len(pieces), 100)], nil)), -1)
	slices.Sort(words)
	return slices.Compact(words)
})

// vocabulary returns identifiers of the corpus, of which most have one letter changed.
func vocabulary(count, least int) (words []string) {
	for rng := rand.New(rand.NewPCG(1, 1)); len(words) < count; {
		if word := []byte(identifiers()[rng.IntN(len(identifiers()))]); len(word) >= least {
			if len(words)%10 > 0 {
				word[rng.IntN(len(word))] = byte('a' + rng.IntN(26))
			}
			words = append(words, string(word))
		}
	}
	return words
}

// benchmarkPieces runs each workload over the corpus. search returns the hits in one piece.
func benchmarkPieces(b *testing.B, search func(m *Matcher, text []byte) int) {
	size := len(bytes.Join(corpus(), nil))
	for _, w := range workloads() {
		b.Run(w.name, func(b *testing.B) {
			m, count := mustCompile(b, w.opts, w.patterns...).NewMatcher(), 0
			b.SetBytes(int64(size))
			for b.Loop() {
				count = 0
				for _, text := range corpus() {
					count += search(m, text)
				}
			}
			b.ReportMetric(float64(count), "hits")
		})
	}
}

func benchmarkSearch(b *testing.B, each func(m *Matcher, line []byte) int) {
	benchmarkPieces(b, func(m *Matcher, text []byte) (count int) {
		for at := m.FindLine(text, 0); at >= 0; {
			end := at + simd.IndexByte(text[at:], '\n')
			if end < at {
				end = len(text)
			}
			count += each(m, text[simd.LastIndexByte(text[:at], '\n')+1:end])
			at = m.FindLine(text, end+1)
		}
		return count
	})
}

func BenchmarkLines(b *testing.B) { benchmarkSearch(b, func(*Matcher, []byte) int { return 1 }) }

func BenchmarkCount(b *testing.B) {
	benchmarkPieces(b, (*Matcher).CountLines)
}

func BenchmarkSpans(b *testing.B) {
	benchmarkSearch(b, func(m *Matcher, line []byte) (count int) {
		for start, end, ok := m.Find(line, 0); ok; start, end, ok = m.Find(line, max(end, start+1)) {
			count++
		}
		return count
	})
}

// BenchmarkCompile includes the first search, which builds what Compile puts off.
func BenchmarkCompile(b *testing.B) {
	for _, w := range workloads() {
		b.Run(w.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				mustCompile(b, w.opts, w.patterns...).NewMatcher().FindLine([]byte("some text\n"), 0)
			}
		})
	}
}
