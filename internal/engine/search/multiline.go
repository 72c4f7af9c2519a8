package search

import "adze/matcher"

// searchWhole reads all of in, for a pattern that can span lines.
func (s *Searcher) searchWhole(in *input) error {
	if !in.eof && cap(s.whole) > cap(in.buf) {
		in.buf = append(s.whole[:0], in.buf...)
	}
	for !in.eof {
		if err := s.ctx.Err(); err != nil {
			return err
		}
		if err := in.read(); err != nil {
			return err
		}
	}
	if cap(in.buf) > cap(s.whole) && !in.huge {
		s.whole = in.buf
	}
	return s.searchSpanning(in.buf)
}

// searchSpanning searches a whole file. A hit is the lines of a match, with those of all matches that touch them.
func (s *Searcher) searchSpanning(buf []byte) error {
	if s.mmapBinaryCheck && !s.inspect(buf[:min(len(buf), bufferSize)], 0) {
		return nil
	}
	var run Span // the lines of the matches that are not yet reported
	s.scan.spans, s.runMatches = s.scan.spans[:0], 0
	for from, found := 0, int64(0); from < len(buf); found++ {
		s.poll()
		start, end, ok := s.scan.matcher.Find(buf, from)
		if !ok || !s.Invert && s.MaxCount > 0 && found == s.MaxCount {
			break
		}
		lines := s.scan.linesOf(buf, start, end, run)
		from = max(end, start+1)
		switch {
		case s.Invert:
			if !s.reportLines(buf, run.End, lines.Start) {
				return nil
			}
			from = max(from, lines.End)
		case lines.Start > run.End && !s.reportRun(buf, run):
			return nil
		case lines.Start <= run.End:
			lines.Start = run.Start
		}
		run = lines
		if s.keepsMatches() {
			s.runMatches++
			if !s.CountOnly {
				s.scan.spans = appendSpan(s.scan.spans, Span{start - run.Start, end - run.Start})
			}
		}
	}
	if s.Invert && s.matcher.Failed() { // nothing is known of the other lines
		return nil
	}
	if s.Invert && s.reportLines(buf, run.End, len(buf)) || !s.Invert && s.reportRun(buf, run) {
		s.reach(buf, len(buf))
	}
	return nil
}

// keepsMatches reports whether the matches that make a hit are also those to show in it, so that it need not be searched again.
func (s *Searcher) keepsMatches() bool {
	return (s.Spans || s.CountOnly) && !s.Invert && s.MaxCount == 0 && s.Pattern.SearchesBlocks()
}

// linesOf returns the lines that hold a match. It looks at no byte of known, the lines of earlier matches, again.
func (s *scanner) linesOf(buf []byte, start, end int, known Span) Span {
	lines := known
	if start >= known.End {
		lines.Start = lineStart(buf, known.End, start, s.Terminator)
	}
	if last := max(start, end-1); last >= known.End {
		lines.End = s.lineEnd(buf, last)
	}
	return lines
}

func (s *Searcher) reportRun(buf []byte, run Span) bool {
	if run.Start == run.End {
		return true
	}
	scan := &s.scan
	scan.countTo(buf, run.Start)
	h := hit{start: run.Start, end: run.End, line: scan.lines, matches: s.runMatches}
	if (s.Spans || s.CountOnly) && !s.keepsMatches() {
		scan.spans, h.matches = s.appendMatches(scan.spans, buf[:min(len(buf), run.End+matcher.LookAhead)], run.Start, run.End)
	}
	more := s.report(buf, []hit{h}, scan.spans, 0)
	scan.spans, s.runMatches = scan.spans[:0], 0
	return more
}

// reportLines reports each line of buf[from:to] as a hit.
func (s *Searcher) reportLines(buf []byte, from, to int) bool {
	for scan := &s.scan; from < to; from = scan.counted {
		scan.hits = scan.hits[:0]
		scan.addLine(buf, from, lineEnd(buf, from, s.Terminator))
		if !s.report(buf, scan.hits, nil, 0) {
			return false
		}
	}
	return true
}
