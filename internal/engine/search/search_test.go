//go:build unix

package search

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"

	"adze/matcher"
)

// A transcript is a sink that writes down each line.
type transcript struct {
	opts   *Options
	lines  []string
	onLine func()
}

func (s *transcript) Pause() bool { return true }

func (s *transcript) Line(l *Line) Verdict {
	if s.onLine != nil {
		s.onLine()
	}
	s.lines = append(s.lines, describe(*l, s.opts))
	return More
}

func describe(l Line, opts *Options) string {
	if !opts.Numbers {
		l.Number = 0
	}
	return fmt.Sprint(l.Number, l.Offset, l.Context, l.Gap, l.Spans, string(l.Text))
}

// reference searches line by line, with all of the text at hand.
func reference(text []byte, re *regexp.Regexp, opts *Options) (shown []string, hits int64) {
	lines := slices.Collect(bytes.Lines(text))
	selected, wanted := make([]bool, len(lines)), make([]bool, len(lines))
	for i, line := range lines {
		selected[i] = re.Match(bytes.TrimSuffix(line, []byte("\n"))) != opts.Invert
		if selected[i] && (opts.MaxCount == 0 || hits < opts.MaxCount) {
			hits++
			for j := max(i-opts.Before, 0); j <= min(i+opts.After, len(lines)-1); j++ {
				wanted[j] = true
			}
		}
	}
	offset := int64(0)
	for i, line := range lines {
		if (wanted[i] || opts.Passthru) && !opts.CountOnly {
			l := Line{Text: line, Number: int64(i + 1), Offset: offset, Context: !selected[i]}
			l.Gap = shown != nil && !wanted[i-1] && opts.Before+opts.After > 0
			if opts.Spans {
				for _, at := range re.FindAllIndex(bytes.TrimSuffix(line, []byte("\n")), -1) {
					l.Spans = append(l.Spans, Span{at[0], at[1]})
				}
			}
			shown = append(shown, describe(l, opts))
		}
		offset += int64(len(line))
	}
	return shown, hits
}

// A diskFile can be mapped.
type diskFile struct {
	*os.File
	size   int64
	mapped bool
}

func (f *diskFile) Mappable() (uintptr, int64, bool) {
	f.mapped = true
	return f.Fd(), f.size, true
}

func onDisk(t *testing.T, text []byte) *diskFile {
	f, err := os.Create(filepath.Join(t.TempDir(), "text"))
	if err == nil {
		_, err = f.WriteAt(text, 0)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { f.Close() })
	return &diskFile{File: f, size: int64(len(text))}
}

func mapAllInPiecesOf(t *testing.T, size int) {
	piece, alone, inTree := pieceSize, mapAlone, mapInTree
	t.Cleanup(func() { pieceSize, mapAlone, mapInTree = piece, alone, inTree })
	pieceSize, mapAlone, mapInTree = size, 0, 0
}

func compile(t *testing.T, pattern string, opts matcher.Options) *matcher.Pattern {
	p, err := matcher.Compile([]string{pattern}, opts)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// randomText is longer than a buffer, and now and then so is one of its lines.
func randomText(r *rand.Rand) (text []byte) {
	for size := bufferSize + 1 + r.IntN(bufferSize); len(text) < size; {
		switch n := r.IntN(20000); {
		case n == 0:
			text = append(text, strings.Repeat("-", r.IntN(2*bufferSize))...)
		case n < 20:
			text = append(text, "rare"...)
		default:
			text = append(text, []string{"\n", "\n", "ab", "b", " ", "------------------------"}[n%6]...)
		}
	}
	return text
}

func randomOptions(r *rand.Rand) *Options {
	some := func(most int) int { return r.IntN(2) * r.IntN(most+1) }
	opts := &Options{
		Terminator: '\n', Invert: r.IntN(4) == 0, CountOnly: r.IntN(5) == 0, Numbers: r.IntN(4) > 0, Spans: r.IntN(2) == 0,
		Threads: 1 + r.IntN(6), Passthru: r.IntN(10) == 0,
	}
	if !opts.Passthru {
		opts.Before, opts.After, opts.MaxCount = some(5), some(5), int64(some(1)*r.IntN(1500))
	}
	return opts
}

func TestEveryPathAgreesWithTheReference(t *testing.T) {
	for seed := range uint64(80) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 0))
			text, opts := randomText(r), randomOptions(r)
			pattern := []string{"rare", "rare|bbb", "^$", `\bab+$`, "^ab", "b", "absent", `a[ab]*`, `-+ `}[r.IntN(9)]
			// A look-ahead that always holds brings in the backtracker.
			opts.Pattern = compile(t, []string{"", "", "", "(?!z)"}[seed%4]+pattern, matcher.Options{Engine: matcher.EngineAuto})
			want, hits := reference(text, regexp.MustCompile(pattern), opts)
			mapAllInPiecesOf(t, []int{61, 1000, 4096, 40000}[r.IntN(4)])
			file := onDisk(t, text)
			for way, reader := range map[string]io.Reader{
				"buffered": bytes.NewReader(text), "mapped": file,
				"in scraps": iotest.DataErrReader(iotest.HalfReader(bytes.NewReader(text))),
			} {
				sink := &transcript{opts: opts}
				outcome, err := New(t.Context(), opts, sink).Search(Source{Reader: reader, Binary: Binary(seed % 3)})
				if err != nil || !slices.Equal(sink.lines, want) || outcome.Hits != hits && (opts.After == 0 || opts.CountOnly) {
					t.Errorf("%s, %q, %+v: %d lines and %d hits, want %d and %d; error: %v", way, pattern, *opts, len(sink.lines), outcome.Hits, len(want), hits, err)
				}
			}
			if !file.mapped {
				t.Error("the file was not mapped")
			}
		})
	}
}

func TestOneHugeLine(t *testing.T) {
	mapAllInPiecesOf(t, 4096)
	long := strings.Repeat("-", hugeBuffer)
	for _, text := range []string{long, long + "hit", "hit" + long + "hit\nhit", long + "\nhit\n"} {
		for _, opts := range []*Options{{Numbers: true}, {Spans: true}, {CountOnly: true}, {Invert: true}} {
			opts.Pattern, opts.Terminator = compile(t, "hit", matcher.Options{}), '\n'
			want, hits := reference([]byte(text), regexp.MustCompile("hit"), opts)
			for _, reader := range []io.Reader{strings.NewReader(text), onDisk(t, []byte(text))} {
				sink := &transcript{opts: opts}
				outcome, err := New(t.Context(), opts, sink).Search(Source{Reader: reader, Binary: Convert, MmapBinaryCheck: true})
				if err != nil || outcome.Hits != hits || outcome.Bytes != int64(len(text)) || !slices.Equal(sink.lines, want) {
					t.Errorf("%T, %+v: got %+v and %v, want %d hits", reader, *opts, outcome, err, hits)
				}
			}
		}
	}
}

// A lateContext ends once it has been asked a few times.
type lateContext struct {
	context.Context
	asked atomic.Int32
}

func (c *lateContext) Err() error {
	if c.asked.Add(1) > 2 {
		return context.DeadlineExceeded
	}
	return nil
}

func TestASearchEndsInsideOneLine(t *testing.T) {
	mapAllInPiecesOf(t, 4096)
	file := onDisk(t, bytes.Repeat([]byte("ab"), 5<<20))
	for pattern, engine := range map[string]matcher.Options{
		`x`: {}, `b`: {}, `a.*\d`: {}, `x\n`: {Multiline: true}, `a[^x]*\d`: {Multiline: true}, `(a|b)\1`: {Engine: matcher.EngineBacktrack, Multiline: true},
	} {
		opts := &Options{Pattern: compile(t, pattern, engine), Terminator: '\n', Threads: 1, Spans: pattern == "b"}
		sink := &transcript{opts: opts}
		_, _ = file.Seek(0, io.SeekStart)
		_, err := New(&lateContext{Context: t.Context()}, opts, sink).Search(Source{Reader: file})
		if !errors.Is(err, context.DeadlineExceeded) || sink.lines != nil {
			t.Errorf("%s: got %d lines and %v", pattern, len(sink.lines), err)
		}
	}
}

func TestLateNULEndsAMappedSearch(t *testing.T) {
	mapAllInPiecesOf(t, 4096)
	before := strings.Repeat("hit\n", bufferSize)
	opts := &Options{Pattern: compile(t, "hit|late", matcher.Options{}), Terminator: '\n', Numbers: true, Threads: 4}
	for binary, wantLate := range map[Binary]bool{Quit: false, Convert: true} {
		sink := &transcript{opts: opts}
		outcome, err := New(t.Context(), opts, sink).Search(Source{Reader: onDisk(t, []byte(before+"a\x00late\n")), Binary: binary})
		late := describe(Line{Text: []byte("late\n"), Number: bufferSize + 2, Offset: int64(len(before) + 2)}, opts)
		if err != nil || outcome.Binary != int64(len(before)+1) || len(sink.lines) == 0 || slices.Contains(sink.lines, late) != wantLate {
			t.Errorf("mode %d: %+v, %v", binary, outcome, err)
		}
	}
}

func TestFileThatShrinksWhileMapped(t *testing.T) {
	mapAllInPiecesOf(t, 4096)
	for _, pattern := range []string{"hit", `hit\n`} {
		file := onDisk(t, bytes.Repeat([]byte("hit\n\n\n"), bufferSize))
		opts := &Options{Pattern: compile(t, pattern, matcher.Options{Multiline: true}), Terminator: '\n', Threads: 4}
		sink := &transcript{opts: opts, onLine: func() { _ = file.Truncate(10000) }}
		if _, err := New(t.Context(), opts, sink).Search(Source{Reader: file}); !errors.Is(err, errShrank) {
			t.Errorf("%s: got %v, want %v", pattern, err, errShrank)
		}
	}
}
