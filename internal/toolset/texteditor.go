package toolset

import (
	"cmp"
	"context"

	"adze/internal/tool"
	"adze/internal/tools/edit"
	"adze/internal/tools/read"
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
	changeOptions
}

func textEditor() entry {
	const name = "str_replace_based_edit_tool"
	t := entry{
		name: name, aliases: []string{"str_replace_editor"}, tool: edit.Replace.Info, alsoReads: true, role: editorRole, native: &native{"anthropic", "text_editor_20250728", name},
		description: "View, create and edit files. view numbers a file's lines, or lists a folder two levels deep. create refuses an existing file. " +
			"For str_replace, copy the old text exactly, without line numbers. undo_edit takes back the last change to the file.",
	}
	return define(t, func(ctx context.Context, env *tool.Env, a textEditorArgs) (Result, error) {
		if a.Command == "view" {
			return a.view(ctx, env)
		}
		return a.change(ctx, env)
	})
}

func (a *textEditorArgs) view(ctx context.Context, env *tool.Env) (Result, error) {
	req := read.ViewRequest{Path: a.Path, Encoding: a.Encoding}
	if lines := a.ViewRange; len(lines) > 0 {
		if len(lines) != 2 || lines[0] < 1 || lines[1] != -1 && lines[1] < lines[0] {
			return Result{}, invalid("Invalid `view_range`. It must be two integers, a first and a last line counted from 1, such as [10, 20] or [10, -1].")
		}
		req.Range = read.LineRange{First: lines[0], Last: lines[1]}
	}
	r, err := read.View.Call(ctx, env, req)
	if err != nil {
		return Result{}, err
	}
	result := printed(env, r)
	result.describeFile(env, &r.File)
	if result.NextOffset > 0 {
		result.NextOffset++
	}
	return result, nil
}

func (a *textEditorArgs) change(ctx context.Context, env *tool.Env) (Result, error) {
	switch a.Command {
	case "create":
		if a.FileText == nil {
			return Result{}, a.lacks("file_text")
		}
		return change(ctx, env, &edit.Create, edit.CreateRequest{Flags: a.flags(), Path: a.Path, Text: *a.FileText})
	case "str_replace":
		if a.Old == nil {
			return Result{}, a.lacks("old_str")
		}
		return changeShown(ctx, env, &edit.Replace, edit.ReplaceRequest{Flags: a.flags(), Path: a.Path, Old: *a.Old, New: orEmpty(a.New)})
	case "insert":
		if a.InsertLine == nil {
			return Result{}, a.lacks("insert_line")
		} else if a.InsertText == nil && a.New == nil {
			return Result{}, a.lacks("insert_text")
		}
		return changeShown(ctx, env, &edit.Insert, edit.InsertRequest{Flags: a.flags(), Path: a.Path, Line: *a.InsertLine, Text: cmp.Or(orEmpty(a.InsertText), orEmpty(a.New))})
	}
	return changeShown(ctx, env, &edit.EditUndo, edit.UndoRequest{Flags: a.flags(), Path: a.Path})
}

func (a *textEditorArgs) lacks(parameter string) error {
	return invalid("Parameter `%s` is required for command: %s", parameter, a.Command)
}
