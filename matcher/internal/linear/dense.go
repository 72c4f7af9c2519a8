package linear

// This file lists matches in batches where they are dense, which spares most of the calls for each.

import (
	"adze/internal/base/simd"
	"adze/matcher/internal/nfa"
	"adze/matcher/internal/prefilter"
)

const (
	denseGap  = 1 << 10 // bytes up to a match, below which a batch is tried
	triesGap  = 48      // likewise for a batch from the DFA, which looks at each of them
	batchSize = 8 << 10 // bytes
)

// list fills s.batch with the matches that start from from on and before next, if the filter can tell them by itself.
func (s *Searcher) list(buf []byte, from int) (next int) {
	c := &s.chooser
	s.batch = s.batch[:0]
	if c.lister == nil || !s.filtered || s.gap > denseGap || c.paid > roundCost {
		return from
	}
	var misses int
	s.batch, next, misses = c.lister.List(s.batch, buf, from, min(from+batchSize, len(buf)))
	c.paid += misses * prefilter.MissCost / 2
	c.passed += next - from
	s.gap = (next - from) / (len(s.batch) + 1)
	return next
}

// MoreMatches appends the matches that Find would give in turn from from, the end of its last, as
// far as they are cheap to find. It may append none. No other starts before next.
func (s *Searcher) MoreMatches(dst []nfa.Span, buf []byte, from int) (_ []nfa.Span, next int) {
	if !s.filtered {
		return s.tryEachStart(dst, buf, from)
	}
	next = s.list(buf, from)
	for _, match := range s.batch {
		if match.Start >= from {
			dst, from = append(dst, match), match.End
		}
	}
	return dst, max(from, next)
}

// tryEachStart is MoreMatches by the DFA.
func (s *Searcher) tryEachStart(dst []nfa.Span, buf []byte, from int) (_ []nfa.Span, next int) {
	const pause = 1 << 10 // matches after a batch that did not pay
	s.paused = max(s.paused-1, 0)
	if s.gap > triesGap || s.paused > 0 || s.resting > 0 || s.turn > 0 {
		return dst, from
	}
	had := len(dst)
	dst, next, wasteful := s.forwardDFA().List(dst, buf, from, min(from+batchSize, len(buf)))
	unmatched := next - from
	for _, match := range dst[had:] {
		unmatched -= match.End - match.Start
	}
	if wasteful || unmatched > 2*triesGap*(len(dst)-had+1) {
		s.paused = pause
	}
	if s.forward.Overspent() {
		s.turn = stepsInTurn
	}
	return dst, next
}

// MoreLines is MoreMatches for FindLine. from and next are the starts of lines.
func (s *Searcher) MoreLines(dst []nfa.Span, buf []byte, from int) (_ []nfa.Span, next int) {
	c := &s.chooser
	if c.bitwise != nil && s.gap <= denseGap {
		dst, next = s.bitwiseRunner().MoreLines(dst, buf, from)
		c.passed += next - from
		return dst, next
	}
	s.list(buf, from)
	if c.filter != nil { // bit streams find lines at next to no cost for each
		c.paid += hitCost + listedCost*len(s.batch)
		s.direct = s.direct && c.paid <= roundCost
	}
	near := buf[:min(len(buf), from+2*batchSize)] // a long line is left to the caller
	for _, match := range s.batch {
		if match.Start < from {
			continue
		}
		// Where most lines match, the line at from is the one.
		start, length := from, simd.IndexByte(near[from:], s.Terminator)
		if length >= 0 && from+length < match.Start {
			start += simd.LastIndexByte(near[from:match.Start], s.Terminator) + 1
			length = simd.IndexByte(near[start:], s.Terminator)
		}
		if length < 0 {
			break
		}
		from = start + length + 1
		dst = append(dst, nfa.Span{Start: start, End: from})
	}
	return dst, from
}
