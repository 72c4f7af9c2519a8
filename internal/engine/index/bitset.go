package index

import "slices"

// A bitset is a set of file or folder numbers.
type bitset []uint64

func newBitset(n int) bitset { return make(bitset, (n+63)/64) }

func (s bitset) has(n uint32) bool { return int(n/64) < len(s) && s[n/64]>>(n%64)&1 != 0 }
func (s bitset) add(n uint32)      { s[n/64] |= 1 << (n % 64) }
func (s bitset) remove(n uint32)   { s[n/64] &^= 1 << (n % 64) }

func (s bitset) empty() bool {
	return !slices.ContainsFunc(s, func(word uint64) bool { return word != 0 })
}

// hasAny reports whether any of count numbers from first is in s, which must have room for them.
func (s bitset) hasAny(first, count uint32) bool {
	for end := first + count; first < end; {
		n := min(64-first%64, end-first)
		if s[first/64]>>(first%64)<<(64-n) != 0 {
			return true
		}
		first += n
	}
	return false
}
