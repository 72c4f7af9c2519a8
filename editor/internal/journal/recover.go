package journal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"adze/internal/base/workspace"
)

// A Scope is where some work takes place.
type Scope struct {
	Paths  []string // files and folders, without links
	Nested bool     // the work enters repositories below those folders
}

// concerns reports whether work in scope takes place in the project of r.
func (j *Journal) concerns(r *Record, scope Scope) bool {
	for folder := range j.foldersOf(r.files()) {
		isRepo := j.repoOf(folder) != ""
		if slices.ContainsFunc(scope.Paths, func(path string) bool {
			switch {
			case workspace.Within(path, folder) && (scope.Nested || !isRepo):
				return true
			case isRepo:
				return j.repoOf(path) == folder
			}
			return workspace.Within(string(r.Project), path) && j.repoOf(path) == ""
		}) {
			return true
		}
	}
	return false
}

// pendingIn returns the pending records that concern scope, the newest first, and the slots of damaged ones.
func (j *Journal) pendingIn(scope Scope) (records []*Record, damaged []slot) {
	if j.Unusable != nil {
		return nil, nil
	}
	for _, s := range slices.Backward(slotsIn(j.dir)) {
		if s.status != pending {
			continue
		}
		if r, err := j.read(s); errors.Is(err, errDamaged) {
			damaged = append(damaged, s)
		} else if err == nil && j.concerns(r, scope) {
			records = append(records, r)
		}
	}
	return records, damaged
}

// AnyPending reports whether any change is under way, or was cut short.
func (j *Journal) AnyPending() bool {
	return j.Unusable == nil && slices.ContainsFunc(slotsIn(j.dir), func(s slot) bool { return s.status == pending })
}

// Interrupted returns the changes in scope that were cut short. It takes no lock, and waits for nothing.
func (j *Journal) Interrupted(scope Scope) []*Record {
	records, _ := j.pendingIn(scope)
	return slices.DeleteFunc(records, func(r *Record) bool { return j.underWay(r) || j.finished(r) })
}

// finished reports whether r is an undo or a redo that was complete: the record that it takes back is gone.
func (j *Journal) finished(r *Record) bool {
	return r.Undoes != 0 && !slices.ContainsFunc(j.slots(""), func(s slot) bool { return s.id == r.Undoes })
}

// A Recovery is what became of the changes that were cut short.
type Recovery struct {
	Records []*Record // that were rolled back
	Notes   []string
	Stuck   map[string]error // why a file is still part of such a change, by its path
}

// Lock waits for other changes in the projects of files to end, holds new ones off
// until Close, and rolls back those that were cut short. It adds what it did to done.
func (j *Journal) Lock(ctx context.Context, ws *workspace.Workspace, files []string, done *Recovery) error {
	return j.lockAndRecover(ctx, ws, files, Scope{Paths: files}, done)
}

// Recover rolls back the changes in scope that were cut short, after waiting for those under way. It keeps no lock.
func (j *Journal) Recover(ctx context.Context, ws *workspace.Workspace, scope Scope, done *Recovery) error {
	defer j.release(len(j.locks))
	return j.lockAndRecover(ctx, ws, nil, scope, done)
}

func (j *Journal) lockAndRecover(ctx context.Context, ws *workspace.Workspace, files []string, scope Scope, done *Recovery) error {
	for held := len(j.locks); j.Unusable == nil; j.release(held) {
		if err := j.acquire(ctx, files); err != nil {
			return err
		}
		records, damaged := j.pendingIn(scope)
		var theirs []string
		for _, r := range records {
			theirs = append(theirs, r.files()...)
		}
		if len(j.missingLocks(theirs)) > 0 {
			files = slices.Concat(files, theirs)
			continue
		}
		for _, s := range damaged { // it never reached the disk whole, so no file was touched
			if !j.oldVersionAtWork() {
				_ = os.Remove(s.path())
			}
		}
		for _, r := range records {
			j.recover(ws, r, done)
		}
		break
	}
	return nil
}

// recover ends a pending record whose locks are held.
func (j *Journal) recover(ws *workspace.Workspace, r *Record, done *Recovery) {
	if r.Version == 1 && j.oldVersionAtWork() {
		return
	}
	if j.finished(r) {
		_ = j.file(r) // or else next time
		return
	}
	note, err := j.takeBack(ws, r)
	if err == nil {
		done.Records, done.Notes = append(done.Records, r), append(done.Notes, note)
		return
	}
	if done.Stuck == nil {
		done.Stuck = map[string]error{}
	}
	err = fmt.Errorf("it is part of an interrupted %s, which cannot be taken back from here (%w); make a change where all of its files can be reached, or remove %s", r.Action(), err, r.slot.path())
	for _, file := range r.files() {
		done.Stuck[file] = err
	}
}

func (j *Journal) takeBack(ws *workspace.Workspace, r *Record) (note string, err error) {
	paths, err := r.Paths(ws)
	if err != nil {
		return "", err
	}
	if err := r.load(); err != nil {
		return "", err
	}
	note = fmt.Sprintf("An interrupted %s was taken back: %s", r.Action(), paths[0].Given)
	if len(paths) > 1 {
		note += fmt.Sprintf(" and %d more", len(paths)-1)
	}
	if r.staged == nil && r.Version != 1 { // it had touched no file
		r.sweep(ws)
		return note + ".", r.drop()
	}
	plan, _, err := r.rollBackPlan(ws)
	if err != nil {
		return "", err
	}
	if len(plan.Files) > 0 {
		plan.Command = r.Command
		if err := j.storeUndone(plan, string(r.Project)); err != nil {
			return "", fmt.Errorf("what it had written cannot be kept for redo: %w", err)
		}
		note += ". The command adze redo brings back the part that had landed"
	}
	foreign, err := j.rollBack(ws, r)
	if len(foreign) > 0 {
		note += ". Left alone, because something else has changed them since: " + Names(foreign)
	}
	return note + ".", err
}

// Names lists the first few files for a message.
func Names(files []*File) string {
	const most = 10
	var names []string
	for _, f := range files[:min(len(files), most)] {
		names = append(names, f.Path.Given)
	}
	if len(files) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(files)-most)
	}
	return strings.Join(names, ", ")
}
