package grep

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"adze/internal/base/fault"
	"adze/internal/base/textfile"
	"adze/internal/engine/search"
	"adze/internal/engine/structure"
	"adze/internal/tool"
	"adze/internal/tool/files"
)

// Structure holds the flags that need to know the structure of code.
type Structure struct {
	In              structure.Region `json:"in,omitempty"`
	ShowFunction    bool             `json:"show-function,omitempty"`
	FunctionContext bool             `json:"function-context,omitempty"`
}

// hasContext reports whether lines around the hits are asked for, so that gaps are marked.
func (r *Request) hasContext() bool { return r.Before+r.After > 0 || r.FunctionContext }

// showsFunctions reports whether the lines of functions are to be printed.
func (r *Request) showsFunctions() bool {
	return (r.ShowFunction || r.FunctionContext) && r.Mode.ShowsLines() && !r.Quiet && !r.OnlyMatching
}

func (r *Request) checkStructure() error {
	if err := r.In.Validate(); err != nil {
		return fault.New(fault.Invalid, "%w", err)
	}
	if r.NullData && (r.In != "" || r.showsFunctions()) {
		return fault.New(fault.Invalid, "code is made of lines, so its structure cannot be combined with --null-data")
	}
	return nil
}

// A codeSearcher searches a file with a knowledge of its structure. It reads the file whole and collects its hits.
// Only if there are any does it lex the file, drop the hits outside the wanted region, and add the context.
type codeSearcher struct {
	*worker
	collector *search.Searcher // feeds Line
	probe     *search.Searcher // tells whether a file has a hit

	content bytes.Buffer
	text    []byte // content, decoded
	hits    []search.Line
	unknown []string // the files that match, and have no structure
}

// newCodeSearcher returns nil if the request needs none.
func (w *worker) newCodeSearcher() *codeSearcher {
	if w.req.In == "" && !w.req.showsFunctions() {
		return nil
	}
	c := &codeSearcher{worker: w}
	probe := w.search
	probe.CountOnly, probe.Spans, probe.MaxCount = true, false, 1
	c.probe = search.New(w.ctx, &probe, c)

	all := w.search
	all.Before, all.After, all.Passthru, all.MaxCount = 0, 0, false, 0
	all.CountOnly, all.Numbers, all.Spans = false, true, true
	all.Encoding, all.IgnoreMark = nil, true
	all.Invert = all.Invert && w.req.In == "" // else the hits are inverted once they are filtered
	c.collector = search.New(w.ctx, &all, c)
	return c
}

func (c *codeSearcher) Pause() bool { return true }

// Line collects a hit.
func (c *codeSearcher) Line(l *search.Line) search.Verdict {
	c.hits = append(c.hits, search.Line{
		Text: c.text[l.Offset:][:len(l.Text)], Number: l.Number, Offset: l.Offset, Spans: slices.Clone(l.Spans),
		Replaced: bytes.Clone(l.Replaced), ReplacedSpans: slices.Clone(l.ReplacedSpans),
	})
	return search.More
}

// Search stands in for the worker's own searcher.
func (c *codeSearcher) Search(src search.Source) (search.Outcome, error) {
	none := search.Outcome{Binary: -1}
	if src.Live || !structure.MayKnow(c.entry.Name) {
		return c.searchUnknown(src)
	}
	if err := structure.ReadSource(&c.content, c.entry.Name, src.Reader); err != nil {
		return none, err
	}
	c.text = c.decoded()
	lang := structure.Detect(c.entry.Name, c.text)
	if lang == nil || c.content.Len() > structure.MaxSize || src.Binary != search.AsText && bytes.IndexByte(c.text, 0) >= 0 {
		src.Reader = io.MultiReader(&c.content, src.Reader)
		return c.searchUnknown(src)
	}

	c.hits = c.hits[:0]
	if _, err := c.collector.Search(search.Source{Reader: bytes.NewReader(c.text)}); err != nil {
		return none, err
	}
	if c.req.In != "" {
		c.keepToRegion(lang)
	}
	if most := c.search.MaxCount; most > 0 {
		c.hits = c.hits[:min(int64(len(c.hits)), most)]
	}
	outcome := search.Outcome{Binary: -1, Hits: int64(len(c.hits)), Bytes: int64(len(c.text))}
	for i := range c.hits {
		outcome.Lines += lastLineOf(&c.hits[i]) - c.hits[i].Number + 1
		outcome.Matches += int64(len(c.hits[i].Spans))
	}
	if !c.search.CountOnly && (len(c.hits) > 0 || c.req.Passthru) {
		c.report(lang)
	}
	return outcome, nil
}

// decoded returns the content as the search engine would see it.
func (c *codeSearcher) decoded() []byte {
	content := c.content.Bytes()
	switch {
	case c.search.IgnoreMark:
		return content
	case c.search.Encoding != nil && textfile.MarkOf(content) == "":
		if text, err := c.search.Encoding.NewDecoder().Bytes(content); err == nil {
			return text
		}
	}
	text, _ := textfile.Decode(content)
	return text
}

// searchUnknown searches a file that has no structure, and so no functions and no regions.
func (c *codeSearcher) searchUnknown(src search.Source) (search.Outcome, error) {
	searcher := c.searcher
	if c.req.In != "" {
		searcher = c.probe
	}
	outcome, err := searcher.Search(src)
	if outcome.Hits > 0 && (outcome.Binary < 0 || c.req.In != "") {
		c.unknown = append(c.unknown, c.entry.Path())
	}
	if c.req.In != "" {
		outcome = search.Outcome{Binary: -1, Bytes: outcome.Bytes}
	}
	return outcome, err
}

func (c *codeSearcher) keepToRegion(lang *structure.Language) {
	if len(c.hits) > 0 {
		mask := lang.Mask(c.text, c.req.In)
		kept := c.hits[:0]
		for _, hit := range c.hits {
			if hit = maskedHit(hit, mask); len(hit.Spans) > 0 {
				kept = append(kept, hit)
			}
		}
		c.hits = kept
	}
	if c.req.Invert {
		c.hits = otherLines(c.text, c.hits)
	}
}

// maskedHit returns a hit with only the matches that the mask holds, and only their replacements.
func maskedHit(hit search.Line, mask structure.Mask) search.Line {
	kept := search.Line{Text: hit.Text, Number: hit.Number, Offset: hit.Offset}
	copied := 0
	for i, span := range hit.Spans {
		if !mask.Holds(int(hit.Offset)+span.Start, int(hit.Offset)+span.End) {
			continue
		}
		kept.Spans = append(kept.Spans, span)
		if i < len(hit.ReplacedSpans) {
			kept.Replaced = append(kept.Replaced, hit.Text[copied:span.Start]...)
			start := len(kept.Replaced)
			kept.Replaced = append(kept.Replaced, hit.Replaced[hit.ReplacedSpans[i].Start:hit.ReplacedSpans[i].End]...)
			kept.ReplacedSpans = append(kept.ReplacedSpans, search.Span{Start: start, End: len(kept.Replaced)})
			copied = span.End
		}
	}
	if kept.ReplacedSpans != nil {
		kept.Replaced = append(kept.Replaced, hit.Text[copied:]...)
	}
	return kept
}

// otherLines returns the lines of text that are in none of the hits.
func otherLines(text []byte, hits []search.Line) []search.Line {
	var others []search.Line
	var offset, number int64
	for line := range bytes.Lines(text) {
		number++
		if len(hits) > 0 && hits[0].Offset+int64(len(hits[0].Text)) <= offset {
			hits = hits[1:]
		}
		if len(hits) == 0 || offset < hits[0].Offset {
			others = append(others, search.Line{Text: line, Number: number, Offset: offset})
		}
		offset += int64(len(line))
	}
	return others
}

func lastLineOf(l *search.Line) int64 {
	return l.Number + int64(bytes.Count(bytes.TrimSuffix(l.Text, []byte("\n")), []byte("\n")))
}

// An Unstructured is the files that match but have no structure, where some was asked for.
type Unstructured struct {
	Any     bool
	Files   files.Sample // empty if a hook might not let them be named
	LeftOut bool
}

func (g *run) unstructured() Unstructured {
	var paths []string
	for _, w := range g.workers {
		if w.code != nil {
			paths = append(paths, w.code.unknown...)
		}
	}
	u := Unstructured{Any: paths != nil, LeftOut: g.req.In != ""}
	if !g.env.Withheld {
		slices.SortFunc(paths, files.ComparePaths)
		for _, path := range paths {
			u.Files.Add(tool.OneLine(path))
		}
	}
	return u
}

func (u Unstructured) notes() []string {
	if !u.Any {
		return nil
	}
	note := "Files in a language whose structure is not known have no symbols, so no functions are shown"
	if u.LeftOut {
		note = "Files in a language whose structure is not known have no symbols, comments or strings, so their matches are left out"
	}
	return []string{strings.TrimSuffix(note+": "+u.Files.String(), ": ") + "."}
}
