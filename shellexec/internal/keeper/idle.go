//go:build linux || darwin

package keeper

import (
	"sync"
	"time"
)

const (
	// unusedFor is how long a keeper waits for a call that gives it a shell or a job.
	unusedFor = 3 * time.Second
	// recheck is how often a keeper of jobs alone asks whether it is still of use.
	recheck = time.Minute
)

// An idleTimer stops a listening keeper that nobody uses. A nil one does nothing.
type idleTimer struct {
	keeper *keeper
	limit  time.Duration

	mu       sync.Mutex
	timer    *time.Timer
	active   int // exchanges under way
	deadline time.Time
}

func newIdleTimer(k *keeper, limit time.Duration) *idleTimer {
	t := &idleTimer{keeper: k, limit: limit}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.timer = time.AfterFunc(unusedFor, t.fire)
	return t
}

// hold keeps the keeper alive until the result is called.
func (t *idleTimer) hold() (release func()) {
	if t == nil {
		return func() {}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.active++
	return func() {
		wait := unusedFor
		if t.keeper.hasBegun() {
			wait = t.limit
		}
		t.mu.Lock()
		defer t.mu.Unlock()
		t.active--
		t.deadline = time.Now().Add(wait)
		t.schedule()
	}
}

func (t *idleTimer) schedule() {
	wait := time.Until(t.deadline)
	if t.keeper.mode == JobsOnly {
		wait = min(wait, recheck)
	}
	t.timer.Reset(wait)
}

func (t *idleTimer) fire() {
	t.mu.Lock()
	defer t.mu.Unlock()
	k := t.keeper
	switch {
	case t.active > 0: // its release sets the timer again
	case k.mode == JobsOnly && k.jobs.Running():
		t.deadline = time.Now().Add(t.limit)
		t.schedule()
	case time.Now().Before(t.deadline) && !k.listener.Superseded():
		t.schedule()
	default:
		k.stop(nil)
	}
}

func (k *keeper) hasBegun() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.begun
}
