package simd

import "math/bits"

// A Stream has one bit for each position in a text: bit i%64 of word 1+i/64.
// Word 0 holds the positions before the text. The other words come in groups of eight.
type Stream []uint64

// StreamLen returns the length of a Stream for the positions from 0 to n.
func StreamLen(n int) int { return 1 + (n/512+1)*8 }

// Classify marks the bytes of text that are in set, and reports whether any
// byte of text lies beyond ASCII.
func (s Stream) Classify(text []byte, set *[4]uint64) (wide bool) {
	whole := len(text) / 64
	s[0] = 0
	clear(s[1+whole:])
	if whole > 0 {
		wide = classify(s[1:1+whole], text, set)
	}
	if rest := text[64*whole:]; len(rest) > 0 {
		var block [64]byte
		copy(block[:], rest)
		wide = classify(s[1+whole:2+whole], block[:], set) || wide
		s[1+whole] &= 1<<len(rest) - 1
	}
	return wide
}

// Members marks those of the first 64 bytes of text that are in set.
func Members(text []byte, set *[4]uint64) uint64 { return members(text[:min(len(text), 64)], set) }

func membersByBlock(text []byte, set *[4]uint64) uint64 {
	var word [1]uint64
	if len(text) == 64 {
		classify(word[:], text, set)
		return word[0]
	}
	var block [64]byte
	copy(block[:], text)
	classify(word[:], block[:], set)
	return word[0] & (1<<len(text) - 1)
}

// Count returns the number of marks up to and including position last.
func (s Stream) Count(last int) int {
	n := bits.OnesCount64(s[1+last/64] << (63 - last%64))
	for _, word := range s[1 : 1+last/64] {
		n += bits.OnesCount64(word)
	}
	return n
}

func classifyGeneric(dst []uint64, text []byte, set *[4]uint64) (wide bool) {
	var all byte
	for i := range dst {
		var word uint64
		for _, c := range text[64*i:][:64] {
			word = word>>1 | set[c>>6]>>(c&63)<<63
			all |= c
		}
		dst[i] = word
	}
	return all >= 0x80
}

// A Logic is a way to combine two bits.
type Logic int

// The logics.
const (
	And Logic = iota
	Or
	Xor
	AndNot
)

// Combine sets s to the logic of a and b, each first moved on by fewer than
// 64 positions, and reports whether any bit is set. s is neither a nor b.
func (s Stream) Combine(logic Logic, a Stream, aShift uint, b Stream, bShift uint) bool {
	s[0] = 0
	return combine(s, logic, a[:len(s)], aShift, b[:len(s)], bShift)
}

func combineGeneric(dst Stream, logic Logic, a Stream, aShift uint, b Stream, bShift uint) bool {
	var all uint64
	for i := 1; i < len(dst); i++ {
		x := a[i]<<(aShift&63) | a[i-1]>>1>>(^aShift&63)
		y := b[i]<<(bShift&63) | b[i-1]>>1>>(^bShift&63)
		switch logic {
		case And:
			x &= y
		case Or:
			x |= y
		case Xor:
			x ^= y
		case AndNot:
			x &^= y
		}
		dst[i] = x
		all |= x
	}
	return all != 0
}

// Spread sets s to the marks, and to every position that one of them reaches
// by passing positions in through. The carry of an addition does the walking.
func (s Stream) Spread(marks, through Stream) {
	s[0] = 0
	spread(s, marks[:len(s)], through[:len(s)])
}

func spreadGeneric(s, marks, through Stream) {
	var carry uint64
	for i := 1; i+4 <= len(s); i += 4 {
		d, m, t := (*[4]uint64)(s[i:]), (*[4]uint64)(marks[i:]), (*[4]uint64)(through[i:])
		w0, w1, w2, w3 := m[0]&t[0], m[1]&t[1], m[2]&t[2], m[3]&t[3]
		w0, carry = bits.Add64(w0, t[0], carry)
		w1, carry = bits.Add64(w1, t[1], carry)
		w2, carry = bits.Add64(w2, t[2], carry)
		w3, carry = bits.Add64(w3, t[3], carry)
		d[0], d[1], d[2], d[3] = w0^t[0]|m[0], w1^t[1]|m[1], w2^t[2]|m[2], w3^t[3]|m[3]
	}
}

// Next returns the first marked position from at on, or -1.
func (s Stream) Next(at int) int {
	i := 1 + at>>6
	if word := s[i] >> (at & 63); word != 0 {
		return at + bits.TrailingZeros64(word)
	}
	for i++; i < len(s); i++ {
		if s[i] != 0 {
			return 64*(i-1) + bits.TrailingZeros64(s[i])
		}
	}
	return -1
}
