package search

import (
	"cmp"
	"context"
	"math"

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
	spanFinder
	filter *lineFilter // may be nil
	hits   []hit
	spans  []Span
	dense  bool // the latest fill found hits close together
	queue  matchQueue
	more   []matcher.Span // lines, from moreLines

	counted int   // the offset up to which terminators are counted
	lines   int64 // and their number
	ahead   int   // one more than an offset in the next line that matches, or 0
	clear   int   // no line before this offset matches
	tail    int   // this offset is known to lie in the buffer's last line
}

func newScanner(ctx context.Context, opts *Options) scanner {
	s := scanner{spanFinder: spanFinder{opts, opts.Pattern.NewMatcher(), pollOf(ctx)}}
	s.matcher.SetPoll(s.poll)
	s.queue.matcher = s.matcher
	s.filter = newLineFilter(opts.Clauses, s.poll)
	return s
}

// err returns why a matcher has given up on the file.
func (s *scanner) err() error { return cmp.Or(s.matcher.Err(), s.filter.err()) }

// findLine returns an offset inside the first matching line at or after from, or -1.
func (s *scanner) findLine(buf []byte, from int) int {
	if at := s.ahead - 1; at >= from {
		s.ahead = 0
		return at
	}
	at := s.matcher.FindLine(buf, from)
	for s.filter != nil && at >= 0 {
		end := lineEnd(buf, at, s.Terminator)
		if s.filter.passes(buf[:end], lineStart(buf, from, at, s.Terminator)) {
			break
		}
		from, at = end, -1
		if from < len(buf) {
			at = s.matcher.FindLine(buf, from)
		}
	}
	return at
}

// moreLines returns the next matching lines after the one that ends at from, if they are cheap to find.
func (s *scanner) moreLines(buf []byte, from int) []matcher.Span {
	s.more = s.more[:0]
	if s.filter == nil && s.MaxCount == 0 {
		s.more, _ = s.matcher.MoreLines(s.more, buf, from)
	}
	return s.more
}

func (s *scanner) reset() { s.counted, s.lines, s.ahead, s.clear, s.tail = 0, 0, 0, 0, math.MaxInt }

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

// pollBytes is how much of one line is passed between two polls.
const pollBytes = 2 << 20

// lineEnd is the function of that name, but polls, and does not pass the tail again.
func (s *scanner) lineEnd(buf []byte, at int) int {
	for limit := min(len(buf), s.tail); at < limit; at += pollBytes {
		if i := simd.IndexByte(buf[at:min(at+pollBytes, limit)], s.Terminator); i >= 0 {
			return at + i + 1
		}
		s.poll()
	}
	return len(buf)
}

// fill finds hits in the whole lines buf[from:], and returns where to go on. It stops once
// it has room of them, or without MaxCount soon after.
func (s *scanner) fill(buf []byte, from, room int) int {
	s.hits, s.spans = s.hits[:0], s.spans[:0]
	if s.Invert {
		return s.fillInverted(buf, from, room)
	}
	from = max(from, s.clear)
	var next int
	if s.Spans && s.filter == nil && s.Pattern.SearchesBlocks() && (s.dense || !s.Pattern.Backtracks()) {
		next = s.fillFromMatches(buf, from, room)
	} else {
		next = s.fillFromLines(buf, from, room)
	}
	const denseGap = 512 // bytes for each hit
	s.dense = len(s.hits)*denseGap > next-from
	return next
}

func (s *scanner) fillFromLines(buf []byte, from, room int) int {
	for from < len(buf) && len(s.hits) < room {
		at := s.findLine(buf, from)
		if at < 0 {
			return len(buf)
		}
		start := lineStart(buf, from, at, s.Terminator)
		from = s.lineEnd(buf, at)
		s.addLine(buf, start, from)
		if s.Spans {
			s.spans, s.hits[len(s.hits)-1].matches = s.appendMatches(s.spans, s.content(buf[start:from]), 0, from-start)
			continue
		}
		for _, line := range s.moreLines(buf, from) {
			s.addLine(buf, line.Start, line.End)
			from = line.End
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
	for from < len(buf) && len(s.hits) < room {
		if s.ahead <= from {
			s.ahead = s.findLine(buf, from) + 1
		}
		if s.ahead == 0 {
			if s.matcher.Failed() || s.filter.failed() { // nothing is known of these lines
				return len(buf)
			}
			s.ahead = math.MaxInt
		}
		end := s.lineEnd(buf, from)
		if s.ahead > end && (s.ahead != len(buf)+1 || end < len(buf)) {
			s.addLine(buf, from, end)
			from = end
			continue
		}
		s.ahead, from = 0, end
		for _, line := range s.moreLines(buf, from) {
			for ; from < line.Start; from = end {
				end = lineEnd(buf, from, s.Terminator)
				s.addLine(buf, from, end)
			}
			from = line.End
		}
	}
	if from == len(buf) {
		s.ahead = 0
	}
	return from
}

// count returns how many hits the whole lines buf[from:] hold, up to room.
func (s *scanner) count(buf []byte, from, room int) int64 {
	text, n := buf[from:], 0
	from = max(from, s.clear)
	if s.filter == nil && (room >= len(text) || s.Invert) && len(buf)-pieceSize < s.tail {
		n, from = s.matcher.CountLines(buf[min(from, len(buf)):]), len(buf)
	}
	for from < len(buf) && (n < room || s.Invert) {
		at := s.findLine(buf, from)
		if at < 0 {
			break
		}
		from = s.lineEnd(buf, at)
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
