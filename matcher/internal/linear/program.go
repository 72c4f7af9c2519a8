// Package linear searches in time linear in the text. It skips ahead by
// whichever strategy has lately been cheapest, and confirms with the lazy DFA, or
// with the Pike VM where that gives up.
package linear

import (
	"sync"

	"adze/matcher/internal/backtrack"
	"adze/matcher/internal/bitwise"
	"adze/matcher/internal/dfa"
	"adze/matcher/internal/nfa"
	"adze/matcher/internal/prefilter"
	"adze/matcher/internal/syntax"
)

// Config says how a Program is used.
type Config struct {
	nfa.Context
	Terminator byte
	CacheLimit int // bytes for each DFA, or 0 for a default
}

// A Program is a pattern prepared for search. Goroutines may share it. Its
// automata are built when first needed, which for most searches is never.
type Program struct {
	Config
	plans       []prefilter.Plan
	bitwise     func() *bitwise.Program
	bitwisePlan func() *prefilter.Plan // for where matches are wanted, or lines end otherwise
	byteCost    int                    // of the automaton, in nanoseconds
	length      int                    // of every match, or -1
	forward     func() *automaton
	backward    func() *automaton

	backtracker func() *backtrack.Program // nil if it would differ from the automata, or be slow
}

type automaton struct {
	prog    *nfa.Prog
	machine *dfa.Machine
}

// Compile prepares a tree that has no groups and needs no backtracking.
func Compile(root *syntax.Node, config Config) *Program {
	p := &Program{Config: config, plans: prefilter.Plans(root, config.Context), length: -1}
	for i := range p.plans {
		p.plans[i].Build = sync.OnceValue(p.plans[i].Build)
	}
	p.bitwise = sync.OnceValue(func() *bitwise.Program { return bitwise.Compile(root.Core(), config.Terminator) })
	p.bitwisePlan = sync.OnceValue(func() *prefilter.Plan {
		return &prefilter.Plan{
			Scan: p.bitwise().Cost, Lead: prefilter.LeadOf(root),
			Build: func() prefilter.Filter { return bitwise.NewFilter(p.bitwise()) },
		}
	})
	const manyBranches = 500 // whose states are dear to build, and lie far apart
	p.byteCost = 2
	if root.Any(func(n *syntax.Node) bool { return len(n.Subs) > manyBranches }) {
		p.byteCost = 8
	} else if !backtrack.LoopsOnEmpty(root) {
		p.backtracker = sync.OnceValue(func() *backtrack.Program {
			return backtrack.Compile(root, backtrack.Config{Context: config.Context, Groups: 1})
		})
	}
	if least, most := root.Lengths(); least == most {
		p.length = least
	}
	build := func(reverse bool) func() *automaton {
		return sync.OnceValue(func() *automaton {
			prog := nfa.Compile(root, nfa.Config{Context: config.Context, Reverse: reverse})
			return &automaton{prog, dfa.NewMachine(prog)}
		})
	}
	p.forward, p.backward = build(false), build(true)
	return p
}

func (p *Program) newDFA(a *automaton, poll nfa.Poll) *dfa.DFA {
	const least, most, perInst = 4 << 20, 64 << 20, 256
	limit := p.CacheLimit
	if limit == 0 {
		limit = min(max(least, perInst*len(a.prog.Insts)), most)
	}
	d := dfa.New(a.machine, limit)
	d.Poll = poll
	return d
}
