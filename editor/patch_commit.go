package editor

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"adze/editor/internal/journal"
	"adze/editor/internal/patch"
	"adze/internal/base/fault"
	"adze/internal/base/workspace"
)

// This file turns the jobs of a patch, whose files have been read, into the state that each file is to have.

// commit applies the parts that were made from one tree.
func (p *patcher) commit(jobs []job) error {
	p.atStart, p.moving, p.displaced = map[*file]journal.State{}, map[*file]bool{}, map[*file]bool{}
	for _, j := range jobs {
		if (j.Op == patch.Move || j.Op == patch.Copy) && j.from.After.Exists() {
			p.atStart[j.from] = j.from.After
			p.moving[j.from] = p.moving[j.from] || j.Op == patch.Move || j.Uncopy
		}
	}
	for _, j := range jobs {
		if _, used := p.atStart[j.from]; j.Op == patch.Delete && j.from.After.Exists() && !used {
			p.atStart[j.from], p.moving[j.from] = j.from.After, true
		}
	}
	for i := range jobs {
		if err := p.apply(&jobs[i]); err != nil {
			return err
		}
		if !jobs[i].Uncopy { // a file that is named many times is held once
			jobs[i].result = nil
		}
	}
	for _, j := range jobs {
		if j.Uncopy && (!j.to.After.Exists() || !bytes.Equal(j.to.After.Data, j.result)) {
			return errHoldsMore(j.from.Path.Given)
		}
	}
	return nil
}

// source returns the file that a part starts from.
func (p *patcher) source(j *job) (journal.State, error) {
	state := j.from.After
	if start, ok := p.atStart[j.from]; ok && (j.Op == patch.Copy || j.Op != patch.Update && p.displaced[j.from]) {
		state = start
	}
	name := j.from.Path.Given
	switch {
	case j.Op == patch.Add:
		return newFile(nil), nil
	case state.Kind == journal.Folder:
		return state, workspace.Regular(name, fs.ModeDir)
	case !state.Exists() && j.StartsEmpty():
		return newFile(nil), nil
	case !state.Exists() && j.Op == patch.Move && j.to.After.Exists():
		return state, fmt.Errorf("%w Since %s exists, the patch may be already applied", &PathError{Path: name, Kind: fault.NotFound}, j.New)
	case !state.Exists():
		return state, &PathError{Path: name, Kind: fault.NotFound}
	case state.Kind == journal.Link && j.OldMode != patch.ModeLink && (j.Hunks != nil || j.Binary != nil):
		return state, fault.New(fault.Conflict, "%s is a symbolic link, and the patch takes it for a file, so nothing was changed; patch the link's target, and move or delete the link on its own", name)
	case state.Kind != journal.Link && j.OldMode == patch.ModeLink:
		return state, fault.New(fault.Conflict, "%s is a file, and the patch takes it for a symbolic link, so nothing was changed", name)
	}
	return state, nil
}

func (p *patcher) apply(j *job) error {
	state, err := p.source(j)
	if err != nil {
		return err
	}
	if err := p.claimFiles(j); err != nil {
		return err
	}
	if !j.tried || !bytes.Equal(state.Data, j.from.Before.Data) { // an earlier part may have changed it
		p.try(j, state.Data)
	}
	if j.err != nil {
		return hunkError(j.from.Path.Given, j.err)
	}
	if err := p.inspectJob(j, state.Data); err != nil {
		return err
	}
	p.notes = append(p.notes, fitNotes(j.from.Path.Given, j.fits)...)
	if j.Op == patch.Delete && !j.Envelope && len(j.result) > 0 {
		return errHoldsMore(j.Old)
	}
	if j.Op == patch.Delete || j.Op == patch.Move && j.to != j.from || j.Uncopy {
		p.remove(j)
	}
	if j.Op != patch.Delete && !j.Uncopy {
		return p.put(j, state)
	}
	return nil
}

func (p *patcher) claimFiles(j *job) error {
	arrives := j.Op == patch.Add || j.to != j.from && !j.Uncopy
	if arrives && j.to.After.Exists() {
		if !p.moving[j.to] {
			return &PathError{Path: j.New, Kind: fault.Exists}
		}
		p.moving[j.to], p.displaced[j.to] = false, true
	}
	if j.Op != patch.Copy || j.Uncopy {
		if err := p.claim(j.from); err != nil || !arrives {
			return err
		}
	}
	return p.claim(j.to)
}

func errHoldsMore(name string) error {
	return fault.New(fault.Conflict, "%s holds more than the patch deletes, so nothing was changed; make the patch again from the file as it is now", name)
}

func (p *patcher) remove(j *job) {
	p.moving[j.from] = false
	if p.displaced[j.from] {
		p.displaced[j.from] = false
		return
	}
	j.from.After = journal.State{}
	// A diff knows no empty folders, so as with git they go.
	here, _ := os.Getwd()
	for dir := filepath.Dir(j.from.Path.Real); !j.Envelope && len(dir) > len(p.ws.Dir()) && dir != here && !p.emptied[dir]; dir = filepath.Dir(dir) {
		p.emptied[dir] = true
	}
}

// put gives the part's file its result, and the owner and the mode of state unless the patch gives another.
func (p *patcher) put(j *job, state journal.State) error {
	if j.Op == patch.Copy {
		state.Owner, state.Attrs, state.Mode = nil, nil, state.Mode.Perm()
	}
	switch state.Data = j.result; {
	case j.NewMode == patch.ModeLink:
		state.Kind, state.Mode, state.Attrs = journal.Link, 0, nil
		if len(state.Data) == 0 || slices.Contains(state.Data, 0) {
			return fault.New(fault.Invalid, "the patch gives the link %s no valid target, so nothing was changed", j.New)
		}
	case j.NewMode == j.OldMode || j.NewMode == 0:
	case state.Kind == journal.Link:
		state = newFile(j.result)
	case j.NewMode == patch.ModeExecutable:
		state.Mode = executable(state.Mode)
	default:
		state.Mode &^= 0o111
	}
	j.to.After = state
	if j.Op == patch.Move && j.to != j.from {
		j.to.from = j.from
		if j.from.from != nil && !j.from.Before.Exists() {
			j.to.from = j.from.from
		}
	}
	for _, fit := range j.fits {
		j.to.fuzz, j.to.loose = j.to.fuzz+fit.Fuzz, j.to.loose || fit.Loose
	}
	return nil
}
