package ops

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"adze/internal/engine/search"
)

// A grepRecord is a file's lines, kept for a consumer that sees all files in order.
type grepRecord struct {
	GrepFile
	lines    []search.Line
	hits     int  // among lines
	more     bool // the file goes on in the next record
	modified int64
}

// A recordingSink keeps copies of lines.
type recordingSink struct {
	*grepWorker
	record *grepRecord
	kept   int // hits of this file

	most   int            // hits of a file that can be wanted
	enough search.Verdict // for those beyond
	parts  bool           // a file may be handed in as several records

	// admit is asked at a file's first line whether its lines are wanted.
	admit func(*grepRecord) bool
	// shorten may make a line smaller before it is copied.
	shorten func(search.Line) search.Line
}

func (s *recordingSink) current() *grepRecord {
	if s.record == nil {
		s.record = &grepRecord{GrepFile: GrepFile{Name: s.entry.Path()}}
	}
	return s.record
}

func (s *recordingSink) Line(l *search.Line) search.Verdict {
	r, first := s.current(), s.file.Fresh
	s.file.Fresh = false
	if first && s.admit != nil && !s.admit(r) || !l.Context && s.kept == s.most {
		return s.enough
	}
	line := *l
	if s.shorten != nil {
		line = s.shorten(line)
	}
	line.Text, line.Spans = bytes.Clone(line.Text), slices.Clone(line.Spans)
	line.Replaced, line.ReplacedSpans = bytes.Clone(line.Replaced), slices.Clone(line.ReplacedSpans)
	r.lines = append(r.lines, line)
	if !l.Context {
		r.hits++
		s.kept++
	}
	const lineWeight = 128
	s.out.Batch.weight += lineWeight + len(line.Text)
	if s.out.Batch.weight >= batchSize && !s.Pause() {
		return search.Stop
	}
	return search.More
}

func (s *recordingSink) Pause() bool {
	if !s.parts || s.record == nil {
		return true
	}
	s.record.more, s.out.Batch.urgent = true, true
	s.handIn()
	return s.out.Flush()
}

func (s *recordingSink) end() {
	r := s.current()
	r.Outcome, r.Abandoned, r.Elapsed, s.kept = s.file.Outcome, s.file.Abandoned, s.file.Elapsed, 0
	s.handIn()
}

func (s *recordingSink) handIn() {
	const recordWeight = 256
	b := s.out.Batch
	b.records, b.weight, s.record = append(b.records, s.record), b.weight+recordWeight, nil
}

// modifiedTime returns that of the file being searched, or 0.
func (w *grepWorker) modifiedTime() int64 {
	if w.view.Agent == nil || !w.view.Agent.NewestFirst || w.req.Sort+w.req.Sortr != "" {
		return 0
	}
	info, _ := w.entry.Stat()
	return info.Modified
}

// record searches everything for an after hook, which sees the matching lines whatever is to be printed of them.
func (g *grep) record(ctx context.Context) (*grepRecords, error) {
	s := &g.search
	s.CountOnly, s.Numbers, s.Spans = false, true, true
	if g.req.MaxCount == nil && g.req.Mode != ModeWithoutMatch {
		s.MaxCount = 0
	}
	records := new(grepRecords)
	g.modified = map[string]int64{}
	err := g.each(ctx, func(w *grepWorker) grepSink {
		return &recordingSink{grepWorker: w, most: unlimited, admit: func(r *grepRecord) bool {
			r.modified = w.modifiedTime()
			return true
		}}
	}, func(b *grepBatch) error {
		for _, r := range b.records {
			records.files, g.modified[r.Name] = append(records.files, r), r.modified
		}
		return nil
	})
	records.stats = *g.totals()
	if err != nil {
		err = g.conclude(ctx, err)
		g.done, g.cutShort = false, err
	}
	return records, err
}

// A window picks a range of hits out of files that come in order, each with the context that belongs to it.
type window struct {
	from, to      int // counted in hits
	before, after int
	seen          int

	owed    int // lines of context after the last hit shown
	pending []*search.Line
}

func (g *grep) newWindow(usualLimit int) window {
	w := window{from: g.req.Offset, to: g.req.end(usualLimit), before: g.req.Before, after: g.req.After}
	if g.req.Passthru {
		w.before, w.after = unlimited, unlimited
	}
	return w
}

// startFile drops the context of the file before.
func (w *window) startFile() { w.owed, w.pending = 0, w.pending[:0] }

// admits counts an entry, and reports whether it is in the range.
func (w *window) admits() bool {
	w.seen++
	return w.seen > w.from && w.seen <= w.to
}

func (w *window) overflows() bool { return w.seen > w.to }

// take returns the lines that are to be shown now that l has come. They are valid until the next call.
func (w *window) take(l *search.Line) []*search.Line {
	w.pending = append(w.pending, l)
	lines := w.pending
	switch {
	case l.Context && w.owed == 0:
		return nil
	case l.Context:
		w.owed--
	case w.admits():
		w.owed, lines = w.after, lines[max(len(lines)-1-w.before, 0):]
	default:
		w.owed, lines = 0, nil
	}
	w.pending = w.pending[:0]
	return lines
}

// A pager prints a range of a search as the plain style does. Where lines are not shown, it counts files.
type pager struct {
	*grep
	window
	out     *batchWriter
	printer GrepPrinter

	file  GrepFile
	open  bool  // more of file is to come
	next  int64 // the place of the line behind the last one printed
	batch grepBatch
	err   error // why a line was not printed to its end
}

func newPager(ctx context.Context, g *grep, out *batchWriter) *pager {
	p := &pager{grep: g, window: g.newWindow(0), out: out}
	p.printer = g.format.NewPrinter(func(text []byte) ([]byte, bool) {
		p.batch.text = text
		if len(text) < batchSize {
			return text, true
		}
		p.err = cmp.Or(out.emit(&p.batch, g.format.Separator), ctx.Err())
		p.batch.Reset()
		return p.batch.text, p.err == nil
	})
	return p
}

func (p *pager) run(ctx context.Context) error {
	return p.each(ctx, func(w *grepWorker) grepSink {
		return &recordingSink{grepWorker: w, most: p.to + 1, enough: search.Stop, parts: true}
	}, p.emit)
}

func (p *pager) emit(b *grepBatch) error {
	p.batch.Reset()
	for i, r := range b.records {
		p.print(r)
		if p.overflows() {
			b.endAt(i)
			break
		}
	}
	p.batch.urgent = b.urgent
	if err := cmp.Or(p.out.emit(&p.batch, p.format.Separator), p.err); err != nil || !p.overflows() {
		return err
	}
	p.result.NextOffset = p.to
	return errEnough
}

// place returns where l starts and ends: in lines if they are counted, since a hook may change their length.
func (p *pager) place(l *search.Line) (start, end int64) {
	if !p.search.Numbers {
		return l.Offset, l.Offset + int64(len(l.Text))
	}
	terminator := []byte{p.search.Terminator}
	return l.Number, l.Number + int64(bytes.Count(bytes.TrimSuffix(l.Text, terminator), terminator)) + 1
}

func (p *pager) print(r *grepRecord) {
	f := &p.file
	if !p.open {
		*f = GrepFile{Name: r.Name, Fresh: true}
		p.startFile()
	}
	lines := p.req.Mode.ShowsLines() && !p.req.Quiet
	for i := 0; lines && i < len(r.lines) && !p.overflows(); i++ {
		for _, l := range p.take(&r.lines[i]) {
			start, end := p.place(l)
			l.Gap, p.next = !f.Fresh && start > p.next && p.req.Before+p.req.After > 0, end
			p.batch.text = p.batch.printLine(p.printer, p.format.Separator, f, l)
		}
	}
	p.result.Matched = p.result.Matched || r.hits > 0 && lines
	p.open = r.more
	if p.open && !p.overflows() {
		return
	}
	f.Binary = -1
	if !r.more {
		f.Outcome, f.Abandoned, f.Elapsed = r.Outcome, r.Abandoned, r.Elapsed
	}
	found, printed := p.settle(f)
	p.result.Matched = p.result.Matched || found
	if lines && (!f.Fresh || f.Binary < 0) {
		printed = !f.Fresh
	} else {
		printed = printed && !p.overflows() && p.admits()
	}
	if printed && !p.req.Quiet {
		p.batch.text = p.printer.End(p.batch.text, f)
	}
}
