package index

import (
	"sync/atomic"
	"time"

	"adze/walker"
)

// When a search has met enough entries that no index knows for a build to pay.
const (
	worthBuilding   = 2000 // a smaller tree is searched in a few hundredths of a second
	worthRefreshing = 100  // and a hundredth of the files that are indexed
	staleAfter      = time.Hour
)

// coverage counts how much of a walk its index did not cover.
type coverage struct {
	dir       string  // the first operand that is a folder
	ix        *reader // of dir; nil if it has none
	unindexed atomic.Int64
}

// readCounting lists a folder that no index knows.
func (c *coverage) readCounting(l walker.Listing) error {
	err := l.Read()
	c.unindexed.Add(int64(l.Len()))
	return err
}

func (c *coverage) wantsBuild() bool {
	n := c.unindexed.Load()
	if c.ix == nil {
		return n >= worthBuilding
	}
	old := time.Since(time.Unix(0, c.ix.Built)) > staleAfter
	return n >= max(worthRefreshing, c.ix.Files/100) || n > 0 && old
}
