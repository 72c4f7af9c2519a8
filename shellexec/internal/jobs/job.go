//go:build linux || darwin

package jobs

import (
	"errors"
	"io"
	"os"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"adze/shellexec/internal/procs"
	"adze/shellexec/internal/wire"
)

// A Job is safe for concurrent use.
type Job struct {
	id       int
	handoff  *wire.Handoff
	began    time.Time
	outputs  []*os.File
	terminal *terminal     // nil if it has none
	done     chan struct{} // closed at its end

	mu      sync.Mutex
	changed chan struct{} // closed and replaced when the log grows, more is shown or the job ends
	scope   procs.Scope
	log     *log
	buffer  []byte
	shown   int64 // how much of the output callers have had
	waiters int
	typed   []byte // since the last whole line

	activity     int       // counts outputs and inputs
	lastActivity time.Time // the latest of them, or the start
	promptedAt   int       // the activity at which a wait last ended at a prompt

	endedAt      time.Time
	status       *int
	killed, told bool
}

func start(id int, h *wire.Handoff, log *log, status *os.File, outputs []*os.File) *Job {
	j := &Job{
		id: id, handoff: h, began: time.Now(), outputs: outputs, done: make(chan struct{}),
		changed: make(chan struct{}), scope: h.Scope, log: log, activity: 1, lastActivity: time.Now(),
	}
	if h.Terminal {
		j.terminal, j.outputs = &terminal{master: outputs[0], slave: outputs[1]}, outputs[:1]
	}
	for _, output := range j.outputs {
		go j.copyOutput(output)
	}
	go j.awaitEnd(status)
	return j
}

// Handoff returns what the job was made of. It must not be changed.
func (j *Job) Handoff() *wire.Handoff { return j.handoff }

func (j *Job) running() bool {
	select {
	case <-j.done:
		return false
	default:
		return true
	}
}

// notify wakes those who wait for a change. The caller holds mu.
func (j *Job) notify() {
	close(j.changed)
	j.changed = make(chan struct{})
}

// copyOutput saves what comes from output, until all its writers have gone.
func (j *Job) copyOutput(output *os.File) {
	defer output.Close()
	raw, err := output.SyscallConn()
	for err == nil {
		j.awaitReaders()
		var readErr error
		err = raw.Read(func(fd uintptr) bool {
			_, readErr = j.readOnce(int(fd))
			return !errors.Is(readErr, unix.EAGAIN)
		})
		err = errors.Join(err, readErr)
	}
}

const readSize = 64 << 10

// readOnce moves one read's worth into the log. Both happen under the lock, so
// that whoever finds the descriptor empty knows that the log is complete.
func (j *Job) readOnce(fd int) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.buffer == nil {
		j.buffer = make([]byte, readSize)
	}
	n, err := unix.Read(fd, j.buffer)
	switch {
	case errors.Is(err, unix.EINTR):
		return 0, nil
	case err != nil:
		return 0, err
	case n == 0:
		return 0, io.EOF
	}
	j.log.append(j.buffer[:n])
	if j.terminal != nil {
		j.terminal.answerQueries(j.buffer[:n])
	}
	j.activity++
	j.lastActivity = time.Now()
	j.notify()
	return n, nil
}

// drain saves what the job has printed by now. It stops after the most that a pipe can hold, since a child may print for ever.
func (j *Job) drain() {
	const maxPipe = 1 << 20
	for _, output := range j.outputs {
		control(output, func(fd int) {
			for left := maxPipe; left > 0; {
				n, err := j.readOnce(fd)
				if err != nil {
					break
				}
				left -= n
			}
		})
	}
}

// control calls f with the descriptor of file, unless that is closed.
func control(file *os.File, f func(fd int)) {
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { f(int(fd)) })
	}
}

// stalledReader is how long a job is held up for a caller that has stopped reading.
const stalledReader = 5 * time.Second

// awaitReaders holds the job up while the log is about to drop output that a waiting caller has yet to read.
func (j *Job) awaitReaders() {
	for {
		j.mu.Lock()
		behind, changed := j.waiters > 0 && j.log.wouldDrop(j.shown, readSize), j.changed
		j.mu.Unlock()
		if !behind {
			return
		}
		select {
		case <-changed:
		case <-time.After(stalledReader):
			return
		}
	}
}

func (j *Job) awaitEnd(statusPipe *os.File) {
	text, _ := io.ReadAll(statusPipe)
	statusPipe.Close()
	j.drain()

	j.mu.Lock()
	if status, err := strconv.Atoi(string(text)); err == nil {
		j.status = &status
	}
	j.endedAt, j.buffer = time.Now(), nil
	close(j.done)
	j.notify()
	scope := j.scope
	j.mu.Unlock()

	if j.terminal != nil {
		j.terminal.slave.Close()
	}
	if scope.ShellToo { // the shell's number may soon be another process's
		scope, _ = scope.Pinned()
		scope.Shell = 0
		j.mu.Lock()
		j.scope = scope
		j.mu.Unlock()
	}
}

func (j *Job) killProcesses() {
	j.mu.Lock()
	scope := j.scope
	j.mu.Unlock()
	scope.Kill()
}

// Kill ends all that the job started, even if the job itself has ended.
func (j *Job) Kill() wire.Job {
	j.mu.Lock()
	j.killed, j.told = j.killed || j.running(), true
	j.mu.Unlock()
	j.killProcesses()
	select {
	case <-j.done:
	case <-time.After(time.Second): // stuck in the kernel, or another user's
		j.mu.Lock()
		j.told = false
		j.mu.Unlock()
	}
	return j.Describe()
}

// Describe returns the job's state.
func (j *Job) Describe() wire.Job {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.describe()
}

func (j *Job) describe() wire.Job {
	state := wire.Job{
		ID: j.id, PID: j.handoff.PID, Command: j.handoff.Command, Terminal: j.terminal != nil,
		Age: time.Since(j.began), LogPath: j.log.path,
	}
	if !j.running() {
		state.Ended, state.Killed, state.Status, state.Age = true, j.killed, j.status, j.endedAt.Sub(j.began)
	}
	if j.log.err != nil {
		state.LogError = j.log.err.Error()
	}
	return state
}

// newsBytes is how much of the end of the output goes with the news of a job's end.
const newsBytes = 8 << 10

// takeNews leaves a job that someone is waiting for to that caller.
func (j *Job) takeNews() (state wire.Job, isNews bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.told || j.running() || j.waiters > 0 {
		return state, false
	}
	j.told = true
	state = j.describe()
	state.LastBytes = string(j.log.last(newsBytes))
	return state, true
}

func (j *Job) closeLog() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.log.close()
}
