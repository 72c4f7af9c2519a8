package prefilter

import (
	"bytes"
	"slices"

	"adze/internal/base/simd"
	"adze/matcher/internal/charset"
)

// A teddyPlan shares rows out among buckets, and ranks the offsets to probe.
type teddyPlan struct {
	isCoarse bool
	bucketOf []int // by row
	buckets  []columns
	offsets  []int     // the most telling first
	rates    []float64 // the chance of an alarm, with one offset more each
}

func planTeddy(rows []row) *teddyPlan {
	p := &teddyPlan{bucketOf: make([]int, len(rows))}
	width := 0
	for _, r := range rows {
		width = min(max(width, len(r.places)), maxReach/2)
	}
	order, count := alike(rows), min(len(rows), buckets)
	for bucket := range count {
		var members []row
		for _, i := range order[bucket*len(rows)/count : (bucket+1)*len(rows)/count] {
			members, p.bucketOf[i] = append(members, rows[i]), bucket
		}
		p.buckets = append(p.buckets, merge(members, width))
	}
	p.rankOffsets(width)
	return p
}

// alike orders the indexes of rows so that neighbours can share a bucket at little loss.
func alike(rows []row) []int {
	order, keys := make([]int, len(rows)), make([][simd.MaxProbes + 1]byte, len(rows))
	for i, r := range rows {
		places := r.places[:min(len(r.places), simd.MaxProbes)]
		order[i], keys[i][0] = i, byte(len(places))
		for j, place := range places {
			keys[i][1+j] = place.First()
		}
	}
	slices.SortFunc(order, func(a, b int) int { return bytes.Compare(keys[a][:], keys[b][:]) })
	return order
}

// coarse returns the plan for a Teddy filter that tells bytes apart by their low six bits.
func (p *teddyPlan) coarse() *teddyPlan {
	c := &teddyPlan{buckets: p.buckets, isCoarse: true}
	c.rankOffsets(len(p.buckets[0]))
	return c
}

func (p *teddyPlan) rankOffsets(width int) {
	chances := make([][buckets]float64, width)
	var passing [buckets]float64
	for bucket, columns := range p.buckets {
		passing[bucket] = 1
		for i := range columns {
			set := columns[i]
			all := set[0] | set[1] | set[2] | set[3]
			if p.isCoarse {
				set = charset.Bytes{all, all, all, all}
			}
			chances[i][bucket] = chance(&set)
		}
	}
	for len(p.offsets) < min(width, simd.MaxProbes) {
		best, bestRate := 0, float64(buckets+1)
		for offset := range width {
			rate := 0.0
			for bucket, share := range passing {
				rate += share * chances[offset][bucket]
			}
			if rate < bestRate && !slices.Contains(p.offsets, offset) {
				best, bestRate = offset, rate
			}
		}
		for bucket := range passing {
			passing[bucket] *= chances[best][bucket]
		}
		p.offsets, p.rates = append(p.offsets, best), append(p.rates, min(bestRate, 1))
	}
}

// plans offers the Teddy filters that look cheapest, and finer ones for text that belies the guess.
func (p *teddyPlan) plans(lead Lead, build func(*simd.Teddy) Filter) (plans []Plan) {
	finest := p.rates[len(p.rates)-1]
	offer := func(p *teddyPlan, cost float64) {
		plan := func(probes int) Plan {
			return Plan{
				Scan: VectorCost(teddyCost + cost*float64(probes)), FalsePositives: max(p.rates[probes-1]-finest, 0) * MissCost, Lead: lead,
				Build: func() Filter { return build(p.build(probes)) },
			}
		}
		best, most := 1, len(p.rates)
		for best < most && (p.rates[best-1]-p.rates[best])*MissCost > VectorCost(cost) {
			best++
		}
		for _, probes := range slices.Compact([]int{best, min(best+1, most), most}) {
			plans = append(plans, plan(probes))
		}
	}
	offer(p, probeCost)
	if simd.HasCoarse() {
		offer(p.coarse(), coarseCost)
	}
	return plans
}

func (p *teddyPlan) build(probes int) *simd.Teddy {
	offsets := slices.Sorted(slices.Values(p.offsets[:probes]))
	teddy := simd.NewTeddy(offsets)
	teddy.Coarse = p.isCoarse
	for bucket, columns := range p.buckets {
		for probe, offset := range offsets {
			for c := range columns[offset].All() {
				teddy.Allow(probe, bucket, c)
			}
		}
	}
	return teddy
}
