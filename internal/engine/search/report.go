package search

import (
	"adze/internal/base/simd"
	"adze/matcher"
)

// A reporter takes hits in order, and gives them to the sink with their context.
type reporter struct {
	spanFinder
	progress
	sink      Sink
	multiline bool

	line         Line
	contextSpans []Span
}

// progress is where a reporter stands in a file. Offsets are those of the buffer at hand.
type progress struct {
	Outcome
	binary          Binary
	mmapBinaryCheck bool
	counting        bool

	base    int64 // the buffer's offset in the file
	shown   int   // the end of the last line that the sink got; negative once it has left the buffer
	number  int64 // of the line that starts at shown
	any     bool  // the sink has got a line
	owed    int   // lines of context still to follow it
	lastHit int   // the end of the last hit
	noNUL   int   // from this offset on, the piece at hand is known to hold none; 0 if nothing is known
}

// countsAlone reports whether the number of hits is all that is needed.
func (r *reporter) countsAlone() bool { return r.counting && !r.Spans && !r.StopOnNonmatch }

func (r *reporter) full() bool { return r.MaxCount > 0 && r.Hits >= r.MaxCount }

// room returns how many more hits are worth finding, up to most.
func (r *reporter) room(most int) int {
	if r.MaxCount == 0 {
		return most
	}
	return int(min(max(r.MaxCount-r.Hits, 1), int64(most)))
}

// add counts the hits before buf[end], and reports whether the search goes on.
func (r *reporter) add(hits int64, end int) bool {
	r.Hits += min(hits, int64(r.room(int(hits))))
	r.Lines, r.Bytes = r.Hits, r.base+int64(end)
	return !r.full()
}

// report takes hits, whose lines are counted from lineBase, and reports whether the search goes on.
func (r *reporter) report(buf []byte, hits []hit, spans []Span, lineBase int64) bool {
	for i := range hits {
		h := &hits[i]
		if (r.owed > 0 || r.StopOnNonmatch) && !r.reach(buf, h.start) {
			return false
		}
		own := spans[:min(h.matches, len(spans))]
		spans = spans[len(own):]
		if !r.take(buf, h, own, lineBase+h.line+1) {
			return false
		}
	}
	return true
}

func (r *reporter) take(buf []byte, h *hit, spans []Span, number int64) bool {
	late := r.full() // it stands in the context of the last hit that counts
	if late && r.Passthru {
		return r.giveContext(buf, h.start, number)
	}
	if r.Before > 0 && !r.counting && !r.lead(buf, h.start, number) {
		return false
	}
	text := buf[h.start:h.end]
	nulMatters := !r.CountOnly || r.binary == Quit
	if r.mmapBinaryCheck && nulMatters && !r.inspect(text, h.start) {
		return false
	}
	lines := int64(1)
	if r.multiline {
		lines = int64(countLines(text, r.Terminator))
	}
	r.Hits++
	r.Lines += lines
	r.Matches += int64(h.matches)
	if h.matches == 0 && r.MatchPerHit {
		r.Matches++
	}
	r.Bytes, r.lastHit = r.base+int64(h.end), h.end
	if r.counting {
		return !r.full()
	}
	switch {
	case r.Passthru:
	case late:
		r.owed--
	default:
		r.owed = r.After
	}
	r.line.Context, r.line.Spans, r.line.Number = false, spans, number
	r.number = number + lines
	return r.give(buf, h.start, h.end) && (r.owed > 0 || !r.full())
}

// reach gives the context that is owed before buf[to], where no hit lies, and reports whether the search goes on.
func (r *reporter) reach(buf []byte, to int) bool {
	broken := r.StopOnNonmatch && r.Hits > 0 && r.lastHit < to
	if broken {
		to = lineEnd(buf, r.lastHit, r.Terminator)
	}
	for r.owed > 0 && r.shown < to && !r.counting {
		r.owed--
		if !r.giveContext(buf, r.shown, r.number) {
			return false
		}
	}
	if r.full() && (r.owed == 0 || r.counting) {
		return false
	}
	r.Bytes = r.base + int64(to)
	return !broken
}

// lead gives the context before a hit that starts at buf[start].
func (r *reporter) lead(buf []byte, start int, number int64) bool {
	from, n := r.precedingLines(buf, start)
	for ; n > 0 && !r.counting; n, from = n-1, r.shown {
		if !r.giveContext(buf, from, number-int64(n)) {
			return false
		}
	}
	return true
}

// precedingLines returns the start and the number of the lines before buf[at] that may yet be needed as context.
func (r *reporter) precedingLines(buf []byte, at int) (from, n int) {
	floor := max(r.shown, 0)
	for ; n < r.Before && at > floor; n++ {
		at = lineStart(buf, floor, at-1, r.Terminator)
	}
	return at, n
}

func (r *reporter) giveContext(buf []byte, start int, number int64) bool {
	end := lineEnd(buf, start, r.Terminator)
	if r.mmapBinaryCheck && !r.inspect(buf[start:end], start) {
		return false
	}
	r.contextSpans = r.contextSpans[:0]
	if r.Invert && r.Spans {
		r.contextSpans, _ = r.appendMatches(r.contextSpans, r.matchable(buf[start:end]), 0, end-start)
	}
	r.line.Context, r.line.Spans, r.line.Number = true, r.contextSpans, number
	r.number = number + 1
	r.Bytes = r.base + int64(end)
	return r.give(buf, start, end)
}

// matchable returns what the pattern sees of a line: its terminator too, if a match can span lines.
func (r *reporter) matchable(line []byte) []byte {
	if r.multiline {
		return line
	}
	return r.content(line)
}

func (r *reporter) give(buf []byte, start, end int) bool {
	l := &r.line
	l.Gap = r.any && start > r.shown && r.Before|r.After > 0
	r.shown, r.any = end, true
	if r.HideBinary && r.Binary >= 0 && r.binary == Convert {
		return false
	}
	l.Text, l.Offset = buf[start:end], r.base+int64(start)
	if r.Replacement != nil {
		r.replace(buf, start, end)
	}
	verdict := r.sink.Line(l)
	r.counting = verdict == CountRest
	return verdict != Stop
}

// inspect notes a NUL in text, which starts at offset, and reports whether the search goes on.
func (r *reporter) inspect(text []byte, offset int) bool {
	if r.noNUL > 0 {
		text = text[:max(min(len(text), r.noNUL-offset), 0)]
	}
	if r.Binary < 0 {
		if i := simd.IndexByte(text, 0); i >= 0 {
			r.Binary = r.base + int64(offset+i)
		}
	}
	return r.Binary < 0 || r.binary != Quit
}

func (r *reporter) replace(buf []byte, start, end int) {
	l := &r.line
	l.Replaced, l.ReplacedSpans = l.Replaced[:0], l.ReplacedSpans[:0]
	text, origin := r.matchable(l.Text), 0
	if r.multiline && !l.Context {
		text, origin = buf[:min(len(buf), end+matcher.LookAhead)], start
	}
	copied := 0
	for i, span := range l.Spans {
		if i%pollMatches == pollMatches-1 {
			r.poll()
		}
		l.Replaced = append(l.Replaced, l.Text[copied:span.Start]...)
		at := len(l.Replaced)
		l.Replaced = r.matcher.Replace(l.Replaced, text, origin+span.Start, origin+span.End, *r.Replacement)
		l.ReplacedSpans = append(l.ReplacedSpans, Span{at, len(l.Replaced)})
		copied = span.End
	}
	l.Replaced = append(l.Replaced, l.Text[copied:]...)
}

// shift tells the reporter that the first n bytes have left the buffer.
func (r *reporter) shift(n int) {
	r.base += int64(n)
	r.shown = max(r.shown-n, -1)
	r.lastHit = max(r.lastHit-n, -1)
}
