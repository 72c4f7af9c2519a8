package prefilter

import (
	"cmp"
	"slices"

	"adze/internal/base/simd"
	"adze/matcher/internal/charset"
)

// maxReach bounds the offsets that a kernel probes.
const maxReach = 32

// The nanoseconds per byte of the kernels, under AVX-512.
const (
	needleCost = 0.022
	teddyCost  = 0.012
	probeCost  = 0.012
	coarseCost = 0.007 // for each probe
)

const buckets = 8

// columns holds, for each offset, the bytes that some rows allow there.
type columns []charset.Bytes

// merge lays rows over each other, up to width. Beyond its end a row allows anything.
func merge(rows []row, width int) columns {
	merged := make(columns, width)
	for _, r := range rows {
		for i := range merged {
			if i < len(r.places) {
				merged[i] = merged[i].Union(r.places[i])
			} else {
				merged[i] = charset.AllBytes()
			}
		}
	}
	return merged
}

// planNeedle picks three rare places that all rows have, and guesses how often they all fit.
func planNeedle(rows []row) (needle simd.Needle, rate float64) {
	width := maxReach
	for _, r := range rows {
		width = min(width, len(r.places))
	}
	probes, chances := make([]simd.Probe, width), make([]float64, width)
	for i, set := range merge(rows, width) {
		probes[i] = probeFor(set)
		probes[i].Offset, chances[i] = uint8(i), probeChance(probes[i])
	}
	rate = 1
	for n := range needle {
		best := slices.Index(chances, slices.Min(chances))
		needle[n], rate = probes[best], rate*min(chances[best], 1)
		for i := range chances {
			// Neighbours often belong to one common syllable, and a repeated byte to one run.
			if i == best+1 || i == best-1 || probes[i].Byte == probes[best].Byte {
				chances[i] *= 1.7
			}
		}
		chances[best] = 1 << 10
	}
	slices.SortFunc(needle[:], func(a, b simd.Probe) int { return cmp.Compare(a.Offset, b.Offset) })
	return needle, rate
}

// probeFor returns the tightest probe that passes all of set.
func probeFor(set charset.Bytes) simd.Probe {
	some, all := byte(0), byte(0xFF)
	for c := range set.All() {
		some, all = some|c, all&c
	}
	return simd.Probe{Byte: some, Ignore: some &^ all}
}

func probeChance(p simd.Probe) float64 {
	var passed charset.Bytes
	for sub := p.Ignore; ; sub = (sub - 1) & p.Ignore {
		passed.Add(p.Byte&^p.Ignore | sub)
		if sub == 0 {
			return chance(&passed)
		}
	}
}

// plans offers the kernels that can look for f.
func (f *factor) plans(e *edges) []Plan {
	if !f.whole {
		e = &edges{}
	}
	needle, rate := planNeedle(f.rows)
	plans := []Plan{{
		Scan: VectorCost(needleCost), FalsePositives: max(rate-f.chance, 0) * MissCost, Lead: f.lead,
		Build: func() Filter { return newNeedleFilter(needle, newRowCheck(f, e)) },
	}}
	teddy := planTeddy(f.rows)
	plans = append(plans, teddy.plans(f.lead, func(s *simd.Teddy) Filter {
		filter := &teddyFilter{teddy: s, rowCheck: newRowCheck(f, e)}
		for i, bucket := range teddy.bucketOf {
			filter.members[bucket] |= 1 << i
		}
		return filter
	})...)
	for i := range plans {
		plans[i].Chance = f.chance
	}
	if !slices.ContainsFunc(f.rows, func(r row) bool { return f.isExact(&r) }) {
		for i := range plans {
			plans[i].FalsePositives += f.chance * 3 * MissCost
		}
	}
	return plans
}
