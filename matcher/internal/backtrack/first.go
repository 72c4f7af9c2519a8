package backtrack

import (
	"slices"
	"unicode/utf8"

	"adze/matcher/internal/charset"
	"adze/matcher/internal/syntax"
)

// A first says where the rest of a pattern may match: before some bytes, or at the end of the text.
type first struct {
	bytes charset.Bytes
	atEnd bool
}

func anywhere() first { return first{charset.AllBytes(), true} }

func (f first) or(g first) first  { return first{f.bytes.Union(g.bytes), f.atEnd || g.atEnd} }
func (f first) and(g first) first { return first{f.bytes.Intersect(g.bytes), f.atEnd && g.atEnd} }

func (f *first) allows(text []byte, at int) bool {
	if at < len(text) {
		return f.bytes.Has(text[at])
	}
	return f.atEnd
}

// firstOf returns the first of n followed by a pattern whose first is after.
func (c *compiler) firstOf(n *syntax.Node, after first) first {
	switch n.Op {
	case syntax.Literal:
		char, _ := utf8.DecodeRuneInString(n.Text)
		return first{bytes: c.cases(char, n.Fold).Starts}
	case syntax.Class:
		return first{bytes: c.classOf(n).Starts}
	case syntax.Assert:
		return after.and(firstOfLook(n.Look))
	case syntax.Capture, syntax.Atomic:
		return c.firstOf(n.Subs[0], after)
	case syntax.Repeat:
		// Further turns add nothing: a turn that takes a byte starts like the first.
		once := c.firstOf(n.Subs[0], after)
		if n.Min == 0 {
			return once.or(after)
		}
		return once
	case syntax.Concat:
		for _, sub := range slices.Backward(n.Subs) {
			after = c.firstOf(sub, after)
		}
	case syntax.Alternate:
		var all first
		for _, sub := range n.Subs {
			all = all.or(c.firstOf(sub, after))
		}
		return all
	case syntax.LookAround:
		if !n.Behind && !n.Negate {
			return after.and(c.firstOf(n.Subs[0], anywhere()))
		}
	case syntax.Backref:
		if f, known := c.groups[n.Index]; known && n.Fold == syntax.FoldNone {
			return f
		}
		return anywhere()
	case syntax.Conditional, syntax.Grapheme:
		return anywhere()
	}
	return after
}

func (c *compiler) findGroupFirsts(n *syntax.Node) {
	for _, sub := range n.Subs {
		c.findGroupFirsts(sub)
	}
	if n.Op == syntax.Capture && c.referenced[n.Index] && !n.CanBeEmpty() {
		c.groups[n.Index] = c.firstOf(n, anywhere())
	}
}

func firstOfLook(look syntax.Look) first {
	if look != syntax.EndText && look != syntax.EndLine && look != syntax.EndCRLF {
		return anywhere()
	}
	return first{charset.Pairs("\x00\x00\n\n\r\r").Below(utf8.RuneSelf), true}
}
