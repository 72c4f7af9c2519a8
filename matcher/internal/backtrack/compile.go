package backtrack

import (
	"slices"
	"strings"
	"unicode/utf8"

	"adze/matcher/internal/charset"
	"adze/matcher/internal/nfa"
	"adze/matcher/internal/syntax"
)

type compiler struct {
	*Program
	referenced map[int]bool          // groups
	groups     map[int]first         // what the text of such a group starts with, where it cannot be empty
	straight   map[*syntax.Node]bool // see findStraight
	classes    map[*syntax.Node]*charset.Class
	letters    map[letter]*charset.Class
	firsts     map[first]*first
}

type letter struct {
	char rune
	fold syntax.Fold
}

// A path is the rest of a pattern, as compiled.
type path struct {
	inst *inst
	first
}

func accept() path { return path{&inst{op: opMatch}, anywhere()} }

// Compile prepares root.
func Compile(root *syntax.Node, config Config) *Program {
	p := &Program{Config: config, slots: 2 * config.Groups, kinds: config.Kinds()}
	c := compiler{
		Program: p, referenced: map[int]bool{}, groups: map[int]first{}, straight: map[*syntax.Node]bool{},
		classes: map[*syntax.Node]*charset.Class{}, letters: map[letter]*charset.Class{}, firsts: map[first]*first{},
	}
	noteReferences(root, c.referenced)
	if !config.AllGroups {
		root = root.Rewrite(func(n *syntax.Node) *syntax.Node {
			if n.Op == syntax.Capture && !c.referenced[n.Index] {
				return n.Subs[0]
			}
			return n
		})
	}
	c.findGroupFirsts(root)
	c.findStraight(root, map[int]bool{})
	whole := c.node(root, accept())
	p.entry = whole.inst
	c.planStarts(whole.first)
	return p
}

// findStraight notes the groups that each path sets exactly once, before any reference
// to them. Whatever an abandoned path has left in their slots is overwritten before it is read.
func (c *compiler) findStraight(n *syntax.Node, referenced map[int]bool) {
	switch n.Op {
	case syntax.Concat:
		for _, sub := range n.Subs {
			c.findStraight(sub, referenced)
		}
	case syntax.Capture:
		c.findStraight(n.Subs[0], referenced)
		c.straight[n] = !referenced[n.Index]
	default:
		noteReferences(n, referenced)
	}
}

func noteReferences(root *syntax.Node, groups map[int]bool) {
	if root.Op == syntax.Backref {
		groups[root.Index] = true
	}
	for _, sub := range root.Subs {
		noteReferences(sub, groups)
	}
}

func (c *compiler) newSlot() int {
	c.slots++
	return c.slots - 1
}

// intern shares equal firsts, of which the copies of a counted repeat have many.
func (c *compiler) intern(f first) *first {
	if c.firsts[f] == nil {
		c.firsts[f] = new(f)
	}
	return c.firsts[f]
}

// classOf returns the class of a node that takes one character, and else nil.
func (c *compiler) classOf(n *syntax.Node) *charset.Class {
	if c.classes[n] == nil {
		if set, ok := oneChar(n); ok {
			c.classes[n] = charset.NewClass(set, n.Bytes)
		}
	}
	return c.classes[n]
}

func (c *compiler) cases(char rune, fold syntax.Fold) *charset.Class {
	key := letter{char, fold}
	if c.letters[key] == nil {
		c.letters[key] = charset.NewClass(fold.Cases(char), false)
	}
	return c.letters[key]
}

// node emits n, to be followed by next.
func (c *compiler) node(n *syntax.Node, next path) path {
	in := inst{next: next.inst}
	switch n.Op {
	case syntax.Empty:
		return next
	case syntax.Concat:
		for _, sub := range slices.Backward(n.Subs) {
			next = c.node(sub, next)
		}
		return next
	case syntax.Alternate:
		rest := c.node(n.Subs[len(n.Subs)-1], next)
		for _, sub := range slices.Backward(n.Subs[:len(n.Subs)-1]) {
			rest = c.either(c.node(sub, next), rest)
		}
		return rest
	case syntax.Repeat:
		return c.repeat(n, next)
	case syntax.Capture:
		return c.capture(n, next)
	case syntax.Literal:
		return path{c.literal(n, next.inst), c.firstOf(n, next.first)}
	case syntax.LookAround:
		in = c.test(n, next.inst, nil)
	case syntax.Conditional:
		in = c.test(n.Subs[0], c.node(n.Subs[1], next).inst, c.node(n.Subs[2], next).inst)
	case syntax.Atomic:
		in = c.atomic(n.Subs[0], next)
	case syntax.Class:
		in.op, in.class = opChar, c.classOf(n)
	case syntax.Assert:
		in.op, in.veto = opAssert, nfa.VetoOf(n.Look)
	case syntax.Backref:
		in.op, in.slot, in.fold = opBackref, 2*n.Index, n.Fold
	case syntax.Keep:
		in.op = opSave
	case syntax.Resume:
		in.op = opResume
	case syntax.Grapheme:
		in.op = opGrapheme
	}
	return path{new(in), c.firstOf(n, next.first)}
}

func (c *compiler) literal(n *syntax.Node, next *inst) *inst {
	hasCases := func(char rune) bool { return n.Fold != syntax.FoldNone && n.Fold.Cases(char).Len() > 1 }
	for text := n.Text; text != ""; {
		char, size := utf8.DecodeLastRuneInString(text)
		in := inst{op: opLiteral, next: next}
		if hasCases(char) {
			in.op, in.class = opChar, c.cases(char, n.Fold)
		} else {
			size = len(text) - len(strings.TrimRightFunc(text, func(char rune) bool { return !hasCases(char) }))
			in.text = text[len(text)-size:]
		}
		next, text = new(in), text[:len(text)-size]
	}
	return next
}

func (c *compiler) split(preferred, other path) inst {
	return inst{op: opSplit, next: preferred.inst, alt: other.inst, nextFirst: c.intern(preferred.first), altFirst: c.intern(other.first)}
}

func (c *compiler) either(preferred, other path) path {
	return path{new(c.split(preferred, other)), preferred.or(other.first)}
}

// capture sets both bounds at the group's end, so that a reference inside it sees the turn before.
func (c *compiler) capture(n *syntax.Node, next path) path {
	if c.straight[n] {
		next.inst = &inst{op: opMark, next: next.inst, slot: 2*n.Index + 1}
		body := c.node(n.Subs[0], next)
		body.inst = &inst{op: opMark, next: body.inst, slot: 2 * n.Index}
		return body
	}
	start := c.newSlot()
	next.inst = &inst{op: opClose, next: next.inst, slot: 2 * n.Index, from: start}
	body := c.node(n.Subs[0], next)
	body.inst = &inst{op: opSave, next: body.inst, slot: start}
	return body
}

// test returns the instruction that goes to yes if a look-around holds or a group is set, and else to no.
func (c *compiler) test(n *syntax.Node, yes, no *inst) inst {
	if n.Op == syntax.Backref {
		return inst{op: opIfGroup, next: yes, alt: no, slot: 2 * n.Index}
	}
	if n.Negate {
		yes, no = no, yes
	}
	sub := n.Subs[0]
	if !n.Behind {
		body := c.node(sub, accept())
		return inst{op: opAhead, next: yes, alt: no, body: body.inst, nextFirst: c.intern(body.first), shortcut: c.classOf(sub)}
	}
	in := inst{op: opBehind, next: yes, alt: no, slot: c.newSlot(), class: charset.ByteClass(charset.AllBytes())}
	in.min, in.max = sub.Lengths()
	if !Needed(sub) {
		in.class = charset.ByteClass(sub.Alphabet())
	}
	body := c.node(sub, path{&inst{op: opBehindEnd, next: accept().inst, slot: in.slot}, anywhere()})
	in.body, in.nextFirst, in.shortcut = body.inst, c.intern(body.first), c.classOf(sub)
	return in
}

func (c *compiler) atomic(sub *syntax.Node, next path) inst {
	if sub.Op == syntax.Repeat && !sub.Lazy {
		if in, ok := c.run(sub, next); ok {
			in.possessive = true
			return in
		}
	}
	return inst{op: opAtomic, next: next.inst, body: c.node(sub, accept()).inst}
}
