package edit

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync"

	"adze/editor"
	"adze/internal/base/diff"
	"adze/internal/base/parallel"
	"adze/internal/tool"
	"adze/internal/tools/read"
)

// describe turns the files of a change into its result.
func describe(env *tool.Env, action string, dryRun bool, files []editor.File) *Result {
	r := &Result{Action: action, DryRun: dryRun, TotalFiles: len(files)}
	for _, f := range files {
		r.Replacements += f.Replacements
	}
	if len(files) > 0 && !dryRun && action != ActionUndo && !slices.ContainsFunc(files, differs) {
		r.Notes = []string{"The content is what it was, so nothing was written, and there is nothing to undo."}
	}
	limits := env.Limits()
	if env.Capped() && action != ActionPatch && len(files) > limits.Results {
		files, r.Truncated = files[:limits.Results], true
	}
	asGit := slices.ContainsFunc(files, needsGitHeader) // then all have one, or the next file's hunks would seem to be its
	r.Files = make([]FileChange, len(files))
	buffers := sync.Pool{New: func() any { return new(bytes.Buffer) }}
	_ = parallel.Each(len(files), runtime.GOMAXPROCS(0), func(i int) error {
		r.Files[i] = fileChange(files[i])
		if differs(files[i]) && (action != ActionPatch || dryRun) {
			b := buffers.Get().(*bytes.Buffer)
			defer buffers.Put(b)
			b.Reset()
			compare(env, &r.Files[i], files[i], b, asGit)
		}
		return nil
	})
	r.showsSnippets = env.Style.SnippetContext > 0 && !dryRun && action != ActionSub
	return r
}

func differs(f editor.File) bool {
	return f.From != nil || f.Before.Exists != f.After.Exists || f.Before.Mode != f.After.Mode || !bytes.Equal(f.Before.Data, f.After.Data)
}

func statusOf(existed, exists bool) FileStatus {
	switch {
	case !existed:
		return Added
	case !exists:
		return Deleted
	}
	return Modified
}

func fileChange(f editor.File) FileChange {
	c := FileChange{Path: f.Path.Given, Status: statusOf(f.Before.Exists, f.After.Exists), Replacements: f.Replacements, Loose: f.Loose, Fuzz: f.Fuzz}
	if f.From != nil {
		c.From = f.From.Given
	} else if !differs(f) {
		c.Status = Unchanged
	}
	return c
}

// compare gives c its diff and its snippets. The diff is put together in b, which is empty.
func compare(env *tool.Env, c *FileChange, f editor.File, b *bytes.Buffer, asGit bool) {
	from, to := env.Workspace.Rel(f.Path.Abs), env.Workspace.Rel(f.Path.Abs)
	if f.From != nil {
		from = env.Workspace.Rel(f.From.Abs)
	}
	if asGit {
		writeGitHeader(b, f, from, to)
	}
	old, oldIsText := f.Before.Text()
	new, newIsText := f.After.Text()
	from, to = headerName("a/", from, f.Before.Exists), headerName("b/", to, f.After.Exists)
	if bytes.Equal(f.Before.Data, f.After.Data) {
		c.Diff = b.String()
		return
	}
	var edits []diff.Edit
	if oldIsText && newIsText {
		edits = diff.Lines(old, new)
	}
	if edits == nil {
		fmt.Fprintf(b, "Binary files %s and %s differ\n", from, to)
	} else {
		b.WriteString("--- " + from + tabAfter(from) + "\n+++ " + to + tabAfter(to) + "\n")
		b.Write(diff.AppendHunks(b.AvailableBuffer(), old, new, edits))
	}
	c.Diff = b.String()
	if context := env.Style.SnippetContext; context > 0 && c.Status == Modified {
		c.Snippets = snippets(new, edits, context, env.Limits().Lines)
	}
}

func headerName(prefix, name string, exists bool) string {
	if !exists {
		return "/dev/null"
	}
	return diff.Quote(prefix + strings.TrimPrefix(name, "/"))
}

// tabAfter marks the end of a name that holds a space, as git does.
func tabAfter(name string) string {
	if strings.Contains(name, " ") {
		return "\t"
	}
	return ""
}

func gitMode(v editor.Version) string {
	switch {
	case v.Mode&fs.ModeSymlink != 0:
		return "120000"
	case v.Mode&0o100 != 0:
		return "100755"
	}
	return "100644"
}

// needsGitHeader reports whether hunks alone cannot tell what became of a file.
func needsGitHeader(f editor.File) bool {
	if f.Before.Exists && f.After.Exists {
		return f.From != nil || gitMode(f.Before) != gitMode(f.After) || f.After.Mode&fs.ModeSymlink != 0
	}
	return len(f.Before.Data)+len(f.After.Data) == 0 || gitMode(f.Before) != gitMode(f.After)
}

func writeGitHeader(b io.Writer, f editor.File, from, to string) {
	fmt.Fprintf(b, "diff --git %s %s\n", headerName("a/", from, true), headerName("b/", to, true))
	switch old, new := gitMode(f.Before), gitMode(f.After); {
	case !f.Before.Exists:
		fmt.Fprintf(b, "new file mode %s\n", new)
	case !f.After.Exists:
		fmt.Fprintf(b, "deleted file mode %s\n", old)
	case old != new || new == "120000":
		fmt.Fprintf(b, "old mode %s\nnew mode %s\n", old, new)
	}
	if f.From != nil {
		fmt.Fprintf(b, "rename from %s\nrename to %s\n", diff.Quote(from), diff.Quote(to))
	}
}

// snippets returns the new lines around edits, and stops soon after more than most.
func snippets(text []byte, edits []diff.Edit, context, most int) (all []read.Snippet) {
	for group := range diff.Groups(edits, context) {
		span := diff.Widen(text, group[0].New, group[len(group)-1].New, context)
		lines := strings.ReplaceAll(string(text[span.Start:span.End]), "\r\n", "\n")
		if span.Line == 0 {
			lines = strings.TrimPrefix(lines, "\uFEFF")
		}
		all, most = append(all, read.Snippet{StartLine: span.Line + 1, Text: lines}), most-span.Lines
		if most < 0 {
			break
		}
	}
	return all
}
