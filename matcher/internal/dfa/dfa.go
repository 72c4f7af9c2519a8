// Package dfa runs an automaton as a DFA whose states are built as the text
// calls for them, in a cache of bounded size.
//
// A state is the ranked list of instructions that live threads go on from,
// with the kind of the character just passed. Looks are settled when the next
// character is seen, so a match is reported by the move on the character after
// it. Characters beyond ASCII are decoded and take one move, which makes
// Unicode classes and word boundaries as cheap to build as ASCII ones.
package dfa

import (
	"encoding/binary"
	"slices"

	"adze/matcher/internal/charset"
	"adze/matcher/internal/nfa"
)

// A move that is not negative is the offset of the next state's row.
const (
	unknown   = -1 - iota // not built yet
	giveUp                // the DFA cannot go on
	dead                  // no thread is left
	lastMatch             // a match ends before this character, and no thread is left
	matchBase             // matchBase-row: a match ends before this character, and the search goes on at row
)

// A state's key is its kind, a byte that is 1 if new threads may still start,
// and four bytes for each instruction.
const keyHeader = 2

const (
	stateOverhead = 64       // bytes that a state costs beside its row and key
	minCache      = 16 << 10 // so that a search can always make progress
	minYield      = 8        // bytes of text per state below which a cache is not worth its upkeep
)

// A thrifty DFA counts in nanoseconds what it spends on building moves, less what the text that it passes earns.
const (
	moveCost, threadCost = 250, 25
	byteWorth            = 6
	maxDebt              = 500_000
)

const pollEvery = 1 << 20 // bytes

// A DFA is one goroutine's cache of a Machine's states.
type DFA struct {
	*Machine
	Poll nfa.Poll

	// Thrifty makes a search give up when the DFA has lately built many states for little text.
	Thrifty bool

	symbols []symbol // the Machine's, then those of wides
	wides   wideSymbols

	moves    []int32
	overflow map[[2]int32]int32 // moves by row and symbol, for symbols without a column
	keys     []string
	rows     map[string]int32
	idle     int32 // rows below this have no thread
	size     int
	limit    int
	scanned  int // bytes since the cache was cleared
	thrashed bool
	loops    map[int32]*charset.Bytes // by the move: see loop

	unpolled  int // bytes
	earned    int // bytes since a move was last built
	debt      int
	overspent bool

	futile map[checkpoint]bool // see extend
	trail  []stretch

	seen  nfa.Marks
	stack []int32
	key   []byte
}

// New returns a DFA for m whose cache takes about limit bytes at most.
func New(m *Machine, limit int) *DFA {
	d := &DFA{Machine: m, symbols: slices.Clip(m.symbols), limit: min(max(limit, minCache), 1<<30)}
	d.moves, d.keys, d.rows = make([]int32, 0, 16*m.stride), make([]string, 0, 16), make(map[string]int32, 16)
	d.clear()
	return d
}

// clear leaves only the states that a search starts from: first the idle ones,
// where a thread starts at each position, then those that hold one thread.
func (d *DFA) clear() {
	d.moves, d.keys, d.overflow, d.size, d.scanned = d.moves[:0], d.keys[:0], nil, 0, 0
	clear(d.rows)
	d.loops = map[int32]*charset.Bytes{}
	for kind, same := range d.kinds {
		if nfa.Kind(kind) == same && !d.prog.Reverse {
			d.row([]byte{byte(kind), 1})
		}
	}
	d.idle = int32(len(d.moves))
	for kind, same := range d.kinds {
		if nfa.Kind(kind) == same {
			d.row(appendInt32([]byte{byte(kind), 0}, d.prog.Start))
		}
	}
	d.Forget()
}

// Thrashed reports whether a search gave up on the cache since the last call.
func (d *DFA) Thrashed() bool {
	thrashed := d.thrashed
	d.thrashed = false
	return thrashed
}

// Overspent reports whether a search gave up for thrift since the last call.
func (d *DFA) Overspent() bool {
	overspent := d.overspent
	d.overspent = false
	return overspent
}

// passed counts bytes of text.
func (d *DFA) passed(n int) {
	d.scanned += n
	d.earned += n
	d.unpolled += n
	if d.unpolled > pollEvery {
		d.unpolled = 0
		d.Poll.Call()
	}
}

func appendInt32(key []byte, n int32) []byte { return binary.LittleEndian.AppendUint32(key, uint32(n)) }

// row returns the row of the state with that key, adding it if need be.
func (d *DFA) row(key []byte) int32 {
	row, ok := d.rows[string(key)]
	if !ok {
		row = int32(len(d.moves))
		d.keys = append(d.keys, string(key))
		d.rows[d.keys[len(d.keys)-1]] = row
		if cap(d.moves)-len(d.moves) < d.stride {
			d.moves = slices.Grow(d.moves, len(d.moves))
		}
		d.moves = d.moves[:len(d.moves)+d.stride]
		for i := range d.moves[row:] {
			d.moves[int(row)+i] = unknown
		}
		d.size += 4*d.stride + len(key) + stateOverhead
	}
	return row
}

// move returns the move from row on sym, building it if need be. That may
// clear the cache, which voids all rows but the one returned.
func (d *DFA) move(row, sym int32) int32 {
	hasColumn := int(sym) < d.stride
	if hasColumn && d.moves[row+sym] != unknown {
		return d.moves[row+sym]
	} else if move, ok := d.overflow[[2]int32{row, sym}]; ok {
		return move
	}
	from := d.keys[int(row)/d.stride]
	d.debt = max(d.debt-byteWorth*d.earned, 0) + moveCost + threadCost*len(from)/4
	d.earned = 0
	if d.debt > maxDebt {
		d.Poll.Call()
		d.debt, d.overspent = 0, d.Thrifty
		if d.Thrifty {
			return giveUp
		}
	}
	if d.size > d.limit {
		d.thrashed = d.scanned < minYield*len(d.keys)
		d.clear()
		if d.thrashed {
			return giveUp
		}
		row = d.row([]byte(from))
	}
	move := d.build(from, d.symbols[sym])
	if hasColumn {
		d.moves[row+sym] = move
		return move
	}
	if d.overflow == nil {
		d.overflow = map[[2]int32]int32{}
	}
	d.overflow[[2]int32{row, sym}] = move
	d.size += stateOverhead
	return move
}

// build takes the threads of a state over sym.
func (d *DFA) build(from string, sym symbol) int32 {
	p := d.prog
	d.seen.Reset(2 * len(p.Insts)) // the upper half marks the threads of the new state
	d.key = append(d.key[:0], byte(d.kinds[sym.kind]), from[1])
	d.stack = d.stack[:0]
	if from[1] == 1 {
		d.stack = append(d.stack, p.Start)
	}
	for i := len(from) - 4; i >= keyHeader; i -= 4 {
		d.stack = append(d.stack, int32(binary.LittleEndian.Uint32([]byte(from[i:i+4]))))
	}
	matched := d.advance(d.looks[from[0]][sym.kind], sym)
	if matched {
		d.key[1] = 0
	}
	switch alive := d.key[1] == 1 || len(d.key) > keyHeader; {
	case matched && alive:
		return matchBase - d.row(d.key)
	case matched:
		return lastMatch
	case alive:
		return d.row(d.key)
	}
	return dead
}

// advance follows the threads on the stack, and adds to the key those that take sym.
func (d *DFA) advance(looks uint32, sym symbol) (matched bool) {
	p := d.prog
	for len(d.stack) > 0 {
		pc := d.stack[len(d.stack)-1]
		d.stack = d.stack[:len(d.stack)-1]
		for more := true; more && d.seen.Add(pc); pc = p.Insts[pc].Out {
			switch inst := p.Insts[pc]; inst.Op {
			case nfa.Split:
				d.stack = append(d.stack, inst.Arg)
			case nfa.Assert:
				more = looks>>inst.Arg&1 != 0
			case nfa.Step:
				more = false
				if sym.in(&p.Classes[inst.Arg]) && d.seen.Add(int32(len(p.Insts))+inst.Out) {
					d.key = appendInt32(d.key, inst.Out)
				}
			case nfa.Match:
				if !p.Reverse {
					return true // lower-ranked threads cannot win
				}
				matched, more = true, false
			}
		}
	}
	return matched
}

func (s symbol) in(class *nfa.Class) bool {
	if s.wide {
		return class.Wide.Has(s.sample)
	}
	return s.sample >= 0 && class.Bytes.Has(byte(s.sample))
}
