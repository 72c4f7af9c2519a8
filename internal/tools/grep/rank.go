package grep

import (
	"bytes"
	"context"
	"math"
	"slices"
	"sort"
	"strings"
	"sync/atomic"

	"adze/internal/engine/search"
	"adze/internal/tool"
)

// A ranking keeps the files that can still reach an agent style's page, and counts all.
type ranking struct {
	*run
	need int // hits, counting those before the offset

	best         []*record // newest first, then by path
	held         int       // hits in best
	total, files int
	matched      []matchedFile // for an overview

	// bar is the time that a file must be newer than for its lines to be worth copying.
	bar atomic.Int64
}

// rank searches for a page of lines, or takes records that have been through a hook.
func (g *run) rank(ctx context.Context, records *records) error {
	limits := g.env.Limits()
	r := &ranking{run: g, need: min(g.req.End(limits.Results), min(g.req.Offset, tool.Unlimited)+limits.Lines+1)}
	r.bar.Store(math.MinInt64)
	var err error
	if records == nil {
		err = g.each(ctx, r.newSink, r.emit)
	} else {
		r.replay(records)
	}
	g.result.Matched, g.result.ranking = r.total > 0, r
	g.result.Page = &Page{
		Pattern: tool.ValidText(strings.Join(g.patterns, "|")), TotalFiles: r.files, Gaps: g.showsContext(),
		Page: tool.NewPage(g.req.Offset, 0, r.total),
	}
	return g.conclude(ctx, err)
}

func (g *plan) showsContext() bool { return g.req.hasContext() || g.req.Passthru }

func (r *ranking) newSink(w *worker) sink {
	return r.watching(&recordingSink{worker: w, most: r.need, enough: search.CountRest, shorten: r.newShortener(), admit: func(file *record) bool {
		file.modified = w.modifiedTime()
		return file.modified > r.bar.Load()
	}})
}

func (r *ranking) replay(records *records) {
	shorten := r.newShortener()
	for _, file := range records.files {
		own := *file
		own.modified, own.lines = r.modified[file.Name], slices.Clone(file.lines)
		for i := range own.lines {
			own.lines[i] = shorten(own.lines[i])
		}
		own.hint = r.hintOf(file)
		r.add(&own)
	}
}

func (r *ranking) emit(b *batch) error {
	for _, file := range b.records {
		r.add(file)
	}
	return nil
}

func (r *ranking) add(file *record) {
	switch {
	case file.Hits == 0:
		return
	case file.Binary >= 0:
		r.result.Binary.Add(file.Name)
		return
	}
	r.files++
	before := r.total
	if r.splitsHits() {
		r.total += int(file.Lines)
		file.splitHits(r.search.Terminator)
	} else {
		r.total += int(file.Hits)
	}
	if r.wantsOverview() {
		r.matched = append(r.matched, matchedFile{Place{Path: file.Name, Matches: r.total - before}, file.Bytes, file.modified, file.hint})
	}
	at := sort.Search(len(r.best), func(i int) bool { return r.best[i].modified < file.modified })
	r.best = slices.Insert(r.best, at, file)
	r.held += file.hits
	for last := len(r.best) - 1; r.held-r.best[last].hits >= r.need; last-- {
		r.held -= r.best[last].hits
		r.best = slices.Delete(r.best, last, last+1)
	}
	if r.held >= r.need {
		r.bar.Store(r.best[len(r.best)-1].modified)
	}
}

// splitsHits reports whether a page shows each line of a match on its own. A replacement has no such lines.
func (g *plan) splitsHits() bool { return g.multiline && g.req.Replace == nil }

// splitHits makes a hit of each line of those that span several.
func (r *record) splitHits(terminator byte) {
	var lines []search.Line
	r.hits = 0
	for _, l := range r.lines {
		for text := range bytes.SplitSeq(l.Text, []byte{terminator}) {
			lines = append(lines, search.Line{Text: text, Number: l.Number, Context: l.Context, Function: l.Function})
			if !l.Context {
				r.hits++
			}
			l.Number++
		}
	}
	r.lines = lines
}
