package dfa

import (
	"unsafe"

	"adze/matcher/internal/nfa"
)

// Anchored returns the end of the leftmost-first match that starts at buf[at],
// or else how far it had to look.
func (d *DFA) Anchored(buf []byte, at int) (int, nfa.Outcome) {
	// Most matches are short, and end on a known move.
	near := buf[:min(len(buf), at+checkEvery)]
	row, stop, end := d.runOn(near, d.anchoredRow(buf, at), at, -1)
	d.passed(stop - at)
	if stop < len(near) {
		switch move := d.moves[row+int32(d.columns[near[stop]])]; {
		case move == lastMatch:
			return stop, nfa.Found
		case move == dead && end >= 0:
			return end, nfa.Found
		case move == dead:
			return stop, nfa.None
		}
	}
	return d.extend(buf, row, stop, end)
}

func (d *DFA) anchoredRow(buf []byte, at int) int32 {
	if d.prog.Looks == 0 {
		return d.idle
	}
	return d.idle + d.starts[d.prog.KindBefore(buf, at)]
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
		from, before, moves, move := at, row, d.moves, int32(unknown)
		text := buf[:min(len(buf), (at|(checkEvery-1))+1)]
		for at < len(text) {
			row, at, end = d.runOn(text, row, at, end)
			if at == len(text) {
				break
			}
			column, width := d.columns[text[at]], 1
			if column == symDecode {
				column, width = d.wides.columnAt(buf[at:])
			}
			move = moves[row+int32(column)]
			if move < 0 && move > matchBase {
				break
			}
			row = move
			if move < 0 {
				row, end = matchBase-move, at
			}
			at += width
		}
		d.passed(at - from + 1)
		width := 0
		if at >= len(text) && at < len(buf) {
			if d.pass(checkpoint{at, row}, end) {
				if row == before {
					at, end = d.skipOn(buf, row, at, end)
				}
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

// runOn makes the known moves on single bytes, and notes where the last match ended. It is
// the hot loop. While a state leads to itself, no load has to wait for the one before.
func (d *DFA) runOn(text []byte, row int32, at, end int) (_ int32, _, _ int) {
	moves, columns := unsafe.Pointer(unsafe.SliceData(d.moves)), &d.columns
	for uint(at) < uint(len(text)) {
		cells := unsafe.Add(moves, 4*uintptr(uint32(row)))
		move := *(*int32)(unsafe.Add(cells, 4*uintptr(columns[text[at]])))
		next := move
		if move < 0 {
			if move > matchBase {
				break
			}
			next = matchBase - move
		}
		at++
		if next == row {
			for uint(at) < uint(len(text)) && *(*int32)(unsafe.Add(cells, 4*uintptr(columns[text[at]]))) == move {
				at++
			}
		}
		if move < 0 {
			end = at - 1
		}
		row = next
	}
	return row, at, end
}

// A stretch is a checkpoint, and the later ones up to end, which have the same state.
type stretch struct {
	checkpoint
	end int
}

// pass reports whether a match may yet follow from a checkpoint.
func (d *DFA) pass(point checkpoint, end int) bool {
	if len(d.trail) > 0 && d.trail[0].at <= end {
		d.trail = d.trail[:0]
	}
	d.trail = append(d.trail, stretch{point, point.at})
	return d.futile == nil || !d.futile[point]
}

// skipOn is skip from the checkpoint just passed. It also returns the end of the best match so far.
func (d *DFA) skipOn(buf []byte, row int32, at, end int) (int, int) {
	next, matches := d.skip(buf, row, at)
	if matches {
		return next, next - 1
	}
	d.trail[len(d.trail)-1].end = next
	return next, end
}

func (d *DFA) settle(at, end int) (int, nfa.Outcome) {
	if len(d.trail) > 0 && d.trail[0].at > end && (d.futile != nil || at-d.trail[0].at >= longTrail*checkEvery) {
		if d.futile == nil {
			d.futile = map[checkpoint]bool{}
		}
		for _, s := range d.trail {
			for point := s.checkpoint; point.at <= s.end; point.at = point.at | (checkEvery - 1) + 1 {
				d.futile[point] = true
			}
		}
	}
	if end < 0 {
		return at, nfa.None
	}
	return end, nfa.Found
}
