package search

// This file finds the matches within hits.

import (
	"math"

	"adze/matcher"
)

// pollMatches is how many matches are found between two polls.
const pollMatches = 1 << 12

// A matchQueue gives the matches in a text one by one, and finds them in batches where it can.
type matchQueue struct {
	matcher *matcher.Matcher
	text    []byte
	batch   []matcher.Span
	taken   int
	next    int // where the search goes on after the batch
}

func (q *matchQueue) reset(text []byte) { q.text, q.batch, q.taken, q.next = text, q.batch[:0], 0, 0 }

// peek returns the next match, or an empty span at math.MaxInt.
func (q *matchQueue) peek() matcher.Span {
	if q.taken == len(q.batch) {
		q.refill()
	}
	return q.batch[q.taken]
}

func (q *matchQueue) refill() {
	start, end, ok := q.matcher.Find(q.text, q.next)
	if !ok {
		start, end = math.MaxInt, math.MaxInt
	}
	q.batch, q.taken = append(q.batch[:0], matcher.Span{Start: start, End: end}), 0
	if ok {
		q.batch, q.next = q.matcher.MoreMatches(q.batch, q.text, end)
	}
}

// fillFromMatches is fill for a pattern that SearchesBlocks. It goes from match to match, so no line is searched twice.
func (s *scanner) fillFromMatches(buf []byte, from, room int) int {
	q, base := &s.queue, from
	q.reset(buf[base:])
	for len(s.hits) < room {
		match := q.peek()
		if match.Start == math.MaxInt {
			return len(buf)
		}
		start := lineStart(buf, from, base+match.Start, s.Terminator)
		from = s.lineEnd(buf, base+match.End)
		s.addLine(buf, start, from)
		if len(s.hits) == room { // the search must not run on into later lines
			q.text = buf[base:from]
		}
		matches := 0
		for ; match.Start < from-base; match = q.peek() {
			q.taken++
			matches++
			if !s.CountOnly {
				s.spans = appendSpan(s.spans, Span{base + match.Start - start, base + match.End - start})
			}
			if matches%pollMatches == 0 {
				s.poll()
			}
		}
		s.hits[len(s.hits)-1].matches = matches
	}
	return from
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

// A spanFinder lists matches.
type spanFinder struct {
	*Options
	matcher *matcher.Matcher
	poll    func()
}

// appendMatches appends the matches in text that start in [from, to), as offsets from from,
// and counts them. Under CountOnly it only counts. An empty match right behind another match is none.
func (f *spanFinder) appendMatches(spans []Span, text []byte, from, to int) (_ []Span, n int) {
	for at, lastEnd := from, -1; at <= len(text); {
		start, end, ok := f.matcher.Find(text, at)
		if !ok || start >= to {
			break
		}
		at = end
		if start == end {
			at++
		}
		if start < end || end != lastEnd {
			n++
			if !f.CountOnly {
				spans = appendSpan(spans, Span{start - from, min(end, to) - from})
			}
			if n%pollMatches == 0 {
				f.poll()
			}
		}
		lastEnd = end
	}
	return spans, n
}

func appendSpan(spans []Span, span Span) []Span {
	if len(spans) == cap(spans) { // append's short strides would touch five times the memory
		spans = append(make([]Span, 0, max(4*len(spans), 16)), spans...)
	}
	return append(spans, span)
}
