package ops

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"adze/internal/engine/index"
	"adze/internal/engine/search"
	"adze/walker"
)

// A grepBatch is the output of some files: printed text, or records for a consumer that must see them in order.
type grepBatch struct {
	text      []byte
	separated bool // text starts with the separator between files
	urgent    bool // more may be long in coming

	records []*grepRecord
	weight  int // of the records

	matched bool
	notes   []grepNote
}

// A grepNote is a trouble, or a line of --debug.
type grepNote struct {
	err    error
	debug  bool
	behind int // this many of its batch's records
}

// endAt drops the notes that come after record i. What a search that ends there
// reports must not depend on how much more the batch happened to hold.
func (b *grepBatch) endAt(i int) {
	b.notes = slices.DeleteFunc(b.notes, func(n grepNote) bool { return n.behind > i })
}

func (b *grepBatch) Size() int {
	size := b.weight + 64*len(b.notes)
	if len(b.text) > 0 {
		return size + cap(b.text)
	}
	if size == 0 && b.matched {
		return 1
	}
	return size
}

func (b *grepBatch) Reset() {
	if cap(b.text) > 4*batchSize { // one huge line must not pin its memory
		b.text = nil
	}
	*b = grepBatch{text: b.text[:0]}
}

// batchSize is how much output a worker holds before it hands it in.
const batchSize = 48 << 10

// A grepSink takes the lines of a worker's files, and then each file's end.
type grepSink interface {
	search.Sink
	end()
}

// A grepWorker searches the entries that one of the walk's workers visits.
type grepWorker struct {
	*grep
	ctx      context.Context
	out      *walker.Output[*grepBatch]
	sink     grepSink
	searcher *search.Searcher

	entry   *walker.Entry
	handle  walker.File
	file    GrepFile
	stats   GrepStats
	visited bool
}

// each searches all files. Their lines go to a sink for each worker, and what the sinks leave in their batches to emit, in order.
func (g *grep) each(ctx context.Context, newSink func(*grepWorker) grepSink, emit func(*grepBatch) error) error {
	if g.cannotMatch() {
		return nil
	}
	if !g.scene.OneFile {
		delayFirstCollection()
	}
	operands, opts := g.operands, g.walk
	opts.Ignored = g.req.Debug && g.view.Warn != nil
	if !opts.Ignored {
		defer g.useIndex(&opts)()
	}
	if key, reverse := g.order(); key != "" {
		var err error
		if operands, err = g.sorted(ctx, opts, key, reverse); err != nil {
			return err
		}
	}
	return walker.Walk(ctx, g.ws, operands, opts, walker.Job[*grepBatch]{
		Cheap:    g.req.Mode == ModeFiles,
		NewBatch: func() *grepBatch { return new(grepBatch) },
		NewVisitor: func(out *walker.Output[*grepBatch]) func(*walker.Entry) {
			w := &grepWorker{grep: g, ctx: ctx, out: out, file: GrepFile{Outcome: search.Outcome{Binary: -1}}}
			w.sink = newSink(w)
			if g.req.Mode != ModeFiles {
				w.searcher = search.New(ctx, &g.search, w.sink)
			}
			g.workers = append(g.workers, w)
			if sink, ok := w.sink.(*printingSink); ok && w.searcher == nil && !g.req.Quiet {
				return sink.lister()
			}
			return w.visit
		},
		Emit: func(b *grepBatch) error {
			err := emit(b)
			for _, n := range b.notes {
				if n.debug {
					g.view.Warn(n.err)
				} else {
					g.trouble(n.err)
				}
			}
			return err
		},
	})
}

// onlyHitsMatter reports whether a file can be passed over if its bytes, as they are on disk, hold no match.
func (g *grep) onlyHitsMatter() bool {
	req := &g.req
	return !g.listsMisses() && !req.Invert && !req.Passthru && !req.SearchZip && req.Pre == ""
}

// useIndex lets an index lead the walk where it can, and returns what to call afterwards.
func (g *grep) useIndex(opts *walker.Options) (release func()) {
	req := &g.req
	s := index.Search{Binary: req.Text || req.Binary || req.NullData || g.mmapBinaryCheck || g.scene.Multiline}
	if g.onlyHitsMatter() && g.search.Encoding == nil && !g.search.IgnoreMark && !g.scene.OneFile {
		s.Needs = g.search.Pattern.Needs()
	}
	if req.NoIndex || s.Needs == nil && req.Mode != ModeFiles {
		return func() {}
	}
	return g.guide(opts, s).Close
}

func (w *grepWorker) visit(e *walker.Entry) {
	switch {
	case e.Err != nil:
		w.note(grepNote{err: w.advised(e)})
		return
	case e.Ignored:
		w.note(grepNote{err: fmt.Errorf("%s: left out by an ignore rule", e.Path()), debug: true})
		return
	}
	w.entry, w.visited = e, true
	f := &w.file
	f.Dir, f.Name, f.Fresh = e.Dir(), e.Name, true
	if w.searcher == nil {
		w.sink.end()
		return
	}
	var start time.Time
	if w.req.Stats {
		start = time.Now()
	}
	err := w.searchEntry(e)
	if w.req.Stats {
		f.Elapsed = time.Since(start)
		w.stats.add(f.stats())
	}
	if f.Hits > 0 || !f.Fresh || err == nil && w.search.Thorough && w.listsMisses() {
		w.sink.end()
	}
	if err != nil && w.ctx.Err() == nil {
		w.note(grepNote{err: err})
	}
}

// advised returns e's error, with the next move if e is an operand that does not exist.
func (g *grep) advised(e *walker.Entry) error {
	const mostOperands = 10 // more were not typed, and each guess lists a folder
	path := e.Source()
	if path == "" || !errors.Is(e.Err, fs.ErrNotExist) || len(g.operands) > mostOperands || g.req.NoMessages {
		return e.Err
	}
	if strings.ContainsAny(path, "*?{") {
		return fmt.Errorf("%w; a path is not a pattern, so name a folder and pick its files with --include", e.Err)
	}
	if near := g.nearPaths(path); near != nil {
		return fmt.Errorf("%w; did you mean %s?", e.Err, strings.Join(near, ", or "))
	}
	return fmt.Errorf("%w; look for it with glob or ls", e.Err)
}

func (w *grepWorker) note(n grepNote) {
	if b := w.out.Batch; !w.answeredBy(b) {
		n.behind = len(b.records)
		b.notes = append(b.notes, n)
	}
}

// answeredBy reports whether b ends the search, as the first match does under --quiet.
func (g *grep) answeredBy(b *grepBatch) bool { return b.matched && g.req.Quiet && !g.req.Stats }

// settle works out what the mode tells of a file that has been searched, and reports
// whether the file counts as found, and whether anything is printed at its end.
func (g *grep) settle(f *GrepFile) (found, printed bool) {
	mode := g.req.Mode
	f.Count = f.Hits
	if mode == ModeCountMatches || g.scene.Multiline && !g.req.Invert && f.Matches > 0 {
		f.Count = f.Matches
	}
	switch {
	case mode == ModeFiles:
		return true, true
	case mode.ShowsLines() && !g.req.Quiet:
		return f.Hits > 0, true
	case f.Abandoned: // its count would be short
		return mode == ModeWithoutMatch, false
	case mode == ModeWithoutMatch:
		return f.Hits == 0, f.Hits == 0
	}
	return f.Hits > 0, f.Hits > 0 || g.listsMisses()
}
