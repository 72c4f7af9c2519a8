package index

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"adze/matcher"
	"adze/walker"
)

func meets(text string, q *matcher.Query) bool {
	return strings.Contains(text, q.Text) &&
		!slices.ContainsFunc(q.And, func(q *matcher.Query) bool { return !meets(text, q) }) &&
		(q.Or == nil || slices.ContainsFunc(q.Or, func(q *matcher.Query) bool { return meets(text, q) }))
}

func randomText(r *rand.Rand, alphabet string, n int) string {
	b := make([]byte, n)
	for i := range b {
		b[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(b)
}

func randomQuery(r *rand.Rand, depth int) *matcher.Query {
	if depth == 0 || r.IntN(3) == 0 {
		return &matcher.Query{Text: randomText(r, "abcde", 2+r.IntN(6))}
	}
	parts := []*matcher.Query{randomQuery(r, depth-1), randomQuery(r, depth-1)}
	if r.IntN(2) == 0 {
		return &matcher.Query{And: parts}
	}
	return &matcher.Query{Or: parts}
}

// trigramsOf is q as an index sees it.
func trigramsOf(q *matcher.Query) *matcher.Query {
	loose := new(matcher.Query)
	for i := 3; i <= len(q.Text); i++ {
		loose.And = append(loose.And, &matcher.Query{Text: q.Text[i-3 : i]})
	}
	for _, part := range q.And {
		loose.And = append(loose.And, trigramsOf(part))
	}
	for _, part := range q.Or {
		loose.Or = append(loose.Or, trigramsOf(part))
	}
	return loose
}

func TestCandidatesHoldEveryMatchAndLittleElse(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	files := map[string]string{}
	for i := range 300 { // the rare letter makes sparse postings, and the others bitmaps
		files[fmt.Sprintf("%03d", i)] = randomText(r, "aAbBcCdDabcdabcde", r.IntN(80))
	}
	tr := newTree(t, files)
	tr.build()
	candidates, strays := 0, 0
	for range 200 {
		q := randomQuery(r, 3)
		visited, _ := tr.search(Search{Needs: q})
		candidates += len(visited)
		for name, text := range files {
			_, found := slices.BinarySearch(visited, name)
			text = strings.ToLower(text)
			if !found && meets(text, q) {
				t.Fatalf("%q was ruled out for %+v", text, q)
			} else if found && !meets(text, trigramsOf(q)) {
				strays++
			}
		}
	}
	if strays > candidates/100 { // a few come from keys that collide
		t.Errorf("%d of %d candidates lack a trigram", strays, candidates)
	}
}

func TestLongKeysTellWordsFromTheirParts(t *testing.T) {
	tr := newTree(t, map[string]string{"parts": "copy_page my_proc process", "whole": "Copy_Process()"})
	tr.build()
	tr.wantVisits(holding("copy_process"), "whole")
}

// FuzzCollector checks the collector against keysOf, wherever a file's reads end.
func FuzzCollector(f *testing.F) {
	f.Add("An Identifier_9, ünïcödé\n\x00and\tmore", 7)
	c := newCollector()
	f.Fuzz(func(t *testing.T, text string, cut int) {
		cut = min(max(cut, 0), len(text))
		c.add([]byte(text[:cut]))
		c.add([]byte(text[cut:]))
		got := slices.Sorted(slices.Values(c.take()))
		short, long := keysOf("\x00\x00" + text) // the window starts as zeros
		if text != "" {
			short = append(short, 0) // the stray key
		}
		if want := slices.Compact(slices.Sorted(slices.Values(append(short, long...)))); !slices.Equal(got, want) {
			t.Errorf("the keys are %v, want %v", got, want)
		}
	})
}

func TestHugeQueriesAreBounded(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	if c := compile(&matcher.Query{Text: randomText(r, "abcdefgh", 10000)}); c.size() > 2*keysOfAKind {
		t.Errorf("a long text takes %d keys", c.size())
	}
	many := new(matcher.Query)
	for range maxKeys {
		many.Or = append(many.Or, &matcher.Query{Text: randomText(r, "abcdefgh", 8)})
	}
	if c := compile(many); c != nil {
		t.Errorf("a long list of texts takes %d keys", c.size())
	}
}

func TestHasAny(t *testing.T) {
	for _, member := range []uint32{0, 1, 63, 64, 130, 191} {
		s := newBitset(192)
		s.add(member)
		for first := range uint32(192) {
			for count := range 193 - first {
				if got := s.hasAny(first, count); got != (first <= member && member < first+count) {
					t.Fatalf("{%d}.hasAny(%d, %d) = %v", member, first, count, got)
				}
			}
		}
	}
}

// resealed returns an index with a patch laid over one of its blocks, and that block's checksum mended.
func resealed(whole []byte, choice int, offset uint16, patch []byte) []byte {
	ix := must(newReader(bytes.NewReader(whole), int64(len(whole))))
	type block struct {
		extent
		seed uint32
	}
	first := ix.segments[0] // it lies at 0, so that places in it are places in the file
	headAt := ix.Runs.Offset + uint64(ix.Runs.Length)
	blocks := []block{
		{extent{headAt, uint32(len(whole)-binary.Size(foot{})) - uint32(headAt)}, ix.seed},
		{ix.Folders, ix.seed}, {ix.Runs, ix.seed}, {extent{0, tableSize}, first.Seed},
	}
	for n := range ix.folders.len() {
		blocks = append(blocks, block{ix.folders.at(uint32(n)).listing, ix.seed})
	}
	short, long := keysOf("banana")
	for _, k := range append(short, long...) {
		start, end := le.Uint32(whole[k/groupKeys*4-4:]), le.Uint32(whole[k/groupKeys*4:])
		blocks = append(blocks, block{extent{uint64(start), end - start}, first.Seed})
	}
	b, data := blocks[choice%len(blocks)], slices.Clone(whole)
	body := data[b.Offset:][:b.Length-sumSize]
	copy(body[int(offset)%len(body):], patch)
	seal(body, 0, b.seed, b.Offset)
	return data
}

// FuzzReader gives the reader any bytes as a file, and as part of a block whose checksum is right.
// It must not panic, hang or lead a walk out of the tree.
func FuzzReader(f *testing.F) {
	tr := newTree(f, fruit())
	tr.build()
	whole := must(os.ReadFile(tr.file(indexName)))
	f.Add(whole, uint8(0), uint16(0))
	for block := range uint8(12) {
		for offset := uint16(0); offset < 220; offset += 7 {
			f.Add([]byte("\xff\xff\xff\x7f../"[offset%5:][:3]), block, offset)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, block uint8, offset uint16) {
		tr := &tree{t, tr.Place, tr.ws}
		for _, file := range [][]byte{data, resealed(whole, int(block), offset, data)} {
			ix, err := newReader(bytes.NewReader(file), int64(len(file)))
			if err != nil {
				continue
			}
			p := &plan{Guide: new(Guide), ix: ix}
			if p.candidates, err = ix.candidates(compile(&matcher.Query{Text: "banana"})); err != nil {
				continue
			}
			p.prune(bitset{^uint64(0)})
			_ = ix.verify()
			visited, _ := tr.walk(walker.Options{Hidden: true, Guide: func(string) func(walker.Listing) error { return p.list }})
			for _, path := range visited {
				if path != "" && !filepath.IsLocal(path) { // trouble has no path
					t.Fatalf("the walk was led to %q", path)
				}
			}
		}
	})
}

func BenchmarkCollector(b *testing.B) {
	var text []byte
	for _, name := range must(filepath.Glob("*.go")) {
		text = append(text, must(os.ReadFile(name))...)
	}
	c := newCollector()
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		for file := range slices.Chunk(text, 16<<10) {
			c.add(file)
			c.take()
		}
	}
}
