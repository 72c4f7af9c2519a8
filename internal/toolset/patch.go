package toolset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"adze/editor"
	"adze/internal/base/fault"
	"adze/internal/tool"
	"adze/internal/tools/edit"
	"adze/render/claude"
	"adze/render/opencode"
)

const patchDescription = `Change, add, move or delete files with one patch. All of it lands, or none does. Read a file before you patch it. Paths are relative.

*** Begin Patch
*** Update File: src/app.py
*** Move to: src/main.py (optional)
@@ def greet(): (optional: a line above the change)
 about three lines of context, after a space
-a line to remove
+a line to add
*** Add File: notes.txt
+each line, after a plus
*** Delete File: old.txt
*** End Patch

A unified diff works too.`

// A patchOperation is one file's change, as the Responses API sends it.
type patchOperation struct {
	Type string  `param:"type"`
	Path string  `param:"path"`
	Diff *string `param:"diff"`
}

// patchArgs are all the forms of a patch. Each apply_patch takes them all, and its schema shows its own.
type patchArgs struct {
	Text string  `param:"patch_text,bare,expected" alias:"patch,input" doc:"The whole patch."`
	Type string  `param:"type"`
	Path string  `param:"path"`
	Diff *string `param:"diff"`
	callItem
	Operation *patchOperation `param:"operation"`
	changeOptions
}

func (a *patchArgs) request() (edit.PatchRequest, error) {
	op := cmp.Or(a.Operation, &patchOperation{a.Type, a.Path, a.Diff})
	switch {
	case op.Type == "" && op.Path == "" && strings.TrimSpace(a.Text+orEmpty(op.Diff)) == "":
		return edit.PatchRequest{}, invalid("patch rejected: empty patch. Send the whole patch as `patch_text`, or one operation as `type`, `path` and `diff`.")
	case op.Type == "" && op.Path == "":
		return edit.PatchRequest{Text: cmp.Or(a.Text, orEmpty(op.Diff))}, nil
	case a.Text != "":
		return edit.PatchRequest{}, invalid("Send either a whole patch or one operation as `type`, `path` and `diff`, not both.")
	case op.Type == "":
		return edit.PatchRequest{}, invalid("Parameter `type` is required: create_file, update_file or delete_file.")
	case op.Path == "":
		return edit.PatchRequest{}, invalid("Parameter `path` is required: a string.")
	case op.Diff == nil && (op.Type == "create_file" || op.Type == "update_file"):
		return edit.PatchRequest{}, invalid("Parameter `diff` is required for %s: a string.", op.Type)
	}
	return edit.PatchRequest{Operation: op.Type, Path: op.Path, Text: orEmpty(op.Diff)}, nil
}

func (a *patchArgs) apply(ctx context.Context, env *tool.Env) (Result, error) {
	req, err := a.request()
	if err != nil {
		return Result{}, err
	}
	req.Flags = a.flags()
	return changeShown(ctx, env, &edit.Patch, req)
}

// opencodePatch is the one that 'adze call' finds when no set is named, so it answers the Responses API's forms as that API does.
func opencodePatch() entry {
	t := entry{name: "apply_patch", description: patchDescription, tool: edit.Patch.Info, role: editorRole, spelling: camelCase, unlisted: true, errorText: patchError}
	return define(t, func(ctx context.Context, env *tool.Env, a patchArgs) (Result, error) {
		if a.Type != "" || a.Operation != nil {
			return a.respond(ctx, env)
		}
		return a.apply(ctx, env)
	})
}

func codexPatch() entry {
	t := entry{name: "apply_patch", description: patchDescription, tool: edit.Patch.Info, role: editorRole, errorText: patchError}
	return define(t, func(ctx context.Context, env *tool.Env, a patchArgs) (Result, error) {
		return a.apply(ctx, printing(env, func(w *tool.Writer, r *edit.Result) { writePatched(w, r, "Added", false) }))
	})
}

// patchError words a failure as OpenCode and agentlayer do.
func patchError(err error) string {
	if errors.As(err, new(badCall)) || errors.As(err, new(*tool.UnreadError)) || fault.CodeOf(err) == fault.Denied {
		return claude.Style().Error(err)
	}
	return "apply_patch verification failed: " + opencode.Style.Error(err)
}

// writePatched prints a line for each file. added is the verb for a new one.
func writePatched(w *tool.Writer, r *edit.Result, added string, withFuzz bool) {
	lines := make([]string, len(r.Files))
	for i, f := range r.Files {
		switch {
		case f.From != "":
			lines[i] = "Moved " + f.From + " → " + f.Path
		case f.Status == edit.Added:
			lines[i] = added + " " + f.Path
		case f.Status == edit.Deleted:
			lines[i] = "Deleted " + f.Path
		default:
			lines[i] = "Updated " + f.Path
		}
		if withFuzz && f.Fuzz > 0 {
			lines[i] += fmt.Sprintf(" (fuzz: %d)", f.Fuzz)
		}
	}
	fmt.Fprintln(w, strings.Join(lines, "\n"))
	if more := r.TotalFiles - len(r.Files); more > 0 {
		w.Note("And " + tool.Count(more, "more file") + ".")
	}
	writeChangeNotes(w, r)
}

func openaiPatch() entry {
	type args struct {
		Text string  `param:"patch_text,bare" alias:"patch,input"`
		Type string  `param:"type,expected" doc:"create_file, update_file or delete_file."`
		Path string  `param:"path,expected" doc:"The file, relative to the working directory."`
		Diff *string `param:"diff" doc:"To create: each line after a +. To update: chunks that start with @@, their lines after a space, - or +."`
		callItem
		Operation *patchOperation `param:"operation"`
		changeOptions
	}
	t := entry{
		name: "apply_patch", tool: edit.Patch.Info, role: editorRole, native: &native{"openai", "apply_patch", ""},
		description: "Create, update or delete one file. Give each change about three lines of context.",
	}
	return define(t, func(ctx context.Context, env *tool.Env, a args) (Result, error) {
		return (*patchArgs)(&a).respond(ctx, env)
	})
}

// respond applies the patch, and answers as the Responses API wants.
func (a *patchArgs) respond(ctx context.Context, env *tool.Env) (Result, error) {
	answer := func(status, output string) string {
		return encoded(struct {
			outputItem
			Status string `json:"status"`
			Output string `json:"output"`
		}{a.answer("apply_patch_call_output"), status, strings.TrimSuffix(output, "\n")})
	}
	result, err := a.apply(ctx, printing(env, func(w *tool.Writer, r *edit.Result) {
		var lines strings.Builder
		writePatched(env.NewWriter(&lines, w.Display), r, "Created", true)
		io.WriteString(w, answer("completed", lines.String()))
	}))
	if err != nil {
		return Result{}, saidAs(answer("failed", "Error: "+tool.Reword(env.Names, operationError(err))), err)
	}
	return result, nil
}

func operationError(err error) string {
	if e, ok := errors.AsType[*editor.PathError](err); ok && e.Kind == fault.Exists {
		return edit.WithNotes(err, fmt.Sprintf("File already exists at path '%s'", e.Path))
	} else if ok {
		return edit.WithNotes(err, fmt.Sprintf("File not found at path '%s'. %s", e.Path, e.Advice()))
	}
	if e, ok := errors.AsType[*editor.HunkError](err); ok && e.Code() == fault.NoMatch {
		what := "Context"
		if e.AtEnd {
			what = "EOF Context"
		}
		return fmt.Sprintf("Invalid %s %d:\n%.*s\n%v", what, e.From, tool.MaxLineChars, cmp.Or(e.Anchor, e.Old), err)
	}
	return err.Error()
}
