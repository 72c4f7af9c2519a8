package grep

import (
	"bytes"
	"context"
	"slices"

	"adze/internal/engine/search"
	"adze/internal/tool"
	"adze/internal/tools/grep/printer"
)

// A record is a file's lines, kept for a consumer that sees all files in order.
type record struct {
	printer.File
	lines    []search.Line
	hits     int  // among lines
	more     bool // the file goes on in the next record
	modified int64
	hint     hint
}

// A recordingSink keeps copies of lines.
type recordingSink struct {
	*worker
	record *record
	kept   int // hits of this file

	most   int            // hits of a file that can be wanted
	enough search.Verdict // for those beyond
	parts  bool           // a file may be handed in as several records

	// admit is asked at a file's first line whether its lines are wanted.
	admit func(*record) bool
	// shorten may make a line smaller before it is copied.
	shorten func(search.Line) search.Line
}

func (s *recordingSink) current() *record {
	if s.record == nil {
		s.record = &record{File: printer.File{Name: s.entry.Path()}}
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
func (w *worker) modifiedTime() int64 {
	if !w.env.Style.NewestFirst || w.req.Sort+w.req.Sortr != "" {
		return 0
	}
	info, _ := w.entry.Stat()
	return info.Modified
}

// record searches everything for an after hook.
func (g *run) record(ctx context.Context) (*Result, error) {
	records := new(records)
	g.modified = map[string]int64{}
	err := g.each(ctx, func(w *worker) sink {
		return &recordingSink{worker: w, most: tool.Unlimited, admit: func(r *record) bool {
			r.modified = w.modifiedTime()
			return true
		}}
	}, func(b *batch) error {
		for _, r := range b.records {
			records.files, g.modified[r.Name] = append(records.files, r), r.modified
		}
		return nil
	})
	records.stats = *g.totals()
	if err != nil {
		g.cutShort = g.conclude(ctx, err)
	}
	g.result.records = records
	return g.result, g.cutShort
}
