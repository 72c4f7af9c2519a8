package rope

import (
	"math/bits"
	"slices"
)

// A fenwick tree keeps the running sums of counts that change.
type fenwick struct {
	tree  []int // from 1
	total int
}

func (f *fenwick) reset(n int, count func(i int) int) {
	f.tree, f.total = slices.Grow(f.tree[:0], n+1)[:n+1], 0
	clear(f.tree)
	for i := 1; i <= n; i++ {
		f.total += count(i - 1)
		f.tree[i] += count(i - 1)
		if parent := i + i&-i; parent <= n {
			f.tree[parent] += f.tree[i]
		}
	}
}

func (f *fenwick) add(i, delta int) {
	f.total += delta
	for i++; i < len(f.tree); i += i & -i {
		f.tree[i] += delta
	}
}

// before returns the sum of the first i counts.
func (f *fenwick) before(i int) (sum int) {
	for ; i > 0; i -= i & -i {
		sum += f.tree[i]
	}
	return sum
}

// search returns the count that takes the running sum past target, and the sum before it.
func (f *fenwick) search(target int) (i, before int) {
	for step := 1 << (bits.Len(uint(len(f.tree))) - 1); step > 0; step /= 2 {
		if i+step < len(f.tree) && before+f.tree[i+step] <= target {
			i += step
			before += f.tree[i]
		}
	}
	return i, before
}
