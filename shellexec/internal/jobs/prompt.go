//go:build linux || darwin

package jobs

import (
	"bytes"
	"time"

	"adze/shellexec/internal/procs"
)

// A promptWatch finds out whether a job waits for input on its terminal.
//
// No kernel announces that. But a prompt nearly always comes right after output
// or input, so the watch looks then, and ever more rarely while the job is quiet.
type promptWatch struct {
	job       *Job
	skipKnown bool // an event loop's prompt that has been reported does not count again

	looked bool
	seenAt int // the job's activity when the last look found it waiting; else 0
}

const (
	shortestPause = 2 * time.Millisecond
	longestPause  = time.Second

	// Where it is not certain that the job waits, it must have been quiet for this long.
	quietIfLikely   = 100 * time.Millisecond
	quietIfPossible = time.Second
)

func (p *promptWatch) nextLook() time.Duration {
	if !p.looked || p.seenAt != 0 {
		return shortestPause
	}
	p.job.mu.Lock()
	defer p.job.mu.Unlock()
	return min(max(time.Since(p.job.lastActivity)/4, shortestPause), longestPause)
}

// look reports whether this look and the last both found the job waiting, with nothing
// printed in between. One look can catch a program on its way out of a read.
func (p *promptWatch) look() bool {
	j := p.job
	wait, keyByKey := j.terminal.inputWait(), j.terminal.keyByKey()
	j.drain()

	j.mu.Lock()
	defer j.mu.Unlock()
	before := p.seenAt
	p.looked, p.seenAt = true, 0
	known := p.skipKnown && j.promptedAt == j.activity && wait != procs.Blocked
	midLine := j.log.end > 0 && !bytes.Equal(j.log.last(1), []byte("\n"))
	if known || !isPrompt(wait, keyByKey, midLine, time.Since(j.lastActivity)) {
		return false
	}
	p.seenAt = j.activity
	if before == j.activity {
		j.promptedAt = j.activity
	}
	return before == j.activity
}

// isPrompt weighs the signs: how the job waits, whether its terminal is set up for a line editor, and whether the cursor stands after some text.
func isPrompt(wait procs.InputWait, keyByKey, midLine bool, quiet time.Duration) bool {
	switch wait {
	case procs.Blocked:
		return true
	case procs.Listening: // libuv leaves the terminal in its set after a program has stopped reading
		return keyByKey || midLine || quiet >= quietIfPossible
	case procs.Asleep:
		return keyByKey && quiet >= quietIfLikely || midLine && quiet >= quietIfPossible
	}
	return false
}
