package linear

import (
	"math"

	"adze/internal/base/simd"
	"adze/matcher/internal/bitwise"
	"adze/matcher/internal/nfa"
)

// FindLine returns an offset in the first matching line from the one at from on, or -1.
func (s *Searcher) FindLine(buf []byte, from int) int {
	if s.direct && from < len(buf) {
		pos, _ := s.shortcut(buf, from)
		if s.direct {
			return pos
		}
	}
	if from >= len(buf) || !s.search(buf, from) || s.end == len(buf) && buf[s.end-1] == s.Terminator {
		return -1
	}
	return s.end
}

// CountLines returns the number of lines in buf that match.
func (s *Searcher) CountLines(buf []byte) (count int) {
	for at, counted := 0, 0; at < len(buf); {
		if c := &s.chooser; c.bitwise != nil && at >= counted {
			n, size, sure := s.bitwiseRunner().Count(buf[at:])
			counted = at + size
			if sure {
				count, at, c.passed = count+n, counted, c.passed+size
				if c.due() {
					c.review()
				}
				continue
			}
		}
		pos := s.FindLine(buf, at)
		if pos < 0 {
			break
		}
		at, count = s.LineEnd(buf, pos), count+1
		s.chooser.passed += at - pos
		s.found, at = s.MoreLines(s.found[:0], buf, at)
		count += len(s.found)
	}
	return count
}

// LineEnd returns the offset past the line that holds buf[at].
func (s *Searcher) LineEnd(buf []byte, at int) int {
	if i := simd.IndexByte(buf[at:], s.Terminator); i >= 0 {
		return at + i + 1
	}
	return len(buf)
}

func (s *Searcher) bitwiseRunner() *bitwise.Runner {
	if s.runner == nil {
		s.runner = bitwise.NewRunner(s.bitwise())
	}
	return s.runner
}

// mark searches by the bitwise runner, which takes whole lines.
func (s *Searcher) mark(buf []byte, at int) (int, nfa.Outcome) {
	pos := at
	if at == 0 || at < len(buf) && buf[at-1] == '\n' {
		var sure bool
		pos, sure = s.bitwiseRunner().Next(buf, at)
		if pos < 0 {
			return len(buf), nfa.None
		} else if sure {
			s.end, s.gap = pos, pos-at
			return pos, nfa.Found
		}
		at += simd.LastIndexByte(buf[at:pos], '\n') + 1
	}
	s.gap = math.MaxInt
	end := s.LineEnd(buf, pos)
	next, outcome := s.confirm(buf[:end], at, end)
	if end < len(buf) && (outcome != nfa.Found || s.end == end) {
		return end, nfa.Idle
	}
	return next, outcome
}
