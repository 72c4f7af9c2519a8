package session

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"adze/internal/base/state"
)

// A Store holds a session's records, by each file's path without links. It is safe for concurrent use.
type Store interface {
	// Get returns the zero Record for a file that is unknown, or whose record is damaged.
	Get(path string) Record
	// Update changes a record in one step. Making it zero drops it.
	Update(path string, change func(*Record)) error
	// Forget drops every record.
	Forget() error
}

// Memory is the store of a session that ends with this process.
type Memory struct {
	mu      sync.Mutex
	records map[string]Record
}

func (m *Memory) Get(path string) Record {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := m.records[path]
	r.Shown, r.Skipped, r.Seen = slices.Clone(r.Shown), slices.Clone(r.Skipped), slices.Clone(r.Seen)
	return r
}

func (m *Memory) Update(path string, change func(*Record)) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := m.records[path]
	change(&r)
	if r.isEmpty() {
		delete(m.records, path)
		return nil
	}
	if m.records == nil {
		m.records = make(map[string]Record)
	}
	m.records[path] = r
	return nil
}

func (m *Memory) Forget() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.records = nil
	return nil
}

// Named is the store of the session of this name, which processes share.
//
// Under the state folder, reads/SESSION/FILE is one record as JSON. SESSION and
// FILE are digests of the session's name and of the file's path, so a call's
// cost does not grow with the session. Writers hold reads/lock, and replace a
// record by rename, so readers need no lock.
type Named string

const (
	version      = 1
	maxRecordAge = 7 * 24 * time.Hour
	maxBytes     = 8 << 20 // of one session's records
	pruneEvery   = time.Hour
)

type stored struct {
	Version int `json:"version"`
	Record
}

func fileName(name string) string { return string(Sum([]byte(name))[:32]) }

func (n Named) folder() string { return filepath.Join("reads", fileName(string(n))) }

func (n Named) Get(path string) Record {
	dir, err := state.Path(n.folder())
	if err != nil {
		return Record{}
	}
	var s stored
	data, err := os.ReadFile(filepath.Join(dir, fileName(path)))
	if err != nil || json.Unmarshal(data, &s) != nil || s.Version != version {
		return Record{}
	}
	return s.Record
}

func (n Named) Update(path string, change func(*Record)) error {
	return locked(func() error {
		dir, err := state.Dir(n.folder())
		if err != nil {
			return err
		}
		file, r := filepath.Join(dir, fileName(path)), n.Get(path)
		change(&r)
		if r.isEmpty() {
			return os.RemoveAll(file)
		}
		data, err := json.Marshal(stored{version, r})
		if err != nil {
			return err
		}
		if err := os.WriteFile(file+".new", data, 0o600); err != nil {
			return err
		}
		return os.Rename(file+".new", file)
	})
}

func (n Named) Forget() error {
	dir, err := state.Path(n.folder())
	if err != nil {
		return err
	}
	if _, err := os.Lstat(dir); err != nil {
		return nil // nothing was recorded
	}
	return locked(func() error { return os.RemoveAll(dir) })
}

func locked(work func() error) error {
	dir, err := state.Dir("reads")
	if err != nil {
		return err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	prune(dir, lock.Path())
	return work()
}

// prune drops old records of all sessions. The time of stamp says when it last did.
func prune(dir, stamp string) {
	if info, err := os.Stat(stamp); err != nil || time.Since(info.ModTime()).Abs() < pruneEvery {
		return
	}
	_ = os.Chtimes(stamp, time.Now(), time.Now())
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		folder := filepath.Join(dir, entry.Name())
		if entry.IsDir() {
			state.Prune(folder, state.Limits{Age: maxRecordAge, Bytes: maxBytes})
			_ = os.Remove(folder) // if it is empty now
		}
	}
}
