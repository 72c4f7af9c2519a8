// Package journal is the one way in which files are written: all of a change or
// none of it, with a record from which it can be taken back.
//
// A change locks the projects of its files, reads the files, and then:
//
//  1. stores its record, with the old contents, as pending;
//  2. writes each new content to a temporary file beside its place;
//  3. checks that no file has changed since it was read;
//  4. adds the identities of the temporary files to the record;
//  5. removes, overwrites and renames, and checks each file that it displaced;
//  6. moves the record into its project's folder.
//
// Steps 4 and 5 reach the disk before the next begins. A failure is rolled back
// at once, and a pending record by whoever next works in that project.
//
// The journal's folder holds:
//
//	ID-SIZE.pending               changes that are under way, or were cut short
//	locks                         empty; a byte of it is locked for each project
//	projects/HASH/path            the project's folder
//	projects/HASH/ID-SIZE.done    changes that undo can take back
//	projects/HASH/ID-SIZE.undone  what an undo or a recovery overwrote, for redo
//
// A project is a git repository, or outside one a folder. Changes that do not share a journal,
// such as two users', also lock the folder of their first file, and wait up to three seconds for it.
//
// Version 1 kept its done records beside the pending ones, and Open moves them.
package journal

import (
	"cmp"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"adze/internal/base/state"
	"adze/internal/base/workspace"
)

// A Status is what can be done with a record.
type Status string

// The statuses, as the ends of file names.
const (
	Done    Status = "done"
	Undone  Status = "undone"
	pending Status = "pending"
	partial Status = "partial" // it is still being written
)

// A slot is a record's file, which is named ID-SIZE.STATUS. The ID is
// a time in nanoseconds, so a listing is all that pruning needs.
type slot struct {
	dir    string
	id     uint64
	size   int64
	status Status
}

func (s slot) path() string {
	return filepath.Join(s.dir, fmt.Sprintf("%020d-%d.%s", s.id, s.size, s.status))
}

func parseSlot(dir, name string) (slot, bool) {
	id, rest, _ := strings.Cut(name, "-")
	size, status, _ := strings.Cut(rest, ".")
	s := slot{dir: dir, status: Status(status)}
	var idErr, sizeErr error
	s.id, idErr = strconv.ParseUint(id, 10, 63)
	s.size, sizeErr = strconv.ParseInt(size, 10, 64)
	return s, idErr == nil && sizeErr == nil && slices.Contains([]Status{Done, Undone, pending, partial}, s.status)
}

// slotsIn returns the records of one folder, the oldest first.
func slotsIn(dir string) (slots []slot) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if s, ok := parseSlot(dir, entry.Name()); ok {
			slots = append(slots, s)
		}
	}
	return slots
}

// A Journal is the user's records, as one change sees them.
type Journal struct {
	// Unusable says why nothing can be recorded. Changes can still be made.
	Unusable error
	// Waiting, if set, is told of a project whose lock another change has held for a while.
	Waiting func(project string)

	dir   string
	repos sync.Map     // folder -> the top of its repository, or ""
	locks []lockSet    // held until Close
	probe func() error // tests fail or stop a change wherever it is called
}

// View returns the journal for reading, and writes nothing.
func View() *Journal {
	j := new(Journal)
	j.dir, j.Unusable = state.Path("journal")
	return j
}

// Open returns the journal for making changes.
func Open() *Journal {
	j := new(Journal)
	j.dir, j.Unusable = state.Dir("journal")
	if j.Unusable == nil {
		j.migrate()
	}
	return j
}

// migrate moves the done records of version 1 to their projects. Their bytes stay as they
// are. One that cannot be moved still counts where it is, and goes when it is too old.
func (j *Journal) migrate() {
	for _, s := range slotsIn(j.dir) {
		if s.status != Done {
			continue
		}
		r, err := j.read(s)
		if err != nil {
			continue
		}
		if dir, err := j.makeProject(r.Project); err == nil {
			_ = r.move(dir, Done)
		}
	}
}

func (j *Journal) read(s slot) (*Record, error) {
	file, err := os.Open(s.path())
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
	r.slot = s
	if r.Project == "" {
		r.Project = j.projectOf(r.Entries, "")
	}
	return r, nil
}

// slots returns the records of the projects above and below the folder or file near, the oldest first. "" is near all.
func (j *Journal) slots(near string) []slot {
	if j.Unusable != nil {
		return nil
	}
	slots := slotsIn(j.dir)
	for _, dir := range j.projectDirs() {
		path, _ := os.ReadFile(filepath.Join(dir, pathFile))
		if project := string(path); near == "" || project == "" || workspace.Within(project, near) || workspace.Within(near, project) {
			slots = append(slots, slotsIn(dir)...)
		}
	}
	slices.SortFunc(slots, func(a, b slot) int { return cmp.Compare(a.id, b.id) })
	return slots
}

// Records yields the records of a status that may name a file at or below near, or all if that
// is "". The newest comes first. It also yields the errors of records that cannot be read.
func (j *Journal) Records(status Status, near string) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		for _, s := range slices.Backward(j.slots(near)) {
			if s.status != status {
				continue
			}
			if r, err := j.read(s); !absent(err) && !yield(r, err) {
				return
			}
		}
	}
}

func (j *Journal) step() error {
	if j.probe == nil {
		return nil
	}
	return j.probe()
}
