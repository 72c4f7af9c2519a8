package edit

import (
	"context"

	"adze/editor"
	"adze/internal/tool"
)

// Undo takes back a change, or lists those that can be.
var Undo = tool.Def[UndoRequest, *Result]{Info: tool.Info{Name: "undo", Effect: tool.Writes}, Run: undo}

// EditUndo is Undo as a subcommand of edit, so that a hook that confines the editor sees it too.
var EditUndo = tool.Def[UndoRequest, *Result]{Info: editInfo, Action: ActionUndo, Twin: "undo", Run: undo}

// Redo brings back what an undo or a recovery overwrote. A hook that confines undo sees it too.
var Redo = tool.Def[UndoRequest, *Result]{Info: tool.Info{Name: "redo", Effect: tool.Writes}, Twin: "undo", Run: redo}

func undo(ctx context.Context, env *tool.Env, req UndoRequest) (*Result, error) {
	return step(ctx, env, editor.Undo, req)
}

func redo(ctx context.Context, env *tool.Env, req UndoRequest) (*Result, error) {
	return step(ctx, env, editor.Redo, req)
}

func step(ctx context.Context, env *tool.Env, d editor.Direction, req UndoRequest) (*Result, error) {
	if req.List {
		return history(env, d, req.Path)
	}
	return change(ctx, env, string(d), req.Flags, func(c *editor.Change) error { return c.Step(d, req.Path) })
}

func history(env *tool.Env, d editor.Direction, path string) (*Result, error) {
	steps, err := editor.History(env.Workspace, d, path)
	if err != nil {
		return nil, err
	}
	result := &Result{Action: string(d), Files: []FileChange{}, History: []UndoStep{}}
	for _, step := range steps {
		s := UndoStep{Time: step.Time, Command: step.Command, Session: step.Session}
		for _, f := range step.Files {
			s.Files = append(s.Files, FileChange{Path: f.Path.Given, Status: statusOf(f.Before.Exists, f.After.Exists)})
		}
		result.History = append(result.History, s)
	}
	return result, nil
}
