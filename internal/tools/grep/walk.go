package grep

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
	"adze/internal/tool/files"
	"adze/internal/tools/grep/printer"
	"adze/walker"
)

// A batch is the output of some files: printed text, or records for a consumer that must see them in order.
type batch struct {
	text      []byte
	separated bool // text starts with the separator between files
	urgent    bool // more may be long in coming

	records []*record
	weight  int // of the records

	matched bool
	notes   []note
}

// A note is an error, or the path of a binary file that matches or of something that is ignored.
type note struct {
	err     error
	binary  string
	ignored string
	behind  int // this many of its batch's records
}

// endAt drops the notes that come after record i. What a search that ends there
// reports must not depend on how much more the batch happened to hold.
func (b *batch) endAt(i int) {
	b.notes = slices.DeleteFunc(b.notes, func(n note) bool { return n.behind > i })
}

func (b *batch) Size() int {
	size := b.weight + 64*len(b.notes)
	if len(b.text) > 0 {
		return size + cap(b.text)
	}
	if size == 0 && b.matched {
		return 1
	}
	return size
}

func (b *batch) Reset() {
	if cap(b.text) > 4*batchSize { // one huge line must not pin its memory
		b.text = nil
	}
	*b = batch{text: b.text[:0]}
}

// batchSize is how much output a worker holds before it hands it in.
const batchSize = 48 << 10

// A sink takes the lines of a worker's files, and then each file's end.
type sink interface {
	search.Sink
	end()
}

// A worker searches the entries that one of the walk's workers visits.
type worker struct {
	*run
	ctx      context.Context
	out      *walker.Output[*batch]
	sink     sink
	searcher *search.Searcher
	code     *codeSearcher // stands in for searcher, unless it is nil
	prober   *files.Prober // made when it is first needed

	entry    *walker.Entry
	handle   walker.File
	file     printer.File
	stats    printer.Stats
	visited  bool
	searched int              // files
	suspects []walker.Operand // see suspect
}

// each searches all files. Their lines go to a sink for each worker, and what the sinks leave in their batches to emit, in order.
func (g *run) each(ctx context.Context, newSink func(*worker) sink, emit func(*batch) error) error {
	if g.cannotMatch() {
		return nil
	}
	if !g.oneFile {
		files.DelayFirstCollection()
	}
	operands, opts := g.operands, g.walk
	key, reverse := g.order()
	g.ignored.whole = g.output != streamed && key == ""
	opts.Ignored, opts.Links = g.debugs() || g.ignored.whole, g.notesLinks()
	if guide := g.useIndex(&opts); guide != nil {
		defer func() {
			g.ignored.whole = g.ignored.whole && !guide.Pruned()
			guide.Close()
		}()
	}
	if key != "" {
		var err error
		if operands, err = g.sorted(ctx, opts, key, reverse); err != nil {
			return err
		}
	}
	return walker.Walk(ctx, g.env.Workspace, operands, opts, walker.Job[*batch]{
		Cheap:    g.req.Mode == printer.ModeFiles,
		NewBatch: func() *batch { return new(batch) },
		NewVisitor: func(out *walker.Output[*batch]) func(*walker.Entry) {
			w := &worker{run: g, ctx: ctx, out: out, file: printer.File{Outcome: search.Outcome{Binary: -1}}}
			w.sink = newSink(w)
			if g.req.Mode != printer.ModeFiles {
				w.searcher = search.New(ctx, &g.search, w.sink)
				w.code = w.newCodeSearcher()
			}
			g.workers = append(g.workers, w)
			if sink, ok := w.sink.(*printingSink); ok && g.format.BareList && !g.req.Quiet && !opts.Links {
				return sink.lister()
			}
			return w.visit
		},
		Emit: func(b *batch) error {
			err := emit(b)
			for _, n := range b.notes {
				g.report(n)
			}
			return err
		},
	})
}

func (g *plan) debugs() bool { return g.req.Debug && g.console.Warn != nil }

// notesLinks reports whether the walk visits the links that it does not follow, so that a note can name them.
func (g *plan) notesLinks() bool { return g.env.Agent() && !g.req.Follow }

func (g *run) report(n note) {
	switch {
	case n.binary != "":
		g.result.Binary.Add(n.binary)
	case n.ignored != "":
		g.ignored.add(n.ignored)
		if g.debugs() {
			g.console.Warn(fmt.Errorf("%s: left out by an ignore rule", strings.TrimSuffix(n.ignored, "/")))
		}
	default:
		g.reportError(n.err)
	}
}

// onlyHitsMatter reports whether a file can be passed over if its bytes, as they are on disk, hold no match.
func (g *plan) onlyHitsMatter() bool {
	req := &g.req
	return !g.listsMisses() && !req.Invert && !req.Passthru && !req.SearchZip && req.Pre == ""
}

// useIndex lets an index lead the walk where it can, and returns nil where it cannot.
func (g *plan) useIndex(opts *walker.Options) *index.Guide {
	req := &g.req
	s := index.Search{Binary: req.Text || req.Binary || req.NullData || g.mmapBinaryCheck || g.multiline || g.output != streamed, CheckStamps: req.Forbid}
	s.Binary = s.Binary || req.Forbid || req.Format != "" // which see text with a stray NUL
	if g.onlyHitsMatter() && g.search.Encoding == nil && !g.search.IgnoreMark && !g.oneFile {
		s.Needs = g.needs()
	}
	s.ReadsAll = req.Mode != printer.ModeFiles
	if req.NoIndex || g.debugs() || g.oneFile {
		return nil
	}
	return files.Guide(g.env, opts, s)
}

func (w *worker) visit(e *walker.Entry) {
	switch {
	case e.Err != nil:
		w.addNote(note{err: w.advised(e)})
		return
	case e.Ignored:
		if w.debugs() || !w.ignored.full.Load() {
			w.addNote(note{ignored: files.ShownPath(e)})
		}
		return
	case w.notesLinks() && w.links.Take(e):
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
	w.searched++
	err := w.searchEntry(e)
	if w.req.Stats {
		f.Elapsed = time.Since(start)
		w.stats.Add(f.Stats())
	}
	if f.Hits > 0 || !f.Fresh || err == nil && w.search.Thorough && w.listsMisses() {
		w.sink.end()
	}
	if f.Binary >= 0 && w.output != streamed {
		w.suspect(e)
	}
	if f.Abandoned && (w.env.Agent() || w.req.Forbid) && w.matchesPastNUL(e) {
		w.addNote(note{binary: e.Path()})
	}
	if err != nil && w.ctx.Err() == nil {
		w.addNote(note{err: err})
	}
}

// advised returns e's error, with the next move if e is an operand that does not exist.
func (g *plan) advised(e *walker.Entry) error {
	const mostOperands = 10 // more were not typed, and each guess lists a folder
	path := e.Source()
	if path == "" || !errors.Is(e.Err, fs.ErrNotExist) || len(g.operands) > mostOperands || g.req.NoMessages {
		return e.Err
	}
	if strings.ContainsAny(path, "*?{") {
		return fmt.Errorf("%w; a path is not a pattern, so name a folder and pick its files with --include", e.Err)
	}
	if near := g.env.NearPaths(path); near != nil {
		return fmt.Errorf("%w; did you mean %s?", e.Err, strings.Join(near, ", or "))
	}
	return fmt.Errorf("%w; look for it with glob or ls", e.Err)
}

func (w *worker) addNote(n note) {
	if b := w.out.Batch; !w.answeredBy(b) {
		n.behind = len(b.records)
		b.notes = append(b.notes, n)
	}
}

// answeredBy reports whether b ends the search, as the first match does under --quiet.
func (g *plan) answeredBy(b *batch) bool { return b.matched && g.req.Quiet && !g.req.Stats }

// settle works out what the mode tells of a file that has been searched, and reports
// whether the file counts as found, and whether anything is printed at its end.
func (g *plan) settle(f *printer.File) (found, printed bool) {
	mode := g.req.Mode
	f.Count = f.Hits
	if mode == printer.ModeCountMatches || g.multiline && !g.req.Invert && f.Matches > 0 {
		f.Count = f.Matches
	}
	switch {
	case mode == printer.ModeFiles:
		return true, true
	case mode.ShowsLines() && !g.req.Quiet:
		return f.Hits > 0, true
	case f.Abandoned: // its count would be short
		return mode == printer.ModeWithoutMatch, false
	case mode == printer.ModeWithoutMatch:
		return f.Hits == 0, f.Hits == 0
	}
	return f.Hits > 0, f.Hits > 0 || g.listsMisses()
}
