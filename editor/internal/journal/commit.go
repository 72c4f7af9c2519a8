package journal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"adze/internal/base/fault"
	"adze/internal/base/workspace"
)

// A Plan is a change that is ready to be written.
type Plan struct {
	Command string
	Session string
	Files   []*File  // those that change
	Prune   []string // folders to remove if the change leaves them empty
	NoUndo  bool     // keep no record, and go ahead even if none can be stored

	undoes *Record
	remake []Dir // what folders were like, should they have to be made
}

// Check refuses a plan whose files cannot all stand in one tree.
func (p *Plan) Check() error {
	planned, inodes := make(map[string]*File, len(p.Files)), map[[2]uint64]*File{}
	for _, f := range p.Files {
		planned[f.Path.Real] = f
	}
	for _, f := range p.Files {
		if !f.After.Exists() {
			continue
		}
		if len(f.After.Data) > MaxSize {
			return TooLarge(f.Path.Given)
		}
		if err := errors.Join(f.checkWay(planned), f.checkPlace(planned, p.Prune)); err != nil {
			return err
		}
		id := f.Inode()
		if f.movedInPlace() {
			id = f.From.Inode()
		}
		if (f.overwritten() || f.movedInPlace()) && id != [2]uint64{} {
			if twin := inodes[id]; twin != nil && !twin.After.SameData(f.After) {
				return fault.New(fault.Conflict, "%s and %s are hard links to one file, and would get different contents; change only one of them", twin.Path.Given, f.Path.Given)
			}
			inodes[id] = f
		}
	}
	return nil
}

// newFolders returns the folders above f that do not exist yet, the inner first.
func (f *File) newFolders() (dirs []string) {
	for dir := filepath.Dir(f.Path.Real); dir != f.base; dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return dirs
}

// checkWay refuses a file that stands, or will stand, where f needs a folder.
func (f *File) checkWay(planned map[string]*File) error {
	dirs := f.newFolders()
	for i, dir := range dirs {
		other := planned[dir]
		blocked := other != nil && other.After.Exists()
		if other == nil && i == len(dirs)-1 {
			_, err := os.Lstat(dir)
			blocked = err == nil
			if !blocked && !absent(err) {
				return fault.Path(f.Path.Given, err)
			}
		}
		if blocked {
			return fault.New(fault.Exists, "%s cannot be made, because %s is not a folder; choose another path", f.Path.Given, filepath.Base(dir))
		}
	}
	return nil
}

// checkPlace refuses to put f in place of a folder that will not be gone.
func (f *File) checkPlace(planned map[string]*File, prune []string) error {
	if f.Before.Kind != Folder {
		return nil
	}
	refusal := workspace.Regular(f.Path.Given, fs.ModeDir)
	for path, other := range planned {
		if other != f && other.After.Exists() && workspace.Within(f.Path.Real, path) {
			return refusal
		}
	}
	return filepath.WalkDir(f.Path.Real, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (entry.IsDir() && slices.Contains(prune, path) || !entry.IsDir() && planned[path] != nil) {
			return nil
		}
		return refusal
	})
}

// errInPlace says that some files turned out to need writing in place, which the record must say beforehand.
var errInPlace = errors.New("it cannot be replaced")

// Commit carries out a plan that has passed Check, or else changes nothing.
func (j *Journal) Commit(ctx context.Context, ws *workspace.Workspace, p *Plan) error {
	if len(p.Files) == 0 {
		return p.undoes.drop()
	}
	for {
		if err := j.attempt(ctx, ws, p); !errors.Is(err, errInPlace) {
			return err
		}
	}
}

func (j *Journal) attempt(ctx context.Context, ws *workspace.Workspace, p *Plan) error {
	r, older := j.newRecord(p, ws.Dir())
	if err := j.storePending(r); err != nil && !p.NoUndo {
		return fault.New(fault.IO, "nothing was changed, because the undo journal cannot be written (%w); free some space, point XDG_STATE_HOME at a folder that can be written, or pass --no-undo", err)
	}
	w := newWriter(j, ws, p, r.slot.id)
	err := w.prepare(ctx)
	if err == nil {
		r.staged = identities(p.Files)
		err = j.storeStaged(r)
	}
	if err != nil {
		w.discard()
		_ = r.drop() // if it stays, rolling it back changes nothing
		return fmt.Errorf("%w; nothing was changed", err)
	}
	if err = w.apply(); err == nil {
		err = j.finish(r, p)
	}
	if err != nil {
		return j.abandon(ws, r, p, err)
	}
	if !p.NoUndo {
		prune(older, r.slot.size)
		j.expire()
	}
	return nil
}

// abandon rolls back a change that has failed for cause, and words what has become of it.
func (j *Journal) abandon(ws *workspace.Workspace, r *Record, p *Plan, cause error) error {
	foreign, err := j.rollBack(ws, r)
	if err != nil {
		return fault.New(fault.IO, "%s; taking the change back failed too (%w), and the next change will try that again", cause.Error(), err)
	}
	isForeign := make(map[string]bool, len(foreign))
	for _, f := range foreign {
		isForeign[f.Path.Real] = true
	}
	if errors.Is(cause, errInPlace) && len(foreign) > 0 {
		cause = worded(foreign[0], errMeanwhile())
	}
	var kept, rescued []*File
	for _, f := range p.Files {
		if f.placed && isForeign[f.Path.Real] {
			kept = append(kept, f)
		}
		if f.rescued {
			rescued = append(rescued, f)
		}
		f.placed = false
		f.info, _ = os.Lstat(f.Path.Real) // for another attempt
	}
	outcome := "nothing was changed"
	if kept != nil {
		outcome = "the change was taken back, except in " + Names(kept) + ", which another program has written since"
	}
	if rescued != nil {
		outcome += "; that program wrote to two versions of " + Names(rescued) + ", and adze redo --force brings back the other"
	}
	return fmt.Errorf("%w; %s", cause, outcome)
}

// newRecord returns the record of p, which is made in the folder workDir, and the records that its project has so far.
func (j *Journal) newRecord(p *Plan, workDir string) (r *Record, older []slot) {
	r = &Record{Version: version, Time: time.Now().UTC(), Command: p.Command, Session: p.Session, Dir: Name(workDir)}
	if p.undoes != nil {
		r.Undoes, r.Undone = p.undoes.slot.id, p.undoes.slot.status == Done
	}
	r.describe(p.Files)
	for _, dir := range p.newFolders() {
		r.Made = append(r.Made, Name(dir))
	}
	for _, dir := range p.Prune {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			r.Pruned = append(r.Pruned, Dir{Name(dir), info.Mode() & modeBits, ownerOf(info)})
		}
	}
	r.Project = j.projectOf(r.Entries, workDir)
	if j.Unusable == nil {
		older = slotsIn(j.projectDir(r.Project))
	}
	r.slot.id = newID(older)
	return r, older
}

// newFolders returns the folders to make, the outer first.
func (p *Plan) newFolders() []string {
	dirs := map[string]bool{}
	for _, f := range p.Files {
		if f.After.Exists() {
			for _, dir := range f.newFolders() {
				dirs[dir] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(dirs))
}

// finish takes the one step after which a change is no longer rolled back.
func (j *Journal) finish(r *Record, p *Plan) error {
	if err := j.step(); err != nil {
		return err
	}
	end := j.file
	if p.NoUndo {
		end = (*Record).drop
	}
	if p.undoes == nil {
		if err := end(r); err != nil {
			return err
		}
	} else {
		if err := p.undoes.drop(); err != nil {
			return err
		}
		_ = j.step()
		_ = end(r) // if it stays pending, the next change sees that what it undoes is gone
	}
	if j.Unusable == nil {
		_ = syncPath(cmp.Or(r.slot.dir, j.dir)) // too late to fail: at worst a power cut takes the change back whole
	}
	return nil
}

// Empty reports whether there is nothing to do. Undoing a change whose files are all as it found them still drops its record.
func (p *Plan) Empty() bool { return len(p.Files) == 0 && p.undoes == nil }
