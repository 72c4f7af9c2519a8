package backtrack

import (
	"slices"

	"adze/matcher/internal/syntax"
)

// Needed reports whether n has parts that only backtracking can match.
func Needed(n *syntax.Node) bool {
	return n.Any(func(n *syntax.Node) bool { return n.Op >= syntax.LookAround })
}

// LoopsOnEmpty reports whether n repeats something that may be empty. Perl and
// ripgrep then agree on the lines that match, but not on the spans.
func LoopsOnEmpty(n *syntax.Node) bool {
	return n.Any(func(n *syntax.Node) bool { return n.Op == syntax.Repeat && n.Max > 1 && n.Subs[0].CanBeEmpty() })
}

// Relax returns trees for the linear engine that all match in any text in which
// root does. anything matches whatever character that text may hold. If exact is
// set, the first tree matches in no other text.
func Relax(root, anything *syntax.Node) (trees []*syntax.Node, exact bool) {
	r := newRelaxer(anything)
	items := slices.DeleteFunc(slices.Clone(root.Items()), func(n *syntax.Node) bool { return n.Op == syntax.Keep })
	whole := consumeEdges(items)
	trees, exact = []*syntax.Node{r.relax(whole)}, !Needed(whole)
	for _, item := range items {
		if !exact && item.Op == syntax.LookAround && !item.Negate {
			trees = append(trees, r.relax(item.Subs[0]))
		}
	}
	return trees, exact
}

// Conditions takes apart a pattern like ^(?=.*a)(?!.*b)c, whose look-aheads all
// stand at the start of a line: it matches in the lines where all of wanted do,
// and none of unwanted. For any other pattern, wanted is nil.
func Conditions(root *syntax.Node) (wanted, unwanted []*syntax.Node) {
	items := root.WithoutGroups().Items()
	start := items[0]
	if start.Op != syntax.Assert || start.Look != syntax.StartLine {
		return nil, nil
	}
	for items = items[1:]; len(items) > 0 && items[0].Op == syntax.LookAround && !items[0].Behind; items = items[1:] {
		condition := syntax.NewConcat(start, items[0].Subs[0])
		if items[0].Negate {
			unwanted = append(unwanted, condition)
		} else {
			wanted = append(wanted, condition)
		}
	}
	// The first is searched for, and the others only checked, so it should not be one that any line meets.
	if rest := syntax.NewConcat(start, syntax.NewConcat(items...)); rest.CanBeEmpty() {
		wanted = append(wanted, rest)
	} else {
		wanted = slices.Insert(wanted, 0, rest)
	}
	if slices.ContainsFunc(slices.Concat(wanted, unwanted), Needed) {
		return nil, nil
	}
	return wanted, unwanted
}

// consumeEdges joins items, with the look-around at their ends made part of the match.
func consumeEdges(items []*syntax.Node) *syntax.Node {
	items = slices.Clone(items)
	for i, item := range items {
		atEdge := item.Behind && i == 0 || !item.Behind && i == len(items)-1
		if item.Op == syntax.LookAround && !item.Negate && atEdge {
			items[i] = item.Subs[0]
		}
	}
	return syntax.NewConcat(items...)
}

type relaxer struct {
	anything *syntax.Node
	groups   map[int]*syntax.Node // those passed so far, relaxed
}

func newRelaxer(anyByte *syntax.Node) *relaxer {
	return &relaxer{anything: syntax.NewRepeat(anyByte, 0, syntax.Unbounded, false), groups: map[int]*syntax.Node{}}
}

func (r *relaxer) relax(root *syntax.Node) *syntax.Node {
	return root.Rewrite(func(n *syntax.Node) *syntax.Node {
		switch n.Op {
		case syntax.Capture:
			r.groups[n.Index] = n.Subs[0]
			return n.Subs[0]
		case syntax.Atomic:
			return n.Subs[0]
		case syntax.Conditional:
			return syntax.NewAlternate(n.Subs[1:]...)
		case syntax.Backref:
			return r.copyOf(n)
		case syntax.Grapheme:
			return r.anything
		case syntax.LookAround, syntax.Keep, syntax.Resume:
			return &syntax.Node{}
		}
		return n
	})
}

// copyOf returns a tree for whatever a back-reference may match.
func (r *relaxer) copyOf(ref *syntax.Node) *syntax.Node {
	const maxSize = 1 << 17 // references to references would double at each step
	group := r.groups[ref.Index]
	if group == nil || group.Size() > maxSize || ref.Fold != syntax.FoldNone && group.Any(func(n *syntax.Node) bool { return n.Bytes }) {
		return r.anything
	}
	return group.Rewrite(func(n *syntax.Node) *syntax.Node {
		switch {
		case n.Op == syntax.Assert:
			return &syntax.Node{}
		case ref.Fold == syntax.FoldNone:
		case n.Op == syntax.Literal:
			return syntax.NewLiteral(n.Text, max(n.Fold, ref.Fold))
		case n.Op == syntax.Class:
			return syntax.NewClass(ref.Fold.Apply(n.Set), false)
		}
		return n
	})
}
