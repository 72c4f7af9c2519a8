package prefilter

import (
	"cmp"
	"slices"

	"adze/internal/base/simd"
	"adze/matcher/internal/syntax"
)

const (
	maxFactors = 3    // kept for the search to choose from
	maxStarts  = 12   // tried in one sequence
	maxChance  = 0.99 // beyond which a factor tells nothing
)

// A factor is a set of rows, one of which every match holds after its lead.
type factor struct {
	rows   []row
	lead   Lead
	whole  bool    // the rows start the match
	chance float64 // that one of them stands at a given position
}

// bestFactors returns the factors of n that look rarest.
func bestFactors(n *syntax.Node) []factor {
	factors := (&speller{fuel: 20000}).factors(n)
	return factors[:min(len(factors), maxFactors)]
}

// factors returns those of n, the best first.
func (s *speller) factors(n *syntax.Node) (found []factor) {
	add := func(rows []row, lead Lead, whole bool) {
		f := factor{rows, lead, whole, 0}
		for i := range rows {
			f.chance += rows[i].chance()
		}
		if f.chance < maxChance || whole && !slices.ContainsFunc(rows, func(r row) bool { return len(r.places) == 0 }) {
			found = append(found, f)
		}
	}
	items := n.Items()
	add(s.spell(items), Lead{}, true)
	var lead Lead
	for i, starts := 0, 0; i < len(items) && starts < maxStarts && s.fuel > 0; i++ {
		item := items[i]
		if inner, ok := s.inner(item); ok {
			add(inner.rows, lead.then(inner.lead), false)
		}
		lead = lead.then(LeadOf(item))
		if least, most := item.Lengths(); i+1 == len(items) || least == most && item.Op != syntax.Alternate {
			continue // the rows so far run on through it
		}
		starts++
		add(s.spell(items[i+1:]), lead, false)
		if item.Op == syntax.Repeat && item.Min > 0 && item.Min < item.Max && !item.Subs[0].IsWide() {
			last := syntax.NewRepeat(item.Subs[0], item.Min, item.Min, false)
			add(s.spell(append([]*syntax.Node{last}, items[i+1:]...)), lead, false)
		}
	}
	slices.SortStableFunc(found, func(a, b factor) int { return cmp.Compare(a.rank(), b.rank()) })
	return found
}

// isExact reports whether r, a row of f, spells whole matches and nothing else.
func (f *factor) isExact(r *row) bool { return f.whole && !r.closed && !r.loose }

// rank favours the factor that may spare the automaton, and few rows where all are rare.
func (f *factor) rank() float64 {
	rank := f.chance + 1e-7*float64(len(f.rows))
	if f.whole {
		return rank / 4
	}
	return rank
}

// inner returns a factor from inside a group.
func (s *speller) inner(n *syntax.Node) (all factor, ok bool) {
	if n.Op != syntax.Alternate && (n.Op != syntax.Repeat || n.Min == 0) || len(n.Subs) > maxRows {
		return all, false
	}
	for _, sub := range n.Subs {
		if sub.Op != syntax.Literal && sub.Op != syntax.Class {
			ok = true // else the rows that run through n say as much
		}
	}
	for i := 0; ok && i < len(n.Subs); i++ {
		factors := s.factors(n.Subs[i])
		if len(factors) == 0 {
			return all, false
		}
		all.rows, all.lead = append(all.rows, factors[0].rows...), all.lead.or(factors[0].lead)
	}
	return all, ok && len(all.rows) <= maxRows
}

// chance guesses how often the rarest places of r, as many as a kernel can probe, all fit.
func (r *row) chance() float64 {
	var buffer [maxReach]float64
	chances := buffer[:min(len(r.places), maxReach)]
	for i := range chances {
		chances[i] = chance(&r.places[i])
	}
	slices.Sort(chances)
	product := 1.0
	for _, c := range chances[:min(len(chances), simd.MaxProbes)] {
		product *= c
	}
	return product
}
