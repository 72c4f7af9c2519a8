package backtrack

import (
	"adze/matcher/internal/charset"
	"adze/matcher/internal/nfa"
	"adze/matcher/internal/syntax"
)

// run returns the one instruction for a repeat of a class, or for one like (?:(?!end).)*.
func (c *compiler) run(n *syntax.Node, next path) (in inst, ok bool) {
	items := n.Subs[0].Items()
	guard := items[0]
	guarded := len(items) == 2 && guard.Op == syntax.LookAround && guard.Negate && !guard.Behind
	members := c.classOf(items[len(items)-1])
	if members == nil || len(items) > 1 && !guarded {
		return in, false
	}
	in = inst{op: opGreedy, next: next.inst, min: n.Min, max: n.Max, class: members, nextFirst: c.intern(next.first)}
	safe := members.Bytes
	if guarded {
		body := c.node(guard.Subs[0], accept())
		safe = safe.Minus(body.bytes)
		in.body, in.altFirst, in.shortcut = body.inst, c.intern(body.first), charset.ByteClass(safe)
	}
	if n.Lazy {
		in.op, in.skip = opLazy, new(safe.Minus(next.bytes))
		return in, true
	}
	stops := next.bytes.Intersect(members.Starts)
	if last := items[len(items)-1]; !last.Bytes {
		in.members, _ = oneChar(last)
	}
	after := skipMarks(next.inst)
	in.possessive = n.Min == n.Max || stops.Len() == 0 || n.Min > 0 && after.op == opAssert && c.failsWithin(after.veto, in.members)
	in.skip = new(charset.AllBytes().Minus(stops))
	in.echo = echoAfter(next.inst)
	return in, true
}

// echoAfter returns the back-reference that takes the next byte from in on, if that is what comes and it minds case.
func echoAfter(in *inst) *inst {
	for in.op == opAssert {
		in = in.next
	}
	if in.op == opBackref && in.fold == syntax.FoldNone {
		return in
	}
	return nil
}

func skipMarks(in *inst) *inst {
	for in.op == opMark {
		in = in.next
	}
	return in
}

// failsWithin reports whether some looks fail between any two members of a set.
func (c *compiler) failsWithin(looks nfa.Veto, members charset.Set) bool {
	return members != nil && looks.WithinWords(members.IsASCII()) && len(members.Minus(c.Words().Set())) == 0
}

func (c *compiler) repeat(n *syntax.Node, next path) path {
	if in, ok := c.run(n, next); ok {
		return path{new(in), c.firstOf(n, next.first)}
	}
	sub, copies, exit := n.Subs[0], n.Min, next
	optional := func(body path) path {
		if n.Lazy {
			return c.either(exit, body)
		}
		return c.either(body, exit)
	}
	switch {
	case n.Max != syntax.Unbounded:
		for range n.Max - n.Min {
			next = optional(c.node(sub, next))
		}
	case copies == 0:
		next = optional(c.loop(n, exit))
	default:
		next, copies = c.loop(n, exit), copies-1
	}
	for range copies {
		next = c.node(sub, next)
	}
	return next
}

// loop emits one or more turns of a repeat. As in Perl, a turn that takes nothing is the last.
func (c *compiler) loop(n *syntax.Node, exit path) path {
	sub := n.Subs[0]
	choice := &inst{}
	again := path{choice, c.firstOf(sub, exit.first).or(exit.first)}
	var body path
	if sub.CanBeEmpty() {
		start := c.newSlot()
		again.inst = &inst{op: opIfEmpty, next: choice, alt: exit.inst, slot: start}
		body = c.node(sub, again)
		body.inst = &inst{op: opSave, next: body.inst, slot: start}
	} else {
		body = c.node(sub, again)
	}
	if n.Lazy {
		*choice = c.split(exit, body)
	} else {
		*choice = c.split(body, exit)
	}
	return body
}
