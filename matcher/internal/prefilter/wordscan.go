package prefilter

import (
	"math/bits"

	"adze/internal/base/simd"
	"adze/matcher/internal/charset"
)

// A scanner finds the positions at which a word may start.
type scanner interface {
	// scan marks some, as bits from base, which is below limit. It has passed all others from at to next.
	scan(buf []byte, at, limit int) (base int, marks uint64, next int)
}

type teddyScanner struct{ *simd.Teddy }

func (s teddyScanner) scan(buf []byte, at, limit int) (base int, marks uint64, next int) {
	pos, passed := s.Next(buf, at, limit)
	if pos < 0 {
		return at, 0, limit
	}
	return pos, uint64(min(passed, 1)), pos + 1
}

// A gramScanner looks positions up in tables of grams, but only those that
// start as many bytes of the words' alphabet in a row.
//
// With a stride it looks at only every few positions. Its one table then has the
// grams at as many offsets of each word: one of them must fall on such a position.
type gramScanner struct {
	tables   []gramTable
	alphabet charset.Bytes
	blockers charset.Bytes // no match starts after one of these
	stride   int
}

type gramTable struct {
	*simd.Grams
	shifts [3]uint8 // by which a mask of bytes narrows to one of whole grams
}

func newGramTable(grams *simd.Grams, width int) gramTable {
	t, known := gramTable{Grams: grams}, 1
	for i := range t.shifts {
		t.shifts[i] = uint8(min(known, width-known))
		known += int(t.shifts[i])
	}
	return t
}

func newGramScanner(d *dictionary, list *wordList, stride int) *gramScanner {
	s := &gramScanner{stride: stride}
	var firsts charset.Bytes
	for _, word := range list.words {
		firsts.Add(word[0])
		for i := range min(len(word), gramLen+stride-1) {
			s.alphabet.Add(word[i])
		}
	}
	for c := range s.alphabet.All() {
		s.alphabet = s.alphabet.Union(cases(c, d.fold))
	}
	if stride == 1 {
		s.blockers = d.kinds.Blockers(d.before, firsts)
		for i := range d.shelves {
			s.tables = append(s.tables, newGramTable(d.shelves[i].grams, d.shelves[i].width))
		}
		return s
	}
	width := min(list.shortest-stride+1, gramLen)
	s.tables = []gramTable{newGramTable(simd.NewGrams(len(list.words)*stride, width, d.fold), width)}
	for _, word := range list.words {
		for offset := range stride {
			s.tables[0].Add(simd.Gram([]byte(word[offset : offset+width])))
		}
	}
	return s
}

func (s *gramScanner) scan(buf []byte, at, limit int) (base int, marks uint64, next int) {
	spread := uint64(1)<<s.stride - 1
	every, blocked := (1<<simd.GramBatch-1)/spread, s.blockers != charset.Bytes{}
	for ; at < limit && at+s.stride <= len(buf); at += simd.GramBatch {
		text, open := buf[at+s.stride-1:], every
		if blocked {
			open &^= simd.Members(text, (*[4]uint64)(&s.blockers)) << 1
		}
		known := simd.Members(text, (*[4]uint64)(&s.alphabet))
		for i := range s.tables {
			t, grams := &s.tables[i], known
			for _, shift := range t.shifts {
				grams &= grams >> (shift & 63)
			}
			grams &= open
			if grams != 0 {
				marks |= t.Keep(text, grams)
			}
		}
		if marks != 0 {
			return at, marks * spread, at + simd.GramBatch
		}
	}
	return at, 0, max(at, limit)
}

// A wordFilter finds the words of a dictionary.
type wordFilter struct {
	scanner
	*dictionary
}

func (f *wordFilter) Next(buf []byte, at int) (pos, end int) { return f.within(buf, at, len(buf)) }

// within is Next, but stops with a Miss soon after limit.
func (f *wordFilter) within(buf []byte, at, limit int) (pos, end int) {
	const maxMisses = 16 // false positives that are reported as one
	misses := 0
	for at < limit && misses < maxMisses {
		base, marks, next := f.scan(buf, at, limit)
		for at, misses = next, misses+1; marks != 0; marks, misses = marks&(marks-1), misses+1 {
			pos = base + bits.TrailingZeros64(marks)
			if pos < len(buf) {
				end = f.judge(buf, pos)
				if end != Miss {
					return pos, end
				}
			}
		}
	}
	if at >= len(buf) {
		return -1, Miss
	}
	return at - 1, Miss - misses
}

// A foldGuard hands over to the automaton near the two characters beyond ASCII
// that fold into it, the Kelvin sign and the long s.
type foldGuard struct {
	words *wordFilter
	odd   *simd.Teddy
	reach int
}

func newFoldGuard(words *wordFilter) *foldGuard {
	g := &foldGuard{words, simd.NewTeddy([]int{0, 1}), words.shelves[len(words.shelves)-1].longest}
	for bucket, odd := range []string{charset.Kelvin, charset.LongS} {
		g.odd.Allow(0, bucket, odd[0])
		g.odd.Allow(1, bucket, odd[1])
	}
	return g
}

func (g *foldGuard) Next(buf []byte, at int) (pos, end int) {
	pos, end = g.words.within(buf, at, min(at+pauseLength, len(buf)))
	passed := pos
	if pos < 0 {
		passed = len(buf)
	}
	if odd, _ := g.odd.Next(buf, at, min(passed+g.reach, len(buf))); odd >= 0 {
		return min(odd, passed), Maybe
	}
	return pos, end
}
