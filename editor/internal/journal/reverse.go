package journal

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"adze/internal/base/parallel"
	"adze/internal/base/workspace"
)

// Paths returns the record's files, or an error if one is out of bounds in ws.
func (r *Record) Paths(ws *workspace.Workspace) (paths []workspace.Path, err error) {
	paths = make([]workspace.Path, len(r.Entries))
	for i, e := range r.Entries {
		if paths[i], err = ws.Literal(string(e.Path)); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// Reverse returns the plan that takes r back, with a file for each entry, and
// those of the files that no longer are as r left them.
func (r *Record) Reverse(ws *workspace.Workspace) (plan *Plan, foreign []*File, err error) {
	if err := r.load(); err != nil {
		return nil, nil, err
	}
	plan, foreign, err = r.reverse(ws, false)
	if err == nil {
		plan.undoes = r
	}
	return plan, foreign, err
}

func (r *Record) reverse(ws *workspace.Workspace, unfinished bool) (*Plan, []*File, error) {
	paths, err := r.Paths(ws)
	if err != nil {
		return nil, nil, err
	}
	plan := &Plan{Command: r.Command, Session: r.Session, Files: make([]*File, len(paths)), remake: r.Pruned}
	for _, dir := range r.Made {
		if _, err := ws.Literal(string(dir)); err == nil && string(dir) != ws.Dir() {
			plan.Prune = append(plan.Prune, string(dir))
		}
	}
	tree, origins, foreign := NewTree(ws), r.origins(), make([]*File, len(paths))
	err = parallel.Each(len(paths), runtime.GOMAXPROCS(0), func(i int) error {
		f, err := tree.Read(paths[i])
		if err != nil {
			return err
		}
		e, now := &r.Entries[i], f.Before
		ours := e.left(now)
		if unfinished {
			ours = (ours || e.torn(origins[cmp.Or(e.From, e.Path)], now)) && (r.staged == nil || !now.Exists() || r.staged[i].matches(f.info))
		}
		if !ours && !e.found(now) {
			foreign[i] = f
		}
		plan.Files[i], f.After, f.inPlace = f, e.restored(now), f.inPlace || e.InPlace
		return nil
	})
	if err == nil {
		r.pairMoves(plan.Files)
	}
	return plan, slices.DeleteFunc(foreign, func(f *File) bool { return f == nil }), err
}

// pairMoves lets each file that was moved go back with its hard links.
func (r *Record) pairMoves(files []*File) {
	moved := map[Name]*File{}
	for i, e := range r.Entries {
		moved[e.From] = files[i]
	}
	for i, e := range r.Entries {
		files[i].From = moved[e.Path]
	}
}

// setsMode reports whether the change gave a file another mode.
func (e *Entry) setsMode() bool {
	return e.Before.Kind == Regular && e.After.Kind == Regular && e.Before.Mode != e.After.Mode
}

// left reports whether a file is as the change left it.
func (e *Entry) left(now State) bool {
	if !e.After.Exists() {
		return !now.Exists()
	}
	return now.Kind == e.After.Kind && e.wrote(now.Data) && (!e.setsMode() || now.Mode == e.After.Mode)
}

// found reports whether a file is as the change found it.
func (e *Entry) found(now State) bool {
	return now.SameData(e.Before) && (!e.setsMode() || now.Mode == e.Before.Mode)
}

// torn reports whether a file is part of the way through being overwritten: each of its bytes is the old or the new one.
func (e *Entry) torn(before, now State) bool {
	old, data := before.Data, e.After.Data
	if !e.InPlace || now.Kind != Regular || len(now.Data) < min(len(old), len(data)) {
		return false
	}
	for i, c := range now.Data {
		if (i >= len(old) || c != old[i]) && (i >= len(data) || c != data[i]) {
			return false
		}
	}
	return true
}

// restored returns the old state, with the mode and owner that the file has been given since.
func (e *Entry) restored(now State) State {
	if e.Before.Kind != Regular || now.Kind != Regular {
		return e.Before
	}
	now.Data = e.Before.Data
	if e.setsMode() {
		now.Mode = e.Before.Mode
	}
	return now
}

// rollBackPlan returns the plan that takes back the part of r that has landed, and the files that it must leave alone.
func (r *Record) rollBackPlan(ws *workspace.Workspace) (plan *Plan, foreign []*File, err error) {
	if plan, foreign, err = r.reverse(ws, true); err != nil {
		return nil, nil, err
	}
	isForeign := make(map[*File]bool, len(foreign))
	for _, f := range foreign {
		isForeign[f] = true
	}
	plan.Files = slices.DeleteFunc(plan.Files, func(f *File) bool { return !f.Changed() || isForeign[f] })
	return plan, foreign, nil
}

// rollBack takes back a change that did not finish, and drops its record. It returns the files that it left alone.
func (j *Journal) rollBack(ws *workspace.Workspace, r *Record) (foreign []*File, err error) {
	r.sweep(ws)
	if err := j.revertMoved(ws, r); err != nil {
		return nil, err
	}
	plan, foreign, err := r.rollBackPlan(ws)
	if err != nil {
		return nil, err
	}
	for _, f := range plan.Files {
		if f.movedInPlace() { // it comes from a file that holds someone else's work
			f.From = nil
		}
	}
	if err := plan.Check(); err != nil {
		return nil, err
	}
	w := newWriter(j, ws, plan, r.slot.id)
	for err = errInPlace; errors.Is(err, errInPlace); w.discard() {
		if err = w.prepare(context.Background()); err == nil {
			err = w.apply()
		}
	}
	if err != nil {
		return nil, err
	}
	return foreign, r.drop()
}

// revertMoved gives the files that were moved and then overwritten their old content, so that they only have to move back.
func (j *Journal) revertMoved(ws *workspace.Workspace, r *Record) error {
	paths, err := r.Paths(ws)
	if err != nil {
		return err
	}
	w, tree, origins := &writer{journal: j, ws: ws}, NewTree(ws), r.origins()
	for i, e := range r.Entries {
		if !e.InPlace || e.From == "" {
			continue
		}
		f, err := tree.Read(paths[i])
		if err != nil {
			return err
		}
		f.After = origins[e.From]
		if !f.Changed() || !e.torn(f.After, f.Before) {
			continue
		}
		if err := w.inParent(f.Path.Real, func(parent *os.Root, name string) error { return w.overwrite(parent, name, f.Before, f.After) }); err != nil {
			return worded(f, err)
		}
	}
	return nil
}

// origins returns what the change found at each path.
func (r *Record) origins() map[Name]State {
	found := make(map[Name]State, len(r.Entries))
	for _, e := range r.Entries {
		found[e.Path] = e.Before
	}
	return found
}

// sweep removes the temporary files of the change, or of an attempt to take it back. Any folder above a file may hold one.
func (r *Record) sweep(ws *workspace.Workspace) {
	swept := map[string]bool{}
	for _, e := range r.Entries {
		for dir := filepath.Dir(string(e.Path)); !swept[dir]; dir = filepath.Dir(dir) {
			swept[dir] = true
			sweep(ws, dir, workspace.TempPrefix(r.slot.id))
		}
	}
}

func sweep(ws *workspace.Workspace, path, prefix string) {
	folder, err := ws.Folder(path)
	if err != nil {
		return
	}
	defer folder.Close()
	dir, err := folder.Open(".")
	if err != nil {
		return
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(0)
	for _, name := range names {
		if strings.HasPrefix(name, prefix) {
			_ = folder.Remove(name)
		}
	}
}
