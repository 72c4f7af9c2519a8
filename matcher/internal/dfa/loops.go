package dfa

import "adze/matcher/internal/charset"

// maxSkip bounds one skip, so that a search polls.
const maxSkip = 1 << 20

// loop returns the bytes on which the state at row makes the move that it makes on c,
// if that is known to lead back to row. A vector kernel then passes them, as for .* on a long line.
func (d *DFA) loop(row int32, c byte) (set *charset.Bytes, matches bool) {
	move := d.moves[row+int32(d.columns[c])]
	if move != row && move != matchBase-row {
		return nil, false
	}
	set = d.loops[move]
	if set == nil {
		set = new(charset.Bytes)
		d.loops[move] = set
		d.size += stateOverhead
	}
	if !set.Has(c) { // more moves have been built since
		for b, column := range &d.columns {
			if d.moves[row+int32(column)] == move {
				set.Add(byte(b))
			}
		}
	}
	return set, move != row
}

// skip passes the bytes from buf[at] on that leave the state at row as it is. It
// reports whether a match ends before each of them.
func (d *DFA) skip(buf []byte, row int32, at int) (end int, matches bool) {
	set, matches := d.loop(row, buf[at])
	if set == nil {
		return at, false
	}
	end = set.Skip(buf, at, min(at+maxSkip, len(buf)))
	d.passed(end - at)
	return end, matches
}

// skipBack is skip for a reverse program, from buf[at] down to floor.
func (d *DFA) skipBack(buf []byte, row int32, floor, at int) (start int, matches bool) {
	set, matches := d.loop(row, buf[at-1])
	if set == nil {
		return at, false
	}
	start = set.SkipBack(buf, max(at-maxSkip, floor), at)
	d.passed(at - start)
	return start, matches
}
