package prefilter

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"adze/internal/base/simd"
	"adze/matcher/internal/charset"
	"adze/matcher/internal/syntax"
)

const (
	minWords      = 12 // fewer are left to rows
	maxTeddyWords = 96 // more would let everything through a Teddy filter
	maxWordLen    = 256
	maxStride     = 4
	gramCost      = 0.35 // nanoseconds for each byte and table
	gramLen       = 8
	midGramLen    = 4
	pauseLength   = 2048 // bounds what is scanned in vain beyond a folded character
)

// A dictionary tells which of many words stands at a position.
type dictionary struct {
	shelves []shelf
	fold    bool
	exact   bool
	*edges
}

// A shelf holds words of like length, hashed by as many first bytes as the shortest has.
type shelf struct {
	entries []entry // by bucket, and sorted within each
	starts  []int32 // of the buckets
	width   int
	longest int
	shift   uint8
	grams   *simd.Grams
}

type entry struct {
	text   string
	rank   int32
	prefix int32 // the longest entry that starts this one, or -1
}

// dictionaryPlans also reports whether they are so good that no others are worth making.
func dictionaryPlans(body *syntax.Node, e *edges) (plans []Plan, enough bool) {
	list := requiredWords(body)
	if len(list.words) < minWords {
		return nil, false
	}
	exact := list.spells(body) && !slices.ContainsFunc(list.words, func(w string) bool { return len(w) > maxWordLen })
	var lead Lead
	if !exact {
		e = &edges{}
	}
	if !exact || list.fold == syntax.FoldUnicode {
		lead = LeadOf(body)
	}
	fold, groups := list.fold != syntax.FoldNone, list.shelve()
	shared := sync.OnceValue(func() *dictionary { return newDictionary(groups, fold, exact, e) })
	finish := func(s scanner) Filter {
		f := &wordFilter{scanner: s, dictionary: shared()}
		if list.fold == syntax.FoldUnicode {
			return newFoldGuard(f)
		}
		return f
	}
	for stride := 1; stride == 1 || stride <= maxStride && list.shortest-stride+1 >= midGramLen; stride *= 2 {
		plan := Plan{Scan: gramCost * float64(len(groups)), Lead: lead}
		if stride > 1 {
			plan.Scan = gramCost * (0.5 + 0.5/float64(stride))
			plan.FalsePositives = float64(len(list.words)) / float64(int(1)<<(3*min(list.shortest-stride+1, gramLen)))
		}
		plan.Build = func() Filter { return finish(newGramScanner(shared(), &list, stride)) }
		plans = append(plans, plan)
	}
	if len(list.words) <= maxTeddyWords {
		plans = append(plans, planTeddy(list.rows()).plans(lead, func(s *simd.Teddy) Filter { return finish(teddyScanner{s}) })...)
	}
	return plans, exact && len(list.words) > maxRows
}

// shelve groups the words by length, so that a short one does not blunt the filter for the long.
func (l *wordList) shelve() [][]entry {
	groups := make([][]entry, 3)
	for i, word := range l.words {
		word = word[:min(len(word), maxWordLen)]
		if l.fold != syntax.FoldNone {
			word = string(lower(make([]byte, len(word)), []byte(word)))
		}
		group := min(len(word), gramLen) / midGramLen
		groups[group] = append(groups[group], entry{text: word, rank: int32(i)})
	}
	return slices.DeleteFunc(groups, func(g []entry) bool { return g == nil })
}

func (l *wordList) rows() []row {
	rows := make([]row, len(l.words))
	for i, word := range l.words {
		rows[i].places = make([]charset.Bytes, min(len(word), gramLen))
		for j := range rows[i].places {
			rows[i].places[j] = cases(word[j], l.fold != syntax.FoldNone)
		}
	}
	return rows
}

func lower(dst, text []byte) []byte {
	dst = dst[:len(text)]
	for i, c := range text {
		dst[i] = charset.Lower(c)
	}
	return dst
}

func newDictionary(groups [][]entry, fold, exact bool, e *edges) *dictionary {
	d := &dictionary{fold: fold, exact: exact, edges: e}
	for _, entries := range groups {
		d.shelves = append(d.shelves, newShelf(entries, fold))
	}
	return d
}

func newShelf(entries []entry, fold bool) shelf {
	order := bits.Len(uint(len(entries))) + 1
	s := shelf{entries: make([]entry, len(entries)), starts: make([]int32, 1<<order+1), width: gramLen, shift: uint8(64 - order)}
	for _, e := range entries {
		s.width, s.longest = min(s.width, len(e.text)), max(s.longest, len(e.text))
	}
	s.grams = simd.NewGrams(len(entries), s.width, fold)
	for _, e := range entries {
		gram := simd.Gram([]byte(e.text[:s.width]))
		s.grams.Add(gram)
		s.starts[s.bucket(gram)]++
	}
	for i := range s.starts[1:] {
		s.starts[i+1] += s.starts[i]
	}
	for _, e := range entries {
		start := &s.starts[s.bucket(simd.Gram([]byte(e.text[:s.width])))]
		*start--
		s.entries[*start] = e
	}
	for i, end := range s.starts[1:] {
		s.link(s.starts[i], end)
	}
	return s
}

// bucket ignores the bit that tells cases apart, so that it need not lower them.
func (s *shelf) bucket(gram uint64) uint64 {
	return (gram | 0x2020202020202020) << (64 - 8*s.width) * 0x9E3779B97F4A7C15 >> s.shift
}

// link sorts a bucket, and points each entry at the longest that starts it. Of equals, the best ranks last.
func (s *shelf) link(start, end int32) {
	if end-start > 1 {
		slices.SortFunc(s.entries[start:end], func(a, b entry) int {
			return cmp.Or(strings.Compare(a.text, b.text), cmp.Compare(b.rank, a.rank))
		})
	}
	for i := start; i < end; i++ {
		prefix := i - 1
		for prefix >= start && (s.entries[prefix].text == s.entries[i].text || !strings.HasPrefix(s.entries[i].text, s.entries[prefix].text)) {
			prefix = s.entries[prefix].prefix
		}
		s.entries[i].prefix = prefix
		if prefix < start {
			s.entries[i].prefix = -1
		}
	}
}

// longestAt returns the longest entry that starts text, or -1.
func (s *shelf) longestAt(text []byte, gram uint64, fold bool) int32 {
	bucket := s.bucket(gram)
	start, end := s.starts[bucket], s.starts[bucket+1]
	if start == end {
		return -1
	}
	text = text[:min(len(text), s.longest)]
	if fold {
		var room [maxWordLen + gramLen]byte
		text = lowerFast(room[:], text)
	}
	// Whatever starts the text also starts the last entry that does not sort after it.
	lo := start
	for lo < end {
		if mid := (lo + end) / 2; s.entries[mid].text <= string(text) {
			lo = mid + 1
		} else {
			end = mid
		}
	}
	for i := lo - 1; i >= start; i = s.entries[i].prefix {
		if word := s.entries[i].text; len(word) <= len(text) && word == string(text[:len(word)]) {
			return i
		}
	}
	return -1
}

// lowerFast is lower, eight bytes at a time. dst has that many to spare.
func lowerFast(dst, text []byte) []byte {
	const ones = 0x0101010101010101
	for i := 0; i < len(text); i += gramLen {
		x := simd.Gram(text[i:])
		low := x &^ (0x80 * ones)
		upper := (low + (0x80-'A')*ones) &^ (low + (0x7F-'Z')*ones) &^ x & (0x80 * ones)
		binary.LittleEndian.PutUint64(dst[i:], x|upper>>2)
	}
	return dst[:len(text)]
}

// judge returns the end of the best-ranked word at pos, or a verdict.
func (d *dictionary) judge(buf []byte, pos int) int {
	end, rank := Miss, int32(syntax.Unbounded)
	gram := simd.Gram(buf[pos:])
	for i := range d.shelves {
		s := &d.shelves[i]
		if !s.grams.Has(gram) {
			continue
		}
		if !d.opens(buf, pos) {
			return Miss
		}
		for at := s.longestAt(buf[pos:], gram, d.fold); at >= 0; at = s.entries[at].prefix {
			if !d.exact {
				return Maybe
			}
			if e := &s.entries[at]; e.rank < rank && d.closes(buf, pos+len(e.text)) {
				end, rank = pos+len(e.text), e.rank
			}
		}
	}
	return end
}
