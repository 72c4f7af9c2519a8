package linear

import (
	"adze/matcher/internal/backtrack"
	"adze/matcher/internal/bitwise"
	"adze/matcher/internal/dfa"
	"adze/matcher/internal/nfa"
	"adze/matcher/internal/prefilter"
)

const stretch = 32 << 10 // that the automaton takes alone before the strategies are compared

// A Searcher is one goroutine's state for a Program.
type Searcher struct {
	*Program
	Poll nfa.Poll // may be nil; set it before the first search

	lines             bool // only the lines that match are wanted
	chooser           chooser
	runner            *bitwise.Runner
	forward, backward *dfa.DFA
	vm                *nfa.VM
	text              []byte // of the last Find
	hopeful           bool   // the last alarm was true, and its start was wanted
	direct            bool   // the filter has lately given exact answers, and no false positives
	resting           int    // bytes until the DFA is used again

	machine *backtrack.Machine
	turn    int64 // its steps until the DFA is used again
	credit  int64 // the steps that it may take beyond its allowance for each byte

	// What a search has found: the match's end, and its start, or a bound for that.
	start, end int
	exact      bool

	filtered bool       // the filter found the last match by itself
	paused   int        // matches until tryEachStart may try again
	gap      int        // bytes that were lately passed for each match
	batch    []nfa.Span // see list
	found    []nfa.Span // lines, for CountLines
}

// NewSearcher returns a Searcher for Find.
func NewSearcher(p *Program) *Searcher { return &Searcher{Program: p, chooser: newChooser(p, false)} }

// NewLineSearcher returns a Searcher for FindLine and CountLines. No match of p holds its Terminator.
func NewLineSearcher(p *Program) *Searcher {
	return &Searcher{Program: p, lines: true, chooser: newChooser(p, true)}
}

// Find returns the leftmost-first match from from on. Unless from is 0, a buf
// in the same place and of the same length as the last counts as unchanged.
func (s *Searcher) Find(buf []byte, from int) (start, end int, ok bool) {
	if s.forward != nil && (from == 0 || len(buf) != len(s.text) || &buf[0] != &s.text[0]) {
		s.forward.Forget()
		s.text = buf
	}
	if s.direct {
		start, end = s.shortcut(buf, from)
		if s.direct {
			return start, end, start >= 0
		}
	}
	if !s.search(buf, from) {
		return 0, 0, false
	}
	start = s.matchStart(buf)
	s.gap = start - from
	return start, s.end, true
}

// matchStart returns the start of the match that search has found.
func (s *Searcher) matchStart(buf []byte) int {
	switch {
	case s.exact:
		return s.start
	case s.length >= 0:
		return s.end - s.length
	}
	if s.backward == nil {
		s.backward = s.newDFA(s.Program.backward(), s.Poll)
	}
	if start, ok := s.backward.Start(buf, s.start, s.end); ok {
		return start
	}
	s.simulate(buf, s.start, s.end)
	return s.start
}

// shortcut asks the filter alone, for as long as that needs no help.
func (s *Searcher) shortcut(buf []byte, from int) (start, end int) {
	c := &s.chooser
	start, end = prefilter.Next(c.filter, buf, from, s.Poll)
	if start < 0 {
		c.passed += len(buf) - from
	} else if s.direct = end >= 0 && c.paid <= roundCost; s.direct {
		c.passed += end - from
		s.gap = end - from
	}
	return start, end
}

func (s *Searcher) search(buf []byte, at int) bool {
	s.filtered = false
	for c := &s.chooser; ; {
		if c.due() {
			s.Poll.Call()
			c.review()
		}
		var outcome nfa.Outcome
		from := at
		switch {
		case c.filter != nil:
			at, outcome = s.filter(buf, at)
		case c.bitwise != nil:
			at, outcome = s.mark(buf, at)
		default:
			at, outcome = s.run(buf, at, at+stretch)
			if outcome == nfa.Found && !s.lines {
				c.paid += 2*confirmCost + s.byteCost*min(at-from, confirmCost) // for the way back
			}
		}
		c.passed += at - from
		if outcome != nfa.Idle {
			return outcome == nfa.Found
		}
	}
}

// filter searches by the prefilter until a review is due. Like the other strategies
// it returns how far it got; if it is Idle, no match starts before that.
func (s *Searcher) filter(buf []byte, floor int) (int, nfa.Outcome) {
	c := &s.chooser
	for at := floor; ; {
		pos, end := prefilter.Next(c.filter, buf, at, s.Poll)
		switch {
		case pos < 0:
			return len(buf), nfa.None
		case end >= 0:
			s.start, s.end, s.exact = pos, end, true
			s.direct, s.filtered, s.gap = c.paid == 0, true, end-floor
			return end, nfa.Found
		case end <= prefilter.Miss:
			at = pos + 1
			c.paid += prefilter.MissCost * (prefilter.Maybe - end)
			if c.paid <= roundCost {
				continue
			}
			if c.plan.Lead.Most == 0 {
				return at, nfa.Idle
			}
			// The next strategy starts afresh, so matches that began before pos are settled first.
		}
		next, outcome := s.check(buf, floor, pos)
		if outcome != nfa.Idle || c.due() {
			return next, outcome
		}
		floor, at = next, next
	}
}

// check settles the matches from floor on that the filter's alarm at pos may belong to.
func (s *Searcher) check(buf []byte, floor, pos int) (int, nfa.Outcome) {
	lead := &s.chooser.plan.Lead
	start := lead.Start(buf, floor, pos)
	if s.hopeful && s.resting == 0 && s.turn <= 0 && s.length < 0 {
		// A match most likely starts right there, which spares the search backwards.
		end, outcome := s.forwardDFA().Anchored(buf, start)
		s.chooser.paid += confirmCost
		if outcome == nfa.Found { // the match itself costs every strategy the same
			s.start, s.end, s.exact = start, end, true
			return end, outcome
		}
		s.chooser.paid += s.byteCost * (end - start)
		if s.forward.Overspent() {
			s.turn = stepsInTurn
		}
	}
	next, outcome := s.confirm(buf, start, pos)
	s.hopeful = !s.lines && outcome == nfa.Found
	return next, outcome
}

func (s *Searcher) forwardDFA() *dfa.DFA {
	if s.forward == nil {
		s.forward = s.newDFA(s.Program.forward(), s.Poll)
		s.forward.Thrifty = s.backtracker != nil
	}
	return s.forward
}

// confirm is run, at the cost of the strategy that gave the candidate.
func (s *Searcher) confirm(buf []byte, at, pass int) (int, nfa.Outcome) {
	next, outcome := s.run(buf, at, pass)
	s.chooser.paid += confirmCost + s.byteCost*(next-at)
	return next, outcome
}
