package backtrack

import (
	"errors"

	"adze/matcher/internal/nfa"
)

// The reasons for which a Machine gives up.
var (
	ErrSteps   = errors.New("too many steps")
	ErrStack   = errors.New("too many open choices")
	ErrExpired = errors.New("out of time")
)

const (
	maxFrames    = 8 << 20
	checkEvery   = 16 << 10 // steps
	bytesPerStep = 32       // that a repeat passes in the time of one step
)

// A frame is a choice that is still open, or the old value of what a path has overwritten.
//
//	opSplit   alt is to be tried from at
//	opGreedy  it ended at at, and may end as early as more
//	opLazy    it ended at at, and may take so many more members
//	opSave    the slot held at
//	opClose   the group held at and more
type frame struct {
	inst     *inst
	at, more int
}

// A Machine is one goroutine's state for a Program.
type Machine struct {
	*Program
	Poll    nfa.Poll
	Expired func() bool // may be nil
	Slots   []int       // from the start, the bounds of each group in the last match, or -1
	Steps   int64       // taken so far, in all searches
	Err     error       // why the last search gave up

	text           []byte
	origin         int // where \G holds
	stack          []frame
	limit, checkAt int64
	covered        int // where the leading repeat ended in this attempt, or notReached or coversRun
}

// NewMachine returns a Machine for p.
func NewMachine(p *Program) *Machine { return &Machine{Program: p, Slots: make([]int, p.slots)} }

// mayGoOn looks at the limits. Once it has said no, the search is void, and each further step fails.
func (m *Machine) mayGoOn() bool {
	m.Poll.Call()
	switch {
	case m.Err != nil:
	case m.Steps > m.limit:
		m.Err = ErrSteps
	case len(m.stack) > maxFrames:
		m.Err = ErrStack
	case m.Expired != nil && m.Expired():
		m.Err = ErrExpired
	default:
		m.checkAt = min(m.Steps+checkEvery, m.limit)
	}
	return m.Err == nil
}

func (m *Machine) push(in *inst, at, more int) { m.stack = append(m.stack, frame{in, at, more}) }

// run returns the end of the first match of the instructions from in on at text[at], or -1.
// A match leaves its frames on the stack. It is the hot loop, so it is one function.
func (m *Machine) run(in *inst, at int) int {
	base := len(m.stack)
	for {
		text, next := m.text, in.next
		switch in.op {
		case opMatch:
			return at
		case opLiteral:
			end := at + len(in.text)
			if end > len(text) || text[at] != in.text[0] || end > at+1 && string(text[at:end]) != in.text {
				next = nil
			}
			at = end
		case opChar:
			if uint(at) < uint(len(text)) && in.class.Single[text[at]] {
				at++
			} else if width := in.class.Width(text, at); width > 0 {
				at += width
			} else {
				next = nil
			}
		case opGreedy:
			next, at = m.greedy(in, at)
		case opLazy:
			next, at = m.lazy(in, at)
		case opAssert:
			if !m.kinds.Passes(in.veto, text, at) {
				next = nil
			}
		case opSplit:
			if !m.step() {
				return -1
			}
			if !in.nextFirst.allows(text, at) {
				next = in.alt
			} else if in.altFirst.allows(text, at) {
				m.push(in, at, 0)
			}
		case opMark:
			m.Slots[in.slot] = at
		case opSave:
			m.push(in, m.Slots[in.slot], 0)
			m.Slots[in.slot] = at
		case opClose:
			m.push(in, m.Slots[in.slot], m.Slots[in.slot+1])
			m.Slots[in.slot], m.Slots[in.slot+1] = m.Slots[in.from], at
		case opBackref:
			next, at = m.backref(in, at)
		default:
			next, at = m.perl(in, at)
		}
		for in = next; in == nil; in, at = m.retreat() {
			if len(m.stack) == base || !m.step() {
				return -1
			}
		}
	}
}

// step counts a choice that is made or taken back, and reports whether the search may go on.
func (m *Machine) step() bool {
	m.Steps++
	return m.Steps <= m.checkAt || m.mayGoOn()
}

// retreat takes the latest frame off the stack, and returns where to go on, or nil to retreat further.
func (m *Machine) retreat() (next *inst, at int) {
	f := m.stack[len(m.stack)-1]
	m.stack = m.stack[:len(m.stack)-1]
	switch f.inst.op {
	case opSplit:
		return f.inst.alt, f.at
	case opGreedy:
		return m.shorten(f.inst, f.more, f.at)
	case opLazy:
		return m.lengthen(f.inst, f.at, f.more)
	case opClose:
		m.Slots[f.inst.slot+1] = f.more
	}
	m.Slots[f.inst.slot] = f.at
	return nil, 0
}

// once is run, but closes the choices that the match leaves open.
func (m *Machine) once(in *inst, at int) int {
	if !m.step() {
		return -1
	}
	kept := len(m.stack)
	end := m.run(in, at)
	for _, f := range m.stack[kept:] {
		if f.inst.op == opSave || f.inst.op == opClose {
			m.stack[kept] = f
			kept++
		}
	}
	m.stack = m.stack[:kept]
	return end
}
