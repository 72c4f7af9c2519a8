// Package edit has the tools that change files. All go through one function, change, to the editor and its journal.
package edit

import (
	"context"

	"adze/editor"
	"adze/internal/base/fault"
	"adze/internal/tool"
)

var editInfo = tool.Info{Name: "edit", Effect: tool.Writes}

// Replace puts one text in place of another.
var Replace = tool.Def[ReplaceRequest, *Result]{Info: editInfo, Action: ActionReplace, Run: replace}

func replace(ctx context.Context, env *tool.Env, req ReplaceRequest) (*Result, error) {
	return change(ctx, env, ActionReplace, req.Flags, func(c *editor.Change) error {
		return c.Replace(req.Path, editor.Replacement{Old: req.Old, New: req.New, All: req.All, Count: req.Count, Exact: req.Exact})
	})
}

// Insert adds whole lines to a file.
var Insert = tool.Def[InsertRequest, *Result]{Info: editInfo, Action: ActionInsert, Run: insert}

func insert(ctx context.Context, env *tool.Env, req InsertRequest) (*Result, error) {
	return change(ctx, env, ActionInsert, req.Flags, func(c *editor.Change) error { return c.Insert(req.Path, req.Line, req.Text) })
}

// Create makes a new file, and its folders.
var Create = tool.Def[CreateRequest, *Result]{Info: editInfo, Action: ActionCreate, Run: create}

func create(ctx context.Context, env *tool.Env, req CreateRequest) (*Result, error) {
	return change(ctx, env, ActionCreate, req.Flags, func(c *editor.Change) error { return c.Create(req.Path, []byte(req.Text)) })
}

// Write makes or overwrites a file.
var Write = tool.Def[WriteRequest, *Result]{Info: tool.Info{Name: "write", Effect: tool.Writes}, Run: write}

func write(ctx context.Context, env *tool.Env, req WriteRequest) (*Result, error) {
	return change(ctx, env, ActionWrite, req.Flags, func(c *editor.Change) error { return c.Write(req.Path, []byte(req.Text)) })
}

// Patch applies a patch to the workspace's folder.
var Patch = tool.Def[PatchRequest, *Result]{Info: tool.Info{Name: "patch", Effect: tool.Writes}, Run: patch}

func patch(ctx context.Context, env *tool.Env, req PatchRequest) (_ *Result, err error) {
	if len(req.Text) > MaxPatchBytes {
		return nil, fault.New(fault.TooLarge, "the patch is over the limit of %d MiB; apply it in parts", MaxPatchBytes>>20)
	}
	text := []byte(req.Text)
	if req.Operation == "" && req.Path != "" && (req.Text == "" || req.Path != req.TextFrom) {
		if text, err = env.Workspace.ReadInput(req.Path, MaxPatchBytes); err != nil {
			return nil, err
		}
	}
	opts := editor.PatchOptions{Strip: req.Strip, Reverse: req.Reverse, Stream: req.Piped || req.Path != "", Operation: req.Operation, Path: req.Path}
	return change(ctx, env, ActionPatch, req.Flags, func(c *editor.Change) error {
		return c.Patch(text, opts)
	})
}

// Change is for another tool that changes files: it makes the edits as one change, with every guard, which the journal names command.
func Change(ctx context.Context, env *tool.Env, command string, flags Flags, edit func(*editor.Change) error) (*Result, error) {
	return change(ctx, env, command, flags, edit)
}
