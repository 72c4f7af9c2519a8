package toolset

import (
	"context"
	"fmt"

	"adze/internal/tool"
	"adze/internal/tools/edit"
	"adze/render/opencode"
)

const (
	editDescription = "Replace text in a file. Read the file first, and copy the old text exactly, without line numbers. " +
		"It must occur once: add neighbouring lines until it does. The new text is literal."
	writeDescription = "Create a file, with its folders, or overwrite one with this content. " +
		"Read a file before you overwrite it; to change a part of it, edit it."
)

type filePath struct {
	Path string `param:"file_path,required" alias:"path,absolute_path" doc:"Absolute or relative."`
}

type replacement struct {
	Old *string `param:"old_string,required" alias:"old_str" doc:"-"`
	New *string `param:"new_string,required" alias:"new_str" doc:"Empty deletes."`
	All bool    `param:"replace_all" flag:"all" doc:"-"`
}

// changeOptions are what every tool that changes files takes.
type changeOptions struct {
	Encoding string `param:"encoding" doc:"-"`
	Force    bool   `param:"force" doc:"-"`
}

func (o changeOptions) flags() edit.Flags { return edit.Flags{Encoding: o.Encoding, Force: o.Force} }

// inOneLine returns env with a line, and then the notes, as the form of a change.
func inOneLine(env *tool.Env, line string) *tool.Env {
	return printing(env, func(w *tool.Writer, r *edit.Result) {
		fmt.Fprintln(w, line)
		writeChangeNotes(w, r)
	})
}

func writeChangeNotes(w *tool.Writer, r *edit.Result) {
	for _, note := range r.Notes {
		w.Note(note)
	}
	if r.DryRun { // a hook has made it one
		w.Note("Dry run: nothing was written.")
	}
}

// change calls a tool that changes files, for a form that shows none of their lines.
func change[Req any](ctx context.Context, env *tool.Env, def *tool.Def[Req, *edit.Result], req Req) (Result, error) {
	result, err := changeShown(ctx, env, def, req)
	result.Truncated = false
	return result, err
}

// changeShown is change for a form that shows lines, which may be cut.
func changeShown[Req any](ctx context.Context, env *tool.Env, def *tool.Def[Req, *edit.Result], req Req) (Result, error) {
	r, err := def.Call(ctx, env, req)
	if err != nil {
		return Result{}, err
	}
	result := printed(env, r)
	result.Truncated, result.Landed = r.Truncated, r.Landed()
	return result, nil
}

// editTool is the edit of OpenCode or of agentlayer, which differ in their words alone.
func editTool(t entry, success func(path string) string) entry {
	type args struct {
		filePath
		replacement
		changeOptions
	}
	t.name, t.description, t.tool, t.role = "edit", editDescription, edit.Replace.Info, editorRole
	return define(t, func(ctx context.Context, env *tool.Env, a args) (Result, error) {
		env = inOneLine(env, success(a.Path))
		if *a.Old == "" { // the wish to create the file
			return change(ctx, env, &edit.Create, edit.CreateRequest{Flags: a.flags(), Path: a.Path, Text: *a.New})
		}
		return change(ctx, env, &edit.Replace, edit.ReplaceRequest{Flags: a.flags(), Path: a.Path, Old: *a.Old, New: *a.New, All: a.All})
	})
}

func opencodeEdit() entry {
	return editTool(entry{spelling: camelCase, errorText: opencode.EditToolError}, func(string) string { return "Edit applied successfully." })
}

func claudeEdit() entry {
	return editTool(entry{}, func(path string) string { return "Successfully edited " + path })
}

func claudeMultiEdit() entry {
	type args struct {
		filePath
		Edits []replacement `param:"edits,required" doc:"The replacements, in order; each works on the result of the one before."`
		changeOptions
	}
	t := entry{name: "multiedit", description: "Make several replacements in one file, by the rules of edit. All of them land, or none does.", tool: edit.Multi.Info}
	return define(t, func(ctx context.Context, env *tool.Env, a args) (Result, error) {
		req := edit.MultiRequest{Flags: a.flags(), Path: a.Path}
		for _, e := range a.Edits {
			req.Edits = append(req.Edits, edit.Edit{Old: *e.Old, New: *e.New, All: e.All})
		}
		return change(ctx, inOneLine(env, fmt.Sprintf("Applied %d edit(s) to %s", len(a.Edits), a.Path)), &edit.Multi, req)
	})
}

type writeArgs struct {
	filePath
	Content *string `param:"content,required" doc:"-"`
	changeOptions
}

func (a writeArgs) write(ctx context.Context, env *tool.Env) (Result, error) {
	return change(ctx, env, &edit.Write, edit.WriteRequest{Flags: a.flags(), Path: a.Path, Text: *a.Content})
}

func opencodeWrite() entry {
	t := entry{name: "write", description: writeDescription, tool: edit.Write.Info, spelling: camelCase}
	return define(t, func(ctx context.Context, env *tool.Env, a writeArgs) (Result, error) {
		return a.write(ctx, inOneLine(env, "Wrote file successfully."))
	})
}

func claudeWrite() entry {
	t := entry{name: "write", description: writeDescription, tool: edit.Write.Info}
	return define(t, func(ctx context.Context, env *tool.Env, a writeArgs) (Result, error) {
		return a.write(ctx, inOneLine(env, "Successfully wrote to "+a.Path))
	})
}

func geminiWrite() entry {
	t := entry{name: "write_file", description: writeDescription, tool: edit.Write.Info}
	return define(t, func(ctx context.Context, env *tool.Env, a writeArgs) (Result, error) {
		return a.write(ctx, env)
	})
}

type geminiReplacement struct {
	filePath
	Instruction string  `param:"instruction" doc:"What the change is for, in a sentence."`
	Old         *string `param:"old_string,expected" alias:"old_content" doc:"The text to replace; empty to create the file."`
	New         *string `param:"new_string,expected" alias:"new_content" doc:"What takes its place, in full."`
	Count       int     `param:"expected_replacements,min=1" flag:"count" doc:"How many occurrences there are, if more than one."`
	All         bool    `param:"allow_multiple" alias:"replace_all" flag:"all"`
	changeOptions
}

func geminiReplace() entry {
	t := entry{name: "replace", description: editDescription, tool: edit.Replace.Info, role: editorRole}
	return define(t, func(ctx context.Context, env *tool.Env, a geminiReplacement) (Result, error) {
		if a.Instruction != "" && orEmpty(a.Old)+orEmpty(a.New) == "" {
			return instruct(ctx, env, edit.InstructRequest{Flags: a.flags(), Path: a.Path, Instruction: a.Instruction})
		}
		if a.Old == nil || a.New == nil {
			return Result{}, invalid("Parameters `old_string` and `new_string` are both required: strings.")
		}
		req := edit.ReplaceRequest{Flags: a.flags(), Path: a.Path, Old: *a.Old, New: *a.New, All: a.All && a.Count <= 1}
		if a.Count > 1 {
			req.Count = a.Count
		}
		if req.Old == "" {
			env = inOneLine(env, "Created new file: "+a.Path+" with provided content.")
			return change(ctx, env, &edit.Create, edit.CreateRequest{Flags: a.flags(), Path: a.Path, Text: req.New})
		}
		return changeShown(ctx, env, &edit.Replace, req)
	})
}

func orEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}

// instruct is Gemini's replace with an instruction alone.
func instruct(ctx context.Context, env *tool.Env, req edit.InstructRequest) (Result, error) {
	result, err := changeShown(ctx, env, &edit.Instruct, req)
	if err != nil && !env.HasModel() {
		result.Text = "An instruction alone needs a model. Send `old_string` and `new_string` with it.\n"
	}
	return result, err
}
