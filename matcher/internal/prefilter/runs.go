package prefilter

import (
	"math/bits"
	"unicode/utf8"

	"adze/internal/base/simd"
	"adze/matcher/internal/charset"
	"adze/matcher/internal/syntax"
)

// runCost is the nanoseconds per byte of a runFilter, under AVX-512.
const runCost = 0.06

// A runFilter finds the whole of a pattern like \w+ in a mask of the class's
// members, without a branch for each byte.
type runFilter struct {
	members charset.Bytes // those that are one byte long
	starts  charset.Bytes // and the first bytes of the others
	least   int
	*edges
}

func runPlans(n *syntax.Node, e *edges) []Plan {
	if n.Op != syntax.Repeat || n.Min == 0 || n.Max != syntax.Unbounded || n.Lazy || n.Subs[0].Op != syntax.Class {
		return nil
	}
	class := n.Subs[0]
	f := &runFilter{members: class.Set.Below(utf8.RuneSelf), least: n.Min, edges: e}
	f.starts = f.members.Union(class.Set.Leads())
	if class.Bytes {
		f.members = class.Set.Below(256)
		f.starts = f.members
	}
	return []Plan{{Scan: VectorCost(runCost), Build: func() Filter { return f }}}
}

func (f *runFilter) Next(buf []byte, at int) (pos, end int) {
	var marks uint64
	for ; at < len(buf); at += 64 {
		marks = simd.Members(buf[at:], (*[4]uint64)(&f.starts))
		if marks != 0 {
			break
		}
	}
	if marks == 0 {
		return -1, Miss
	}
	pos = at + bits.TrailingZeros64(marks)
	if !f.opens(buf, pos) {
		return pos, Miss
	}
	end = f.skip(buf, pos)
	switch {
	case end < len(buf) && f.starts.Has(buf[end]):
		return pos, Maybe
	case end-pos < f.least:
		return end - 1, Miss
	case f.closes(buf, end):
		return pos, end
	}
	return pos, Maybe
}

// skip returns the end of the run of members at buf[at].
func (f *runFilter) skip(buf []byte, at int) int {
	for {
		n := bits.TrailingZeros64(^simd.Members(buf[at:], (*[4]uint64)(&f.members)))
		at += n
		if n < 64 {
			return at
		}
	}
}
