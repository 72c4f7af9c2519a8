package grep

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"adze/internal/engine/search"
	"adze/internal/tool/files"
	"adze/walker"
)

// SortKeys returns what --sort takes.
func SortKeys() []string { return []string{"none", "path", "modified", "accessed", "created"} }

// order returns the key to sort by, which is empty for the order of the walk.
func (g *plan) order() (key string, reverse bool) {
	key, reverse = cmp.Or(g.req.Sort, g.req.Sortr), g.req.Sort == ""
	if key == "none" || key == "path" && !reverse {
		return "", false
	}
	return key, reverse
}

type sortedFile struct {
	walker.Operand
	time int64
}

// sorted returns the files to search, in order. Where it can, it leaves out those without a match,
// since a walk opens files faster than their paths do.
func (g *run) sorted(ctx context.Context, opts walker.Options, key string, reverse bool) ([]walker.Operand, error) {
	probes := g.onlyHitsMatter() && !g.req.Stats
	probe := g.search
	probe.CountOnly, probe.Spans, probe.MaxCount, probe.Before, probe.After = true, false, 1, 0, 0
	opts.Ignored = false
	found, err := files.Gather(ctx, g.env, g.operands, opts, files.Gathering[sortedFile]{
		Reads: probes, OnError: g.reportError,
		NewPick: func() func(*walker.Entry) (sortedFile, bool) {
			w := &worker{run: g, ctx: ctx}
			if probes {
				w.searcher = search.New(ctx, &probe, nil)
			}
			return func(e *walker.Entry) (sortedFile, bool) {
				if opts.Links && g.links.Take(e) {
					return sortedFile{}, false
				}
				var time int64
				if key == "accessed" { // before the probe reads the file
					time = timeOf(e, key)
				}
				if probes && e.Depth > 0 && w.searchEntry(e) == nil && w.file.Hits == 0 && !w.file.Abandoned {
					return sortedFile{}, false
				}
				if key != "accessed" {
					time = timeOf(e, key)
				}
				return sortedFile{walker.Operand{Path: strings.Clone(e.Source()), As: e.Path(), Found: e.Depth > 0}, time}, true
			}
		},
	})
	slices.SortStableFunc(found, func(a, b sortedFile) int {
		if reverse {
			a, b = b, a
		}
		if key == "path" {
			return files.ComparePaths(a.As, b.As)
		}
		return cmp.Compare(a.time, b.time)
	})
	operands := make([]walker.Operand, len(found))
	for i := range found {
		operands[i] = found[i].Operand
	}
	return operands, err
}

// timeOf returns the time to sort e by. As in ripgrep, what has none, such as stdin, counts as the latest.
func timeOf(e *walker.Entry, key string) int64 {
	const unknown = math.MaxInt64
	if key == "path" || e.Source() == walker.Stdin {
		return unknown
	}
	if key == "created" {
		if t := e.Created(); !t.IsZero() {
			return t.UnixNano()
		}
		return unknown
	}
	switch info, err := e.Stat(); {
	case err != nil: // opening it will say why
		return unknown
	case key == "accessed":
		return info.Accessed
	default:
		return info.Modified
	}
}
