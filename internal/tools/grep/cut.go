package grep

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"

	"adze/internal/engine/search"
	"adze/internal/tool"
	"adze/internal/tools/grep/printer"
)

// Cut fills the page with as much as the budget allows, and at least one entry, so that paging always gets further.
func (r *Result) Cut(ctx context.Context, b *tool.Budget) {
	if r.Page == nil {
		return
	}
	fit := r.Page.listFitter()
	if r.ranking != nil {
		fit = r.Page.lineFitter(r.ranking.steps(b))
	}
	fit(b)
	if r.addOverview(ctx, b) {
		fit(b)
	}
	if r.run.req.Spill && !r.incomplete && (r.Page.Truncated || r.Page.ContextCut) {
		r.Page.Spilled = r.spill(ctx, b)
		fit(b) // the note takes room too
	}
}

func (p *Page) listFitter() func(*tool.Budget) {
	all := p.List
	return func(b *tool.Budget) {
		b.Fit(min(len(all), 1), len(all), func(n int) {
			p.List = all[:n]
			p.Show(n)
		})
	}
}

// A step is the least that a page can grow by: a hit with the context before it, or one line of the context after it.
type step struct {
	file  *record
	lines []PageLine
}

func (s step) isHit() bool { return !s.lines[len(s.lines)-1].Context }

// steps returns those that the request asks for, and stops soon after the budget's lines.
func (r *ranking) steps(b *tool.Budget) []step {
	var steps []step
	w, count := r.newWindow(r.req.Range, b.Results), 0
	for _, file := range r.best {
		w.startFile()
		for i := 0; i < len(file.lines) && count <= b.Lines; i++ {
			s := step{file: file}
			for _, l := range w.take(&file.lines[i]) {
				s.lines = append(s.lines, PageLine{l.Number, strings.ReplaceAll(tool.ValidText(string(l.Text)), "\n", `\n`), l.Context, l.Function})
			}
			if s.lines != nil {
				steps, count = append(steps, s), count+len(s.lines)
			}
		}
	}
	return steps
}

func (p *Page) lineFitter(steps []step) func(*tool.Budget) {
	return func(b *tool.Budget) {
		most := 0
		for count := 0; most < len(steps) && count+len(steps[most].lines) <= b.Lines; most++ {
			count += len(steps[most].lines)
		}
		if b.Fit(0, most, func(n int) { p.fill(steps, n) }) > 0 || len(steps) == 0 {
			return
		}
		first := steps[0].lines
		hit := step{steps[0].file, first[len(first)-1:]}
		p.fill(append([]step{hit}, steps[1:]...), 1)
		p.ContextCut = p.ContextCut || len(first) > 1
	}
}

// fill makes the page of the first n steps.
func (p *Page) fill(steps []step, n int) {
	p.Files = nil
	hits := 0
	for i, s := range steps[:n] {
		if i == 0 || s.file != steps[i-1].file {
			p.Files = append(p.Files, PageFile{Path: tool.ValidText(s.file.Name)})
		}
		file := &p.Files[len(p.Files)-1]
		file.Lines = append(file.Lines, s.lines...)
		if s.isHit() {
			hits++
		}
	}
	p.ContextCut = n < len(steps) && !steps[n].isHit()
	p.Show(hits)
}

// spill saves all of the search. Memory never held it, so it searches again.
func (r *Result) spill(ctx context.Context, b *tool.Budget) tool.Spilled {
	if r.run.readsStdin() {
		return tool.Spilled{SpillError: "stdin cannot be read twice"}
	}
	all := r.run.again()
	if all.output == linePage {
		all.search.HideBinary = true
		all.format = printer.Format{NewPrinter: func(printer.Drain) printer.Printer { return spillPrinter{} }}
	}
	ctx, cancel := all.within(ctx)
	defer cancel()
	return b.Save("grep", func(w io.Writer) error { return newRun(all).stream(ctx, r.records, w, tool.Range{}) })
}

// again returns a copy of the plan, for a second search that says nothing on the console.
func (g *plan) again() *plan {
	other := *g
	other.req.Debug, other.console.Terminal = false, false
	return &other
}

// A spillPrinter prints every line as PATH:NUMBER:TEXT.
type spillPrinter struct{}

func (spillPrinter) End(out []byte, _ *printer.File) []byte { return out }

func (spillPrinter) Line(out []byte, f *printer.File, l *search.Line) []byte {
	mark := lineMark(l.Context, l.Function)
	return fmt.Appendf(out, "%s%s%c%d%c%s\n", f.Dir, f.Name, mark, l.Number, mark, bytes.TrimRight(l.Text, "\r\n"))
}
