package edit

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"adze/editor"
	"adze/internal/base/diff"
	"adze/internal/base/parallel"
	"adze/internal/base/textfile"
	"adze/internal/tool"
	"adze/internal/tools/read"
)

// describe turns the files of a change into its result.
func describe(env *tool.Env, action string, flags Flags, files []editor.File) *Result {
	dryRun := flags.DryRun
	r := &Result{Action: action, DryRun: dryRun, Stat: flags.Stat, TotalFiles: len(files)}
	for _, f := range files {
		r.Replacements += f.Replacements
	}
	if len(files) > 0 && !dryRun && action != ActionUndo && action != ActionRedo && !slices.ContainsFunc(files, differs) {
		r.Notes = []string{"The content is what it was, so nothing was written, and there is nothing to undo."}
	}
	limits := env.Limits()
	if env.Capped() && action != ActionPatch && len(files) > limits.Results {
		files, r.Truncated = files[:limits.Results], true
	}
	d := &describer{env: env, asGit: slices.ContainsFunc(files, needsGitHeader)}
	d.room.Store(heldDiffBytes)
	for _, f := range files {
		d.room.Add(int64(len(f.Before.Data) / 2))
	}
	r.Files = make([]FileChange, len(files))
	_ = parallel.Each(len(files), runtime.GOMAXPROCS(0), func(i int) error {
		r.Files[i] = fileChange(files[i])
		if flags.Stat {
			r.Files[i].countLines(files[i])
		} else if differs(files[i]) && (action != ActionPatch || dryRun) {
			d.compare(&r.Files[i], files[i])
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

const (
	heldDiffBytes = 8 << 20 // of diffs that are worked out before they are printed, besides half the files' size
	maxHeldFile   = 2 << 20 // the old and new content of a file whose diff may be one of them
)

// A describer works out the diffs of one change. It is safe for concurrent use.
type describer struct {
	env   *tool.Env
	asGit bool         // if one file needs git's header, all have one, or the next file's hunks would seem to be its
	room  atomic.Int64 // for more diffs
}

// compare gives c its diff and its snippets.
func (d *describer) compare(c *FileChange, f editor.File) {
	env := d.env
	from, to := env.Workspace.Rel(f.Path.Abs), env.Workspace.Rel(f.Path.Abs)
	if f.From != nil {
		from = env.Workspace.Rel(f.From.Abs)
	}
	var b strings.Builder
	defer func() { c.Diff = b.String() }()
	if d.asGit {
		writeGitHeader(&b, f, from, to)
	}
	if bytes.Equal(f.Before.Data, f.After.Data) {
		return
	}
	old, oldIsText := f.Before.Text()
	new, newIsText := f.After.Text()
	from, to = headerName("a/", from, f.Before.Exists), headerName("b/", to, f.After.Exists)
	if !oldIsText || !newIsText || bytes.Equal(old, new) {
		fmt.Fprintf(&b, "Binary files %s and %s differ\n", from, to)
		return
	}
	b.WriteString("--- " + from + tabAfter(from) + "\n+++ " + to + tabAfter(to) + "\n")
	// Neither writer can fail, except by having enough.
	switch {
	case env.Capped() && !env.Withheld:
		shown := &head{lines: env.Limits().Lines + 1}
		_ = diff.WriteHunks(shown, old, new)
		b.WriteString(shown.text.String())
	case env.Withheld || len(old)+len(new) <= maxHeldFile && d.room.Load() > 0:
		_ = diff.WriteHunks(&b, old, new)
		d.room.Add(-int64(b.Cap()))
	default:
		c.hunks = &comparison{old, new}
	}
	if context := env.Style.SnippetContext; context > 0 && c.Status == Modified {
		c.Snippets = snippets(old, new, context, env.Limits().Lines)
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

// snippets returns the new lines around the changes, and stops after more than most.
func snippets(old, new []byte, context, most int) (all []read.Snippet) {
	for span := range diff.Regions(old, new, context) {
		shown := &head{lines: most + 1}
		_, _ = shown.Write(new[span.Start:span.End]) // it fails only by having enough
		lines := strings.ReplaceAll(shown.text.String(), "\r\n", "\n")
		if span.Line == 0 {
			lines = textfile.TrimBOM(lines)
		}
		all, most = append(all, read.Snippet{StartLine: span.Line + 1, Text: lines}), most-span.Lines
		if most < 0 {
			break
		}
	}
	return all
}
