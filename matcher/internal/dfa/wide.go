package dfa

import (
	"encoding/binary"
	"unicode/utf8"

	"adze/matcher/internal/nfa"
)

// planeSize is the number of code points that take up to three bytes.
const planeSize = 1 << 16

// wideSymbols sorts characters beyond ASCII into symbols as they are met.
type wideSymbols struct {
	// plane holds the columns of the characters below planeSize, and behind them
	// those of ASCII. It has symDecode for the rest, also for overlong forms.
	plane   *[planeSize + utf8.RuneSelf]uint16
	others  map[rune]int32
	byClass map[string]int32
}

// wideSymbol returns the symbol of a character beyond ASCII.
func (d *DFA) wideSymbol(c rune) int32 {
	w := &d.wides
	if w.plane == nil {
		*w = wideSymbols{new([planeSize + utf8.RuneSelf]uint16), map[rune]int32{}, map[string]int32{}}
		copy(w.plane[planeSize:], d.columns[:])
	}
	if c < planeSize && w.plane[c] != symDecode {
		return int32(w.plane[c])
	}
	sym, ok := w.others[c]
	if !ok {
		sym = d.classify(c)
		if c < planeSize && int(sym) < d.stride {
			w.plane[c] = uint16(sym)
		} else if len(w.others) < planeSize {
			w.others[c] = sym
		}
	}
	return sym
}

func (d *DFA) classify(c rune) int32 {
	kind := nfa.Other
	if d.prog.Looks&nfa.WideLooks != 0 {
		kind = d.prog.WideKind(c)
	}
	key := []byte{byte(kind)}
	for _, class := range d.wide {
		if d.prog.Classes[class].Wide.Has(c) {
			key = appendInt32(key, class)
		}
	}
	sym, ok := d.wides.byClass[string(key)]
	if !ok {
		sym = int32(len(d.symbols))
		d.symbols, d.wides.byClass[string(key)] = append(d.symbols, symbol{c, true, kind}), sym
	}
	return sym
}

// The forms of a character in the low bytes of x.

func isPair(x uint64) bool   { return x&0xC0E0 == 0x80C0 }
func isTriple(x uint64) bool { return x&0xC0C0F0 == 0x8080E0 && x&0x200F != 0 }
func pair(x uint64) uint64   { return x&0x1F<<6 | x>>8&0x3F }
func triple(x uint64) uint64 { return x&0x0F<<12 | x>>2&0xFC0 | x>>16&0x3F }

// columnAt returns the column and width of the character beyond ASCII that starts text, or symDecode.
func (w *wideSymbols) columnAt(text []byte) (column uint16, width int) {
	if w.plane == nil || len(text) < 2 {
		return symDecode, 0
	}
	x := uint64(binary.LittleEndian.Uint16(text))
	if isPair(x) {
		return w.plane[pair(x)], 2
	}
	if len(text) > 2 && isTriple(x|uint64(text[2])<<16) {
		return w.plane[triple(x|uint64(text[2])<<16)], 3
	}
	return symDecode, 0
}

// columnBefore is columnAt for the character that ends text.
func (w *wideSymbols) columnBefore(text []byte) (column uint16, width int) {
	start := len(text) - 2
	if start > 0 && !utf8.RuneStart(text[start]) {
		start--
	}
	column, width = w.columnAt(text[max(start, 0):])
	if start+width != len(text) {
		return symDecode, 0
	}
	return column, width
}

// runWide is run for text in which characters beyond ASCII are common. It stops
// where that is no longer so. It has no branch between one and two bytes, which
// in most alphabets would go wrong twice for each word.
func (d *DFA) runWide(buf []byte, row int32, at, pass int) (int32, int) {
	plane, moves, idle := d.wides.plane, d.moves, d.idle
	for plane != nil && at+8 <= len(buf) && (at <= pass || row >= idle) {
		x := binary.LittleEndian.Uint64(buf[at:])
		if x&0x8080808080808080 == 0 {
			break
		}
		two := -(x >> 7 & 1)
		c, width := (x&0x7F|planeSize)&^two|pair(x)&two, int(1-two)
		if (x&0xC0E0^0x80C0)&two != 0 {
			c, width = triple(x), 3
			if !isTriple(x) {
				break
			}
		}
		next := moves[row+int32(plane[c])]
		if next < 0 {
			break
		}
		row, at = next, at+width
	}
	return row, at
}
