package bitwise

import (
	"unicode/utf8"

	"adze/internal/base/simd"
	"adze/matcher/internal/charset"
	"adze/matcher/internal/syntax"
)

// node returns the ends of the matches of n that start at marks.
func (c *compiler) node(n *syntax.Node, marks ref) ref {
	c.fuel--
	if c.spent() {
		return marks
	}
	switch n.Op {
	case syntax.Literal:
		return c.literal(n, marks)
	case syntax.Class:
		return c.chars(marks, n.Set, n.Bytes, 1, 1)
	case syntax.Assert:
		return c.logic(simd.And, marks, c.look(n))
	case syntax.Repeat:
		return c.repeat(n, marks)
	case syntax.Concat:
		for _, sub := range n.Subs {
			marks = c.node(sub, marks)
		}
	case syntax.Alternate:
		ends := c.node(n.Subs[0], marks)
		for i := 1; i < len(n.Subs) && !c.spent(); i++ {
			ends = c.logic(simd.Or, ends, c.node(n.Subs[i], marks))
		}
		return ends
	}
	return marks
}

// chars moves marks over least to most members of set.
func (c *compiler) chars(marks ref, set charset.Set, bytes bool, least, most int) ref {
	switch {
	case bytes || set.IsASCII():
		return c.bytes(marks, set.Below(256), least, most)
	case c.blocks != nil:
		return c.wideChars(marks, set, least, most)
	}
	c.wide = c.wide.Union(set.Leads())
	return c.bytes(marks, set.Below(utf8.RuneSelf), least, most)
}

func (c *compiler) literal(n *syntax.Node, marks ref) ref {
	for _, char := range n.Text {
		c.fuel--
		if c.spent() {
			break
		}
		if cases := n.Fold.Cases(char); char < utf8.RuneSelf || cases.Len() > 1 {
			marks = c.chars(marks, cases, false, 1, 1)
			continue
		}
		for _, b := range []byte(string(char)) {
			marks = c.pass(marks, charset.ByteRange(b, b), 1)
		}
	}
	return marks
}

func (c *compiler) repeat(n *syntax.Node, marks ref) ref {
	sub := n.Subs[0]
	switch {
	case n.Min > maxCount:
		c.fuel = -1
		return marks
	case sub.Op == syntax.Class:
		return c.chars(marks, sub.Set, sub.Bytes, n.Min, n.Max)
	case sub.Op == syntax.Literal && len(sub.Text) == 1:
		return c.chars(marks, sub.Fold.Cases(rune(sub.Text[0])), false, n.Min, n.Max)
	}
	for range n.Min {
		marks = c.node(sub, marks)
	}
	const maxOptional = 3
	if n.Max-n.Min <= maxOptional {
		for range n.Max - n.Min {
			marks = c.logic(simd.Or, marks, c.node(sub, marks))
		}
		return marks
	}
	// A loop would need a round for each turn. Past one, any run of its bytes will do.
	c.loose = true
	once := c.node(sub, marks)
	return c.logic(simd.Or, marks, c.node(sub, c.logic(simd.Or, marks, c.star(once, sub.Alphabet()))))
}

// bytes moves marks over least to most members of set.
func (c *compiler) bytes(marks ref, set charset.Bytes, least, most int) ref {
	marks = c.pass(marks, set, least)
	if most-least > maxCount {
		c.loose = c.loose || most != syntax.Unbounded
		return c.star(marks, set)
	}
	for reach := 0; reach < most-least; {
		more := min(reach+1, most-least-reach)
		marks, reach = c.logic(simd.Or, marks, c.pass(marks, set, more)), reach+more
	}
	return marks
}

// look marks the positions at which an assertion holds.
func (c *compiler) look(n *syntax.Node) ref {
	if n.Look < syntax.WordBoundary {
		return c.lineLook(n.Look)
	}
	if c.blocks != nil {
		return c.outside(c.wordLook(n.Look, c.wideWords()))
	}
	if n.IsWide() {
		c.wide = charset.ByteRange(utf8.RuneSelf, 0xFF)
	}
	return c.wordLook(n.Look, c.class(charset.WordBytes()))
}

// wordLook is look for words, whose bytes after marks.
func (c *compiler) wordLook(look syntax.Look, after ref) ref {
	before := c.shift(after, 1)
	switch look &^ syntax.ASCII {
	case syntax.WordBoundary:
		return c.logic(simd.Xor, before, after)
	case syntax.NotWordBoundary:
		return c.logic(simd.AndNot, ref{}, c.logic(simd.Xor, before, after))
	case syntax.WordStart:
		return c.logic(simd.AndNot, after, before)
	case syntax.WordEnd:
		return c.logic(simd.AndNot, before, after)
	case syntax.WordStartHalf:
		return c.logic(simd.AndNot, ref{}, before)
	}
	return c.logic(simd.AndNot, ref{}, after)
}

func (c *compiler) lineLook(look syntax.Look) ref {
	newline := charset.ByteRange('\n', '\n')
	edges := c.emit(step{kind: lineEdges, set: newline.Union(charset.ByteRange(c.terminator, c.terminator))})
	switch look {
	case syntax.StartText, syntax.StartLine:
		return c.shift(edges, 1)
	case syntax.EndText, syntax.EndLine:
		return edges
	}
	returns := c.class(charset.ByteRange('\r', '\r'))
	inPair := c.logic(simd.And, c.shift(returns, 1), c.class(newline))
	if look == syntax.StartCRLF {
		edges, returns = c.shift(edges, 1), c.shift(returns, 1)
	}
	return c.logic(simd.AndNot, c.logic(simd.Or, edges, returns), inPair)
}
