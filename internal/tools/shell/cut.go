package shell

import (
	"context"
	"io"
	"slices"
	"strings"

	"adze/internal/tool"
)

// Cut is the last trim. The capture has kept to the budget, but a style may spend more on the same text, as JSON's escapes do.
func (r *Result) Cut(_ context.Context, b *tool.Budget) {
	if b.Fits() {
		return
	}
	longest := 0
	for i := range r.Output {
		longest = max(longest, len(r.Output[i].Stdout), len(r.Output[i].Stderr))
	}
	whole := slices.Clone(r.Output)
	keep := func(n int) {
		for i := range whole {
			out := &r.Output[i]
			out.Stdout, out.Stderr = withoutMiddle(whole[i].Stdout, n), withoutMiddle(whole[i].Stderr, n)
		}
	}
	const leastBytes = 200
	most := b.Fit(leastBytes, longest, keep)
	for i := range r.Output {
		if out := &r.Output[i]; out.Truncated == nil && (out.Stdout != whole[i].Stdout || out.Stderr != whole[i].Stderr) {
			out.Truncated = save(whole[i].Stdout + whole[i].Stderr)
		}
	}
	b.Fit(leastBytes, most, keep) // the notes take room too
}

// withoutMiddle returns about n bytes of text, from its two ends.
func withoutMiddle(text string, n int) string {
	if len(text) <= n {
		return text
	}
	head, tail := strings.ToValidUTF8(text[:n/2], ""), strings.ToValidUTF8(text[len(text)-n/2:], "")
	return tool.EndLine(head) + "[... cut ...]\n" + tail
}

func save(text string) *Cut {
	saved := tool.Spill("sh", func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
	size := int64(len(text))
	if saved.SpillError != "" {
		return &Cut{Bytes: size, Error: saved.SpillError}
	}
	return &Cut{Bytes: size, File: saved.SpillFile, SavedBytes: size}
}
