package backtrack

import (
	"unicode/utf8"

	"adze/internal/base/simd"
	"adze/matcher/internal/charset"
	"adze/matcher/internal/nfa"
	"adze/matcher/internal/syntax"
)

// starts says where an attempt is worth making.
type starts struct {
	first   first
	skip    charset.Bytes // no match starts with these
	doubled bool          // each starts with a character and a back-reference to it, as (\w)\1 does

	// A match may start at a byte if its entry in opens shares a bit with that of the byte before in allows.
	opens, allows [256]uint8

	atLine   bool           // each starts a line
	atOrigin bool           // each starts where the search does
	leading  *charset.Class // of the leading repeat, if there is one
}

// The values of Machine.covered that are no position.
const (
	notReached = -1 - iota
	coversRun  // the repeat is lazy, so it has not looked for the end of its run
)

// The bits of starts.opens.
const opensASCII, opensWide = 1, 2

// planStarts reads the instructions that every match begins with.
func (c *compiler) planStarts(f first) {
	if c.WholeChar {
		f.bytes = f.bytes.Minus(charset.ByteRange(0x80, 0xBF))
	}
	c.first, c.skip = f, charset.AllBytes().Minus(f.bytes)
	blockers := c.readOpening()
	for b := range c.opens {
		if f.bytes.Has(byte(b)) {
			c.opens[b] = opensASCII << (b / utf8.RuneSelf)
		}
		c.allows[b] = opensASCII | opensWide
		if blockers.Has(byte(b)) {
			c.allows[b] = opensWide
		}
	}
}

// readOpening returns the bytes after which no match starts with ASCII, and notes what else it learns.
func (c *compiler) readOpening() (blockers charset.Bytes) {
	ascii := charset.ByteRange(0, utf8.RuneSelf-1)
	var looks nfa.Veto
	startMatters := false
	for in := c.entry; in != nil; {
		next := in.next
		switch {
		case in.op == opAssert:
			looks |= in.veto
			blockers = blockers.Union(c.kinds.Blockers(looks, c.first.bytes.Intersect(ascii)))
			c.atLine = !c.NULEdge && nfa.VetoOf(syntax.StartLine)&^looks == 0
		case in.op == opResume:
			c.atOrigin = true
		case in.op == opBehind && in.shortcut != nil && in.next == nil:
			blockers, next = blockers.Union(in.shortcut.Bytes.Intersect(ascii)), in.alt
		case in.op == opBehind && in.shortcut != nil && in.alt == nil:
			blockers = blockers.Union(ascii.Minus(in.shortcut.Bytes))
		case in.op == opMark:
			startMatters = startMatters || c.referenced[in.slot/2]
			c.doubled = c.doubled || isDoubled(in)
		case (in.op == opGreedy || in.op == opLazy && in.body == nil) && in.max == syntax.Unbounded && (!startMatters || c.failsWithin(looks, in.members)):
			in.leading, c.leading, next = true, in.class, nil
		default:
			next = nil
		}
		in = next
	}
	return blockers
}

// isDoubled reports whether the group that opens at mark is one character, and a back-reference to it follows.
func isDoubled(mark *inst) bool {
	char := mark.next
	if char.op != opChar || char.next.op != opMark || char.next.slot != mark.slot+1 {
		return false
	}
	ref := char.next.next
	return ref.op == opBackref && ref.slot == mark.slot && ref.fold == syntax.FoldNone
}

// Begin starts a search of text, in which \G holds at origin. It may take so many steps.
func (m *Machine) Begin(text []byte, origin int, steps int64) {
	m.text, m.origin, m.Err = text, origin, nil
	m.limit = m.Steps + steps
	m.checkAt = min(m.checkAt, m.limit)
	for i := range 2 * m.Groups {
		m.Slots[i] = -1
	}
}

// Search tries the starts from at to last, and fills Slots with the first match. Each byte that it
// leaves behind earns it so many more steps. It returns the start that it found, reached or gave up at.
//
// If a pattern begins with a repeat such as \w+ and fails, it also fails from each later
// byte of that run: their possible ends are among those just tried, or a \b rules them out. So those are skipped.
func (m *Machine) Search(at, last int, stepsPerByte int64) (int, nfa.Outcome) {
	last = min(last, len(m.text))
	for {
		start := m.nextStart(at, last)
		switch {
		case start > len(m.text) || m.atOrigin && start > m.origin:
			return len(m.text), nfa.None
		case start > last:
			return start, nfa.Idle
		case m.Attempt(start):
			return start, nfa.Found
		case !m.step():
			return start, nfa.GaveUp
		case m.covered == coversRun:
			m.covered, _ = m.leading.Span(m.text, start, syntax.Unbounded)
		}
		next := max(start+1, m.covered)
		m.limit += stepsPerByte * int64(next-at)
		at = next
	}
}

// Attempt reports whether a match starts at text[start], and fills Slots with it.
func (m *Machine) Attempt(start int) bool {
	m.stack, m.covered, m.Slots[0] = m.stack[:0], notReached, start
	end := m.run(m.entry, start)
	if end < 0 || m.Err != nil {
		return false
	}
	m.Slots[0], m.Slots[1] = min(max(m.Slots[0], start), end), end // \K may stand in a look-around
	return true
}

// nextStart returns the first position from at on where a match may start, or one beyond last.
func (m *Machine) nextStart(at, last int) int {
	text := m.text
	limit := min(last+1, len(text))
	switch {
	case m.atLine && at > 0 && at <= limit:
		newline := simd.IndexByte(text[at-1:limit], '\n')
		if newline < 0 {
			return last + 1
		}
		at += newline
	case m.doubled:
		for at+1 < len(text) && at < limit && text[at] != text[at+1] && text[at] < 0xC0 {
			at++
		}
	case at > 0 || limit > 0 && m.opens[text[0]] == 0:
		at = m.nextOpening(max(at, 1), limit)
	}
	if at == len(text) && !m.first.atEnd {
		return at + 1
	}
	return at
}

// nextOpening returns the first position from at on, which is not 0, that suits opens and allows, or limit.
func (m *Machine) nextOpening(at, limit int) int {
	const near = 8 // bytes, after which a vector kernel is tried
	p, text := m.Program, m.text
	for at < limit {
		before := text[at-1]
		for _, c := range text[at:min(at+near, limit)] {
			if p.opens[c]&p.allows[before] != 0 {
				return at
			}
			before = c
			at++
		}
		at = p.skip.Skip(text, at, limit)
	}
	return at
}
