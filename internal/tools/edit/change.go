package edit

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"adze/editor"
	"adze/internal/base/config"
	"adze/internal/base/fault"
	"adze/internal/base/textfile"
	"adze/internal/tool"
)

// change is the one way to write: it guards the edits, describes them, commits them, and tells the session.
// It holds the editor's lock until the session knows the new contents, so that its next edit is not refused.
func change(ctx context.Context, env *tool.Env, action string, flags Flags, edit func(*editor.Change) error) (*Result, error) {
	opts, err := flags.options(env, action)
	if err != nil {
		return nil, err
	}
	c, err := editor.Begin(ctx, env.Workspace, opts)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	var files []editor.File
	if err = edit(c); err == nil {
		files, err = c.Prepare()
	}
	if err == nil && opts.Agent && action != ActionUndo && action != ActionRedo {
		err = checkKeys(env, files)
	}
	if err != nil {
		return nil, explain(env, err, c.Recovered())
	}
	// Running out of memory ends the process. That must come before the change lands, or it would pass for a failure.
	result := describe(env, action, flags, files)
	if action != ActionUndo && action != ActionRedo {
		result.Notes = append(result.Notes, syntaxNotes(files, flags.DryRun)...)
	}
	if !flags.DryRun {
		release := result.reserveMemory()
		if err := commit(ctx, c, flags); err != nil {
			return nil, explain(env, err, c.Recovered())
		}
		release()
		tellSession(env, files, flags.Unread)
	}
	notes := c.Notes()
	if most := env.Limits().Results; env.Capped() && len(notes) > most {
		notes = append(notes[:most], fmt.Sprintf("%d more notes are left out.", len(notes)-most))
	}
	result.Notes = slices.Concat(notes, result.Notes)
	return result, nil
}

func (f Flags) options(env *tool.Env, action string) (opts editor.Options, err error) {
	opts = editor.Options{
		Command: action, Session: env.SessionName(), DryRun: f.DryRun, NoUndo: f.NoUndo,
		Agent: env.Agent() || action == ActionInstruct, Force: f.Force, Notify: env.Notify,
	}
	if f.Action != "" {
		opts.Command = "edit " + action
	}
	if !f.DryRun {
		opts.Guard, opts.CheckSeen = env.CheckRead, env.CheckSeen
	}
	if f.Unread && !config.IsTrue(env.Config.Guard.ReadBeforeWrite) {
		opts.Guard = nil
	}
	opts.Encoding, err = textfile.ParseEncoding(f.Encoding)
	return opts, err
}

func commit(ctx context.Context, c *editor.Change, flags Flags) error {
	if flags.Shield != nil {
		var stop context.CancelFunc
		ctx, stop = flags.Shield(ctx)
		defer stop()
	}
	_, err := c.Commit(ctx)
	return err
}

// reserveMemory sets aside what printing the deferred diffs will need, until release hands it to the heap. It touches no page.
func (r *Result) reserveMemory() (release func()) {
	if !slices.ContainsFunc(r.Files, func(f FileChange) bool { return f.hunks != nil }) {
		return func() {}
	}
	reserve := make([]byte, 32<<20)
	return func() {
		runtime.KeepAlive(reserve)
		reserve = nil
		runtime.GC()
	}
}

// recoverIn makes the trees of names whole, or with none the workspace's folder, before they are searched for files to change.
func recoverIn(c *editor.Change, env *tool.Env, names []string) error {
	var paths []string
	for _, name := range names {
		if p, err := env.Workspace.Resolve(name); err == nil {
			paths = append(paths, p.Real)
		}
	}
	if len(names) == 0 {
		paths = []string{env.Workspace.Dir()}
	}
	return c.Recover(paths...)
}

func tellSession(env *tool.Env, files []editor.File, unread bool) {
	for _, f := range files {
		if unread && !env.Knows(f.Path.Real, f.Before.Data) { // changing it has shown nothing of it
			continue
		}
		if f.After.Exists {
			env.NoteWritten(f.Path.Real, f.After.Data, f.Rewritten)
		} else {
			env.NoteRemoved(f.Path.Real)
		}
		if f.From != nil {
			env.NoteMoved(f.From.Real, f.Path.Real)
		}
	}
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
