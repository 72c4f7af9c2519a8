package read

import (
	"context"
	"slices"
	"strings"

	"adze/internal/tool"
	"adze/internal/tool/files"
	"adze/walker"
)

// viewFolder lists all but the dot-names, two levels deep.
func viewFolder(ctx context.Context, env *tool.Env, path string) (_ *ViewResult, err error) {
	operand := walker.Operand{Path: path, Bare: path == "."}
	if path == walker.Stdin {
		operand = walker.Operand{Path: "./-", As: path}
	}
	r := &ViewResult{File: File{Path: path}, Folder: true}
	r.Entries, err = files.Gather(ctx, env, []walker.Operand{operand}, walker.Options{MaxDepth: new(2), Everything: true}, files.Gathering[string]{
		OnError: func(err error) { r.Notes = append(r.Notes, "Not listed: "+err.Error()) },
		NewPick: files.Picking(func(e *walker.Entry) (string, bool) {
			if e.Kind == walker.Folder {
				return strings.TrimSuffix(e.Path(), "/") + "/", e.Depth > 0
			}
			return e.Path(), e.Depth > 0
		}),
	})
	if err != nil {
		return nil, err
	}
	r.TotalEntries = len(r.Entries)
	return r, nil
}

// cutEntries keeps the first level before the second, so that one big folder cannot hide its siblings.
func (r *ViewResult) cutEntries(b *tool.Budget) {
	all := r.Entries
	depth := func(i int) int { return strings.Count(strings.TrimSuffix(all[i], "/"), "/") }
	order := make([]int, len(all))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return depth(a) - depth(b) })
	b.Fit(0, min(len(all), b.Lines), func(n int) {
		r.Entries, r.Truncated = nil, n < len(all)
		for _, i := range slices.Sorted(slices.Values(order[:n])) {
			r.Entries = append(r.Entries, all[i])
		}
	})
}
