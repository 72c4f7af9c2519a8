package ops

import (
	"cmp"
	"context"
	"io"
	"sync"
	"time"

	"adze/internal/base/fault"
	"adze/internal/engine/search"
	"adze/walker"
)

// stream prints the search as it goes, or else records that have been through a hook.
func (g *grep) stream(ctx context.Context, records *grepRecords) error {
	req := &g.req
	out := &batchWriter{w: g.view.Out, eager: g.view.Terminal}
	if req.LineBuffered != nil {
		out.eager = *req.LineBuffered
	}
	if req.Stats {
		out.unseen = g.format.Unseen
	}
	var err error
	pager := newPager(ctx, g, out)
	switch {
	case records != nil:
		err = pager.emit(&grepBatch{records: records.files})
	case (req.Offset > 0 || req.limit(0) < unlimited) && !req.Quiet:
		err = pager.run(ctx)
	default:
		err = g.each(ctx, newPrintingSink, func(b *grepBatch) error {
			g.result.Matched = g.result.Matched || b.matched
			if g.answeredBy(b) {
				return errEnough
			}
			return out.emit(b, g.format.Separator)
		})
	}
	err = g.conclude(ctx, err)
	if req.Stats {
		stats := g.totals()
		if req.Mode == ModeLines {
			stats.BytesPrinted = out.written
		} else if p, ok := pager.printer.(*jsonPrinter); ok {
			stats.BytesPrinted += p.total
		}
		_ = out.emit(&grepBatch{text: g.format.Stats(nil, stats)}, nil) // close reports it
	}
	return cmp.Or(out.close(), err)
}

func (g *grep) totals() *GrepStats {
	total := &GrepStats{Total: time.Since(g.started)}
	for _, w := range g.workers {
		total.add(&w.stats)
		if sink, ok := w.sink.(*printingSink); ok {
			if p, ok := sink.printer.(*jsonPrinter); ok {
				total.BytesPrinted += p.total
			}
		}
	}
	return total
}

// A printingSink words lines on the worker that found them, so that printing is as parallel as searching.
type printingSink struct {
	*grepWorker
	printer GrepPrinter
}

func newPrintingSink(w *grepWorker) grepSink {
	s := &printingSink{grepWorker: w}
	s.printer = w.format.NewPrinter(s.drain)
	return s
}

func (s *printingSink) Line(l *search.Line) search.Verdict {
	if _, more := s.drain(s.out.Batch.printLine(s.printer, s.format.Separator, &s.file, l)); !more {
		return search.Stop
	}
	return search.More
}

func (s *printingSink) drain(text []byte) ([]byte, bool) {
	s.out.Batch.text = text
	if len(text) < batchSize {
		return text, true
	}
	more := s.out.Flush()
	return s.out.Batch.text, more
}

// printLine returns the text of the batch that is current afterwards, which is not b if p has drained it.
func (b *grepBatch) printLine(p GrepPrinter, separator []byte, f *GrepFile, l *search.Line) []byte {
	b.reserve(len(l.Text))
	if f.Fresh && separator != nil {
		b.separated = b.separated || len(b.text) == 0
		b.text = append(b.text, separator...)
	}
	text := p.Line(b.text, f, l)
	f.Fresh = false
	return text
}

// reserve makes room for a line in few, long strides; append's short ones would touch five times the memory.
func (b *grepBatch) reserve(text int) {
	const fields = 256
	if cap(b.text)-len(b.text) < text+fields {
		room := max(text+fields, cap(b.text), min(3*cap(b.text), batchSize), 8*fields)
		b.text = append(make([]byte, 0, len(b.text)+room), b.text...) // unlike slices.Grow, make leaves fresh pages untouched
	}
}

func (s *printingSink) Pause() bool {
	s.out.Batch.urgent = true
	return s.out.Flush()
}

func (s *printingSink) end() {
	b := s.out.Batch
	found, printed := s.settle(&s.file)
	b.matched = b.matched || found
	if printed && !s.req.Quiet {
		b.reserve(0)
		b.text = s.printer.End(b.text, &s.file)
	}
}

// lister returns a short cut through visit and end for --files, where those calls would be most of a file's cost.
func (s *printingSink) lister() func(*walker.Entry) {
	return func(e *walker.Entry) {
		if e.Err != nil || e.Ignored {
			s.visit(e)
			return
		}
		b := s.out.Batch
		if b.text == nil {
			b.reserve(batchSize)
		}
		s.file.Dir, s.file.Name, s.visited = e.Dir(), e.Name, true
		b.text, b.matched = s.printer.End(b.text, &s.file), true
	}
}

// An batchWriter joins small batches into few writes, but holds nothing back for long.
type batchWriter struct {
	w      io.Writer
	eager  bool
	unseen func([]byte) int

	mu      sync.Mutex
	held    []byte
	timer   *time.Timer
	written int64
	writes  int
	err     error
}

const (
	promptWrites = 4 // so many are made at once: a short search never needs the timer
	maxHold      = 20 * time.Millisecond
)

func (o *batchWriter) emit(b *grepBatch, separator []byte) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	text := b.text
	if b.separated && o.written == 0 {
		text = text[len(separator):]
	}
	o.written += int64(len(text))
	if o.unseen != nil {
		o.written -= int64(o.unseen(text))
	}
	switch {
	case len(text) >= batchSize/2 || o.eager || b.urgent || o.writes < promptWrites:
		o.flush()
		o.write(text)
	case len(o.held)+len(text) >= batchSize:
		o.held = append(o.held, text...)
		o.flush()
	default:
		if o.held == nil {
			o.held = make([]byte, 0, 3*batchSize/2)
		}
		o.held = append(o.held, text...)
		if o.timer == nil && len(o.held) > 0 {
			o.timer = time.AfterFunc(maxHold, o.expire)
		}
	}
	return o.err
}

func (o *batchWriter) expire() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.timer = nil
	o.flush()
}

func (o *batchWriter) flush() {
	o.write(o.held)
	o.held = o.held[:0]
}

func (o *batchWriter) write(text []byte) {
	if len(text) == 0 || o.err != nil {
		return
	}
	o.writes++
	if _, err := o.w.Write(text); err != nil {
		o.err = fault.Path("stdout", err)
	}
}

func (o *batchWriter) close() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.timer != nil {
		o.timer.Stop()
	}
	o.flush()
	return o.err
}
