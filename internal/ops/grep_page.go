package ops

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"adze/internal/base/fault"
	"adze/internal/engine/index"
	"adze/internal/engine/search"
	"adze/matcher"
	"adze/walker"
)

// A ranking keeps the files that can still reach an agent style's page, and counts all.
type ranking struct {
	*grep
	need int // hits, counting those before the offset

	best         []*grepRecord // newest first, then by path
	held         int           // hits in best
	total, files int

	// bar is the time that a file must be newer than for its lines to be worth copying.
	bar atomic.Int64
}

// page fills in an agent style's page, from a search or from records that have been through a hook.
func (g *grep) page(ctx context.Context, records *grepRecords) error {
	limits := g.limits()
	r := &ranking{grep: g, need: min(g.req.end(limits.Results), min(g.req.Offset, unlimited)+limits.Bytes/g.view.Agent.LineSize("")+1)}
	r.bar.Store(math.MinInt64)
	var err error
	if records == nil {
		err = g.each(ctx, r.newSink, r.emit)
	} else {
		r.replay(records)
	}
	g.result.Matched = r.total > 0
	err = g.conclude(ctx, err)
	if g.result.Errors != nil && (g.result.NoFile || g.scene.OneFile && r.total == 0) { // not a result with a gap, but none at all
		g.done = false
		return joinFailures(g.result.Errors)
	}
	page := r.cut()
	g.result.Page = page
	switch {
	case err != nil:
		g.result.add(err)
	case page.Truncated && g.req.Spill && g.readsStdin():
		page.SpillError = "stdin cannot be read twice"
	case (page.Truncated || page.ContextCut) && g.req.Spill && !g.readsStdin():
		page.Spilled = spill("grep", func(w io.Writer) error { return g.writeAll(ctx, w, records) })
	case r.total == 0:
		g.explainNothing(ctx)
	}
	return err
}

func joinFailures(failures []Failure) error {
	var errs []error
	for _, f := range failures {
		errs = append(errs, fault.New(f.Code, "%s", f.Message))
	}
	return errors.Join(errs...)
}

func (r *ranking) newSink(w *grepWorker) grepSink {
	return &recordingSink{grepWorker: w, most: r.need, enough: search.CountRest, shorten: r.newShortener(), admit: func(file *grepRecord) bool {
		file.modified = w.modifiedTime()
		return file.modified > r.bar.Load()
	}}
}

func (r *ranking) replay(records *grepRecords) {
	shorten := r.newShortener()
	for _, file := range records.files {
		own := *file
		own.modified, own.lines = r.modified[file.Name], slices.Clone(file.lines)
		for i := range own.lines {
			own.lines[i] = shorten(own.lines[i])
		}
		r.add(&own)
	}
}

func (r *ranking) emit(b *grepBatch) error {
	for _, file := range b.records {
		r.add(file)
	}
	return nil
}

func (r *ranking) add(file *grepRecord) {
	switch {
	case file.Hits == 0:
		return
	case file.Binary >= 0:
		r.result.Binary.add(file.Name)
		return
	}
	r.files++
	if r.splitsHits() {
		r.total += int(file.Lines)
		file.splitHits(r.search.Terminator)
	} else {
		r.total += int(file.Hits)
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
func (g *grep) splitsHits() bool { return g.scene.Multiline && g.req.Replace == nil }

// splitHits makes a hit of each line of those that span several.
func (r *grepRecord) splitHits(terminator byte) {
	var lines []search.Line
	r.hits = 0
	for _, l := range r.lines {
		for text := range bytes.SplitSeq(l.Text, []byte{terminator}) {
			lines = append(lines, search.Line{Text: text, Number: l.Number, Context: l.Context})
			if !l.Context {
				r.hits++
			}
			l.Number++
		}
	}
	r.lines = lines
}

// newShortener returns a function that gives a line the text that a page shows, without a last terminator.
func (g *grep) newShortener() func(search.Line) search.Line {
	var m *matcher.Matcher
	matchAt := func(text []byte) (start, end int) {
		if m == nil {
			m = g.search.Pattern.NewMatcher()
		}
		start, end, _ = m.Find(text, 0)
		return start, end
	}
	terminator := []byte{g.search.Terminator}
	return func(l search.Line) search.Line {
		if len(l.Spans) > 0 && g.req.Replace != nil {
			l.Text = l.Replaced
		}
		short := search.Line{Number: l.Number, Context: l.Context}
		whole := bytes.TrimSuffix(l.Text, terminator)
		if !g.splitsHits() {
			short.Text = appendShortened(nil, whole, matchAt)
			return short
		}
		for text := range bytes.SplitSeq(whole, terminator) {
			short.Text = append(appendShortened(short.Text, text, matchAt), terminator...)
		}
		short.Text = short.Text[:len(short.Text)-1]
		return short
	}
}

// appendShortened appends a line without its outer white space, cut to the MaxLineChars around its first match.
func appendShortened(out, line []byte, matchAt func([]byte) (start, end int)) []byte {
	text := bytes.TrimLeftFunc(line, unicode.IsSpace)
	indent := len(line) - len(text)
	text = bytes.TrimRightFunc(text, unicode.IsSpace)
	if forward(text, 0, MaxLineChars) == len(text) {
		return append(out, text...)
	}
	start, end := matchAt(bytes.TrimSuffix(line, []byte{'\r'}))
	start = min(max(start-indent, 0), len(text))
	end = min(max(end-indent, start), forward(text, start, MaxLineChars))
	from := backward(text, start, (MaxLineChars-utf8.RuneCount(text[start:end]))/2)
	to := forward(text, from, MaxLineChars)
	if to == len(text) {
		from = backward(text, to, MaxLineChars)
	}
	if from > 0 {
		out = append(out, "..."...)
	}
	out = append(out, text[from:to]...)
	if to < len(text) {
		out = append(out, "..."...)
	}
	return out
}

// forward returns the offset n characters after at, or that of the end.
func forward(text []byte, at, n int) int {
	if len(text)-at <= n {
		return len(text)
	}
	for ; n > 0 && at < len(text); n-- {
		_, size := utf8.DecodeRune(text[at:])
		at += size
	}
	return at
}

func backward(text []byte, at, n int) int {
	for ; n > 0 && at > 0; n-- {
		_, size := utf8.DecodeLastRune(text[:at])
		at -= size
	}
	return at
}

// validText shows each byte that is not UTF-8 as U+FFFD.
func validText(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return string([]rune(text))
}

// cut returns the page: whole hits with their context, until the limit or the byte cap.
func (r *ranking) cut() *GrepPage {
	limits := r.limits()
	page := &GrepPage{Pattern: validText(strings.Join(r.patterns, "|")), TotalFiles: r.files}
	w, room, shown := r.newWindow(limits.Results), limits.Bytes, 0
	for _, file := range r.best {
		out := PageFile{Path: validText(file.Name)}
		w.startFile()
		for i := 0; i < len(file.lines) && room >= 0; i++ {
			var lines []PageLine
			for _, l := range w.take(&file.lines[i]) {
				lines = append(lines, PageLine{l.Number, strings.ReplaceAll(validText(string(l.Text)), "\n", `\n`), l.Context})
				room -= r.view.Agent.LineSize(fmt.Sprint(l.Number, lines[len(lines)-1].Text))
			}
			if len(lines) > 0 && out.Lines == nil {
				room -= r.view.Agent.PathSize(out.Path)
			}
			hit := len(lines) > 0 && !file.lines[i].Context
			if room < 0 && hit && shown == 0 { // every page must get further
				page.ContextCut = len(lines) > 1 || w.owed > 0 && i+1 < len(file.lines) && file.lines[i+1].Context
				lines = lines[len(lines)-1:]
			} else if room < 0 {
				page.ContextCut = !hit
				break
			}
			out.Lines = append(out.Lines, lines...)
			if hit {
				shown++
			}
		}
		if out.Lines != nil {
			page.Files = append(page.Files, out)
		}
	}
	page.Page = newPage(r.req.Offset, shown, r.total)
	return page
}

// again returns a fresh search of the same files, which reports no trouble a second time.
func (g *grep) again() *grep {
	other := *g
	other.workers, other.result, other.req.Debug = nil, GrepResult{}, false
	return &other
}

// writeAll writes every line of the search as PATH:NUMBER:TEXT. Memory never held them, so it searches again.
func (g *grep) writeAll(ctx context.Context, w io.Writer, records *grepRecords) error {
	all := g.again()
	all.view.Out, all.view.Terminal, all.req.Range, all.search.HideBinary = w, false, Range{}, true
	all.format = GrepFormat{NewPrinter: func(GrepDrain) GrepPrinter { return spillPrinter{} }}
	return all.stream(ctx, records)
}

type spillPrinter struct{}

func (spillPrinter) End(out []byte, _ *GrepFile) []byte { return out }

func (spillPrinter) Line(out []byte, f *GrepFile, l *search.Line) []byte {
	mark := ':'
	if l.Context {
		mark = '-'
	}
	return fmt.Appendf(out, "%s%s%c%d%c%s\n", f.Dir, f.Name, mark, l.Number, mark, bytes.TrimRight(l.Text, "\r\n"))
}

func (g *grep) readsStdin() bool {
	return slices.ContainsFunc(g.operands, func(op walker.Operand) bool { return op.Path == walker.Stdin })
}

// explainNothing looks for the usual reasons why a search finds nothing.
func (g *grep) explainNothing(ctx context.Context) {
	opts := g.walk
	if !g.req.NoIndex {
		defer index.Attach(&opts, index.Search{}).Close()
	}
	g.result.Ignored = g.ignoredPaths(ctx, g.operands, opts)
	pattern := strings.Join(g.patterns, " ")
	isRegex := !g.req.Fixed && g.result.Literal == "" && !g.req.Invert && regexp.QuoteMeta(pattern) != pattern
	g.result.Alternation = !g.req.Fixed && !g.req.Invert && strings.Contains(pattern, `\|`)
	if !isRegex || g.readsStdin() || !g.streams("grep") { // a count would tell of lines that no hook has seen
		return
	}
	literal := g.again()
	literal.matching.Fixed = true
	var err error
	if literal.search.Pattern, err = matcher.Compile(g.patterns, literal.matching); err != nil {
		return
	}
	literal.search.CountOnly, literal.scene.Multiline = true, false
	count := &ranking{grep: literal, need: 1}
	if literal.each(ctx, count.newSink, count.emit) == nil {
		g.result.AsText = count.total
	}
}
