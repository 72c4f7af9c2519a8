package grep

import (
	"bytes"
	"slices"

	"adze/internal/engine/search"
	"adze/internal/engine/structure"
	"adze/internal/tool"
)

// A hitReporter feeds a sink the hits of one file with their context, as git grep -p and -W print them.
type hitReporter struct {
	*codeSearcher
	starts  []int // of each line, and then the end of the text
	shown   int   // the last line that the sink has got
	heading int   // the line of the definition that the last hit was in
	stopped bool

	symbols []structure.Symbol // those that start after the last hit
	around  []structure.Symbol // those that it is in
}

func (c *codeSearcher) report(lang *structure.Language) {
	r := hitReporter{codeSearcher: c, starts: []int{0}}
	for line := range bytes.Lines(c.text) {
		r.starts = append(r.starts, r.starts[len(r.starts)-1]+len(line))
	}
	if c.req.showsFunctions() {
		r.symbols = lang.Symbols(c.text)
	}
	before, after, owed := c.req.Before, c.req.After, 0
	if c.req.Passthru {
		before, after, owed = tool.Unlimited, tool.Unlimited, tool.Unlimited
	}
	before, after = min(before, len(r.starts)), min(after, len(r.starts))
	for i := range c.hits {
		hit := &c.hits[i]
		number, last := int(hit.Number), int(lastLineOf(hit))
		r.giveContext(r.shown+1, min(owed, number-1), 0)
		from, heading := number-before, 0
		owed = max(owed, last+after)
		if s, ok := r.definitionAt(number); ok {
			heading = s.Line
			if c.req.FunctionContext {
				from, owed = min(from, s.StartLine), max(owed, s.EndLine)
			}
		}
		r.giveHeading(heading, from)
		r.giveContext(max(from, r.shown+1), number-1, heading)
		r.give(hit, last)
		if r.stopped {
			return
		}
	}
	r.giveContext(r.shown+1, owed, 0)
}

// definitionAt returns the innermost function that a line is in, or else the innermost other definition.
// Lines must be asked about in order.
func (r *hitReporter) definitionAt(line int) (structure.Symbol, bool) {
	for len(r.symbols) > 0 && r.symbols[0].StartLine <= line {
		if s := r.symbols[0]; s.EndLine >= line && (s.Kind != structure.Module || s.Extension) {
			r.around = append(r.around, s)
		}
		r.symbols = r.symbols[1:]
	}
	r.around = slices.DeleteFunc(r.around, func(s structure.Symbol) bool { return s.EndLine < line })
	var best structure.Symbol
	for _, s := range r.around {
		isShownAsHit := s.Line >= line && !r.req.FunctionContext
		if !isShownAsHit && (s.IsCallable() || !best.IsCallable()) {
			best = s
		}
	}
	return best, best.Line > 0
}

// giveHeading gives the line that names a hit's definition, unless the context that starts at from holds it, or
// it is the one that the reader has seen last. After a nested function, the outer one's line is given again.
func (r *hitReporter) giveHeading(line, from int) {
	switch {
	case line == 0:
	case line > r.shown && line < from, line < r.heading && !r.req.hasContext() && !r.req.Passthru:
		r.giveContext(line, line, line)
	}
	r.heading = line
}

// giveContext gives a range of lines, among which heading names a definition.
func (r *hitReporter) giveContext(from, to, heading int) {
	for n := max(from, 1); n <= min(to, len(r.starts)-1) && !r.stopped; n++ {
		start, end := r.starts[n-1], r.starts[n]
		r.give(&search.Line{Text: r.text[start:end], Number: int64(n), Offset: int64(start), Context: true, Function: n == heading}, n)
	}
}

// give gives a line, or a hit that runs on to the line last.
func (r *hitReporter) give(l *search.Line, last int) {
	l.Gap = r.shown > 0 && int(l.Number) > r.shown+1 && r.req.hasContext()
	r.shown = max(r.shown, last)
	r.stopped = r.stopped || r.sink.Line(l) != search.More
}
