package edit

import (
	"cmp"
	"context"

	"adze/editor"
	"adze/internal/tool"
)

// Undo takes back a change, or lists those that can be.
var Undo = tool.Def[UndoRequest, *Result]{Info: tool.Info{Name: "undo", Effect: tool.Writes}, Run: undo}

// EditUndo is Undo as a subcommand of edit, so that a hook that confines the editor sees it too.
var EditUndo = tool.Def[UndoRequest, *Result]{Info: editInfo, Action: ActionUndo, Twin: "undo", Run: undo}

func undo(ctx context.Context, env *tool.Env, req UndoRequest) (*Result, error) {
	path := cmp.Or(req.Path, env.Workspace.Dir())
	if req.List {
		return history(env, path)
	}
	return change(ctx, env, ActionUndo, req.Flags, func(c *editor.Change) error { return c.Undo(path, req.Force) })
}

func history(env *tool.Env, path string) (*Result, error) {
	steps, err := editor.History(env.Workspace, path)
	if err != nil {
		return nil, err
	}
	result := &Result{Action: ActionUndo, Files: []FileChange{}, History: []UndoStep{}}
	for _, step := range steps {
		s := UndoStep{Time: step.Time, Command: step.Command}
		for _, f := range step.Files {
			s.Files = append(s.Files, FileChange{Path: f.Path.Given, Status: statusOf(f.Before.Exists, f.After.Exists)})
		}
		result.History = append(result.History, s)
	}
	return result, nil
}
