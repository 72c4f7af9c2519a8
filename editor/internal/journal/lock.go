package journal

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"adze/internal/base/fault"
)

const (
	lockWait       = 2 * time.Minute
	lockNotice     = 500 * time.Millisecond // a shorter wait is not worth a word
	folderLockWait = 3 * time.Second
	lockPoll       = 4 * time.Millisecond
)

// A lock is one byte of the journal's lock file, so a change in thousands of folders needs one descriptor.
type lock int64

func lockFor(name string) lock { return lock(binary.BigEndian.Uint64(sum([]byte(name))) >> 2) }

// A lockSet is locks that are taken together, and what each stands for.
type lockSet struct {
	names map[lock]string
	file  *os.File // closing it releases them
}

func (j *Journal) lockPath() string { return filepath.Join(j.dir, "locks") }

// lockedAs returns the folder whose lock guards a file: its repository, or else its own folder.
// That depends on the file alone, so two changes of it agree wherever each was started.
func (j *Journal) lockedAs(file string) string {
	dir := filepath.Dir(file)
	return cmp.Or(j.repoOf(dir), dir)
}

// foldersOf returns the folders whose locks guard files.
func (j *Journal) foldersOf(files []string) map[string]bool {
	folders := map[string]bool{}
	for _, file := range files {
		folders[j.lockedAs(file)] = true
	}
	return folders
}

// missingLocks returns the locks for files that j does not hold yet.
func (j *Journal) missingLocks(files []string) map[lock]string {
	names := map[lock]string{}
	for folder := range j.foldersOf(files) {
		names[lockFor(folder)] = folder
	}
	for _, file := range files { // its other names may lie in other projects
		if info, err := os.Lstat(file); err == nil && HasOtherNames(info) {
			names[lockFor(fmt.Sprint(sharedInode(info)))] = file
		}
	}
	for _, held := range j.locks {
		for l := range held.names {
			delete(names, l)
		}
	}
	return names
}

// acquire waits for the locks of files. It holds none of them while it waits, so two changes cannot deadlock.
func (j *Journal) acquire(ctx context.Context, files []string) error {
	names := j.missingLocks(files)
	order := make([]lock, 0, len(names))
	for l := range names {
		order = append(order, l)
	}
	slices.Sort(order)
	for start, told := time.Now(), false; len(order) > 0; {
		file, busy, err := j.tryLocks(order)
		switch waited := time.Since(start); {
		case err != nil:
			j.Unusable = err
			return nil
		case file != nil:
			j.locks = append(j.locks, lockSet{names, file})
			return nil
		case waited > lockWait:
			return fault.New(fault.Timeout, "another adze has held the lock of %s for %v, so nothing was changed; let it finish, or end it", names[order[busy]], lockWait)
		case waited > lockNotice && !told && j.Waiting != nil:
			j.Waiting(names[order[busy]])
			told = true
		}
		order[0], order[busy] = order[busy], order[0]
		select {
		case <-ctx.Done():
			return fmt.Errorf("stopped before anything was changed: %w", context.Cause(ctx))
		case <-time.After(lockPoll):
		}
	}
	return nil
}

// tryLocks takes all locks, or else none and returns the index of one that is held by another.
func (j *Journal) tryLocks(locks []lock) (file *os.File, busy int, err error) {
	if file, err = os.OpenFile(j.lockPath(), os.O_RDWR|os.O_CREATE, 0o600); err != nil {
		return nil, 0, err
	}
	for i, l := range locks {
		if taken, err := lockByte(file, int64(l), true); !taken {
			file.Close()
			return nil, i, err
		}
	}
	return file, 0, nil
}

// release gives up all but the first n sets of locks.
func (j *Journal) release(n int) {
	for _, held := range j.locks[n:] {
		held.file.Close()
	}
	j.locks = j.locks[:n]
}

// Close lets the next change begin.
func (j *Journal) Close() { j.release(0) }

// underWay reports whether the process that stored a pending record is still at work on it.
func (j *Journal) underWay(r *Record) bool {
	if r.Version == 1 {
		return j.oldVersionAtWork()
	}
	file, err := os.Open(j.lockPath())
	if err != nil || len(r.Entries) == 0 {
		return false
	}
	defer file.Close()
	taken, err := lockByte(file, int64(lockFor(j.lockedAs(string(r.Entries[0].Path)))), false)
	_, statErr := os.Lstat(r.slot.path())
	return !taken && err == nil || statErr != nil // or it has just finished
}

// oldVersionAtWork reports whether an adze of journal version 1, which had one lock for all, is making a change.
func (j *Journal) oldVersionAtWork() bool {
	file, err := os.Open(filepath.Join(j.dir, "lock"))
	if err != nil {
		return false
	}
	defer file.Close()
	return heldByOther(file)
}

// LockFolder holds off changes in the folder of path that do not share this
// journal, such as another user's. Any program may hold that lock, so it is not
// waited for long; the checks while writing are then the only guard.
func (t *Tree) LockFolder(path string, waiting func(folder string)) (unlock func()) {
	folder := t.base(filepath.Dir(path))
	dir, err := t.openFolder(folder)
	if err != nil {
		return func() {}
	}
	for start, told := time.Now(), false; heldByOther(dir) && time.Since(start) < folderLockWait; {
		if !told && time.Since(start) > lockNotice {
			waiting(folder)
			told = true
		}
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
