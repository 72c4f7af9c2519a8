package edit

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"adze/editor"
	"adze/internal/base/fault"
	"adze/internal/tool"
)

// change is the one way to write: it guards the edits, commits them, tells the session, and describes them.
func change(ctx context.Context, env *tool.Env, action string, flags Flags, edit func(*editor.Change) error) (*Result, error) {
	opts := editor.Options{Command: action, DryRun: flags.DryRun, NoUndo: flags.NoUndo}
	if flags.Action != "" {
		opts.Command = "edit " + action
	}
	if !flags.DryRun {
		opts.Guard = env.CheckRead
	}
	files, notes, err := commit(ctx, env, opts, flags, edit)
	if err != nil {
		return nil, err
	}
	result := describe(env, action, flags.DryRun, files)
	if most := env.Limits().Results; env.Capped() && len(notes) > most {
		notes = append(notes[:most], fmt.Sprintf("%d more notes are left out.", len(notes)-most))
	}
	result.Notes = slices.Concat(notes, result.Notes)
	return result, nil
}

// commit holds the editor's lock until the session knows the new contents, so that its next edit is not refused.
func commit(ctx context.Context, env *tool.Env, opts editor.Options, flags Flags, edit func(*editor.Change) error) (files []editor.File, notes []string, err error) {
	c, err := editor.Begin(ctx, env.Workspace, opts)
	if err != nil {
		return nil, nil, err
	}
	defer c.Close()
	recovered := c.Notes()
	if err = edit(c); err == nil {
		if flags.Shield != nil && !opts.DryRun {
			var stop context.CancelFunc
			ctx, stop = flags.Shield(ctx)
			defer stop()
		}
		files, err = c.Commit(ctx)
	}
	if err != nil {
		return nil, nil, explain(env, err, recovered)
	}
	for _, f := range files {
		switch {
		case opts.DryRun:
		case f.From != nil:
			env.NoteRemoved(f.From.Real)
			fallthrough
		case f.After.Exists:
			env.NoteWritten(f.Path.Real, f.After.Data)
		default:
			env.NoteRemoved(f.Path.Real)
		}
	}
	return files, c.Notes(), nil
}

// explain adds to an error the names that may have been meant, and what was done before it.
func explain(env *tool.Env, err error, notes []string) error {
	if missing, ok := errors.AsType[*editor.PathError](err); ok && missing.Kind == fault.NotFound {
		missing.Near = env.NearPaths(missing.Path)
	}
	if len(notes) > 0 {
		return &NotedError{err, notes}
	}
	return err
}
