// Package prefilter skips the text in which a pattern cannot match, by looking
// for a part that every match holds. For plain patterns that part is the whole
// match, and no automaton has to run.
package prefilter

import (
	"unicode/utf8"

	"adze/internal/base/simd"
	"adze/matcher/internal/charset"
	"adze/matcher/internal/nfa"
	"adze/matcher/internal/syntax"
)

// A Filter finds the places worth a closer look.
type Filter interface {
	// Next returns the first such place from at on, or -1. With it comes the end
	// of the leftmost-first match if that starts there, or else a verdict.
	Next(buf []byte, at int) (pos, end int)
}

// The verdicts. Those below Miss stand for as many more of them.
const (
	Maybe = -1 - iota // an automaton must decide
	Miss              // a false alarm
)

// MissCost is the nanoseconds that a false alarm takes.
const MissCost = 18

// A Plan is one way to filter, with guesses at its nanoseconds per byte of text.
type Plan struct {
	Scan           float64 // for passing the text
	FalsePositives float64 // for the false ones
	Chance         float64 // that a position holds what it looks for
	Lead           Lead
	Build          func() Filter
}

// Plans returns the ways to filter for a tree that has no groups. Goroutines may share their Filters.
func Plans(root *syntax.Node, context nfa.Context) []Plan {
	edges, body := splitEdges(root, context)
	plans, enough := dictionaryPlans(body, edges)
	if enough {
		return plans
	}
	plans = append(plans, runPlans(body, edges)...)
	for _, f := range bestFactors(body) {
		plans = append(plans, f.plans(edges)...)
	}
	return plans
}

// VectorCost scales the cost of a kernel from AVX-512 to this processor.
func VectorCost(nanos float64) float64 {
	if simd.Lanes() == 1 {
		return 25 * nanos
	}
	return nanos * (0.3 + 0.7*64/float64(simd.Lanes()))
}

// A Lead describes what a match may hold before the place that a Filter reports.
type Lead struct {
	Bytes charset.Bytes
	Most  int
}

// LeadOf returns the Lead of a place that may lie anywhere in a match of n.
func LeadOf(n *syntax.Node) Lead {
	_, most := n.Lengths()
	return Lead{n.Alphabet(), most}
}

func (l Lead) then(next Lead) Lead {
	return Lead{l.Bytes.Union(next.Bytes), int(min(int64(l.Most)+int64(next.Most), syntax.Unbounded))}
}

func (l Lead) or(other Lead) Lead { return Lead{l.Bytes.Union(other.Bytes), max(l.Most, other.Most)} }

// Start returns a character's start, from floor on, before which no match that reaches pos begins.
func (l *Lead) Start(buf []byte, floor, pos int) int {
	pos = l.Bytes.SkipBack(buf, max(floor, pos-l.Most), pos)
	for back := 1; back < utf8.UTFMax && pos > floor && pos < len(buf) && !utf8.RuneStart(buf[pos]); back++ {
		pos--
	}
	return pos
}
