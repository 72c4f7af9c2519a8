package editor

import (
	"os"
	"slices"
	"time"

	"adze/editor/internal/journal"
	"adze/internal/base/fault"
	"adze/internal/base/workspace"
)

// A Step is a change that can be undone.
type Step struct {
	Time    time.Time
	Command string
	Files   []File // without their contents
}

// History returns the changes to the file name, or under the folder name, the newest first.
func History(ws *workspace.Workspace, name string) ([]Step, error) {
	covers, err := scope(ws, name)
	if err != nil {
		return nil, err
	}
	var steps []Step
	for r, err := range journal.View().Done() {
		if err != nil || !slices.ContainsFunc(r.Entries, covers) {
			continue
		}
		step := Step{Time: r.Time, Command: r.Command}
		for _, e := range r.Entries {
			if p, err := ws.Literal(string(e.Path)); err == nil {
				step.Files = append(step.Files, File{Path: p, Before: versionOf(e.Before), After: versionOf(e.After)})
			}
		}
		if step.Files != nil {
			steps = append(steps, step)
		}
	}
	return steps, nil
}

// scope returns a test for the entries that name stands for: those of a link itself, and of all that it leads to.
func scope(ws *workspace.Workspace, name string) (func(journal.Entry) bool, error) {
	link, err := ws.ResolveLink(name)
	if err != nil {
		return nil, err
	}
	target, err := ws.Resolve(name)
	if err != nil {
		target = link
	}
	info, _ := os.Lstat(target.Real)
	return func(e journal.Entry) bool {
		if e.InPlace { // perhaps through another of its hard links
			if other, err := os.Lstat(string(e.Path)); err == nil && os.SameFile(info, other) {
				return true
			}
		}
		return string(e.Path) == link.Real || workspace.Within(target.Real, string(e.Path))
	}, nil
}

// Undo takes back, whole, the latest change to the file name or under the folder
// name. Unless forced, it refuses if something else has changed one of its files
// since. It must be the only edit of c.
func (c *Change) Undo(name string, force bool) error {
	covers, err := scope(c.ws, name)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(c.recovery.Records, func(r *journal.Record) bool { return slices.ContainsFunc(r.Entries, covers) }) {
		return nil // the latest change was cut short, and Begin has taken it back
	}
	r, err := c.latest(name, covers)
	if err != nil {
		return err
	}
	if _, err := r.Paths(c.ws); err != nil {
		return fault.New(fault.CodeOf(err), "the latest change here (%s) can only be undone whole, and a part of it is out of reach (%w); name a file that another change touched", r.Command, err)
	}
	plan, foreign, err := r.Reverse(c.ws)
	if err != nil {
		return err
	}
	if len(foreign) > 0 && !force {
		return fault.New(fault.Conflict, "something else has changed %s since the %s that is to be undone, so nothing was changed; the command adze undo --force undoes it anyway, and loses that work", journal.Names(foreign), r.Command)
	}
	named, _ := c.ws.Resolve(name)
	files := map[*journal.File]*file{}
	for _, f := range plan.Files {
		files[f] = &file{File: f}
	}
	for _, f := range plan.Files {
		if err := c.checkSettled(f.Path); err != nil {
			return err
		}
		if f.Path.Real == named.Real {
			f.Path.Given = name
		}
		files[f].from, f.From = files[f.From], nil
		if f.Changed() {
			if err := c.claim(files[f]); err != nil {
				return err
			}
		}
	}
	plan.Files, plan.NoUndo = nil, true // an undo that a full journal stopped could not free the space
	c.plan = *plan
	return nil
}

func (c *Change) latest(name string, covers func(journal.Entry) bool) (*journal.Record, error) {
	j := c.journal
	if j == nil {
		j = journal.View()
	}
	if j.Unusable != nil {
		return nil, fault.New(fault.IO, "the undo journal cannot be used (%w); point XDG_STATE_HOME at the folder that it had when the change was made", j.Unusable)
	}
	for r, err := range j.Done() {
		if err != nil { // if it was of these files, they differ from what the record before it left
			c.notes = append(c.notes, "Passed over: "+err.Error()+".")
		} else if slices.ContainsFunc(r.Entries, covers) {
			return r, nil
		}
	}
	return nil, &NoHistoryError{name}
}
