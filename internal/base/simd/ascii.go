package simd

import (
	"encoding/binary"
	"unicode/utf8"
)

// CopyASCII copies the ASCII that src starts with to dst, and returns its length.
// dst is at least as long as src, and what follows the copy there is undefined.
func CopyASCII(dst, src []byte) int { return copyASCII(dst[:len(src)], src) }

// NarrowASCII is CopyASCII for UTF-16: it stores one byte for each code unit, and
// returns their number. dst is at least half as long as src.
func NarrowASCII(dst, src []byte, bigEndian bool) int {
	shift := 0
	if bigEndian {
		shift = 8
	}
	return narrowASCII(dst[:len(src)/2], src, shift)
}

func copyASCIIGeneric(dst, src []byte) int {
	n := 0
	for ; n+8 <= len(src); n += 8 {
		word := binary.LittleEndian.Uint64(src[n:])
		if word&0x8080808080808080 != 0 {
			break
		}
		binary.LittleEndian.PutUint64(dst[n:], word)
	}
	for ; n < len(src) && src[n] < utf8.RuneSelf; n++ {
		dst[n] = src[n]
	}
	return n
}

// narrowASCIIGeneric takes each character from shift bits up in a little-endian unit.
func narrowASCIIGeneric(dst, src []byte, shift int) int {
	others := ^(uint64(0x007F007F007F007F) << shift)
	n := 0
	for ; n+4 <= len(dst); n += 4 {
		units := binary.LittleEndian.Uint64(src[2*n:])
		if units&others != 0 {
			break
		}
		units >>= shift & 8
		units |= units >> 8
		binary.LittleEndian.PutUint32(dst[n:], uint32(units&0xFFFF|units>>16&0xFFFF0000))
	}
	for ; n < len(dst); n++ {
		unit := binary.LittleEndian.Uint16(src[2*n:])
		if unit&uint16(others) != 0 {
			break
		}
		dst[n] = byte(unit >> shift)
	}
	return n
}
