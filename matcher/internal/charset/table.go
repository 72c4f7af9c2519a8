package charset

// planeSize is the number of code points in the Basic Multilingual Plane.
const planeSize = 1 << 16

// A Table is a Set that answers for the Basic Multilingual Plane in one load.
type Table struct {
	plane [planeSize / 64]uint64
	set   Set
}

// Table returns s as a Table.
func (s Set) Table() *Table {
	t := &Table{set: s}
	for _, r := range s {
		for word := r.Lo / 64; word <= min(r.Hi, planeSize-1)/64; word++ {
			first, last := max(r.Lo-64*word, 0), min(r.Hi-64*word, 63)
			t.plane[word] |= ^uint64(0) << first & (^uint64(0) >> (63 - last))
		}
	}
	return t
}

// Has reports whether c is in t.
func (t *Table) Has(c rune) bool {
	if uint32(c) < planeSize {
		return t.plane[uint32(c)/64]>>(c&63)&1 != 0
	}
	return t.set.Has(c)
}

// Block returns a bit for each member among the 64 code points from 64*index on, in the Basic Multilingual Plane.
func (t *Table) Block(index int) uint64 { return t.plane[index] }
