package ops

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
	"adze/internal/base/config"
	"adze/internal/base/diff"
	"adze/internal/base/parallel"
)

// describe turns the files of a change into its result.
func (o *Ops) describe(action string, dryRun bool, files []editor.File, view ChangeView) *ChangeResult {
	r := &ChangeResult{Action: action, DryRun: dryRun, TotalFiles: len(files)}
	for _, f := range files {
		r.Replacements += f.Replacements
	}
	if len(files) > 0 && !dryRun && action != ActionUndo && !slices.ContainsFunc(files, differs) {
		r.Notes = []string{"The content is what it was, so nothing was written, and there is nothing to undo."}
	}
	limits := o.limits()
	if view.Capped && action != ActionPatch && len(files) > limits.Results {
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
			o.compare(&r.Files[i], files[i], b, asGit, view.Context)
		}
		return nil
	})
	if view.Capped {
		r.cut(limits, view.Context > 0 && !dryRun && action != ActionSub)
	}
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
func (o *Ops) compare(c *FileChange, f editor.File, b *bytes.Buffer, asGit bool, context int) {
	from, to := o.ws.Rel(f.Path.Abs), o.ws.Rel(f.Path.Abs)
	if f.From != nil {
		from = o.ws.Rel(f.From.Abs)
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
	if context > 0 && c.Status == Modified {
		c.Snippets = snippets(new, edits, context, o.limits().Lines)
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
func snippets(text []byte, edits []diff.Edit, context, most int) (all []Snippet) {
	for group := range diff.Groups(edits, context) {
		span := diff.Widen(text, group[0].New, group[len(group)-1].New, context)
		lines := strings.ReplaceAll(string(text[span.Start:span.End]), "\r\n", "\n")
		if span.Line == 0 {
			lines = strings.TrimPrefix(lines, "\uFEFF")
		}
		all, most = append(all, Snippet{span.Line + 1, lines}), most-span.Lines
		if most < 0 {
			break
		}
	}
	return all
}

// cut applies the caps to the diffs and to the snippets. A style shows one or the other, and Truncated speaks of that.
func (r *ChangeResult) cut(limits config.Limits, showsSnippets bool) {
	diffs, snippets := allowance{limits: limits}, allowance{limits: limits}
	for i := range r.Files {
		f := &r.Files[i]
		f.Diff = diffs.take(f.Diff)
		for j, s := range f.Snippets {
			f.Snippets[j].Text = snippets.take(s.Text)
			if f.Snippets[j].Text == "" && s.Text != "" {
				f.Snippets = f.Snippets[:j]
				break
			}
		}
	}
	r.Truncated = r.Truncated || showsSnippets && snippets.spent || !showsSnippets && diffs.spent
}

// An allowance is what is left of the caps on lines and bytes.
type allowance struct {
	limits config.Limits
	spent  bool
}

// take returns the whole lines of text that still fit, as valid UTF-8, with long ones cut.
func (a *allowance) take(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		if short := fmt.Sprintf("%.*s", MaxLineChars, line); len(short) < len(strings.TrimSuffix(line, "\n")) {
			line = short + "...\n"
		}
		line = strings.ToValidUTF8(line, "\uFFFD")
		a.limits.Lines, a.limits.Bytes = a.limits.Lines-1, a.limits.Bytes-len(line)
		a.spent = a.limits.Lines < 0 || a.limits.Bytes < 0
		if a.spent {
			break
		}
		b.WriteString(line)
	}
	return b.String()
}
