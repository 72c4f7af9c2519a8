package linear

// This file holds the engines that take over from the DFA.

import (
	"adze/internal/base/simd"
	"adze/matcher/internal/backtrack"
	"adze/matcher/internal/nfa"
)

const (
	respite = 1 << 20 // bytes that the VM takes after the DFA's cache has thrashed

	// The backtracker's turn lasts about four times as long as the DFA has spent on building states.
	stepsInTurn = 100_000

	// It may take so many steps, and then so many for each byte. That keeps the search linear.
	spareSteps, stepsPerByte = 50_000, 8
)

// run takes an automaton from at until it has matched, or is idle beyond pass.
func (s *Searcher) run(buf []byte, at, pass int) (int, nfa.Outcome) {
	for {
		var outcome nfa.Outcome
		switch {
		case s.turn > 0:
			at, outcome = s.backtrack(buf, at, pass)
		case s.resting > 0:
			return s.simulate(buf, at, pass)
		default:
			pos, found := s.forwardDFA().Search(buf, at, pass, s.lines)
			if found != nfa.GaveUp {
				s.start, s.end, s.exact = at, pos, false
				return pos, found
			}
			at, outcome = s.takeOver(buf, at, pos)
		}
		if outcome != nfa.Idle || at > pass {
			return at, outcome
		}
	}
}

// takeOver settles the matches that start from at up to pos, where the DFA gave up.
func (s *Searcher) takeOver(buf []byte, at, pos int) (int, nfa.Outcome) {
	if s.lines {
		at += simd.LastIndexByte(buf[at:pos], s.Terminator) + 1
	}
	if s.forward.Thrashed() {
		s.resting = respite
	}
	if s.forward.Overspent() {
		s.turn = stepsInTurn
		return s.backtrack(buf, at, pos)
	}
	return s.simulate(buf, at, pos)
}

// backtrack is run by the backtracker. That needs no states, so it suits patterns such as
// a.{0,90}b.{0,90}c, whose DFA has too many. Once it has run out of steps it is not tried again.
func (s *Searcher) backtrack(buf []byte, at, pass int) (int, nfa.Outcome) {
	if s.machine == nil {
		s.machine, s.credit = backtrack.NewMachine(s.backtracker()), spareSteps
	}
	m := s.machine
	m.Poll = s.Poll
	m.Begin(buf, at, s.credit)
	before := m.Steps
	pos, outcome := m.Search(at, pass, stepsPerByte)
	if outcome == nfa.GaveUp {
		s.turn, s.forwardDFA().Thrifty = 0, false
		return s.simulate(buf, pos, pos)
	}
	if outcome == nfa.Found {
		s.start, s.end, s.exact = m.Slots[0], m.Slots[1], true
		pos = s.end
	}
	spent := m.Steps - before + 1
	s.turn -= spent
	s.credit = min(s.credit-spent+stepsPerByte*int64(pos-at), spareSteps)
	return pos, outcome
}

// simulate is run by the VM.
func (s *Searcher) simulate(buf []byte, at, pass int) (int, nfa.Outcome) {
	if s.vm == nil {
		s.vm = nfa.NewVM(s.Program.forward().prog)
	}
	s.vm.Poll = s.Poll
	var slots [2]int
	pos, outcome := s.vm.Search(buf, at, pass, s.lines, slots[:])
	if outcome == nfa.None {
		pos = len(buf)
	}
	s.start, s.end, s.exact = slots[0], slots[1], true
	s.resting -= min(s.resting, pos-at+1)
	return pos, outcome
}
