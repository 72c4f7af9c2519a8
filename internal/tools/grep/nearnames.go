package grep

import (
	"context"
	"errors"

	"adze/internal/engine/search"
	"adze/internal/engine/structure"
	"adze/internal/tool/files"
	"adze/matcher"
)

// nearNames searches again, for the names that resemble one that was not found.
func (g *run) nearNames(ctx context.Context) []string {
	name := g.soughtName()
	if name == "" || g.env.Withheld || g.req.WholeLine || g.req.SkipLines != "" || g.cannotMatch() { // no hook has seen those names
		return nil
	}
	near := structure.NewNearNames(name)
	other := g.again()
	other.req.Structure, other.req.Stats, other.req.Passthru, other.multiline = Structure{}, false, false, false
	other.search = search.Options{Terminator: g.search.Terminator, Encoding: g.search.Encoding, Threads: g.search.Threads, Spans: true}
	var err error
	if other.search.Pattern, err = matcher.Compile(near.Patterns(), matcher.Options{Case: matcher.CaseInsensitive, NoUnicode: true}); err != nil {
		return nil
	}
	g.narrowToSource(other)

	const enoughLines = 20_000
	lines := 0
	err = newRun(other).each(ctx, func(w *worker) sink {
		return &nearSink{worker: w, near: near}
	}, func(b *batch) error {
		for _, r := range b.records {
			lines += int(r.Hits)
			for _, l := range r.lines {
				near.Add(string(l.Text))
			}
		}
		if near.Enough() || lines > enoughLines {
			return files.ErrEnough
		}
		return nil
	})
	if err != nil && !errors.Is(err, files.ErrEnough) {
		return nil
	}
	return near.Best()
}

// narrowToSource keeps the second search of a large tree to the start of its own source files, so that it costs less than the first.
func (g *run) narrowToSource(other *plan) {
	const largeTree, fileBytes = 2000, 64 << 10
	searched := 0
	for _, w := range g.workers {
		searched += w.searched
	}
	if searched < largeTree {
		return
	}
	other.readLimit = fileBytes
	files.OnlySource(&other.walk)
	isPrimary := func(name string, isDir bool) bool {
		if isDir {
			name += "/"
		}
		return !structure.IsSecondary(name, nil)
	}
	files.Narrow(&other.walk, func(string, string) func(string, bool) bool { return isPrimary })
}

// A nearSink records the names around its matches that are near the one sought, each as a line.
type nearSink struct {
	*worker
	near  *structure.NearNames
	names []search.Line
}

func (s *nearSink) Pause() bool { return true }

func (s *nearSink) Line(l *search.Line) search.Verdict {
	const enoughInFile = 100
	for _, span := range l.Spans {
		if name, ok := s.near.At(l.Text, span.Start, span.End); ok {
			s.names = append(s.names, search.Line{Text: []byte(name)})
		}
	}
	if len(s.names) >= enoughInFile {
		return search.Stop
	}
	return search.More
}

func (s *nearSink) end() {
	r := &record{lines: s.names}
	r.Hits, s.names = s.file.Hits, nil
	s.out.Batch.records = append(s.out.Batch.records, r)
	s.out.Batch.weight += 64 * (1 + len(r.lines))
}
