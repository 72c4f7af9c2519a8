package edit

import (
	"context"
	"strings"

	"adze/internal/tool"
	"adze/internal/tools/read"
)

// Cut shortens the diffs and the snippets, and then the list of files. A style shows diffs or snippets, and Truncated speaks of that.
func (r *Result) Cut(_ context.Context, b *tool.Budget) {
	if !b.Capped() {
		return
	}
	if r.History != nil {
		steps := r.History
		b.Fit(min(len(steps), 1), min(len(steps), b.Results), func(n int) { r.History, r.Truncated = steps[:n], n < len(steps) })
		return
	}
	truncated := r.Truncated
	all, cut := r.firstLines(r.Files, b.Lines)
	truncated = truncated || cut
	b.Fit(0, b.Lines, func(n int) {
		r.Files, cut = r.firstLines(all, n)
		r.Truncated = truncated || cut
	})
	all, truncated = r.Files, r.Truncated
	b.Fit(min(len(all), 1), len(all), func(n int) { r.Files, r.Truncated = all[:n], truncated || n < len(all) })
}

// firstLines returns files with n lines of diffs, and as many of snippets, and whether that cuts those that are shown.
func (r *Result) firstLines(files []FileChange, n int) (kept []FileChange, cut bool) {
	diffs, snippets := allowance{lines: n}, allowance{lines: n}
	for _, f := range files {
		whole := f.Snippets
		f.Diff, f.Snippets = diffs.take(f.Diff), nil
		for _, s := range whole {
			if text := snippets.take(s.Text); text != "" || s.Text == "" {
				f.Snippets = append(f.Snippets, read.Snippet{StartLine: s.StartLine, Text: text})
			}
		}
		kept = append(kept, f)
	}
	if r.showsSnippets {
		return kept, snippets.spent
	}
	return kept, diffs.spent
}

// An allowance is a number of lines that are left.
type allowance struct {
	lines int
	spent bool
}

// take returns the lines of text that are still allowed, with long ones cut.
func (a *allowance) take(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		if a.lines == 0 {
			a.spent = true
			break
		}
		a.lines--
		content, ended := strings.CutSuffix(line, "\n")
		b.WriteString(tool.Short(content))
		if ended {
			b.WriteByte('\n')
		}
	}
	return b.String()
}
