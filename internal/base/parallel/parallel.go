// Package parallel spreads a loop over goroutines.
package parallel

import (
	"sync"
	"sync/atomic"
)

// Each calls do for 0 to n-1 on up to workers goroutines. It starts no more
// after a failure, and returns the error that a plain loop would have met first.
func Each(n, workers int, do func(i int) error) error {
	var (
		next  atomic.Int64
		mu    sync.Mutex
		first = n
		err   error
		group sync.WaitGroup
	)
	work := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			if failure := do(i); failure != nil {
				next.Store(int64(n))
				mu.Lock()
				if i < first {
					first, err = i, failure
				}
				mu.Unlock()
			}
		}
	}
	for range min(n, workers) - 1 {
		group.Go(work)
	}
	work()
	group.Wait()
	return err
}
