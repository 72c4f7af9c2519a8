//go:build linux || darwin

package jobs

import (
	"context"
	"time"
	"unicode/utf8"

	"golang.org/x/sys/unix"

	"adze/shellexec/internal/wire"
)

// A Wait is one caller's wait for a job.
type Wait struct {
	Timeout  time.Duration // 0 is none
	Watching bool          // the caller waits for some output, so a prompt that it knows of is no reason to stop

	// Show has the caller read a span of the log file fd, and reports whether it has now seen what it waits for.
	Show func(fd int, span wire.Span) (enough bool, err error)
}

type waiter struct {
	*Job
	Wait
	position int64
}

// Wait shows the output that no caller has had, until the job ends, the caller
// has had enough, the job waits for input on its terminal, or the time is up.
func (j *Job) Wait(ctx context.Context, wait Wait) (state wire.Job, prompting bool, err error) {
	j.mu.Lock()
	j.waiters++
	w := &waiter{Job: j, Wait: wait, position: j.shown}
	j.mu.Unlock()
	defer func() {
		j.mu.Lock()
		defer j.mu.Unlock()
		j.waiters--
		j.told = j.told || state.Ended && err == nil
		j.notify()
	}()

	if prompting, err = w.follow(ctx); err != nil {
		return state, false, err
	}
	j.mu.Lock()
	state, end := j.describe(), j.showableEnd()
	j.mu.Unlock()
	for w.position < end && err == nil {
		_, err = w.showNext()
	}
	return state, prompting, err
}

// follow shows output as it comes, until there is a reason to stop.
func (w *waiter) follow(ctx context.Context) (prompting bool, err error) {
	var timeUp <-chan time.Time
	if w.Timeout > 0 {
		timeUp = time.After(w.Timeout)
	}
	prompt := promptWatch{job: w.Job, skipKnown: w.Watching}
	for w.running() {
		w.mu.Lock()
		unread, changed := w.position < w.showableEnd(), w.changed
		w.mu.Unlock()
		var look <-chan time.Time
		if unread {
			if enough, err := w.showNext(); enough || err != nil {
				return false, err
			}
		} else if w.terminal != nil {
			look = time.After(prompt.nextLook())
		}
		select {
		case <-w.done:
		case <-changed: // also by what was just shown
		case <-look:
			if prompt.look() {
				return true, nil
			}
		case <-timeUp:
			return false, nil
		case <-ctx.Done():
			return false, ctx.Err()
		}
	}
	return false, nil
}

// showableEnd returns the end of the output, less the start of a character whose rest may yet come. The caller holds mu.
func (j *Job) showableEnd() int64 {
	if !j.running() {
		return j.log.end
	}
	tail := j.log.last(utf8.UTFMax - 1)
	for len(tail) > 0 && utf8.FullRune(tail) {
		tail = tail[1:]
	}
	return j.log.end - int64(len(tail))
}

func (w *waiter) showNext() (enough bool, err error) {
	w.mu.Lock()
	span, next := w.log.span(w.position)
	if held := next - max(w.showableEnd(), w.position); held > 0 {
		span.Length, next = span.Length-held, next-held
	}
	fd, err := unix.FcntlInt(w.log.file.Fd(), unix.F_DUPFD_CLOEXEC, 3) // the log may move to a new file meanwhile
	w.mu.Unlock()
	if err != nil {
		return false, err
	}
	defer unix.Close(fd)
	if enough, err = w.Show(fd, span); err != nil {
		return false, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.position, w.shown = next, max(w.shown, next)
	w.notify()
	return enough, nil
}
