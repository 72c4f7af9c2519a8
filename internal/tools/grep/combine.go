package grep

import (
	"cmp"
	"slices"

	"adze/internal/base/fault"
	"adze/internal/engine/search"
	"adze/matcher"
)

// Combining holds what else a matching line must, or must not, match.
type Combining struct {
	And []Term `json:"and,omitempty"`
	Not []Term `json:"not,omitempty"`
}

// A Term is the pattern of an --and or a --not. As in git grep, it binds tighter than the choice between several patterns.
type Term struct {
	Pattern string `json:"pattern"`
	Of      int    `json:"of,omitempty"` // which of Matching.Pattern it narrows, counted from 1; 0 is every pattern
}

func (c *Combining) any() bool { return c.And != nil || c.Not != nil }

// combine settles the clauses that a line is tested against, once the search's own pattern has found it.
func (g *plan) combine() error {
	req := &g.req
	switch {
	case !req.any() && req.SkipLines == "":
		return nil
	case !req.any() || len(g.patterns) == 1:
		return g.addClause(nil, func(Term) bool { return true })
	}
	for i := range req.Pattern {
		if err := g.addClause(g.patterns[i:i+1], func(t Term) bool { return t.Of == 0 || t.Of == i+1 }); err != nil {
			return err
		}
	}
	if fromFiles := g.patterns[len(req.Pattern):]; len(fromFiles) > 0 {
		return g.addClause(fromFiles, func(t Term) bool { return t.Of == 0 })
	}
	return nil
}

// addClause adds one for the lines that match some pattern of head, and the terms that apply. A nil head is the search's own.
func (g *plan) addClause(head []string, applies func(Term) bool) error {
	var clause search.Clause
	var failure error
	add := func(to *[]*matcher.Pattern, patterns []string, opts matcher.Options) {
		pattern, err := matcher.Compile(patterns, opts)
		if err == nil && (pattern.SpansLines() || g.search.Pattern.SpansLines()) {
			err = fault.New(fault.Invalid, "patterns are combined line by line, so none of them can span lines; drop --multiline")
		}
		*to, failure = append(*to, pattern), cmp.Or(failure, err)
	}
	if head != nil {
		add(&clause.All, head, g.matching)
	}
	for i, term := range slices.Concat(g.req.And, g.req.Not) {
		switch {
		case !applies(term):
		case i < len(g.req.And):
			add(&clause.All, []string{term.Pattern}, g.matching)
		default:
			add(&clause.None, []string{term.Pattern}, g.matching)
		}
	}
	if g.req.SkipLines != "" {
		add(&clause.None, []string{g.req.SkipLines}, matcher.Options{
			Case: g.matching.Case, CRLF: g.matching.CRLF, Engine: cmp.Or(g.matching.Engine, matcher.EngineAuto),
		})
	}
	g.search.Clauses = append(g.search.Clauses, clause)
	return failure
}

// markTerms lets the matches of --and count as matches too, where those are shown, as git grep does.
func (g *plan) markTerms() {
	req, s := &g.req, &g.search
	if req.And == nil || !s.Spans || req.Replace != nil || req.In != "" || req.SmartCase || req.Format != "" || len(s.Clauses) == 0 {
		return
	}
	patterns := slices.Clone(g.patterns)
	for _, term := range req.And {
		patterns = append(patterns, term.Pattern)
	}
	if all, err := matcher.Compile(patterns, g.matching); err == nil { // else they cannot be one pattern, and only marks are lost
		for i := range s.Clauses {
			s.Clauses[i].All = append(s.Clauses[i].All, s.Pattern)
		}
		s.Pattern = all
	}
}

// needs returns what a file must contain to hold a matching line, or nil if nothing is known.
func (g *plan) needs() *matcher.Query {
	var clauses []*matcher.Query
	for _, clause := range g.search.Clauses {
		var all []*matcher.Query
		for _, pattern := range clause.All {
			all = append(all, pattern.Needs())
		}
		clauses = append(clauses, matcher.AllOf(all))
	}
	return matcher.AllOf([]*matcher.Query{g.search.Pattern.Needs(), matcher.AnyOf(clauses)})
}
