package linear

import (
	"slices"

	"adze/matcher/internal/bitwise"
	"adze/matcher/internal/prefilter"
)

// Costs are in nanoseconds. They are counted, not timed, so a search always takes the same course.
const (
	hitCost     = 30 // for finding a line, where counting it is enough
	listedCost  = 12 // likewise in a batch
	confirmCost = 35 // for starting the automaton

	roundCost  = 8_000     // of false positives, after which the strategies are compared again
	roundBytes = 256 << 10 // likewise of text
	priorBytes = 2 << 10   // the weight of a plan's guess
	memory     = 3e6       // of searching, over which a strategy's bad record fades
)

// A strategy is a means to get through text that does not match: a prefilter, the
// bitwise runner or, with neither, the automaton alone.
type strategy struct {
	plan    *prefilter.Plan
	filter  prefilter.Filter
	lister  prefilter.Lister // filter, if it is one and finds the starts of matches
	bitwise *bitwise.Program
	scan    float64 // its cost per byte

	falsePositives, bytes float64 // its record: the cost of its false positives, over so much text
}

func (w *strategy) cost() float64 { return w.scan + w.falsePositives/w.bytes }

// A chooser keeps to the strategy that costs least on the text at hand. No table
// knows which of "struct" and "inode" is rarer, or that the text is Greek, or DNA.
type chooser struct {
	*strategy
	strategies   []strategy
	missing      func() (strategy, bool) // see complete
	passed, paid int                     // bytes and cost of false positives in this round
}

func newChooser(p *Program, lines bool) chooser {
	c := chooser{strategies: make([]strategy, 0, len(p.plans)+2)}
	for i := range p.plans {
		plan := &p.plans[i]
		c.strategies = append(c.strategies, strategy{plan: plan, scan: plan.Scan, falsePositives: plan.FalsePositives * priorBytes, bytes: priorBytes})
	}
	c.strategies = append(c.strategies, strategy{scan: float64(p.byteCost), bytes: priorBytes})
	c.missing = func() (strategy, bool) { return p.bitwiseStrategy(lines) }
	// Most searches are over before the first review, so they never compile what could not win at first.
	if !slices.ContainsFunc(c.strategies, func(w strategy) bool { return w.cost() < bitwise.LeastCost() }) {
		c.complete()
	}
	c.choose()
	return c
}

func (p *Program) bitwiseStrategy(lines bool) (w strategy, ok bool) {
	program := p.bitwise()
	switch {
	case program == nil:
		return w, false
	case lines && p.Terminator == '\n':
		return strategy{bitwise: program, scan: program.Cost, bytes: priorBytes}, true
	}
	return strategy{plan: p.bitwisePlan(), scan: program.Cost, bytes: priorBytes}, true
}

// complete adds the bit streams to the strategies, whose slice has room for them.
func (c *chooser) complete() {
	if c.missing == nil {
		return
	}
	if w, ok := c.missing(); ok {
		c.strategies = append(c.strategies, w)
	}
	c.missing = nil
}

func (c *chooser) choose() {
	if c.strategy == nil {
		c.strategy = &c.strategies[0]
	}
	for i := range c.strategies {
		if c.strategies[i].cost() < c.cost() {
			c.strategy = &c.strategies[i]
		}
	}
	if c.plan != nil && c.filter == nil {
		c.filter = c.plan.Build()
		if c.plan.Lead.Most == 0 {
			c.lister, _ = c.filter.(prefilter.Lister)
		}
	}
}

func (c *chooser) due() bool { return c.paid > roundCost || c.passed > roundBytes }

// review ends a round. The records of idle strategies fade, so that they get another try.
func (c *chooser) review() {
	const kept = 0.85
	spent := c.scan*float64(c.passed) + float64(c.paid)
	for i := range c.strategies {
		if w := &c.strategies[i]; w != c.strategy {
			w.falsePositives /= 1 + spent/memory
		}
	}
	c.falsePositives, c.bytes = kept*c.falsePositives+float64(c.paid), kept*c.bytes+float64(c.passed)+1
	c.passed, c.paid = 0, 0
	c.complete()
	c.choose()
}
