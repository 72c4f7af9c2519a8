package walker

import (
	"encoding/binary"
	"math/bits"

	"adze/internal/base/simd"
)

// A sorter puts a listing in the order of its names. Comparing names through their items is
// slow, so it sorts plain integers: a few bytes of a name above the item's index.
// Names that agree in those bytes are then sorted by their next few.
type sorter struct {
	keys, spare []int64
	items       []item
}

func (s *sorter) sort(l *listing) {
	n := len(l.items)
	if n < 2 {
		return
	}
	s.keys, s.spare, s.items = roomFor(s.keys[:0], n), roomFor(s.spare[:0], n), roomFor(s.items[:0], n)
	keys, sorted := s.keys[:n], s.items[:n]
	for i := range keys {
		keys[i] = int64(i)
	}
	l.names = roomFor(l.names, 8) // so that a whole word can be read at any name
	indexBits := (bits.Len(uint(n-1)) + 7) &^ 7
	s.sortFrom(l, keys, 0, uint(indexBits))
	for i, key := range keys {
		sorted[i] = l.items[key&(1<<indexBits-1)]
	}
	l.items, s.items = sorted, l.items
}

// sortFrom sorts keys whose names agree before the byte at.
func (s *sorter) sortFrom(l *listing, keys []int64, at int, indexBits uint) {
	indexBits &= 63 // tells the compiler that shifts need no check
	mask, items, names := int64(1)<<indexBits-1, l.items, l.names[at:cap(l.names)]
	for i, key := range keys {
		it := &items[key&mask]
		word := binary.BigEndian.Uint64(names[it.offset:])
		word &^= ^uint64(0) >> (8 * min(uint(int(it.length)-at), 7) & 63) // what lies behind the name
		keys[i] = int64(word^1<<63)&^mask | key&mask
	}
	simd.SortDistinct(keys, s.spare)
	for i := 1; i < len(keys); i++ {
		start := i - 1
		for i < len(keys) && (keys[i]^keys[start])&^mask == 0 {
			i++
		}
		if goesOn := byte(keys[start]>>indexBits) != 0; i-start > 1 && goesOn {
			s.sortFrom(l, keys[start:i], at+8-int(indexBits/8), indexBits)
		}
	}
}
