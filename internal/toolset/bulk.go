package toolset

import (
	"context"
	"strings"

	"adze/internal/engine/structure"
	"adze/internal/tool"
	"adze/internal/tools/edit"
)

// This file has the tools that change many files in one call. They answer with counts, since the diff could fill a context.

func replaceInFiles() entry {
	type args struct {
		Pattern     string  `param:"pattern,required" doc:"As for a search."`
		Replacement *string `param:"replacement,required" doc:"${1} is a group, and $$ a dollar; literal with fixed_strings."`
		Path        string  `param:"path" alias:"dir_path" doc:"-"`
		DryRun      bool    `param:"dry_run" doc:"Only count."`
		Force       bool    `param:"force"`
		searchSwitches
	}
	e := entry{
		name: "replace_in_files", tool: edit.Sub.Info,
		description: "Replace a regular expression in every file that a search finds, all or none, as for a rename. It needs no earlier read.",
	}
	return define(e, func(ctx context.Context, env *tool.Env, a args) (Result, error) {
		req := edit.SubRequest{
			Flags: edit.Flags{DryRun: a.DryRun, Force: a.Force, Encoding: a.Encoding, Stat: true, Unread: true},
			Path:  searchedPaths(a.Path), New: *a.Replacement, Matching: a.matching(a.Pattern), Selection: a.selection(), Binary: a.Text,
			In: structure.Region(a.In),
		}
		if a.Fixed {
			req.New = strings.ReplaceAll(req.New, "$", "$$")
		}
		return changeShown(ctx, a.narrow(env), &edit.Sub, req)
	})
}

func undoTool() entry {
	type args struct {
		Path   string `param:"path" alias:"file_path" doc:"Your latest change to this file instead."`
		Redo   bool   `param:"redo" doc:"Bring back what was undone."`
		DryRun bool   `param:"dry_run"`
		Force  bool   `param:"force"`
	}
	e := entry{name: "undo", tool: edit.Undo.Info, description: "Take back your latest change by these tools, in all its files. Each call steps further back."}
	return define(e, func(ctx context.Context, env *tool.Env, a args) (Result, error) {
		def := &edit.Undo
		if a.Redo {
			def = &edit.Redo
		}
		return changeShown(ctx, env, def, edit.UndoRequest{Flags: edit.Flags{DryRun: a.DryRun, Force: a.Force, Stat: true, Unread: true}, Path: a.Path})
	})
}
