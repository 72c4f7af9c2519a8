package files

import (
	"runtime"
	"runtime/debug"
	"sync"
)

var firstCollection sync.Once

// DelayFirstCollection lets the heap reach 16 MB, not 4, before it is first collected. That collection
// costs milliseconds in threads and page faults, and most walks end without needing it.
// The call wakes a second thread, so it does not pay for a single file.
func DelayFirstCollection() {
	firstCollection.Do(func() {
		usual := debug.SetGCPercent(400)
		runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, usual)
	})
}
