package ignore

import (
	"math/bits"
	"strings"
)

// Below this many rules, trying each is cheaper than building a mask.
const minMaskedRules = 16

// A ruleMask rules out most of 64 rules by a name's first two bytes and its last three.
// Bit i of an entry is set if rule i allows that byte there. Bytes are taken
// modulo 128, and byte 0 stands for "the name is too short".
type ruleMask struct {
	first, second [128]uint64
	fromEnd       [3][128]uint64
	twoDots       uint64 // the rules, such as *.o.*, that need more dots than most names have
}

// startAndEnd returns the bytes of name that a mask asks about, the first in the lowest bits.
func startAndEnd(name string) (start, end uint32) {
	n := len(name)
	start, end = uint32(name[0]), uint32(name[n-1])
	if n >= 2 {
		start, end = start|uint32(name[1])<<8, end|uint32(name[n-2])<<8
	}
	if n >= 3 {
		end |= uint32(name[n-3]) << 16
	}
	return start, end
}

func (v *ruleMask) pass(start, end uint32) uint64 {
	return v.first[start&127] & v.second[start>>8&127] & v.fromEnd[0][end&127] & v.fromEnd[1][end>>8&127] & v.fromEnd[2][end>>16&127]
}

func (s *Set) maskNewRule() {
	if len(s.rules) < minMaskedRules {
		return
	}
	from := len(s.rules) - 1
	if s.masks == nil {
		from = 0
	}
	for i := from; i < len(s.rules); i++ {
		if i%64 == 0 {
			s.masks = append(s.masks, new(ruleMask))
		}
		s.masks[i/64].add(&s.rules[i], 1<<(i%64))
	}
}

func (v *ruleMask) add(r *rule, bit uint64) {
	if r.name == "" {
		return
	}
	if strings.Count(string(r.name), ".") >= 2 {
		v.twoDots |= bit
	}
	allow(&v.first, r.name.members(r.fold), bit)
	var set byteSet
	switch rest := r.name[r.name.width():]; {
	case r.name[0] == '*':
		set.invert()
	case rest == "":
		set = byteSet{1}
	default:
		set = rest.members(r.fold)
	}
	allow(&v.second, set, bit)
	starred := false // anything may stand before a star's end
	for i, end := range r.name.ends() {
		switch {
		case starred:
		case end == "":
			set = byteSet{1} // byte 0
		default:
			set, starred = end.members(r.fold), end[0] == '*'
		}
		allow(&v.fromEnd[i], set, bit)
	}
}

func allow(table *[128]uint64, set byteSet, bit uint64) {
	for half, word := range [2]uint64{set[0] | set[2], set[1] | set[3]} {
		for ; word != 0; word &= word - 1 {
			table[half*64+bits.TrailingZeros64(word)] |= bit
		}
	}
}
