// Package journal is the one way in which files are written: all of a change or
// none of it, with a record from which it can be taken back.
//
// A change takes the lock, reads its files, and then:
//
//  1. stores its record, with the old contents, as pending;
//  2. writes each new content to a temporary file beside its place;
//  3. checks that no file has changed since it was read;
//  4. removes, overwrites and renames;
//  5. marks the record as done.
//
// Steps 1, 2 and 4 reach the disk before the next begins. A failure is rolled
// back at once, and a pending record by whoever takes the lock next.
package journal

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"adze/internal/base/fault"
	"adze/internal/base/state"
)

// What the journal keeps. The newest record stays whatever its size.
const (
	maxAge     = 30 * 24 * time.Hour
	maxBytes   = 1 << 30
	maxRecords = 2000
)

const (
	lockWait       = 2 * time.Minute
	folderLockWait = 3 * time.Second
	lockPoll       = 4 * time.Millisecond
)

// A slot is the name of a record's file: ID-SIZE.pending or ID-SIZE.done. The
// ID is a time in nanoseconds, so a listing is all that pruning needs.
type slot struct {
	id      uint64
	size    int64
	pending bool
}

func (s slot) name() string {
	if s.pending {
		return fmt.Sprintf("%020d-%d.pending", s.id, s.size)
	}
	return fmt.Sprintf("%020d-%d.done", s.id, s.size)
}

func parseSlot(name string) (slot, bool) {
	id, rest, _ := strings.Cut(name, "-")
	size, status, _ := strings.Cut(rest, ".")
	s := slot{pending: status == "pending"}
	var idErr, sizeErr error
	s.id, idErr = strconv.ParseUint(id, 10, 63)
	s.size, sizeErr = strconv.ParseInt(size, 10, 64)
	return s, idErr == nil && sizeErr == nil && (s.pending || status == "done")
}

// A Journal is the user's records.
type Journal struct {
	// Unusable says why nothing can be recorded. Changes can still be made.
	Unusable error

	dir   string
	slots []slot // the oldest first
	lock  *flock.Flock
	probe func() error // tests fail or stop a change wherever it is called
}

// View returns the journal for reading, and writes nothing.
func View() *Journal {
	j := new(Journal)
	j.dir, j.Unusable = state.Path("journal")
	if j.Unusable == nil {
		j.list()
	}
	return j
}

// Open waits for the user's other changes to end, and holds them off until Close.
func Open(ctx context.Context) (*Journal, error) {
	j := new(Journal)
	j.dir, j.Unusable = state.Dir("journal")
	if j.Unusable != nil {
		return j, nil
	}
	wait, stop := context.WithTimeout(ctx, lockWait)
	defer stop()
	j.lock = flock.New(filepath.Join(j.dir, "lock"))
	switch _, err := j.lock.TryLockContext(wait, lockPoll); {
	case err == nil:
		j.list()
	case ctx.Err() != nil:
		return nil, interrupted(ctx)
	case wait.Err() != nil:
		return nil, fault.New(fault.Timeout, "another adze has held %s for %v, so nothing was changed; let it finish, or end it", j.lock.Path(), lockWait)
	default:
		j.Unusable = err
	}
	return j, nil
}

func interrupted(ctx context.Context) error {
	return fmt.Errorf("stopped before anything was changed: %w", context.Cause(ctx))
}

// Close lets the next change begin.
func (j *Journal) Close() {
	if j.lock != nil {
		_ = j.lock.Close()
	}
}

// LockFolder holds off changes in the folder of path that do not share this
// journal, such as another user's. Any program may hold that lock, so it is not
// waited for long; the check before writing is then the only guard.
func (t *Tree) LockFolder(path string) (unlock func()) {
	dir, err := t.openFolder(t.base(filepath.Dir(path)))
	if err != nil {
		return func() {}
	}
	for start := time.Now(); heldByOther(dir) && time.Since(start) < folderLockWait; {
		time.Sleep(lockPoll)
	}
	return func() { dir.Close() }
}

func (t *Tree) openFolder(path string) (*os.File, error) {
	folder, err := t.ws.Folder(path)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.Open(".")
}

func (j *Journal) list() {
	entries, err := os.ReadDir(j.dir)
	if !absent(err) {
		j.Unusable = err
	}
	for _, entry := range entries {
		if s, ok := parseSlot(entry.Name()); ok {
			j.slots = append(j.slots, s)
		}
	}
}

// nextID rises even if the clock is set back.
func (j *Journal) nextID() uint64 {
	id := uint64(time.Now().UnixNano())
	if len(j.slots) > 0 {
		id = max(id, j.slots[len(j.slots)-1].id+1)
	}
	return id
}

func (j *Journal) read(s slot) (*Record, error) {
	file, err := os.Open(filepath.Join(j.dir, s.name()))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	r, err := decodeRecord(file, info.Size())
	if err != nil {
		return nil, fmt.Errorf("the journal's record %s cannot be used: %w", file.Name(), err)
	}
	r.slot, r.path = s, file.Name()
	return r, nil
}

// Done yields the changes that can be taken back, the newest first, and the errors of records that cannot be read.
func (j *Journal) Done() iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		for _, s := range slices.Backward(j.slots) {
			if s.pending {
				continue
			}
			if r, err := j.read(s); !absent(err) && !yield(r, err) {
				return
			}
		}
	}
}

// store writes r as pending.
func (j *Journal) store(r *Record) error {
	if j.Unusable != nil {
		return j.Unusable
	}
	parts, size, err := r.encode()
	if err != nil {
		return err
	}
	r.slot.size, r.slot.pending = size, true
	file, err := os.OpenFile(filepath.Join(j.dir, r.slot.name()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(file, int(min(size, 256<<10)))
	for _, part := range parts {
		_, _ = w.Write(part) // Flush has the error
	}
	if err := errors.Join(j.step(), w.Flush(), file.Sync(), file.Close(), j.sync()); err != nil {
		_ = os.Remove(file.Name())
		return err
	}
	r.path = file.Name()
	return nil
}

func (j *Journal) sync() error {
	dir, err := os.Open(j.dir)
	if err != nil {
		return err
	}
	defer dir.Close()
	return syncFolder(dir)
}

// drop removes a record, if it was stored.
func (j *Journal) drop(r *Record) error {
	if r.path == "" {
		return nil
	}
	return os.Remove(r.path)
}

// prune drops what is too old, or does not fit beside a new record of this size.
func (j *Journal) prune(size int64) {
	oldest := uint64(time.Now().Add(-maxAge).UnixNano())
	for i, s := range slices.Backward(j.slots) {
		size += s.size
		if s.id < oldest || !s.pending && (size > maxBytes || len(j.slots)-i >= maxRecords) {
			_ = os.Remove(filepath.Join(j.dir, s.name())) // or else next time
		}
	}
}

func (j *Journal) step() error {
	if j.probe == nil {
		return nil
	}
	return j.probe()
}
