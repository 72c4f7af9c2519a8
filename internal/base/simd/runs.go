package simd

import "math/bits"

// Prefix returns how many bytes at the start of text are in set.
func Prefix(text []byte, set *[4]uint64) int { return prefix(text, set) }

// Suffix returns how many bytes at the end of text are in set.
func Suffix(text []byte, set *[4]uint64) int { return suffix(text, set) }

func has(set *[4]uint64, c byte) bool { return set[c>>6]>>(c&63)&1 != 0 }

func prefixGeneric(text []byte, set *[4]uint64) int {
	n := 0
	for ; lanes != generic && n+64 <= len(text); n += 64 {
		if others := ^members(text[n:n+64], set); others != 0 {
			return n + bits.TrailingZeros64(others)
		}
	}
	for n < len(text) && has(set, text[n]) {
		n++
	}
	return n
}

func suffixGeneric(text []byte, set *[4]uint64) int {
	start := len(text)
	for ; lanes != generic && start >= 64; start -= 64 {
		if others := ^members(text[start-64:start], set); others != 0 {
			return len(text) - start + bits.LeadingZeros64(others)
		}
	}
	for start > 0 && has(set, text[start-1]) {
		start--
	}
	return len(text) - start
}
