package editor

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"os"
	"slices"
	"time"

	"adze/editor/internal/journal"
	"adze/internal/base/fault"
	"adze/internal/base/workspace"
)

// A Direction is a way through the history.
type Direction string

// The directions, as their commands are named.
const (
	Undo Direction = "undo" // takes back a change
	Redo Direction = "redo" // brings back what an undo or a recovery overwrote
)

func (d Direction) status() journal.Status {
	if d == Redo {
		return journal.Undone
	}
	return journal.Done
}

// A Step is a change that can be undone, or redone.
type Step struct {
	Time    time.Time
	Command string
	Session string
	Files   []File // without their contents
}

// History returns the steps for the file name, or under the folder name, the newest first.
func History(ws *workspace.Workspace, d Direction, name string) ([]Step, error) {
	s, err := newSelector(ws, d, name, "")
	if err != nil {
		return nil, err
	}
	var steps []Step
	for r, err := range s.records(journal.View()) {
		if err != nil {
			continue
		}
		step := Step{Time: r.Time, Command: r.Command, Session: r.Session}
		for _, e := range r.Entries {
			if d == Redo { // the record is of the undo
				e.Before, e.After = e.After, e.Before
			}
			if p, err := ws.Literal(string(e.Path)); err == nil {
				step.Files = append(step.Files, File{Path: p, Before: Version{Exists: e.Before.Exists()}, After: Version{Exists: e.After.Exists()}})
			}
		}
		if step.Files != nil {
			steps = append(steps, step)
		}
	}
	return steps, nil
}

// A selector picks the records that a name stands for: those of a link itself, and of all that it leads to.
type selector struct {
	direction    Direction
	link, target workspace.Path
	info         os.FileInfo // of the target
	session      string      // if set, only its records are picked
}

// newSelector returns the selector for name. With no name it picks the changes in the workspace's folder, of the session if there is one.
func newSelector(ws *workspace.Workspace, d Direction, name, session string) (*selector, error) {
	s := &selector{direction: d}
	if name == "" {
		name, s.session = ws.Dir(), session
	}
	var err error
	if s.link, err = ws.ResolveLink(name); err != nil {
		return nil, err
	}
	if s.target, err = ws.Resolve(name); err != nil {
		s.target = s.link
	}
	s.info, _ = os.Lstat(s.target.Real)
	return s, nil
}

func (s *selector) covers(e journal.Entry) bool {
	if e.InPlace { // perhaps through another of its hard links
		if other, err := os.Lstat(string(e.Path)); err == nil && os.SameFile(s.info, other) {
			return true
		}
	}
	return string(e.Path) == s.link.Real || workspace.Within(s.target.Real, string(e.Path))
}

func (s *selector) picks(r *journal.Record) bool {
	switch {
	case s.session == "" || !r.KnowsSession() || s.direction == Redo && r.Session == "":
		return slices.ContainsFunc(r.Entries, s.covers)
	case r.Session != s.session:
		return false
	}
	// A session may change a file elsewhere, and another project may have a session of the same name.
	return workspace.Within(s.target.Real, string(r.Dir)) || slices.ContainsFunc(r.Entries, s.covers)
}

func (s *selector) records(j *journal.Journal) iter.Seq2[*journal.Record, error] {
	near := s.target.Real
	if s.session != "" || s.link.Real != near || s.info != nil && journal.HasOtherNames(s.info) {
		near = ""
	}
	return func(yield func(*journal.Record, error) bool) {
		for r, err := range j.Records(s.direction.status(), near) {
			if (err != nil || s.picks(r)) && !yield(r, err) {
				return
			}
		}
	}
}

// Step undoes or redoes, whole, the latest step for the file name or under the folder name. With no name,
// that is the session's latest in the workspace's folder. Unless forced, it refuses if something else has
// changed one of its files since. What it overwrites is kept for the other direction. It must be the only edit of c.
func (c *Change) Step(d Direction, name string) error {
	s, err := newSelector(c.ws, d, name, c.opts.Session)
	if err != nil {
		return err
	}
	c.stepping = true
	if err := c.Recover(s.target.Real, s.link.Real); err != nil {
		return err
	}
	r, err := c.lockLatest(s, cmp.Or(name, c.ws.Dir()))
	if r == nil {
		return err
	}
	plan, foreign, err := r.Reverse(c.ws)
	if err != nil {
		return err
	}
	if len(foreign) > 0 && !c.opts.Force {
		if d == Redo {
			return fault.New(fault.Conflict, "something else has changed %s since the %s was undone, so nothing was changed; to redo it anyway, pass --force, and undo then brings that work back", journal.Names(foreign), r.Command)
		}
		return fault.New(fault.Conflict, "something else has changed %s since the %s that is to be undone, so nothing was changed; to undo it anyway, pass --force, and redo then brings that work back", journal.Names(foreign), r.Command)
	}
	files := map[*journal.File]*file{}
	for _, f := range plan.Files {
		files[f] = &file{File: f}
	}
	for _, f := range plan.Files {
		if err := c.checkSettled(f.Path); err != nil {
			return err
		}
		if f.Path.Real == s.target.Real {
			f.Path.Given = name
		}
		files[f].from, f.From = files[f.From], nil
		if f.Changed() {
			if err := c.claim(files[f]); err != nil {
				return err
			}
		}
	}
	if len(c.order) == 0 {
		c.notes = append(c.notes, fmt.Sprintf("Something else has already removed or replaced all that there was to %s of the %s (%s), so nothing was changed, and it is no longer listed.", d, r.Command, journal.Names(plan.Files)))
	}
	plan.Files, plan.NoUndo, plan.Session = nil, c.opts.NoUndo, cmp.Or(c.opts.Session, r.Session)
	c.plan = *plan
	return nil
}

// lockLatest returns the latest record that s picks, with its files locked. It returns
// none if that change had been cut short: it has been taken back, and that is the step.
func (c *Change) lockLatest(s *selector, name string) (*journal.Record, error) {
	for locked := uint64(0); ; {
		if slices.ContainsFunc(c.recovery.Records, s.picks) {
			return nil, nil
		}
		r, unreadable, err := c.latest(s, name)
		if err != nil || r.ID() == locked {
			c.notes = append(c.notes, unreadable...)
			return r, err
		}
		paths, err := r.Paths(c.ws)
		if err != nil {
			return nil, fault.New(fault.CodeOf(err), "the latest change here (%s) can only be %sne whole, and a part of it is out of reach (%w); name a file that another change touched", r.Command, s.direction, err)
		}
		c.Close() // another undo may have come first, so this may be a second try
		if err := c.lock(paths...); err != nil {
			return nil, err
		}
		locked = r.ID()
	}
}

func (c *Change) latest(s *selector, name string) (_ *journal.Record, unreadable []string, err error) {
	if err := c.journal.Unusable; err != nil {
		return nil, nil, fault.New(fault.IO, "the undo journal cannot be used (%w); point XDG_STATE_HOME at the folder that it had when the change was made", err)
	}
	for r, err := range s.records(c.journal) {
		if err == nil {
			return r, unreadable, nil
		}
		// If it was of these files, they differ from what the record before it left.
		unreadable = append(unreadable, "Passed over: "+err.Error()+".")
	}
	return nil, unreadable, &NoHistoryError{Path: name, Direction: s.direction, Session: s.session}
}

// Unsettled reports whether any change is under way or was cut short, in any project. It is cheap.
func Unsettled() bool { return journal.View().AnyPending() }

// Interrupted returns a warning for each change that was cut short in the trees of paths, which are without links.
func Interrupted(paths ...string) (warnings []string) {
	for _, r := range journal.View().Interrupted(journal.Scope{Paths: paths, Nested: true}) {
		warnings = append(warnings, fmt.Sprintf("A change here (%s) was interrupted, so its files may be half changed. The next change or shell command in its tree takes it back, as does adze undo.", r.Action()))
	}
	return warnings
}

// Settle takes back the changes that were cut short in the trees of the folders dirs, and tells notify what it does.
// A repository further down is another project, so of that it only warns.
func Settle(ctx context.Context, ws *workspace.Workspace, dirs []string, notify func(string)) error {
	c, err := Begin(ctx, ws, Options{Notify: notify})
	if err != nil {
		return err
	}
	defer c.Close()
	err = c.journal.Recover(ctx, ws, journal.Scope{Paths: dirs}, &c.recovery)
	for _, note := range c.Notes() {
		notify(note)
	}
	if len(c.recovery.Stuck) > 0 {
		notify("A change here was interrupted, and cannot be taken back from here, so its files may be half changed.")
		return err
	}
	for _, warning := range Interrupted(dirs...) {
		notify(warning)
	}
	return err
}
