package backtrack

import (
	"cmp"
	"slices"

	"adze/matcher/internal/nfa"
	"adze/matcher/internal/prefilter"
	"adze/matcher/internal/syntax"
)

// A Prefilter finds the stretches of a text in which a match of a pattern may start. Goroutines may share it.
type Prefilter struct {
	filter prefilter.Filter
	lead   prefilter.Lead
	behind int // bytes before the start of a match that the filter takes as part of it
}

// NewPrefilter returns the Prefilter for root, or nil if no part of it looks rare.
// anything matches whatever byte a match may hold.
func NewPrefilter(root, anything *syntax.Node, context nfa.Context) *Prefilter {
	const maxCost = 0.5 // nanoseconds for each byte
	items := root.Items()
	behind, fixed := lookLength(items[0], true)
	if !fixed {
		items = slices.Insert(slices.Clone(items), 0, &syntax.Node{}) // so that a look-behind is at no edge
	}
	plans := prefilter.Plans(newRelaxer(anything).relax(consumeEdges(items)), context)
	if len(plans) == 0 {
		return nil
	}
	cost := func(p prefilter.Plan) float64 { return p.Scan + p.FalsePositives + p.Chance*prefilter.MissCost }
	best := slices.MinFunc(plans, func(a, b prefilter.Plan) int { return cmp.Compare(cost(a), cost(b)) })
	if cost(best) > maxCost {
		return nil
	}
	return &Prefilter{best.Build(), best.Lead, behind}
}

// Find is Search from at to the end of the text, with the help of p, which may be nil.
func (m *Machine) Find(p *Prefilter, at int, stepsPerByte int64) nfa.Outcome {
	text := m.text
	for p != nil && !m.atLine && !m.atOrigin && at <= len(text) {
		floor := max(at-p.behind, 0)
		pos, verdict := prefilter.Next(p.filter, text, floor, m.Poll)
		for pos >= 0 && verdict <= prefilter.Miss && m.step() {
			m.limit++ // a false alarm is no backtracking
			pos, verdict = prefilter.Next(p.filter, text, pos+1, m.Poll)
		}
		if pos < 0 {
			return nfa.None
		}
		start := max(p.lead.Start(text, floor, pos)+p.behind, at)
		m.limit += stepsPerByte * int64(start-at)
		next, outcome := m.Search(start, pos+p.behind, stepsPerByte)
		if outcome != nfa.Idle {
			return outcome
		}
		if !m.step() {
			return nfa.GaveUp
		}
		at = next
	}
	for {
		const stretch = 1 << 20
		next, outcome := m.Search(at, at+stretch, stepsPerByte)
		if outcome != nfa.Idle {
			return outcome
		}
		m.Poll.Call()
		at = next
	}
}
