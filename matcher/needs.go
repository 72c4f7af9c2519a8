package matcher

import (
	"slices"
	"unicode/utf8"

	"adze/matcher/internal/charset"
	"adze/matcher/internal/syntax"
)

// A Query is a condition that every text with a match meets, once its ASCII
// letters are lower-cased. Exactly one of its fields is set.
type Query struct {
	Text string   // the text holds these bytes
	And  []*Query // all of these hold
	Or   []*Query // at least one of these holds
}

// Needs returns what a text must contain to match, or nil if nothing is known.
func (p *Pattern) Needs() *Query {
	var all []*Query
	for _, node := range p.required {
		all = append(all, needs(node))
	}
	return AllOf(all)
}

const (
	maxSpellings = 16
	maxText      = 256 // beyond which a run is not added to
	maxCopies    = 8   // of a repeated part
)

// AllOf returns the query that all parts make together. A nil part, as a nil result, asks for nothing.
func AllOf(parts []*Query) *Query {
	switch parts = slices.DeleteFunc(parts, func(q *Query) bool { return q == nil }); len(parts) {
	case 0:
		return nil
	case 1:
		return parts[0]
	}
	return &Query{And: parts}
}

// AnyOf returns the query that is met where one of the parts is.
func AnyOf(parts []*Query) *Query {
	switch {
	case len(parts) == 0 || slices.Contains(parts, nil):
		return nil
	case len(parts) == 1:
		return parts[0]
	}
	return &Query{Or: parts}
}

func needs(n *syntax.Node) *Query {
	c := collector{run: []string{""}}
	c.add(n)
	c.flush()
	return AllOf(c.all)
}

// A collector reads a sequence, and keeps the spellings of its latest unbroken run.
type collector struct {
	all []*Query
	run []string
}

func (c *collector) flush() {
	if !slices.Contains(c.run, "") {
		texts := make([]*Query, len(c.run))
		for i, text := range c.run {
			texts[i] = &Query{Text: text}
		}
		c.all = append(c.all, AnyOf(texts))
	}
	c.run = []string{""}
}

// extend goes on with any of spellings; with none, the run is broken.
func (c *collector) extend(spellings ...string) {
	if len(spellings) == 0 || len(c.run)*len(spellings) > maxSpellings || len(c.run[0]) > maxText {
		c.flush()
	}
	var run []string
	for _, head := range c.run {
		for _, tail := range spellings {
			run = append(run, head+tail)
		}
	}
	if run != nil {
		c.run = run
	}
}

func (c *collector) add(n *syntax.Node) {
	switch n.Op {
	case syntax.Literal:
		c.literal(n)
	case syntax.Class:
		c.extend(spellings(n.Set, n.Bytes)...)
	case syntax.Concat:
		for _, sub := range n.Subs {
			c.add(sub)
		}
	case syntax.Alternate:
		c.alternate(n.Subs)
	case syntax.Repeat:
		c.repeat(n)
	}
}

func (c *collector) literal(n *syntax.Node) {
	plain := 0
	for i, char := range n.Text {
		if n.Fold == syntax.FoldUnicode && syntax.FoldsWide(char) {
			c.extend(lowerASCII(n.Text[plain:i]))
			c.extend(spellings(n.Fold.Cases(char), false)...)
			plain = i + utf8.RuneLen(char)
		}
	}
	c.extend(lowerASCII(n.Text[plain:]))
}

func (c *collector) alternate(subs []*syntax.Node) {
	var texts []string
	queries, plain := make([]*Query, len(subs)), true
	for i, sub := range subs {
		branch := collector{run: []string{""}}
		branch.add(sub)
		plain = plain && (sub.Op == syntax.Literal || sub.Op == syntax.Empty) && !sub.IsWide()
		texts = append(texts, branch.run...)
		branch.flush()
		queries[i] = AllOf(branch.all)
	}
	if plain && len(texts) <= maxSpellings {
		c.extend(texts...)
		return
	}
	c.flush()
	c.all = append(c.all, AnyOf(queries))
}

func (c *collector) repeat(n *syntax.Node) {
	sub, copies := n.Subs[0], min(n.Min, 1)
	if sub.Subs == nil { // nested repeats would multiply the work
		copies = min(n.Min, maxCopies)
	}
	if n.Min == 0 && n.Max == 1 && sub.Op == syntax.Literal {
		c.alternate([]*syntax.Node{sub, {}})
		return
	}
	for range copies {
		c.add(sub)
	}
	if copies < n.Max {
		c.flush()
	}
}

// spellings returns the members of a small set, lower-cased.
func spellings(set charset.Set, bytes bool) (texts []string) {
	const maxMembers = 10
	if set.Len() > maxMembers {
		return nil
	}
	for _, r := range set {
		for c := r.Lo; c <= r.Hi; c++ {
			text := string(c)
			if bytes {
				text = string([]byte{byte(c)})
			}
			texts = append(texts, lowerASCII(text))
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		lower[i] = charset.Lower(c)
	}
	return string(lower)
}
