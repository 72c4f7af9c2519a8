package dfa

import "adze/matcher/internal/nfa"

// Anchored returns the end of the leftmost-first match that starts at buf[at],
// or else how far it had to look.
func (d *DFA) Anchored(buf []byte, at int) (int, nfa.Outcome) {
	row := d.idle
	if d.prog.Looks != 0 {
		row += d.starts[d.prog.KindBefore(buf, at)]
	}
	return d.extend(buf, row, at, -1)
}

// A checkpoint is a state at the first character from a multiple of checkEvery on.
type checkpoint struct {
	at  int
	row int32
}

const (
	checkEvery = 128
	longTrail  = 8
)

// Forget tells d that the next search is in another text.
func (d *DFA) Forget() { d.futile, d.trail = nil, d.trail[:0] }

// extend goes on from a match that ends at end, if that is not negative, for as
// long as a better one may follow. That can be far, and in vain, for each of many
// matches, as with a.*b|a. So it notes from where no match came, and stops there.
func (d *DFA) extend(buf []byte, row int32, at, end int) (int, nfa.Outcome) {
	for d.trail = d.trail[:0]; ; {
		from, moves, move := at, d.moves, int32(unknown)
		text := buf[:min(len(buf), (at|(checkEvery-1))+1)]
		for at < len(text) {
			column, width := d.columns[text[at]], 1
			if column == symDecode {
				column, width = d.wides.columnAt(buf[at:])
			}
			move = moves[row+int32(column)]
			if move <= matchBase {
				row, end = matchBase-move, at
			} else if move >= 0 {
				row = move
			} else {
				break
			}
			at += width
		}
		d.scanned += at - from + 1
		width := 0
		if at >= len(text) && at < len(buf) {
			if d.pass(checkpoint{at, row}, end) {
				continue
			}
			move = dead
		} else if at == len(buf) || move == unknown {
			move, width = d.forward(buf, row, at)
		}
		if move == giveUp {
			return at, nfa.GaveUp
		}
		row = move
		if move <= lastMatch {
			row, end = matchBase-move, at
		}
		at += width
		if width == 0 || row < 0 {
			return d.settle(at, end)
		}
	}
}

// pass reports whether a match may yet follow from a checkpoint.
func (d *DFA) pass(point checkpoint, end int) bool {
	if len(d.trail) > 0 && d.trail[0].at <= end {
		d.trail = d.trail[:0]
	}
	d.trail = append(d.trail, point)
	return d.futile == nil || !d.futile[point]
}

func (d *DFA) settle(at, end int) (int, nfa.Outcome) {
	if (len(d.trail) >= longTrail || len(d.trail) > 0 && d.futile != nil) && d.trail[0].at > end {
		if d.futile == nil {
			d.futile = map[checkpoint]bool{}
		}
		for _, point := range d.trail {
			d.futile[point] = true
		}
	}
	if end < 0 {
		return at, nfa.None
	}
	return end, nfa.Found
}
