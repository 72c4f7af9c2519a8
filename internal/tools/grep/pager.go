package grep

import (
	"bytes"
	"cmp"
	"context"

	"adze/internal/engine/search"
	"adze/internal/tool"
	"adze/internal/tool/files"
	"adze/internal/tools/grep/printer"
)

// A pager prints a range of a search as the plain style does. Where lines are not shown, it counts files.
type pager struct {
	*run
	window
	out     *batchWriter
	printer printer.Printer

	file  printer.File
	open  bool  // more of file is to come
	next  int64 // the place of the line behind the last one printed
	batch batch
	err   error // why a line was not printed to its end
}

func newPager(ctx context.Context, g *run, out *batchWriter, wanted tool.Range) *pager {
	p := &pager{run: g, window: g.newWindow(wanted, 0), out: out}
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

func (p *pager) searchAll(ctx context.Context) error {
	return p.each(ctx, func(w *worker) sink {
		return &recordingSink{worker: w, most: p.to + 1, enough: search.Stop, parts: true}
	}, p.emit)
}

func (p *pager) emit(b *batch) error {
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
	return files.ErrEnough
}

// place returns where l starts and ends: in lines if they are counted, since a hook may change their length.
func (p *pager) place(l *search.Line) (start, end int64) {
	if !p.search.Numbers {
		return l.Offset, l.Offset + int64(len(l.Text))
	}
	terminator := []byte{p.search.Terminator}
	return l.Number, l.Number + int64(bytes.Count(bytes.TrimSuffix(l.Text, terminator), terminator)) + 1
}

func (p *pager) print(r *record) {
	f := &p.file
	if !p.open {
		*f = printer.File{Name: r.Name, Fresh: true}
		p.startFile()
	}
	lines := p.req.Mode.ShowsLines() && !p.req.Quiet
	for i := 0; lines && i < len(r.lines) && !p.overflows(); i++ {
		for _, l := range p.take(&r.lines[i]) {
			start, end := p.place(l)
			l.Gap, p.next = !f.Fresh && start > p.next && p.req.hasContext(), end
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
