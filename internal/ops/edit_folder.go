package ops

import (
	"context"
	"slices"
	"strings"

	"adze/walker"
)

// A pathBatch gathers the entries of a folder's view.
type pathBatch struct {
	entries []viewEntry
	notes   []string
}

type viewEntry struct {
	path  string
	depth int
}

func (b *pathBatch) Size() int { return 64 * (len(b.entries) + len(b.notes)) }
func (b *pathBatch) Reset()    { b.entries, b.notes = b.entries[:0], b.notes[:0] }

// viewFolder lists all but the dot-names, two levels deep.
func (o *Ops) viewFolder(ctx context.Context, path string, opts ViewOptions) (*ViewResult, error) {
	var all pathBatch
	operand := walker.Operand{Path: path, Bare: path == "."}
	if path == walker.Stdin {
		operand = walker.Operand{Path: "./-", As: path}
	}
	err := walker.Walk(ctx, o.ws, []walker.Operand{operand}, walker.Options{MaxDepth: new(2), Everything: true}, walker.Job[*pathBatch]{
		Cheap:    true,
		NewBatch: func() *pathBatch { return new(pathBatch) },
		NewVisitor: func(out *walker.Output[*pathBatch]) func(*walker.Entry) {
			return func(e *walker.Entry) { out.Batch.add(e) }
		},
		Emit: func(b *pathBatch) error {
			all.entries, all.notes = append(all.entries, b.entries...), append(all.notes, b.notes...)
			return nil
		},
	})
	if err != nil {
		return nil, err
	}
	result := &ViewResult{FileRead: FileRead{Path: path}, Folder: true, TotalEntries: len(all.entries), Notes: all.notes}
	if opts.Capped {
		all.entries = shallowest(all.entries, o.limits().Lines, o.limits().Bytes)
	}
	for _, e := range all.entries {
		result.Entries = append(result.Entries, e.path)
	}
	result.Truncated = len(result.Entries) < result.TotalEntries
	return result, nil
}

func (b *pathBatch) add(e *walker.Entry) {
	switch {
	case e.Err != nil:
		b.notes = append(b.notes, "Not listed: "+e.Err.Error())
	case e.Depth == 0:
	case e.Kind == walker.Folder:
		b.entries = append(b.entries, viewEntry{strings.TrimSuffix(e.Path(), "/") + "/", e.Depth})
	default:
		b.entries = append(b.entries, viewEntry{e.Path(), e.Depth})
	}
}

// shallowest keeps the entries that fit, the first level before the second, so that one big folder cannot hide its siblings.
func shallowest(entries []viewEntry, count, size int) []viewEntry {
	for depth := 1; depth <= 2; depth++ {
		entries = slices.DeleteFunc(entries, func(e viewEntry) bool {
			if e.depth == depth {
				count, size = count-1, size-len(e.path)-1
			}
			return e.depth == depth && (count < 0 || size < 0)
		})
	}
	return entries
}
