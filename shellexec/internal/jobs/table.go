//go:build linux || darwin

// Package jobs looks after commands that run on after their call: it saves their
// output, knows how much of it was shown, types into them, and tells when they end.
package jobs

import (
	"os"
	"slices"
	"sync"

	"adze/internal/base/fault"
	"adze/shellexec/internal/wire"
)

// maxEnded is how many jobs are remembered after their end.
const maxEnded = 100

// A Table holds the jobs of a session or a folder. It is safe for concurrent use.
type Table struct {
	mu     sync.Mutex
	jobs   []*Job
	lastID int
}

// Adopt makes a job of a Handoff. It takes over files: the log, and then those of the Handoff.
func (t *Table) Adopt(h *wire.Handoff, logPath string, files []*os.File) (*Job, error) {
	if h == nil || len(files) < 2 || h.Terminal && len(files) != 4 {
		wire.Close(files)
		return nil, fault.New(fault.IO, "the job's files did not arrive; raise the limit on open files")
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.forgetOldest()
	t.lastID++
	job := start(t.lastID, h, newLog(files[0], logPath), files[1], files[2:])
	t.jobs = append(t.jobs, job)
	return job, nil
}

func (t *Table) forgetOldest() {
	ended := slices.DeleteFunc(slices.Clone(t.jobs), (*Job).running)
	if len(ended) >= maxEnded {
		ended[0].closeLog()
		t.jobs = slices.DeleteFunc(t.jobs, func(j *Job) bool { return j == ended[0] })
	}
}

func (t *Table) all() []*Job {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.jobs)
}

// Find returns the job with the given id, or nil.
func (t *Table) Find(id int) *Job {
	for _, j := range t.all() {
		if j.id == id {
			return j
		}
	}
	return nil
}

// List describes every job, oldest first.
func (t *Table) List() (list []wire.Job) {
	for _, j := range t.all() {
		list = append(list, j.Describe())
	}
	return list
}

// News describes the jobs whose end nobody has been told of, and counts them as told.
func (t *Table) News() (news []wire.Job) {
	for _, j := range t.all() {
		if state, isNews := j.takeNews(); isNews {
			news = append(news, state)
		}
	}
	return news
}

// Running reports whether any job has not ended.
func (t *Table) Running() bool { return slices.ContainsFunc(t.all(), (*Job).running) }

// KillAll ends all that the jobs started.
func (t *Table) KillAll() {
	var kills sync.WaitGroup
	for _, j := range t.all() {
		kills.Go(j.killProcesses)
	}
	kills.Wait()
}
