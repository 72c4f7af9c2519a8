package prefilter

import (
	"math/bits"

	"adze/internal/base/simd"
	"adze/matcher/internal/charset"
	"adze/matcher/internal/syntax"
)

// runCost is the nanoseconds per byte of a runFilter, under AVX-512.
const runCost = 0.06

// Runs are sifted by their length if that is at least minWidth bytes. No more than maxWidth are asked for.
const minWidth, maxWidth = 4, 32

// A runFilter finds the whole of a pattern that is one class, repeated or not, such as \w+.
type runFilter struct {
	class       *charset.Class
	others      charset.Bytes // that start no member
	least, most int

	// A match starts with at least so many bytes of the alphabet.
	alphabet charset.Bytes
	width    int

	*edges
}

func runPlans(n *syntax.Node, e *edges) []Plan {
	least, most := 1, 1
	if n.Op == syntax.Repeat && !n.Lazy {
		least, most, n = n.Min, n.Max, n.Subs[0]
	}
	if least == 0 || n.Op != syntax.Class {
		return nil
	}
	members := n.Set.Below(256)
	return []Plan{{Scan: VectorCost(runCost), Chance: chance(&members), Build: func() Filter {
		class := charset.NewClass(n.Set, n.Bytes)
		shortest, _ := n.Lengths()
		return &runFilter{
			class: class, others: charset.AllBytes().Minus(class.Starts), least: least, most: most,
			alphabet: n.Alphabet(), width: min(least, maxWidth/shortest) * shortest, edges: e,
		}
	}}}
}

func (f *runFilter) Next(buf []byte, at int) (pos, end int) { return f.within(buf, at, len(buf)) }

// within is Next for the positions before limit.
func (f *runFilter) within(buf []byte, at, limit int) (pos, end int) {
	pos = f.others.Skip(buf, at, limit)
	if f.width >= minWidth {
		pos = f.nextLongRun(buf, pos, limit)
	}
	switch {
	case pos >= limit:
		return -1, Miss
	case !f.opens(buf, pos):
		return pos, Miss
	}
	end, count := f.class.Span(buf, pos, f.most)
	switch {
	case count < f.least:
		return max(end-1, pos), Miss
	case f.closes(buf, end):
		return pos, end
	}
	return pos, Maybe
}

// nextLongRun returns the first position from at on that starts width bytes of the alphabet, or one from limit on.
func (f *runFilter) nextLongRun(buf []byte, at, limit int) int {
	for at < limit {
		runs := simd.Members(buf[at:], (*[4]uint64)(&f.alphabet))
		for known := 1; known < f.width; known += min(known, f.width-known) {
			runs &= runs >> (min(known, f.width-known) & 63)
		}
		if runs != 0 {
			return at + bits.TrailingZeros64(runs)
		}
		at = f.others.Skip(buf, min(at+65-f.width, limit), limit)
	}
	return at
}
