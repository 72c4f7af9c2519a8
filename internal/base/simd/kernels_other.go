//go:build purego || !(amd64 || arm64)

package simd

import (
	"bytes"
	"slices"
)

var lanes = generic

func indexByte(b []byte, c byte) int     { return bytes.IndexByte(b, c) }
func lastIndexByte(b []byte, c byte) int { return lastIndexByteGeneric(b, c) }
func countByte(b []byte, c byte) int     { return bytes.Count(b, []byte{c}) }

func (n *Needle) index(b []byte, positions int) int { return n.indexGeneric(b, positions) }
func (s *Teddy) index(b []byte, positions int) int  { return s.indexGeneric(b, positions) }

func classify(dst []uint64, text []byte, set *[4]uint64) bool { return classifyGeneric(dst, text, set) }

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
