package journal

import (
	"bufio"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"time"
)

// newID returns a time that follows all of slots, even if the clock was set back.
// Its last digits are random, since a coarse clock may give two projects the same time.
func newID(slots []slot) uint64 {
	id := uint64(time.Now().UnixMicro())*1000 + rand.Uint64N(1000)
	if len(slots) > 0 {
		id = max(id, slots[len(slots)-1].id+1)
	}
	return id
}

// write puts r in its project's folder, where it counts for nothing until it is moved. The caller closes the file.
func (j *Journal) write(r *Record) (*os.File, error) {
	if j.Unusable != nil {
		return nil, j.Unusable
	}
	parts, size, err := r.encode()
	if err != nil {
		return nil, err
	}
	dir, err := j.makeProject(r.Project)
	if err != nil {
		return nil, err
	}
	s := slot{dir, r.slot.id, size, partial}
	file, err := os.OpenFile(s.path(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	r.slot = s
	w := bufio.NewWriterSize(file, int(min(size, 256<<10)))
	for _, part := range parts {
		_, _ = w.Write(part) // Flush has the error
	}
	if err := errors.Join(j.step(), w.Flush()); err != nil {
		return nil, errors.Join(err, file.Close(), r.drop())
	}
	return file, nil
}

// storePending stores r as a change that has touched no file yet, so it need not reach the disk.
func (j *Journal) storePending(r *Record) error {
	file, err := j.write(r)
	if err != nil {
		return err
	}
	if err = file.Close(); err == nil {
		err = r.move(j.dir, pending)
	}
	if err != nil {
		_ = r.drop()
	}
	return err
}

// storeStaged adds to a pending record which files are the change's own, and makes all of it last.
func (j *Journal) storeStaged(r *Record) error {
	if !r.stored() {
		return nil
	}
	trailer, err := json.Marshal(r.staged)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(r.slot.path(), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(append(trailer, '\n'))
	return errors.Join(err, j.step(), file.Sync(), file.Close(), syncPath(j.dir))
}

// storeUndone keeps what a plan is about to overwrite, for redo.
func (j *Journal) storeUndone(p *Plan, workDir string) error {
	r, _ := j.newRecord(p, workDir)
	r.Undone = true
	file, err := j.write(r)
	if err != nil {
		return err
	}
	if err = errors.Join(file.Sync(), file.Close()); err == nil {
		err = r.move(r.slot.dir, Undone)
	}
	if err != nil {
		return errors.Join(err, r.drop())
	}
	return syncPath(r.slot.dir)
}

// file moves a pending record to its project, as a change that has ended.
func (j *Journal) file(r *Record) error {
	dir, err := j.makeProject(r.Project)
	if err != nil {
		return err
	}
	if r.Undone {
		return r.move(dir, Undone)
	}
	return r.move(dir, Done)
}

func syncPath(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	return syncFolder(dir)
}

func (r *Record) stored() bool { return r.slot.dir != "" }

func (r *Record) move(dir string, status Status) error {
	to := slot{dir, r.slot.id, r.slot.size, status}
	err := os.Rename(r.slot.path(), to.path())
	if err == nil {
		r.slot = to
	}
	return err
}

// drop removes a record, if it was stored.
func (r *Record) drop() error {
	if !r.stored() {
		return nil
	}
	err := os.Remove(r.slot.path())
	if err == nil {
		r.slot.dir = ""
	}
	return err
}
