package dfa

import (
	"unicode/utf8"
	"unsafe"

	"adze/matcher/internal/nfa"
)

// A search looks for a loop to skip after each stride. Strides grow while it finds none.
const minStride, maxStride = 32, 16 << 10

// Search looks for the end of the leftmost-first match from at on, or with
// earliest for the first end of any match. Once beyond pass it soon stops if
// idle. It returns the position that it found, stopped at or gave up at.
func (d *DFA) Search(buf []byte, at, pass int, earliest bool) (int, nfa.Outcome) {
	row := int32(0)
	if d.prog.Looks != 0 {
		row = d.starts[d.prog.KindBefore(buf, at)]
	}
	for stride := minStride; ; {
		from, before := at, row
		row, at = d.run(buf[:min(at+stride, len(buf))], row, at, pass)
		d.passed(at - from + 1)
		if row < d.idle && at > pass {
			return at, nfa.Idle
		}
		if at == from+stride && at < len(buf) {
			stride = min(2*stride, maxStride)
			if row != before {
				continue
			}
			if end, matches := d.skip(buf, row, at); !matches && end-at >= minStride {
				at, stride = end, minStride
				continue
			}
		}
		move, width := d.forward(buf, row, at)
		switch {
		case move == giveUp:
			return at, nfa.GaveUp
		case move <= matchBase && !earliest && width > 0:
			return d.extend(buf, matchBase-move, at+width, at)
		case move <= lastMatch:
			return at, nfa.Found
		case width == 0:
			return at, nfa.None
		}
		row, at = move, at+width
	}
}

// run makes all the moves that are known and report nothing. It is the hot loop.
func (d *DFA) run(buf []byte, row int32, at, pass int) (int32, int) {
	moves, text := unsafe.Pointer(unsafe.SliceData(d.moves)), unsafe.Pointer(unsafe.SliceData(buf))
	columns := &d.columns
	// Only one load depends on the row: the column's address is ready before it.
	step := func(row int32, at int) int32 {
		column := unsafe.Add(moves, 4*uintptr(columns[*(*byte)(unsafe.Add(text, at))]))
		return *(*int32)(unsafe.Add(column, 4*uintptr(uint32(row))))
	}
	for {
		for at+4 <= len(buf) {
			if at > pass && row < d.idle {
				return row, at
			}
			a := step(row, at)
			if a < 0 {
				break
			}
			b := step(a, at+1)
			if b < 0 {
				row, at = a, at+1
				break
			}
			c := step(b, at+2)
			if c < 0 {
				row, at = b, at+2
				break
			}
			row = step(c, at+3)
			if row < 0 {
				row, at = c, at+3
				break
			}
			at += 4
		}
		from := at
		if at < len(buf) && columns[buf[at]] == symDecode {
			row, at = d.runWide(buf, row, at, pass)
			if at > from {
				continue
			}
		}
		if at == len(buf) || at > pass && row < d.idle {
			return row, at
		}
		column, width := columns[buf[at]], 1
		if column == symDecode {
			column, width = d.wides.columnAt(buf[at:])
		}
		next := d.moves[row+int32(column)]
		if next < 0 {
			return row, at
		}
		row, at = next, at+width
	}
}

// forward returns the move on the character at buf[at], and its width: 0 at the end.
func (d *DFA) forward(buf []byte, row int32, at int) (move int32, width int) {
	if at == len(buf) {
		return d.move(row, symEnd), 0
	}
	if sym := d.columns[buf[at]]; sym != symDecode {
		return d.move(row, int32(sym)), 1
	}
	c, width := utf8.DecodeRune(buf[at:])
	return d.moveWide(row, c, width, !utf8.RuneStart(buf[at])), width
}

// moveWide is move for what was decoded from a byte beyond ASCII. A stray
// continuation byte takes its kind from the bytes before it, which states do not hold.
func (d *DFA) moveWide(row int32, c rune, width int, stray bool) int32 {
	switch {
	case d.prog.Raw, width == 1 && stray && d.prog.Looks&nfa.WideLooks != 0:
		return giveUp
	case width == 1:
		return d.move(row, symInvalid)
	}
	return d.move(row, d.wideSymbol(c))
}

// Start runs a reverse program to find the first start, from floor on, of a
// match known to end at end. It reports false if it gave up.
func (d *DFA) Start(buf []byte, floor, end int) (start int, ok bool) {
	row, at := int32(0), end
	if d.prog.Looks != 0 {
		row = d.starts[d.prog.KindAt(buf, end)]
	}
	for {
		from, before, moves, move := at, row, d.moves, int32(unknown)
		stop := max(at-checkEvery, floor)
		for at > stop {
			column, width := d.columns[buf[at-1]], 1
			if column == symDecode {
				column, width = d.wides.columnBefore(buf[floor:at])
			}
			move = moves[row+int32(column)]
			if move < 0 && move > matchBase {
				break
			}
			row = move
			if move < 0 {
				row, start = matchBase-move, at
			}
			at -= width
		}
		d.passed(from - at + 1)
		if at <= stop && at > floor {
			if row == before {
				var matches bool
				at, matches = d.skipBack(buf, row, floor, at)
				if matches {
					start = at + 1
				}
			}
			continue
		}
		width := 0
		if at == floor || move == unknown {
			move, width = d.backward(buf, row, at)
		}
		if move == giveUp {
			return 0, false
		}
		row = move
		if move <= lastMatch {
			row, start = matchBase-move, at
		}
		at -= width
		if width == 0 || row < 0 || at < floor {
			return start, true
		}
	}
}

// backward is forward for the character that ends at buf[at].
func (d *DFA) backward(buf []byte, row int32, at int) (move int32, width int) {
	if at == 0 {
		return d.move(row, symEnd), 0
	}
	if sym := d.columns[buf[at-1]]; sym != symDecode {
		return d.move(row, int32(sym)), 1
	}
	c, width := utf8.DecodeLastRune(buf[:at])
	return d.moveWide(row, c, width, !utf8.RuneStart(buf[at-1])), width
}
