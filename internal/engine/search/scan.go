package search

import (
	"adze/internal/base/simd"
	"adze/matcher"
)

// A hit is a selected line, or under a multi-line pattern a run of them.
type hit struct {
	start, end int
	line       int64 // the terminators before it, since the scanner's reset
	matches    int   // unless they are only counted, their spans follow those of the hit before
}

// A scanner finds hits. Its lists hold those of the latest fill.
type scanner struct {
	*Options
	matcher *matcher.Matcher
	skip    *matcher.Matcher
	hits    []hit
	spans   []Span

	counted int   // the offset up to which terminators are counted
	lines   int64 // and their number
	ahead   int   // under Invert, the start of a line that is known to match, or 0
	clear   int   // no line before this offset matches
}

func newScanner(opts *Options) scanner {
	s := scanner{Options: opts, matcher: opts.Pattern.NewMatcher()}
	if opts.Skip != nil {
		s.skip = opts.Skip.NewMatcher()
	}
	return s
}

// findLine returns an offset inside the first matching line at or after from, or -1.
func (s *scanner) findLine(buf []byte, from int) int {
	at := s.matcher.FindLine(buf, from)
	for s.skip != nil && at >= 0 {
		end := lineEnd(buf, at, s.Terminator)
		if s.skip.FindLine(buf[:end], lineStart(buf, from, at, s.Terminator)) < 0 {
			break
		}
		from, at = end, -1
		if from < len(buf) {
			at = s.matcher.FindLine(buf, from)
		}
	}
	return at
}

func (s *scanner) reset() { s.counted, s.lines, s.ahead, s.clear = 0, 0, 0, 0 }

// countTo counts the terminators up to buf[to].
func (s *scanner) countTo(buf []byte, to int) {
	if s.Numbers && to > s.counted {
		s.lines += int64(simd.CountByte(buf[s.counted:to], s.Terminator))
		s.counted = to
	}
}

// lineStart returns the start of the line that holds buf[at], which is not before from.
func lineStart(buf []byte, from, at int, terminator byte) int {
	return from + simd.LastIndexByte(buf[from:at], terminator) + 1
}

// lineEnd returns the offset past the terminator of the line that holds buf[at].
func lineEnd(buf []byte, at int, terminator byte) int {
	if i := simd.IndexByte(buf[at:], terminator); i >= 0 {
		return at + i + 1
	}
	return len(buf)
}

// fill finds at most room hits in the whole lines buf[from:], and returns where to go on.
func (s *scanner) fill(buf []byte, from, room int) int {
	s.hits, s.spans = s.hits[:0], s.spans[:0]
	if s.Invert {
		return s.fillInverted(buf, from, room)
	}
	for from = max(from, s.clear); from < len(buf) && len(s.hits) < room; {
		at := s.findLine(buf, from)
		if at < 0 {
			return len(buf)
		}
		start := lineStart(buf, from, at, s.Terminator)
		from = lineEnd(buf, at, s.Terminator)
		s.addLine(buf, start, from)
		if s.Spans {
			s.spans, s.hits[len(s.hits)-1].matches = s.appendSpans(s.spans, s.matcher, buf[start:from])
		}
	}
	return from
}

func (s *scanner) addLine(buf []byte, start, end int) {
	s.countTo(buf, start)
	s.hits = append(s.hits, hit{start, end, s.lines, 0})
	s.counted, s.lines = end, s.lines+1
}

func (s *scanner) fillInverted(buf []byte, from, room int) int {
	for from < len(buf) {
		matching := s.ahead
		if matching <= from {
			matching = len(buf)
			if at := s.findLine(buf, from); at >= 0 {
				matching = lineStart(buf, from, at, s.Terminator)
			}
		}
		for from < matching {
			if len(s.hits) == room {
				s.ahead = matching
				return from
			}
			end := lineEnd(buf, from, s.Terminator)
			s.addLine(buf, from, end)
			from = end
		}
		s.ahead, from = 0, lineEnd(buf, from, s.Terminator)
	}
	return from
}

// count returns how many hits the whole lines buf[from:] hold, up to room.
func (s *scanner) count(buf []byte, from, room int) int64 {
	text, n := buf[from:], 0
	from = max(from, s.clear)
	if s.skip == nil && (room >= len(text) || s.Invert) {
		n, from = s.matcher.CountLines(buf[min(from, len(buf)):]), len(buf)
	}
	for from < len(buf) && (n < room || s.Invert) {
		at := s.findLine(buf, from)
		if at < 0 {
			break
		}
		from = lineEnd(buf, at, s.Terminator)
		n++
	}
	if s.Invert {
		n = min(countLines(text, s.Terminator)-n, room)
	}
	return int64(n)
}

func countLines(text []byte, terminator byte) int {
	n := simd.CountByte(text, terminator)
	if len(text) > 0 && text[len(text)-1] != terminator {
		n++
	}
	return n
}

// content returns a line without its terminator.
func (o *Options) content(line []byte) []byte {
	if n := len(line); n > 0 && line[n-1] == o.Terminator {
		line = line[:n-1]
		if o.CRLF && n > 1 && line[n-2] == '\r' {
			line = line[:n-2]
		}
	}
	return line
}

// appendSpans appends the matches in one line.
func (o *Options) appendSpans(spans []Span, m *matcher.Matcher, line []byte) ([]Span, int) {
	return o.appendMatches(spans, m, o.content(line), 0, len(line))
}

// appendMatches appends the matches in text that start in [from, to), as offsets from from,
// and counts them. Under CountOnly it only counts. An empty match right behind another match is none.
func (o *Options) appendMatches(spans []Span, m *matcher.Matcher, text []byte, from, to int) (_ []Span, n int) {
	for at, lastEnd := from, -1; at <= len(text); {
		start, end, ok := m.Find(text, at)
		if !ok || start >= to {
			break
		}
		at = end
		if start == end {
			at++
		}
		if start < end || end != lastEnd {
			n++
			if !o.CountOnly {
				if len(spans) == cap(spans) { // append's short strides would touch five times the memory
					spans = append(make([]Span, 0, max(4*len(spans), 16)), spans...)
				}
				spans = append(spans, Span{start - from, min(end, to) - from})
			}
		}
		lastEnd = end
	}
	return spans, n
}
