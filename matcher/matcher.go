package matcher

import (
	"bytes"

	"adze/internal/base/simd"
	"adze/matcher/internal/linear"
	"adze/matcher/internal/nfa"
)

// A Matcher searches for one Pattern. It holds caches, so each goroutine needs its own.
type Matcher struct {
	p        *Pattern
	lines    []*linear.Searcher
	matches  *linear.Searcher
	perl     *perlSearcher
	groups   groupFinder
	template template // the last that Replace was given
	poll     nfa.Poll
	err      error
}

// NewMatcher returns a Matcher for p.
func (p *Pattern) NewMatcher() *Matcher { return &Matcher{p: p} }

// SetPoll has the Matcher call poll every few milliseconds of a long search, which poll may
// abandon by a panic. It must be called before the first search.
func (m *Matcher) SetPoll(poll func()) { m.poll = poll }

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

// A Span is the place of a match, or of a line with its terminator.
type Span = nfa.Span

// MoreLines appends the next lines that FindLine would find from from, the end of the line that it has
// just found, as far as they are cheap to find. It may append none. It returns where to go on.
func (m *Matcher) MoreLines(dst []Span, buf []byte, from int) (_ []Span, next int) {
	if !m.p.decisive || len(m.lines) != 1 {
		return dst, from
	}
	return m.lines[0].MoreLines(dst, buf, from)
}

// MoreMatches is MoreLines for Find, and a pattern that SearchesBlocks.
func (m *Matcher) MoreMatches(dst []Span, buf []byte, from int) (_ []Span, next int) {
	margins := &m.p.margins
	if m.p.perl != nil || margins.Behind > 0 || margins.Ahead > 0 {
		return dst, from
	}
	had := len(dst)
	dst, next = m.matches.MoreMatches(dst, buf, from)
	for i := had; margins.Kept > 0 && i < len(dst); i++ {
		dst[i].Start += margins.Kept
	}
	return dst, next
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
		s := linear.NewLineSearcher(program())
		s.Poll = m.poll
		m.lines = append(m.lines, s)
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
	start, end, ok := m.Find(line, 0)
	if ok && m.perl != nil {
		m.perl.remember(line, start, end)
	}
	return ok
}

// Find returns the leftmost match that starts at or after from, preferring
// earlier alternatives. Assertions see buf[:from]. The first call on a text, or
// after it has changed, must have from 0.
func (m *Matcher) Find(buf []byte, from int) (start, end int, ok bool) {
	if from > len(buf) {
		return 0, 0, false
	}
	if m.p.perl != nil {
		return m.findPerl(buf, from)
	}
	margins := &m.p.margins
	start, end, ok = m.findLinear(buf, max(from-margins.Behind, 0))
	return start + margins.Behind + margins.Kept, end - margins.Ahead, ok
}

func (m *Matcher) findLinear(buf []byte, from int) (start, end int, ok bool) {
	if m.matches == nil {
		m.matches = linear.NewSearcher(m.p.matches())
		m.matches.Poll = m.poll
	}
	return m.matches.Find(buf, from)
}

// Failed reports whether Err has an error to return.
func (m *Matcher) Failed() bool { return m.err != nil }

// Err returns and clears the error that made an earlier call report no match:
// a backtracking search that reached its limit.
func (m *Matcher) Err() error {
	err := m.err
	m.err = nil
	return err
}
