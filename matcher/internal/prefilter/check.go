package prefilter

import (
	"math/bits"

	"adze/internal/base/simd"
	"adze/matcher/internal/charset"
)

// A rowCheck tells which row of a factor stands at a position.
type rowCheck struct {
	rows []checkedRow
	*edges
}

type checkedRow struct {
	places       []charset.Bytes
	want, ignore uint64 // test the first eight places at once
	tested       int    // the first places, which that leaves no doubt about
	exact        bool
}

func newRowCheck(f *factor, e *edges) rowCheck {
	c := rowCheck{make([]checkedRow, len(f.rows)), e}
	for i, r := range f.rows {
		checked := checkedRow{places: r.places, want: ^uint64(0), ignore: ^uint64(0), exact: f.isExact(&r)}
		for j, place := range r.places[:min(len(r.places), 8)] {
			probe := probeFor(place)
			checked.want ^= uint64(^probe.Byte) << (8 * j)
			checked.ignore ^= uint64(^probe.Ignore) << (8 * j)
			if checked.tested == j && place.Len() == 1<<bits.OnesCount8(probe.Ignore) {
				checked.tested++
			}
		}
		c.rows[i] = checked
	}
	return c
}

func (r *checkedRow) starts(text []byte) bool {
	if len(text) < len(r.places) || simd.Gram(text)|r.ignore != r.want {
		return false
	}
	for i := r.tested; i < len(r.places); i++ {
		if !r.places[i].Has(text[i]) {
			return false
		}
	}
	return true
}

// judge tries the rows whose bits are set, and returns a match's end or a verdict.
func (c *rowCheck) judge(buf []byte, pos int, rows uint64) int {
	for ; rows != 0; rows &= rows - 1 {
		r := &c.rows[bits.TrailingZeros64(rows)]
		switch end := pos + len(r.places); {
		case !r.starts(buf[pos:]):
		case !c.opens(buf, pos):
			return Miss
		case !r.exact:
			return Maybe
		case c.closes(buf, end):
			return end
		}
	}
	return Miss
}

type needleFilter struct {
	needle simd.Needle
	word   shortWord
	rowCheck
}

func newNeedleFilter(needle simd.Needle, check rowCheck) *needleFilter {
	return &needleFilter{needle, shortWordOf(&check), check}
}

func (f *needleFilter) Next(buf []byte, at int) (pos, end int) {
	pos = f.needle.Index(buf[at:])
	if pos < 0 {
		return -1, Miss
	}
	pos += at
	if f.word.starts(buf[pos:]) {
		return pos, pos + f.word.length
	}
	return pos, f.judge(buf, pos, 1<<len(f.rows)-1)
}

type teddyFilter struct {
	teddy   *simd.Teddy
	members [buckets]uint64 // the rows in each bucket
	rowCheck
}

func (f *teddyFilter) Next(buf []byte, at int) (pos, end int) { return f.within(buf, at, len(buf)) }

// within is Next for the positions before limit.
func (f *teddyFilter) within(buf []byte, at, limit int) (pos, end int) {
	pos, passed := f.teddy.Next(buf, at, limit)
	var rows uint64
	for ; passed != 0; passed &= passed - 1 {
		rows |= f.members[bits.TrailingZeros8(passed)%buckets]
	}
	return pos, f.judge(buf, pos, rows)
}
