package matcher

import (
	"bytes"
	"cmp"

	"adze/internal/base/simd"
	"adze/matcher/internal/backtrack"
	"adze/matcher/internal/linear"
	"adze/matcher/internal/nfa"
)

// A Matcher searches for one Pattern. It holds caches, so each goroutine needs its own.
type Matcher struct {
	p           *Pattern
	lines       []*linear.Searcher
	matches     *linear.Searcher
	backtracker *backtrack.Searcher
	captures    *nfa.VM
	slots       []int
	err         error
}

// NewMatcher returns a Matcher for p.
func (p *Pattern) NewMatcher() *Matcher {
	m := &Matcher{p: p}
	if p.backtracker != nil {
		m.backtracker = backtrack.NewSearcher(p.backtracker)
	}
	return m
}

// FindLine returns an offset inside the first matching line at or after from,
// or -1. buf holds whole lines, of which the last may lack its terminator, and
// from is the start of one. A line's terminator counts as inside it, and so
// does len(buf) for a last line that has none.
func (m *Matcher) FindLine(buf []byte, from int) int {
	if m.lines == nil {
		m.prepareLines()
	}
	if m.p.decisive && len(m.lines) == 1 {
		return m.lines[0].FindLine(buf, from)
	}
	at, _ := m.nextConfirmed(buf, from)
	return at
}

// CountLines returns the number of lines in buf that FindLine would find, at less cost for each.
func (m *Matcher) CountLines(buf []byte) (count int) {
	if m.lines == nil {
		m.prepareLines()
	}
	if m.p.decisive && len(m.lines) == 1 {
		return m.lines[0].CountLines(buf)
	}
	for at, next := m.nextConfirmed(buf, 0); at >= 0; at, next = m.nextConfirmed(buf, next) {
		count++
	}
	return count
}

func (m *Matcher) prepareLines() {
	for _, program := range m.p.lines {
		m.lines = append(m.lines, linear.NewLineSearcher(program()))
	}
}

// nextConfirmed is FindLine where one required pattern does not decide. It also returns the start of the next line.
func (m *Matcher) nextConfirmed(buf []byte, from int) (at, next int) {
	for m.err == nil {
		at = m.lines[0].FindLine(buf, from)
		if at < 0 {
			break
		}
		start := from + simd.LastIndexByte(buf[from:at], m.p.opts.terminator()) + 1
		from = m.lines[0].LineEnd(buf, at)
		if m.confirm(buf[start:from]) {
			return at, from
		}
	}
	return -1, len(buf)
}

// confirm reports whether a line that passed the first required pattern matches.
func (m *Matcher) confirm(line []byte) bool {
	for i := 1; i < len(m.lines); i++ {
		if matches, wanted := m.lines[i].FindLine(line, 0) >= 0, i < len(m.p.required); matches != wanted {
			return false
		}
	}
	if m.p.decisive {
		return true
	}
	if last := len(line) - 1; line[last] == m.p.opts.terminator() {
		line = line[:last]
		if m.p.opts.CRLF && !m.p.opts.NullData {
			line = bytes.TrimSuffix(line, []byte("\r"))
		}
	}
	_, _, ok := m.Find(line, 0)
	return ok
}

// Find returns the leftmost match that starts at or after from, preferring
// earlier alternatives. Assertions see buf[:from]. The first call on a text, or
// after it has changed, must have from 0.
func (m *Matcher) Find(buf []byte, from int) (start, end int, ok bool) {
	if from > len(buf) {
		return 0, 0, false
	}
	if m.backtracker != nil {
		return m.backtrack(buf, from)
	}
	return m.findLinear(buf, from)
}

func (m *Matcher) findLinear(buf []byte, from int) (start, end int, ok bool) {
	if m.matches == nil {
		m.matches = linear.NewSearcher(m.p.matches())
	}
	return m.matches.Find(buf, from)
}

func (m *Matcher) backtrack(buf []byte, from int) (start, end int, ok bool) {
	if m.err != nil {
		return 0, 0, false
	}
	if m.p.spans && from == 0 { // most texts of a tree fail this quick test
		if _, _, ok = m.findLinear(buf, 0); !ok {
			m.backtracker.Forget()
			return 0, 0, false
		}
	}
	ok, err := m.backtracker.Find(buf, from)
	m.err = cmp.Or(m.err, err)
	return m.backtracker.Slots[0], m.backtracker.Slots[1], ok
}

// Err returns and clears the error that made an earlier call report no match:
// a backtracking search that ran out of time.
func (m *Matcher) Err() error {
	err := m.err
	m.err = nil
	return err
}
