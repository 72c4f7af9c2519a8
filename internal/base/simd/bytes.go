// Package simd holds the vector kernels that scan text: AVX-512 and AVX2 on
// amd64, picked at run time, and NEON on arm64. Each has a twin in Go that
// defines its answer, and that other processors and the purego tag use. No
// kernel reads outside its input.
package simd

import (
	"encoding/binary"
	"math/bits"
)

// The instruction sets, by the bytes that one vector holds.
const (
	generic = 1
	neon    = 16
	avx2    = 32
	avx512  = 64
)

// Lanes returns how many bytes the kernels take at a time, for estimates of cost.
func Lanes() int { return lanes }

// IndexByte returns the offset of the first c in b, or -1.
func IndexByte(b []byte, c byte) int { return indexByte(b, c) }

// IndexEither returns the offset of the first c or d in b, or -1.
func IndexEither(b []byte, c, d byte) int { return indexEither(b, c, d) }

// LastIndexByte returns the offset of the last c in b, or -1.
func LastIndexByte(b []byte, c byte) int { return lastIndexByte(b, c) }

// CountByte returns how often c occurs in b.
func CountByte(b []byte, c byte) int { return countByte(b, c) }

func lastIndexByteGeneric(b []byte, c byte) int {
	const ones, low7 = 0x0101010101010101, 0x7F7F7F7F7F7F7F7F
	n := len(b)
	for ; n >= 8; n -= 8 {
		x := binary.LittleEndian.Uint64(b[n-8:]) ^ ones*uint64(c)
		if zeros := ^(x&low7 + low7 | x | low7); zeros != 0 {
			return n - 1 - bits.LeadingZeros64(zeros)/8
		}
	}
	for n--; n >= 0 && b[n] != c; n-- {
	}
	return n
}

// indexEitherGeneric goes block by block, so that the second look finds the text in the cache.
func indexEitherGeneric(b []byte, c, d byte) int {
	const blockSize = 4 << 10
	for at := 0; at < len(b); at += blockSize {
		block := b[at:min(at+blockSize, len(b))]
		first := indexByte(block, c)
		if first >= 0 {
			block = block[:first]
		}
		if i := indexByte(block, d); i >= 0 {
			first = i
		}
		if first >= 0 {
			return at + first
		}
	}
	return -1
}
