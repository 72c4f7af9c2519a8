// Package typo finds the name that was meant.
package typo

import (
	"slices"
	"strings"
)

// Nearest returns the names that are the fewest slips away from typed, if any is near.
// A name of which typed is the start counts as one slip.
func Nearest(typed string, names []string) []string {
	typed = strings.ToLower(typed)
	best := min(3, (len(typed)+1)/3)
	var near []string
	for _, name := range names {
		d := Distance(typed, name)
		if len(typed) >= 3 && strings.HasPrefix(name, typed) {
			d = min(d, 1)
		}
		if d < best {
			best, near = d, nil
		}
		if d == best && name != "" && !slices.Contains(near, name) {
			near = append(near, name)
		}
	}
	return near
}

// Distance counts the bytes to add, drop, change or swap with a neighbour to make b of a.
func Distance(a, b string) int {
	n := len(b) + 1
	rows := make([]int, 3*n)
	older, old, row := rows[:n], rows[n:2*n], rows[2*n:]
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range len(b) {
			row[j+1] = min(old[j+1], row[j], old[j]) + 1
			if a[i] == b[j] {
				row[j+1] = old[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
