//go:build !purego

package simd

import (
	"bytes"
	"slices"
)

var lanes = neon

// The standard library's IndexByte and Count are NEON code already.

func indexByte(b []byte, c byte) int { return bytes.IndexByte(b, c) }
func countByte(b []byte, c byte) int { return bytes.Count(b, []byte{c}) }

func lastIndexByte(b []byte, c byte) int {
	if lanes == neon && len(b) >= neon {
		return lastIndexByteNEON(b, c)
	}
	return lastIndexByteGeneric(b, c)
}

func (n *Needle) index(b []byte, positions int) int {
	if lanes == neon && positions >= 2*neon {
		return needleNEON(n, &b[0], positions)
	}
	return n.indexGeneric(b, positions)
}

func (s *Teddy) index(b []byte, positions int) int {
	if lanes == neon && positions >= 2*neon {
		return teddyNEON(s, &b[0], positions)
	}
	return s.indexGeneric(b, positions)
}

func classify(dst []uint64, text []byte, set *[4]uint64) bool {
	if lanes == neon {
		return classifyNEON(dst, &text[0], set)
	}
	return classifyGeneric(dst, text, set)
}

func (n *Needle) list(b []byte, positions int, out *[ListSize]int32) (count, next int) {
	return n.listGeneric(b, positions, out)
}

func indexEither(b []byte, c, d byte) int        { return indexEitherGeneric(b, c, d) }
func prefix(text []byte, set *[4]uint64) int     { return prefixGeneric(text, set) }
func suffix(text []byte, set *[4]uint64) int     { return suffixGeneric(text, set) }
func copyASCII(dst, src []byte) int              { return copyASCIIGeneric(dst, src) }
func narrowASCII(dst, src []byte, shift int) int { return narrowASCIIGeneric(dst, src, shift) }

func members(text []byte, set *[4]uint64) uint64 { return membersByBlock(text, set) }

func (g *Grams) keepMarks(b []byte, marks uint64) uint64 { return g.keepGeneric(b, marks) }

func spread(dst, marks, through Stream) { spreadGeneric(dst, marks, through) }

func sortDistinct(keys, _ []int64) { slices.Sort(keys) }

func combine(dst Stream, logic Logic, a Stream, aShift uint, b Stream, bShift uint) bool {
	return combineGeneric(dst, logic, a, aShift, b, bShift)
}

//go:noescape
func lastIndexByteNEON(b []byte, c byte) int

//go:noescape
func needleNEON(n *Needle, text *byte, positions int) int

//go:noescape
func teddyNEON(s *Teddy, text *byte, positions int) int

//go:noescape
func classifyNEON(dst []uint64, text *byte, set *[4]uint64) bool
