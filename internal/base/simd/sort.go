package simd

// maxRanked is the most keys for which comparing each with all others, without a branch, beats merging.
const maxRanked = 96

// SortDistinct sorts keys, of which no two are equal. It overwrites spare, which is at least as long.
func SortDistinct(keys, spare []int64) { sortDistinct(keys, spare[:len(keys)]) }

// merge writes the sorted a and b to dst as one. The order of keys is random, so no branch depends on it.
func merge(dst, a, b []int64) {
	i, j := 0, 0
	for i < len(a) && j < len(b) {
		x, y, fromB := a[i], b[j], 0
		if y < x {
			fromB = 1
		}
		dst[i+j] = min(x, y)
		i, j = i+1-fromB, j+fromB
	}
	copy(dst[i+j:], a[i:])
	copy(dst[len(a)+j:], b[j:])
}
