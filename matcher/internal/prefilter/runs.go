package prefilter

import (
	"adze/matcher/internal/charset"
	"adze/matcher/internal/syntax"
)

// runCost is the nanoseconds per byte of a runFilter, under AVX-512.
const runCost = 0.06

// A runFilter finds the whole of a pattern that is one class, repeated or not, such as \w+.
type runFilter struct {
	class       *charset.Class
	others      charset.Bytes // that start no member
	least, most int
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
		return &runFilter{class, charset.AllBytes().Minus(class.Starts), least, most, e}
	}}}
}

func (f *runFilter) Next(buf []byte, at int) (pos, end int) { return f.within(buf, at, len(buf)) }

// within is Next for the positions before limit.
func (f *runFilter) within(buf []byte, at, limit int) (pos, end int) {
	pos = f.others.Skip(buf, at, limit)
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
