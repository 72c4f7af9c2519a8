package edit

import (
	"slices"
	"sync"

	"adze/internal/base/workspace"
	"adze/internal/engine/structure"
	"adze/internal/tool/files"
)

// A regionFilter keeps a substitution to one region of code. It is safe for concurrent use.
type regionFilter struct {
	region structure.Region

	mu      sync.Mutex
	unknown []string // the files that have no regions
}

// filter is an editor.Substitution's Filter.
func (r *regionFilter) filter(p workspace.Path, text []byte) func(start, end int) bool {
	if lang := structure.Detect(p.Abs, text); lang != nil {
		return lang.Mask(text, r.region).Holds
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.unknown = append(r.unknown, p.Given)
	return func(int, int) bool { return false }
}

func (r *regionFilter) notes() []string {
	if r.unknown == nil {
		return nil
	}
	slices.SortFunc(r.unknown, files.ComparePaths)
	var sample files.Sample
	for _, path := range slices.Compact(r.unknown) { // a notebook comes once for each cell
		sample.Add(path)
	}
	return []string{"Files in a language whose structure is not known have no symbols, comments or strings, and were left alone: " + sample.String() + "."}
}
