package rope

// Keys is the set of hashes that are worth marking. Nearly every question
// about it is answered no, which a bit filter does faster than a map.
type Keys struct {
	filter [1 << 12]uint64
	set    map[uint64]struct{}
}

func filterBit(key uint64) (word int, bit uint64) { return int(key >> 52), 1 << (key >> 46 & 63) }

// Add puts key in the set.
func (k *Keys) Add(key uint64) {
	if k.set == nil {
		k.set = map[uint64]struct{}{}
	}
	word, bit := filterBit(key)
	k.filter[word] |= bit
	k.set[key] = struct{}{}
}

// Has reports whether key is in the set.
func (k *Keys) Has(key uint64) bool {
	word, bit := filterBit(key)
	if k.filter[word]&bit == 0 {
		return false
	}
	_, ok := k.set[key]
	return ok
}
