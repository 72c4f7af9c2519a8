package dfa

import (
	"math/bits"

	"adze/matcher/internal/charset"
	"adze/matcher/internal/nfa"
	"adze/matcher/internal/syntax"
)

// A symbol stands for all characters that a program cannot tell apart. Its
// index is its column in the table of moves.
type symbol struct {
	sample rune // a member, or -1 if no class has any
	wide   bool // sample is a character beyond ASCII, not a byte
	kind   nfa.Kind
}

// The symbols that every alphabet starts with.
const (
	symDecode  = iota // a byte beyond ASCII: its character has the symbol. No move is ever known for it.
	symEnd            // the end of the text
	symInvalid        // a byte that is part of no character
	firstByteSymbol
)

// maxWideColumns bounds the columns kept for characters beyond ASCII. Moves on
// further ones go into a map.
const maxWideColumns = 96

// A Machine is the fixed part of a program's DFA, which goroutines share.
type Machine struct {
	prog    *nfa.Prog
	columns [256]uint16
	symbols []symbol
	stride  int     // columns in a row
	wide    []int32 // the classes with members beyond ASCII
	kinds   [nfa.NumKinds]nfa.Kind
	starts  [nfa.NumKinds]int32                // the row to start from, by the kind just passed
	looks   [nfa.NumKinds][nfa.NumKinds]uint32 // those that hold, by the kinds passed and ahead
}

// NewMachine prepares to run p.
func NewMachine(p *nfa.Prog) *Machine {
	m := &Machine{prog: p}
	m.mergeKinds()
	m.partition()
	m.stride = len(m.symbols)
	if p.Decodes && !p.Raw {
		for i, class := range p.Classes {
			if class.Wide != nil {
				m.wide = append(m.wide, int32(i))
			}
		}
		m.stride += min(2*len(m.wide)+3, maxWideColumns)
	}
	row := int32(0)
	for kind, same := range m.kinds {
		m.starts[kind] = m.starts[same]
		if nfa.Kind(kind) == same {
			m.starts[kind] = row
			row += int32(m.stride)
		}
	}
	return m
}

// mergeKinds maps each kind to the first that the program's looks treat alike.
func (m *Machine) mergeKinds() {
	for rest := m.prog.Looks; rest != 0; rest &= rest - 1 {
		look := syntax.Look(bits.TrailingZeros32(rest))
		for passed := range nfa.Kind(nfa.NumKinds) {
			for ahead := range nfa.Kind(nfa.NumKinds) {
				before, after := passed, ahead
				if m.prog.Reverse {
					before, after = ahead, passed
				}
				if nfa.Holds(look, before, after) {
					m.looks[passed][ahead] |= 1 << look
				}
			}
		}
	}
	for kind := range m.kinds {
		for m.looks[m.kinds[kind]] != m.looks[kind] {
			m.kinds[kind]++
		}
	}
}

// partition gives one column to each set of bytes that all instructions treat alike.
func (m *Machine) partition() {
	p := m.prog
	parts := append(make([]charset.Bytes, 0, 32), charset.ByteRange(0, 0xFF))
	if p.Decodes {
		parts[0] = charset.ByteRange(0, 0x7F)
	}
	split := func(by charset.Bytes) {
		for i, part := range parts {
			if in := part.Intersect(by); in != part && in != (charset.Bytes{}) {
				parts[i] = in
				parts = append(parts, part.Minus(by))
			}
		}
	}
	for _, class := range p.Classes {
		split(class.Bytes)
	}
	if p.Looks != 0 {
		split(charset.WordBytes())
		for _, c := range []byte("\x00\n\r") {
			split(charset.ByteRange(c, c))
		}
	}
	m.symbols = make([]symbol, firstByteSymbol, firstByteSymbol+len(parts))
	m.symbols[symEnd] = symbol{sample: -1, kind: nfa.Edge}
	m.symbols[symInvalid] = symbol{sample: -1, kind: p.ByteKind(0xFF)}
	for _, part := range parts {
		var sample byte
		for sample = range part.All() {
			m.columns[sample] = uint16(len(m.symbols))
		}
		m.symbols = append(m.symbols, symbol{sample: rune(sample), kind: p.ByteKind(sample)})
	}
}
