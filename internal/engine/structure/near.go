package structure

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"adze/internal/base/typo"
)

// NearNames collects the names that differ from a sought one in case, in how their words are joined, or by one slip.
type NearNames struct {
	sought string
	folded string
	counts map[string]int
	exact  int // how many of those added differ by no slip
}

// NewNearNames returns an empty collection.
func NewNearNames(sought string) *NearNames {
	return &NearNames{sought: sought, folded: foldName(sought), counts: make(map[string]int)}
}

// foldName removes case and the joints between words.
func foldName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

const (
	shortestWithSlip = 4  // below this length, too many names are one slip apart
	rareHalves       = 11 // from this length, the halves of a name are rare enough without word boundaries
)

// Patterns returns regular expressions, to be matched in any case, that between them occur in every near name.
// One slip leaves the start or the end of a name whole, and a search for those is as fast as one for a literal.
func (n *NearNames) Patterns() []string {
	const joint = "[_-]?"
	var parts []string // each character, with the joint that may precede it
	wasLower, afterJoint, hasJoints := false, false, false
	for _, r := range n.sought {
		if r == '_' || r == '-' {
			afterJoint = true
			continue
		}
		part := string(r)
		if len(parts) > 0 && (afterJoint || wasLower && 'A' <= r && r <= 'Z') {
			part, hasJoints = joint+part, true
		}
		parts = append(parts, part)
		wasLower, afterJoint = 'a' <= r && r <= 'z', false
	}
	whole := func(parts []string) string { return strings.TrimPrefix(strings.Join(parts, ""), joint) }
	anyJoints := whole(parts)
	if !hasJoints {
		anyJoints = strings.Join(parts, joint)
	}
	if len(parts) < shortestWithSlip {
		return []string{anyJoints}
	}
	middle := len(parts) / 2 // it is in neither half, as a swap may change it along with a neighbour
	start, end := whole(parts[:middle]), whole(parts[middle+1:])
	switch {
	case len(parts) < rareHalves:
		return []string{anyJoints, `\b_*` + start, end + `_*\b`}
	case hasJoints:
		return []string{start, end}
	}
	return []string{anyJoints, start, end}
}

// At returns the name around a match of the patterns, if it is near.
func (n *NearNames) At(line []byte, start, end int) (string, bool) {
	const longestExtra = 40
	for _, joints := range []string{"", "-"} {
		isPart := func(c byte) bool { return isNameByte(c) || tokenKind(c).in(joints) }
		for limit := max(0, start-len(n.sought)-longestExtra); start > limit && isPart(line[start-1]); {
			start--
		}
		for limit := min(len(line), end+len(n.sought)+longestExtra); end < limit && isPart(line[end]); {
			end++
		}
		if end-start+1 < len(n.folded) {
			continue
		}
		if name := strings.Trim(string(line[start:end]), "-"); n.Holds(name) {
			return name, true
		}
	}
	return "", false
}

// distance returns 0 for another case or other joints, 1 for a slip, 2 for a longer name that holds the sought one, or -1.
func (n *NearNames) distance(name string) int {
	const shortestPart = 6
	folded := foldName(name)
	difference := len(folded) - len(n.folded)
	switch {
	case name == n.sought || folded == "":
		return -1
	case folded == n.folded:
		return 0
	case len(n.folded) >= shortestWithSlip && difference*difference <= 1 && typo.Distance(folded, n.folded) == 1:
		return 1
	case len(n.folded) >= shortestPart && strings.Contains(folded, n.folded):
		return 2
	}
	return -1
}

// Holds reports whether a name is near.
func (n *NearNames) Holds(name string) bool { return n.distance(name) >= 0 }

// Add counts an occurrence of a name, if it is near.
func (n *NearNames) Add(name string) {
	distance := n.distance(name)
	if distance >= 0 {
		n.counts[name]++
	}
	if distance == 0 {
		n.exact++
	}
}

// Enough reports whether further names are unlikely to change the best.
func (n *NearNames) Enough() bool { return n.exact >= 20 || len(n.counts) >= 100 }

// Best returns the nearest few names, and of those that are equally near the commonest first.
func (n *NearNames) Best() []string {
	const most = 5
	names := slices.SortedFunc(maps.Keys(n.counts), func(a, b string) int {
		return cmp.Or(n.distance(a)-n.distance(b), n.counts[b]-n.counts[a], strings.Compare(a, b))
	})
	return names[:min(len(names), most)]
}
