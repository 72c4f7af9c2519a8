package dfa

import "adze/matcher/internal/nfa"

// List appends the matches in turn that start from at up to limit, by trying each start. That needs no search
// backwards, so it pays where they are dense. No other match starts before next. It stops early at an
// empty match and where the DFA gives up, and also once failed tries have wasted more than the text is worth.
func (d *DFA) List(dst []nfa.Span, buf []byte, at, limit int) (_ []nfa.Span, next int, wasteful bool) {
	const tryCost, spare = 8, 256 // in bytes of a search
	for credit := spare - at; ; {
		at = d.nextStart(buf, at, limit)
		if at >= limit {
			return dst, at, false
		}
		end, outcome := d.Anchored(buf, at)
		switch {
		case outcome == nfa.Found && end > at:
			dst, at, credit = append(dst, nfa.Span{Start: at, End: end}), end, credit+tryCost
			continue
		case outcome != nfa.None:
			return dst, at, true
		}
		credit -= tryCost + end - at
		at++
		if credit+at < 0 {
			return dst, at, true
		}
	}
}

// nextStart passes the characters on which an anchored search is known to die at once.
func (d *DFA) nextStart(buf []byte, at, limit int) int {
	for at < limit {
		cells := d.moves[d.anchoredRow(buf, at):]
		for d.prog.Looks == 0 && at < limit-1 && cells[d.columns[buf[at]]] == dead {
			at++
		}
		column, width := d.columns[buf[at]], 1
		if column == symDecode {
			column, width = d.wides.columnAt(buf[at:])
		}
		if cells[column] != dead {
			break
		}
		at += width
	}
	return at
}
