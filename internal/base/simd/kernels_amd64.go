//go:build !purego

package simd

import (
	"bytes"
	"math/bits"
	"slices"

	"golang.org/x/sys/cpu"
)

var lanes = detect()

func detect() int {
	switch x := &cpu.X86; {
	case !x.HasAVX2 || !x.HasBMI1 || !x.HasBMI2:
		return generic
	case x.HasAVX512BW && x.HasAVX512VBMI && x.HasAVX512VBMI2: // also rules out the chips that slow down for 512 bits
		return avx512
	}
	return avx2
}

func indexByte(b []byte, c byte) int {
	switch {
	case lanes == avx512:
		return indexByteAVX512(b, c)
	case lanes == avx2 && len(b) >= avx2:
		return indexByteAVX2(b, c)
	}
	return bytes.IndexByte(b, c)
}

// maxCounted is the most that countByteAVX2 takes: each block of 128 bytes may add 2 to a lane of 8 bits.
const maxCounted = 127 * 128

func countByte(b []byte, c byte) int {
	if lanes == avx512 {
		return countByteAVX512(b, c)
	}
	count := 0
	for lanes == avx2 && len(b) >= 512 {
		n := min(len(b)&^127, maxCounted)
		count, b = count+countByteAVX2(b[:n], c), b[n:]
	}
	return count + bytes.Count(b, []byte{c})
}

func lastIndexByte(b []byte, c byte) int {
	switch {
	case lanes == avx512:
		return lastIndexByteAVX512(b, c)
	case lanes == avx2 && len(b) >= avx2:
		return lastIndexByteAVX2(b, c)
	}
	return lastIndexByteGeneric(b, c)
}

func (n *Needle) index(b []byte, positions int) int {
	switch {
	case lanes == avx512:
		return needleAVX512(n, &b[0], positions)
	case lanes == avx2 && positions >= avx2:
		return needleAVX2(n, &b[0], positions)
	}
	return n.indexGeneric(b, positions)
}

func (n *Needle) list(b []byte, positions int, out *[ListSize]int32) (count, next int) {
	if lanes >= avx2 && positions >= 2*avx2 {
		return listAVX2(n, &b[0], positions, out)
	}
	return n.listGeneric(b, positions, out)
}

func (s *Teddy) index(b []byte, positions int) int {
	switch {
	case lanes == avx512 && s.Coarse:
		return coarseTeddyAVX512(s, &b[0], positions)
	case lanes == avx512:
		return teddyAVX512(s, &b[0], positions)
	case lanes == avx2 && positions >= avx2:
		return teddyAVX2(s, &b[0], positions)
	}
	return s.indexGeneric(b, positions)
}

func classify(dst []uint64, text []byte, set *[4]uint64) bool {
	switch lanes {
	case avx512:
		return classifyAVX512(dst, &text[0], set)
	case avx2:
		if first, count, ok := asRange(set); ok {
			return classifyRangeAVX2(dst, &text[0], byte(first), byte(count-1))
		}
		return classifyAVX2(dst, &text[0], set)
	}
	return classifyGeneric(dst, text, set)
}

// asRange reports whether set is one range of bytes, which takes a third of the instructions to test.
func asRange(set *[4]uint64) (first, count int, ok bool) {
	first, last := 256, 0
	for i, word := range set {
		if word != 0 {
			first, last = min(first, 64*i+bits.TrailingZeros64(word)), 64*i+bits.Len64(word)-1
			count += bits.OnesCount64(word)
		}
	}
	return first, count, count == last-first+1
}

func members(text []byte, set *[4]uint64) uint64 {
	if lanes == avx512 {
		return membersAVX512(text, set)
	}
	if lanes == avx2 && len(text) == 64 {
		var word [1]uint64
		classifyAVX2(word[:], &text[0], set)
		return word[0]
	}
	return membersByBlock(text, set)
}

func indexEither(b []byte, c, d byte) int {
	if lanes >= avx2 && len(b) >= avx2 {
		return indexEitherAVX2(b, c, d)
	}
	return indexEitherGeneric(b, c, d)
}

func prefix(text []byte, set *[4]uint64) int {
	if lanes >= avx2 && len(text) >= avx2 {
		return prefixAVX2(text, set)
	}
	return prefixGeneric(text, set)
}

func suffix(text []byte, set *[4]uint64) int {
	if lanes >= avx2 && len(text) >= avx2 {
		return suffixAVX2(text, set)
	}
	return suffixGeneric(text, set)
}

func copyASCII(dst, src []byte) int {
	if lanes >= avx2 && len(dst) >= avx2 {
		return copyASCIIAVX2(dst, &src[0])
	}
	return copyASCIIGeneric(dst, src)
}

func narrowASCII(dst, src []byte, shift int) int {
	if lanes >= avx2 && len(dst) >= avx2 {
		return narrowASCIIAVX2(dst, &src[0], shift)
	}
	return narrowASCIIGeneric(dst, src, shift)
}

func (g *Grams) keepMarks(b []byte, marks uint64) uint64 {
	if lanes == avx512 {
		return gramsAVX512(g, b, marks)
	}
	return g.keepGeneric(b, marks)
}

func spread(dst, marks, through Stream) {
	if lanes == avx512 {
		spreadAVX512(dst, &marks[0], &through[0])
	} else {
		spreadGeneric(dst, marks, through)
	}
}

func combine(dst Stream, logic Logic, a Stream, aShift uint, b Stream, bShift uint) bool {
	switch lanes {
	case avx512:
		return combineAVX512(dst, logic, &a[0], aShift, &b[0], bShift)
	case avx2:
		return combineAVX2(dst, logic, &a[0], aShift, &b[0], bShift)
	}
	return combineGeneric(dst, logic, a, aShift, b, bShift)
}

func sortDistinct(keys, spare []int64) {
	switch half := len(keys) / 2; {
	case lanes == generic || len(keys) < 4:
		slices.Sort(keys)
		return
	case len(keys) <= maxRanked:
		rankAVX2(spare, keys)
	default:
		sortDistinct(keys[:half], spare[:half])
		sortDistinct(keys[half:], spare[half:])
		merge(spare, keys[:half], keys[half:])
	}
	copy(keys, spare)
}

//go:noescape
func rankAVX2(dst, keys []int64)

//go:noescape
func indexByteAVX512(b []byte, c byte) int

//go:noescape
func indexByteAVX2(b []byte, c byte) int

//go:noescape
func countByteAVX2(b []byte, c byte) int

//go:noescape
func lastIndexByteAVX512(b []byte, c byte) int

//go:noescape
func countByteAVX512(b []byte, c byte) int

//go:noescape
func needleAVX512(n *Needle, text *byte, positions int) int

//go:noescape
func teddyAVX512(s *Teddy, text *byte, positions int) int

//go:noescape
func classifyAVX512(dst []uint64, text *byte, set *[4]uint64) bool

//go:noescape
func lastIndexByteAVX2(b []byte, c byte) int

//go:noescape
func needleAVX2(n *Needle, text *byte, positions int) int

//go:noescape
func teddyAVX2(s *Teddy, text *byte, positions int) int

//go:noescape
func classifyAVX2(dst []uint64, text *byte, set *[4]uint64) bool

//go:noescape
func combineAVX2(dst []uint64, logic Logic, a *uint64, aShift uint, b *uint64, bShift uint) bool

//go:noescape
func membersAVX512(text []byte, set *[4]uint64) uint64

//go:noescape
func gramsAVX512(set *Grams, text []byte, marks uint64) uint64

//go:noescape
func coarseTeddyAVX512(s *Teddy, text *byte, positions int) int

//go:noescape
func spreadAVX512(dst []uint64, marks, through *uint64)

//go:noescape
func combineAVX512(dst []uint64, logic Logic, a *uint64, aShift uint, b *uint64, bShift uint) bool

//go:noescape
func indexEitherAVX2(b []byte, c, d byte) int

//go:noescape
func prefixAVX2(text []byte, set *[4]uint64) int

//go:noescape
func suffixAVX2(text []byte, set *[4]uint64) int

//go:noescape
func copyASCIIAVX2(dst []byte, src *byte) int

//go:noescape
func narrowASCIIAVX2(dst []byte, src *byte, shift int) int

//go:noescape
func listAVX2(n *Needle, text *byte, positions int, out *[ListSize]int32) (count, next int)

//go:noescape
func classifyRangeAVX2(dst []uint64, text *byte, first, extent byte) bool
