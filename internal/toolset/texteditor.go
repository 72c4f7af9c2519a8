package toolset

import (
	"cmp"
	"context"

	"adze/internal/ops"
	"adze/render/opencode"
)

type textEditorArgs struct {
	Command    string  `param:"command,required" enum:"view,create,str_replace,insert,undo_edit" doc:"What to do."`
	Path       string  `param:"path,required" alias:"file_path" doc:"The file, or for view a folder."`
	ViewRange  []int   `param:"view_range" doc:"For view: the first and the last line, counted from 1; -1 is the end."`
	FileText   *string `param:"file_text" doc:"For create: all of the file's text."`
	Old        *string `param:"old_str" alias:"old_string" doc:"For str_replace: the text to replace, which must occur once."`
	New        *string `param:"new_str" alias:"new_string" doc:"For str_replace: what takes its place."`
	InsertLine *int    `param:"insert_line" doc:"For insert: the line to insert after; 0 is the top."`
	InsertText *string `param:"insert_text" doc:"For insert: the new lines."`
}

func textEditor() tool {
	const name = "str_replace_based_edit_tool"
	t := tool{
		name: name, aliases: []string{"str_replace_editor"}, effect: views, role: editorRole, native: &native{"anthropic", "text_editor_20250728", name},
		description: "View, create and edit files. view numbers a file's lines, or lists a folder two levels deep. create refuses an existing file. " +
			"For str_replace, copy the old text exactly, without line numbers. undo_edit takes back the last change to the file.",
	}
	return define(t, func(ctx context.Context, o *ops.Ops, a textEditorArgs) (Result, error) {
		if a.Command == "view" {
			return a.view(ctx, o)
		}
		r, err := a.change(ctx, o, opencode.ChangeView())
		return changed(opencode.Change, r, err)
	})
}

func (a *textEditorArgs) view(ctx context.Context, o *ops.Ops) (Result, error) {
	req := ops.ViewRequest{Path: a.Path}
	if lines := a.ViewRange; len(lines) > 0 {
		if len(lines) != 2 || lines[0] < 1 || lines[1] != -1 && lines[1] < lines[0] {
			return Result{}, invalid("Invalid `view_range`. It must be two integers, a first and a last line counted from 1, such as [10, 20] or [10, -1].")
		}
		req.Range = ops.LineRange{First: lines[0], Last: lines[1]}
	}
	r, err := o.View(ctx, req, opencode.ViewOptions())
	if err != nil {
		return Result{}, err
	}
	result := worded(opencode.View, r)
	result.describeFile(o, &r.FileRead)
	if result.NextOffset > 0 {
		result.NextOffset++
	}
	return result, nil
}

func (a *textEditorArgs) change(ctx context.Context, o *ops.Ops, view ops.ChangeView) (*ops.ChangeResult, error) {
	switch a.Command {
	case "create":
		if a.FileText == nil {
			return nil, a.lacks("file_text")
		}
		return o.Create(ctx, ops.CreateRequest{Path: a.Path, Text: *a.FileText}, view)
	case "str_replace":
		if a.Old == nil {
			return nil, a.lacks("old_str")
		}
		return o.Replace(ctx, ops.ReplaceRequest{Path: a.Path, Old: *a.Old, New: orEmpty(a.New)}, view)
	case "insert":
		if a.InsertLine == nil {
			return nil, a.lacks("insert_line")
		} else if a.InsertText == nil && a.New == nil {
			return nil, a.lacks("insert_text")
		}
		return o.Insert(ctx, ops.InsertRequest{Path: a.Path, Line: *a.InsertLine, Text: cmp.Or(orEmpty(a.InsertText), orEmpty(a.New))}, view)
	}
	return o.EditUndo(ctx, ops.UndoRequest{Path: a.Path}, view)
}

func (a *textEditorArgs) lacks(parameter string) error {
	return invalid("Parameter `%s` is required for command: %s", parameter, a.Command)
}
