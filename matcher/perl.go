package matcher

// This file searches for the patterns that need backtracking.

import (
	"bytes"
	"errors"
	"sync"
	"time"

	"adze/internal/base/fault"
	"adze/matcher/internal/backtrack"
	"adze/matcher/internal/nfa"
	"adze/matcher/internal/syntax"
)

// The search for one match may take perlSteps, which is a few seconds, and
// perlStepsPerByte for each byte that it passes. The first is a variable for the tests' sake.
var perlSteps int64 = 200_000_000

const perlStepsPerByte = 64

type perlProgram struct {
	program   func() *backtrack.Program
	prefilter func() *backtrack.Prefilter
}

// preparePerl sets up the backtracker, and the linear patterns that pick the lines for it.
func (p *Pattern) preparePerl(src *source, root *syntax.Node, config backtrack.Config) {
	anyByte := src.anyByte()
	p.perl = &perlProgram{
		program:   sync.OnceValue(func() *backtrack.Program { return backtrack.Compile(root, config) }),
		prefilter: sync.OnceValue(func() *backtrack.Prefilter { return backtrack.NewPrefilter(root, anyByte, config.Context) }),
	}
	p.required, p.decisive = backtrack.Relax(root, anyByte)
	if p.decisive || src.Multiline || src.NullData || src.CRLF {
		return
	}
	if wanted, unwanted := backtrack.Conditions(root); wanted != nil {
		p.required, p.vetoes, p.decisive = wanted, unwanted, true
	}
}

// A perlSearcher is one goroutine's state for a perlProgram.
type perlSearcher struct {
	machine   *backtrack.Machine
	prefilter *backtrack.Prefilter

	// A copy of the line that was last confirmed, and its first match, which is usually asked for next.
	line       []byte
	start, end int
}

func (s *perlSearcher) remember(line []byte, start, end int) {
	const longest = 64 << 10
	if len(line) <= longest {
		s.line, s.start, s.end = append(s.line[:0], line...), start, end
	}
}

func (m *Matcher) findPerl(buf []byte, from int) (start, end int, ok bool) {
	if m.err != nil {
		return 0, 0, false
	}
	if m.p.spans && from == 0 { // most texts of a tree fail this quick test
		if _, _, ok = m.findLinear(buf, 0); !ok {
			return 0, 0, false
		}
	}
	if m.perl == nil {
		m.perl = &perlSearcher{machine: m.newMachine(m.p.perl.program()), prefilter: m.p.perl.prefilter()}
	}
	s := m.perl
	if from == 0 && len(buf) > 0 && bytes.Equal(buf, s.line) {
		return s.start, s.end, true
	}
	ok = m.backtrack(s.machine, s.prefilter, buf, from)
	return s.machine.Slots[0], s.machine.Slots[1], ok
}

func (m *Matcher) newMachine(p *backtrack.Program) *backtrack.Machine {
	machine := backtrack.NewMachine(p)
	machine.Poll = m.poll
	if deadline := m.p.opts.Deadline; !deadline.IsZero() {
		machine.Expired = func() bool { return time.Now().After(deadline) }
	}
	return machine
}

// backtrack reports whether machine finds a match from from on, and notes why if it gives up.
func (m *Matcher) backtrack(machine *backtrack.Machine, prefilter *backtrack.Prefilter, buf []byte, from int) bool {
	machine.Begin(buf, from, perlSteps)
	outcome := machine.Find(prefilter, from, perlStepsPerByte)
	m.noteFailure(machine.Err)
	return outcome == nfa.Found
}

func (m *Matcher) noteFailure(err error) {
	const advice = "simplify it, or drop its look-around and back-references so that it runs in linear time"
	switch {
	case err == nil || m.err != nil:
	case errors.Is(err, backtrack.ErrExpired):
		m.err = fault.New(fault.Timeout, "the search timed out, so its results are incomplete")
	case errors.Is(err, backtrack.ErrStack):
		m.err = fault.New(fault.TooLarge, "the pattern needs too much memory to backtrack; %s", advice)
	default:
		m.err = fault.New(fault.Timeout, "the pattern backtracked for more than %d million steps on one match; %s", perlSteps/1e6, advice)
	}
}
