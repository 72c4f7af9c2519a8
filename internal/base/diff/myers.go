package diff

import "slices"

// pairs calls keep for each pair of a long common subsequence of a and b, in order.
//
// It is Myers's search, stopped after a number of edits and taken up again from
// the furthest point reached. That gives up the shortest diff of texts that
// have little in common, and keeps the time linear.
func (s *searcher) pairs(a, b []line, keep func(x, y line)) {
	for len(a) > 0 && len(b) > 0 {
		runs := s.round(a, b)
		for _, r := range slices.Backward(runs) {
			for i := range r.size {
				keep(a[r.x+i], b[r.y+i])
			}
		}
		a, b = a[runs[0].x+runs[0].size:], b[runs[0].y+runs[0].size:]
	}
}

// searchDepth returns the number of edits after which a search of so many lines stops.
func searchDepth(lines int) int {
	const steps = 100_000_000 // roughly the most to spend
	return min(max(steps/(lines+1), 32), 2048)
}

// A run is a stretch of equal lines.
type run struct{ x, y, size int }

type searcher struct {
	depth int
	// Row d, at d(d+1)/2, holds how far into a each path of d edits gets, by how
	// many of them are removals; -1 where there is no such path.
	reach []int32
	runs  []run
}

// round returns the runs of the best path, the last first.
func (s *searcher) round(a, b []line) []run {
	s.reach = s.reach[:0]
	var edits, removals, furthest int
	for d := 0; d <= s.depth && furthest < len(a)+len(b); d++ {
		for r := 0; r <= d; r++ {
			x, _ := s.enter(d, r, len(a), len(b))
			y := x + d - 2*r
			for x >= 0 && x < len(a) && y < len(b) && a[x].hash == b[y].hash {
				x, y = x+1, y+1
			}
			s.reach = append(s.reach, int32(x))
			// Of equals, the path nearest the diagonal is the likeliest to find more.
			if x >= 0 && (x+y > furthest || x+y == furthest && d == edits && 2*r <= d) {
				edits, removals, furthest = d, r, x+y
			}
		}
	}
	runs := s.runs[:0]
	for d, r := edits, removals; d >= 0; d-- {
		x, before := s.enter(d, r, len(a), len(b))
		runs = append(runs, run{x, x + d - 2*r, int(s.reach[d*(d+1)/2+r]) - x})
		r = before
	}
	s.runs = runs
	return runs
}

// enter returns where the path of d edits with r removals stands after its last edit, and its removals before that.
func (s *searcher) enter(d, r, width, height int) (x, before int) {
	if d == 0 {
		return 0, 0
	}
	row := s.reach[(d-1)*d/2:]
	x = -1
	if r < d && row[r] >= 0 && int(row[r])+d-2*r <= height {
		x, before = int(row[r]), r
	}
	if r > 0 && row[r-1] >= 0 && int(row[r-1]) < width && int(row[r-1]) >= x {
		x, before = int(row[r-1])+1, r-1
	}
	return x, before
}
