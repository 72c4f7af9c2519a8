package prefilter

import (
	"adze/matcher/internal/nfa"
	"adze/matcher/internal/syntax"
)

// edges are the looks at the two ends of a pattern.
type edges struct {
	before, after nfa.Veto
	kinds         nfa.Kinds
}

func splitEdges(root *syntax.Node, context nfa.Context) (*edges, *syntax.Node) {
	e, items := &edges{kinds: context.Kinds()}, root.Items()
	for ; len(items) > 0 && items[0].Op == syntax.Assert; items = items[1:] {
		e.before |= nfa.VetoOf(items[0].Look)
	}
	for ; len(items) > 0 && items[len(items)-1].Op == syntax.Assert; items = items[:len(items)-1] {
		e.after |= nfa.VetoOf(items[len(items)-1].Look)
	}
	return e, syntax.NewConcat(items...)
}

func (e *edges) opens(buf []byte, at int) bool {
	return e.before == 0 || e.kinds.Passes(e.before, buf, at)
}

func (e *edges) closes(buf []byte, at int) bool {
	return e.after == 0 || e.kinds.Passes(e.after, buf, at)
}
