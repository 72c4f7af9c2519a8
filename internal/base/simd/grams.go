package simd

import (
	"encoding/binary"
	"math/bits"
)

// The multipliers of a gram's two halves.
const (
	lowFactor  = 0x9E3779B1
	highFactor = 0x85EBCA6B
)

// Grams is a set of strings of one length, up to eight bytes, as one hashed bit
// for each. It also holds about one in a hundred others. The kernels know the field order.
type Grams struct {
	bits   []uint32
	keep   uint64 // the bytes that count
	ignore uint64 // the bits that do not
	shift  uint32 // leaves a hash's bit number
}

// NewGrams returns an empty set with room for count strings. With fold it ignores ASCII case.
func NewGrams(count, width int, fold bool) *Grams {
	order := min(max(bits.Len(uint(count))+7, 14), 24)
	g := &Grams{bits: make([]uint32, 1<<order/32), keep: 1<<(8*width) - 1, shift: uint32(32 - order)}
	if fold {
		g.ignore = 0x2020202020202020
	}
	return g
}

// Gram returns the first eight bytes of b, with zeros for those that it lacks.
func Gram(b []byte) uint64 {
	if len(b) >= 8 {
		return binary.LittleEndian.Uint64(b)
	}
	var padded [8]byte
	copy(padded[:], b)
	return binary.LittleEndian.Uint64(padded[:])
}

func (g *Grams) hash(gram uint64) uint32 {
	gram = (gram | g.ignore) & g.keep
	return (uint32(gram)*lowFactor + uint32(gram>>32)*highFactor) >> (g.shift & 31)
}

// Add puts the start of gram in the set.
func (g *Grams) Add(gram uint64) {
	h := g.hash(gram)
	g.bits[h/32] |= 1 << (h % 32)
}

// Has reports whether the start of gram may be in the set.
func (g *Grams) Has(gram uint64) bool {
	h := g.hash(gram)
	return g.bits[h/32]>>(h%32)&1 != 0
}

// GramBatch is the number of positions whose grams lie within 64 bytes, rounded down.
const GramBatch = 56

// Keep returns those of the marked positions, all below GramBatch, at which the set may have the gram of b.
func (g *Grams) Keep(b []byte, marks uint64) uint64 { return g.keepMarks(b[:min(len(b), 64)], marks) }

func (g *Grams) keepGeneric(b []byte, marks uint64) (kept uint64) {
	if len(b) < 64 {
		var padded [64]byte
		copy(padded[:], b)
		b = padded[:]
	}
	for ; marks != 0; marks &= marks - 1 {
		i := bits.TrailingZeros64(marks)
		h := g.hash(binary.LittleEndian.Uint64(b[i:]))
		kept |= uint64(g.bits[h/32]>>(h%32)&1) << (i & 63)
	}
	return kept
}
