package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"adze/editor"
	"adze/internal/base/fault"
)

// Replace puts one text in place of another.
func (o *Ops) Replace(ctx context.Context, req ReplaceRequest, view ChangeView) (*ChangeResult, error) {
	req.Action = ActionReplace
	return run(ctx, o, "edit", req, func(ctx context.Context, req ReplaceRequest) (*ChangeResult, error) {
		return o.change(ctx, ActionReplace, req.ChangeFlags, view, func(c *editor.Change) error {
			return c.Replace(req.Path, editor.Replacement{Old: req.Old, New: req.New, All: req.All, Count: req.Count, Exact: req.Exact})
		})
	})
}

// Insert adds whole lines to a file.
func (o *Ops) Insert(ctx context.Context, req InsertRequest, view ChangeView) (*ChangeResult, error) {
	req.Action = ActionInsert
	return run(ctx, o, "edit", req, func(ctx context.Context, req InsertRequest) (*ChangeResult, error) {
		return o.change(ctx, ActionInsert, req.ChangeFlags, view, func(c *editor.Change) error { return c.Insert(req.Path, req.Line, req.Text) })
	})
}

// Create makes a new file, and its folders.
func (o *Ops) Create(ctx context.Context, req CreateRequest, view ChangeView) (*ChangeResult, error) {
	req.Action = ActionCreate
	return run(ctx, o, "edit", req, func(ctx context.Context, req CreateRequest) (*ChangeResult, error) {
		return o.change(ctx, ActionCreate, req.ChangeFlags, view, func(c *editor.Change) error { return c.Create(req.Path, []byte(req.Text)) })
	})
}

// Write makes or overwrites a file.
func (o *Ops) Write(ctx context.Context, req WriteRequest, view ChangeView) (*ChangeResult, error) {
	return run(ctx, o, "write", req, func(ctx context.Context, req WriteRequest) (*ChangeResult, error) {
		return o.change(ctx, ActionWrite, req.ChangeFlags, view, func(c *editor.Change) error { return c.Write(req.Path, []byte(req.Text)) })
	})
}

// Multi makes replacements in order, each on the result of those before it.
func (o *Ops) Multi(ctx context.Context, req MultiRequest, view ChangeView) (*ChangeResult, error) {
	req.Action = ActionMulti
	return run(ctx, o, "edit", req, func(ctx context.Context, req MultiRequest) (*ChangeResult, error) { return o.multi(ctx, req, view) })
}

func (o *Ops) multi(ctx context.Context, req MultiRequest, view ChangeView) (*ChangeResult, error) {
	result, err := o.change(ctx, ActionMulti, req.ChangeFlags, view, func(c *editor.Change) error {
		if len(req.Edits) == 0 {
			return fault.New(fault.Invalid, "the list of edits is empty; give at least one")
		}
		for i, e := range req.Edits {
			path := cmp.Or(e.Path, req.Path)
			if path == "" {
				return &EditError{i + 1, fault.New(fault.Invalid, `it names no file; give it a "path", or name a FILE for all of them`)}
			}
			if err := c.Replace(path, editor.Replacement{Old: e.Old, New: e.New, All: e.All, Count: e.Count, Exact: e.Exact}); err != nil {
				return &EditError{i + 1, err}
			}
		}
		return nil
	})
	if err == nil {
		result.Edits = len(req.Edits)
	}
	return result, err
}

// Patch applies a patch to the workspace's folder.
func (o *Ops) Patch(ctx context.Context, req PatchRequest, view ChangeView) (*ChangeResult, error) {
	readFrom := req.Path
	return run(ctx, o, "patch", req, func(ctx context.Context, req PatchRequest) (_ *ChangeResult, err error) {
		if len(req.Text) > MaxPatchBytes {
			return nil, fault.New(fault.TooLarge, "the patch is over the limit of %d MiB; apply it in parts", MaxPatchBytes>>20)
		}
		text := []byte(req.Text)
		if req.Operation == "" && req.Path != "" && (req.Text == "" || req.Path != readFrom) { // a hook may name another file
			if text, err = o.ws.ReadInput(req.Path, MaxPatchBytes); err != nil {
				return nil, err
			}
		}
		return o.change(ctx, ActionPatch, req.ChangeFlags, view, func(c *editor.Change) error {
			return c.Patch(text, editor.PatchOptions{Strip: req.Strip, Reverse: req.Reverse, Operation: req.Operation, Path: req.Path})
		})
	})
}

// Undo takes back a change, or lists those that can be.
func (o *Ops) Undo(ctx context.Context, req UndoRequest, view ChangeView) (*ChangeResult, error) {
	return run(ctx, o, "undo", req, o.undo(view))
}

// EditUndo is Undo as a subcommand of edit, so that a hook that confines the editor sees it too.
func (o *Ops) EditUndo(ctx context.Context, req UndoRequest, view ChangeView) (*ChangeResult, error) {
	req.Action = ActionUndo
	return run(ctx, o, "edit", req, o.undo(view), "undo")
}

func (o *Ops) undo(view ChangeView) work[UndoRequest, *ChangeResult] {
	return func(ctx context.Context, req UndoRequest) (*ChangeResult, error) {
		path := cmp.Or(req.Path, o.ws.Dir())
		if req.List {
			return o.history(path, view)
		}
		return o.change(ctx, ActionUndo, req.ChangeFlags, view, func(c *editor.Change) error { return c.Undo(path, req.Force) })
	}
}

func (o *Ops) history(path string, view ChangeView) (*ChangeResult, error) {
	steps, err := editor.History(o.ws, path)
	if err != nil {
		return nil, err
	}
	result := &ChangeResult{Action: ActionUndo, Files: []FileChange{}, History: []UndoStep{}}
	if most := o.limits().Results; view.Capped && len(steps) > most {
		steps, result.Truncated = steps[:most], true
	}
	for _, step := range steps {
		s := UndoStep{Time: step.Time, Command: step.Command}
		for _, f := range step.Files {
			s.Files = append(s.Files, FileChange{Path: f.Path.Given, Status: statusOf(f.Before.Exists, f.After.Exists)})
		}
		result.History = append(result.History, s)
	}
	return result, nil
}

// ReadText returns all of a file that a flag of tool names. A refusal is logged, as that of the operation would be.
func (o *Ops) ReadText(tool, name string, limit int64) (string, error) {
	data, err := o.ws.ReadInput(name, limit)
	if err != nil {
		o.LogRefusal(tool, []byte(name), err)
	}
	return string(data), err
}

// change is the one way to write: it guards the edits, commits them, tells the session, and describes them.
func (o *Ops) change(ctx context.Context, action string, flags ChangeFlags, view ChangeView, edit func(*editor.Change) error) (*ChangeResult, error) {
	opts := editor.Options{Command: action, DryRun: flags.DryRun, NoUndo: flags.NoUndo}
	if flags.Action != "" {
		opts.Command = "edit " + action
	}
	if flags.Action != "" && flags.Action != action {
		return nil, fault.New(fault.Invalid, "a hook cannot turn %s into %s", action, flags.Action)
	}
	if !flags.DryRun {
		if err := o.writable(opts.Command); err != nil {
			return nil, err
		}
		opts.Guard = o.checkRead
	}
	files, notes, err := o.commit(ctx, opts, view, edit)
	if err != nil {
		return nil, err
	}
	result := o.describe(action, flags.DryRun, files, view)
	if most := o.limits().Results; view.Capped && len(notes) > most {
		notes = append(notes[:most], fmt.Sprintf("%d more notes are left out.", len(notes)-most))
	}
	result.Notes = slices.Concat(notes, result.Notes)
	return result, nil
}

// commit holds the editor's lock until the session knows the new contents, so that its next edit is not refused.
func (o *Ops) commit(ctx context.Context, opts editor.Options, view ChangeView, edit func(*editor.Change) error) (files []editor.File, notes []string, err error) {
	c, err := editor.Begin(ctx, o.ws, opts)
	if err != nil {
		return nil, nil, err
	}
	defer c.Close()
	recovered := c.Notes()
	if err = edit(c); err == nil {
		if view.Shield != nil && !opts.DryRun {
			var stop context.CancelFunc
			ctx, stop = view.Shield(ctx)
			defer stop()
		}
		files, err = c.Commit(ctx)
	}
	if err != nil {
		return nil, nil, o.explain(err, recovered)
	}
	for _, f := range files {
		switch {
		case opts.DryRun:
		case f.From != nil:
			o.noteRemoved(f.From.Real)
			fallthrough
		case f.After.Exists:
			o.noteWritten(f.Path.Real, f.After.Data)
		default:
			o.noteRemoved(f.Path.Real)
		}
	}
	return files, c.Notes(), nil
}

// explain adds to an error the names that may have been meant, and what was done before it.
func (o *Ops) explain(err error, notes []string) error {
	if missing, ok := errors.AsType[*editor.PathError](err); ok && missing.Kind == fault.NotFound {
		missing.Near = o.nearPaths(missing.Path)
	}
	if len(notes) > 0 {
		return &NotedError{err, notes}
	}
	return err
}
