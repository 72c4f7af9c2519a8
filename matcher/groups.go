package matcher

import (
	"bytes"
	"sync"

	"adze/matcher/internal/backtrack"
	"adze/matcher/internal/nfa"
	"adze/matcher/internal/syntax"
)

// For the groups of a linear pattern, the backtracker may take so many steps for each byte of the match.
const groupStepsPerByte, spareGroupSteps = 2, 64

func (p *Pattern) prepareGroups(root *syntax.Node, config backtrack.Config) {
	if len(p.groups) == 1 {
		return
	}
	config.AllGroups = true
	if p.perl == nil && !backtrack.Needed(root) {
		p.captures = sync.OnceValue(func() *nfa.Prog { return nfa.Compile(root, nfa.Config{Context: config.Context}) })
	}
	if p.captures == nil || !backtrack.LoopsOnEmpty(root) {
		p.groupProgram = sync.OnceValue(func() *backtrack.Program { return backtrack.Compile(root, config) })
	}
	p.resumes = p.perl != nil && root.Any(func(n *syntax.Node) bool { return n.Op == syntax.Keep || n.Op == syntax.Resume })
}

// A groupFinder is one goroutine's state for finding groups.
type groupFinder struct {
	machine *backtrack.Machine
	vm      *nfa.VM
	slots   []int

	// For findAgain: the text and the match that it was last asked about.
	text       *byte
	head       []byte // a copy of the text's start, which gives away a buffer that was filled anew
	start, end int
}

// findGroups returns the bounds of each group in a match, or -1 for one that took no part.
func (m *Matcher) findGroups(buf []byte, start, end int) []int {
	p, g := m.p, &m.groups
	if g.machine == nil && p.groupProgram != nil {
		g.machine = m.newMachine(p.groupProgram())
	}
	switch {
	case p.resumes:
		return m.slotsIf(m.findAgain(buf, start))
	case p.captures == nil:
		g.machine.Begin(buf, start, perlSteps)
		return m.slotsIf(g.machine.Attempt(start - p.margins.Kept))
	case g.machine != nil:
		g.machine.Begin(buf, start, spareGroupSteps+groupStepsPerByte*int64(end-start))
		if g.machine.Attempt(start) {
			return g.machine.Slots
		}
	}
	if g.vm == nil {
		g.vm, g.slots = nfa.NewVM(p.captures()), make([]int, 2*len(p.groups))
		g.vm.Poll = m.poll
	}
	g.vm.Groups(buf, start, end, g.slots)
	return g.slots
}

// slotsIf returns the backtracker's groups if it has found the match, and else unset ones.
func (m *Matcher) slotsIf(found bool) []int {
	machine := m.groups.machine
	if !found {
		m.noteFailure(machine.Err)
		machine.Begin(nil, 0, 0)
	}
	return machine.Slots
}

// findAgain repeats the searches that led to the match at start. After \K or \G,
// only a search from the end of the match before is sure to find it.
func (m *Matcher) findAgain(buf []byte, start int) (found bool) {
	const headSize = 256
	g, from := &m.groups, 0
	head := buf[:min(len(buf), headSize)]
	if len(buf) > 0 && g.text == &buf[0] && g.start < start && bytes.Equal(g.head, head) {
		from = max(g.end, g.start+1)
	}
	slots := g.machine.Slots
	for g.text = nil; !found; from = max(slots[1], slots[0]+1) {
		if from > len(buf) || !m.backtrack(g.machine, m.p.perl.prefilter(), buf, from) {
			return false
		}
		found = slots[0] >= start
	}
	if len(buf) > 0 {
		g.text, g.head, g.start, g.end = &buf[0], append(g.head[:0], head...), slots[0], slots[1]
	}
	return true
}
