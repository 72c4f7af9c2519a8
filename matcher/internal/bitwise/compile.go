// Package bitwise finds matching lines with one bit for each byte of text, so
// that a machine word takes a pattern over 64 positions at once. It serves the
// patterns that have no rare part to look for.
//
// A stream of marks says where the pattern so far can end. A class moves the
// marks that stand on its members on by one, and a starred class lets them run
// as far as its members reach. At first only ASCII members count: a line with other
// characters that matter is left to the automaton. Where there are many, a second
// program takes over, which knows the blocks of Unicode that the text uses.
package bitwise

import (
	"adze/internal/base/simd"
	"adze/matcher/internal/charset"
	"adze/matcher/internal/prefilter"
	"adze/matcher/internal/syntax"
)

const (
	maxSteps = 160
	maxShift = 63
	maxCount = 1 << 10
)

// The nanoseconds per byte of each kind of step, under AVX-512.
const (
	baseCost     = 0.02
	classifyCost = 0.018
	combineCost  = 0.004
	spreadCost   = 0.006
)

// LeastCost bounds the Cost of any Program that looks at the text.
func LeastCost() float64 { return prefilter.VectorCost(baseCost + classifyCost) }

type kind uint8

const (
	everywhere kind = iota
	classify        // the members of set
	lineEdges       // the newlines, with one before the text and one after it
	combine         // logic of a and b
	spread          // a, run on through b
)

// A ref is the stream of a step, moved on by shift positions.
type ref struct {
	step  int
	shift uint
}

// A step makes one stream.
type step struct {
	kind  kind
	logic simd.Logic
	a, b  ref
	set   charset.Bytes
}

// A Program marks the ends of a pattern's matches. Goroutines may share it.
type Program struct {
	steps     []step
	result    int
	newlines  int                    // the step for the ends of lines
	lines     int                    // the step for the ends of the lines that hold a result
	suspects  int                    // the step for bytes that void the result for their line, or 0
	lateBy    int                    // bytes by which such a mark may follow the start of its character
	loose     bool                   // it may mark too much
	forBlocks func(*blocks) *Program // may be nil, or return nil
	Cost      float64
}

type compiler struct {
	*Program
	known      map[step]int
	wide       charset.Bytes
	fuel       int
	blocks     *blocks // nil for a program that knows only ASCII
	exceptions ref     // the known characters that a look takes for what they are not
	terminator byte
}

// Compile returns the program for a tree without groups, or nil if the tree is
// too large. A Runner needs its matches to lie within lines that end in a
// newline; a Filter takes any, and a terminator that also counts as a line's end.
func Compile(root *syntax.Node, terminator byte) *Program {
	p := compile(root, terminator, nil)
	seesBytes := func(n *syntax.Node) bool { return n.Bytes || n.Op == syntax.Assert && n.Look&syntax.ASCII != 0 }
	if p != nil && !root.Any(seesBytes) {
		p.forBlocks = func(known *blocks) *Program { return compile(root, terminator, known) }
	}
	return p
}

func compile(root *syntax.Node, terminator byte, known *blocks) *Program {
	c := compiler{
		Program: &Program{steps: []step{{}}, Cost: baseCost}, known: map[step]int{},
		fuel: 4 * maxSteps, blocks: known, exceptions: nothing, terminator: terminator,
	}
	c.result = c.settle(c.node(root, ref{})).step
	if c.spent() {
		return nil
	}
	cost, newlines := prefilter.VectorCost(c.Cost), c.lineLook(syntax.EndLine)
	reach := c.emit(step{kind: spread, a: ref{step: c.result}, b: c.logic(simd.Xor, newlines, ref{})})
	c.newlines, c.lines, c.Cost = newlines.step, c.logic(simd.And, reach, newlines).step, cost
	if known != nil {
		c.suspects, c.lateBy = c.or(c.unknown(), c.exceptions).step, 2
	} else if c.wide != (charset.Bytes{}) {
		c.suspects, c.steps = len(c.steps), append(c.steps, step{kind: classify, set: c.wide})
	}
	return c.Program
}

func (c *compiler) spent() bool {
	if c.blocks != nil {
		return c.fuel < 0 || len(c.steps) > 2*maxSteps
	}
	return c.fuel < 0 || len(c.steps) > maxSteps
}

func (c *compiler) emit(s step) ref {
	index, ok := c.known[s]
	if !ok {
		index, c.steps = len(c.steps), append(c.steps, s)
		c.known[s] = index
		c.Cost += [...]float64{classify: classifyCost, lineEdges: classifyCost, combine: combineCost, spread: spreadCost}[s.kind]
	}
	return ref{step: index}
}

func (c *compiler) logic(logic simd.Logic, a, b ref) ref {
	switch {
	case logic == simd.And && a == ref{}:
		return b
	case logic == simd.Or && a == ref{}:
		return a
	}
	return c.emit(step{kind: combine, logic: logic, a: a, b: b})
}

// settle returns r as a stream of its own.
func (c *compiler) settle(r ref) ref {
	if r.shift == 0 {
		return r
	}
	return c.logic(simd.Or, r, r)
}

func (c *compiler) shift(r ref, by int) ref {
	for r.step != 0 && by > 0 {
		if r.shift == maxShift {
			r = c.settle(r)
		}
		now := min(by, maxShift-int(r.shift))
		r.shift, by = r.shift+uint(now), by-now
	}
	return r
}

func (c *compiler) class(set charset.Bytes) ref { return c.emit(step{kind: classify, set: set}) }

// run marks the positions that follow n members of set in a row.
func (c *compiler) run(set charset.Bytes, n int) ref {
	if n == 1 {
		return c.shift(c.class(set), 1)
	}
	half := c.run(set, (n+1)/2)
	return c.logic(simd.And, half, c.shift(half, n/2))
}

// pass moves marks over n members of set.
func (c *compiler) pass(marks ref, set charset.Bytes, n int) ref {
	if n == 0 {
		return marks
	}
	return c.logic(simd.And, c.shift(marks, n), c.run(set, n))
}

func (c *compiler) star(marks ref, set charset.Bytes) ref {
	if marks == (ref{}) {
		return marks
	}
	return c.spread(marks, c.class(set))
}

// spread lets marks run on through the positions of another stream.
func (c *compiler) spread(marks, through ref) ref {
	if marks == (ref{}) {
		return marks
	}
	return c.emit(step{kind: spread, a: c.settle(marks), b: through})
}
