package grep

import (
	"cmp"
	"context"
	"io"
	"time"

	"adze/internal/engine/search"
	"adze/internal/tool"
	"adze/internal/tool/files"
	"adze/internal/tools/grep/printer"
	"adze/walker"
)

// stream prints the wanted part of the search as it goes, or else of records that have been through a hook.
func (g *run) stream(ctx context.Context, records *records, to io.Writer, wanted tool.Range) error {
	req := &g.req
	out := &batchWriter{w: to, eager: g.console.Terminal}
	if req.LineBuffered != nil {
		out.eager = *req.LineBuffered
	}
	if req.Stats {
		out.unseen = g.format.Unseen
	}
	out.write(g.format.Start)
	var err error
	pager := newPager(ctx, g, out, wanted)
	switch {
	case records != nil:
		err = pager.emit(&batch{records: records.files})
	case (wanted.Offset > 0 || wanted.Count(0) < tool.Unlimited) && !req.Quiet:
		err = pager.searchAll(ctx)
	default:
		err = g.each(ctx, newPrintingSink, func(b *batch) error {
			g.result.Matched = g.result.Matched || b.matched
			if g.answeredBy(b) {
				return files.ErrEnough
			}
			return out.emit(b, g.format.Separator)
		})
	}
	err = g.conclude(ctx, err)
	if req.Stats {
		stats := g.totals()
		if req.Mode == printer.ModeLines {
			stats.BytesPrinted = out.written
		} else if p, ok := pager.printer.(*printer.JSON); ok {
			stats.BytesPrinted += p.Printed()
		}
		_ = out.emit(&batch{text: g.format.Stats(nil, stats)}, nil) // close reports it
	}
	if g.format.End != nil {
		_ = out.emit(&batch{text: g.format.End(err == nil && !g.result.Failed)}, nil) // likewise
	}
	return cmp.Or(out.close(), err)
}

func (g *run) totals() *printer.Stats {
	total := &printer.Stats{Total: time.Since(g.started)}
	for _, w := range g.workers {
		total.Add(&w.stats)
		if sink, ok := w.sink.(*printingSink); ok {
			if p, ok := sink.printer.(*printer.JSON); ok {
				total.BytesPrinted += p.Printed()
			}
		}
	}
	return total
}

// A printingSink prints lines on the worker that found them, so that printing is as parallel as searching.
type printingSink struct {
	*worker
	printer printer.Printer
}

func newPrintingSink(w *worker) sink {
	s := &printingSink{worker: w}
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
func (b *batch) printLine(p printer.Printer, separator []byte, f *printer.File, l *search.Line) []byte {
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
func (b *batch) reserve(text int) {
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
		s.visited, b.matched = true, true
		b.text = append(append(append(b.text, e.Dir()...), e.Name...), '\n')
	}
}
