// Package search turns a file into its matching lines and their context, in order.
//
// A scanner looks for hits in a whole buffer, and finds line ends and numbers only
// around them. A reporter takes the hits in order, adds context, and feeds the sink.
// A file of ordinary size passes through one reused buffer; a big one is mapped and
// scanned in pieces on all cores.
package search

import (
	"context"
	"io"
	"math"

	"golang.org/x/text/encoding"

	"adze/internal/base/transcode"
	"adze/matcher"
)

// Options say what is searched for, and how much is wanted of it.
type Options struct {
	Pattern    *matcher.Pattern
	Clauses    []Clause // if there are any, a line matches only if one of them holds too; not for a Pattern that spans lines
	Terminator byte     // of a line
	CRLF       bool
	Invert     bool

	Before, After  int
	Passthru       bool
	MaxCount       int64 // hits in a file; 0 is no limit
	StopOnNonmatch bool

	CountOnly   bool    // the sink gets no lines
	Numbers     bool    // fill in Line.Number
	Spans       bool    // fill in Line.Spans and Outcome.Matches
	MatchPerHit bool    // a hit without spans, as for an empty match at the very end, counts as one match
	Replacement *string // fill in Line.Replaced; needs Spans

	Encoding   encoding.Encoding // of files without a byte-order mark; nil is to leave them be
	IgnoreMark bool              // a byte-order mark is text like any other

	HideBinary bool // under Convert, stop at the first hit after a NUL, and do not show it
	Thorough   bool // Outcome.Binary and Outcome.Bytes are wanted of files without a hit too
	Threads    int
}

// Binary says what a NUL byte does to a search.
type Binary uint8

// The choices.
const (
	AsText  Binary = iota // nothing
	Quit                  // it ends the search, and the lines read with it are not searched
	Convert               // it is noted, and ends a line
)

// A Source is a file to search.
type Source struct {
	Reader io.Reader
	Binary Binary

	// MmapBinaryCheck looks for a NUL only at the start of the file and in the lines that are
	// shown, and converts none, as ripgrep does in a file that it maps.
	MmapBinaryCheck bool
	Live            bool // a read may wait, as on a pipe
}

// A Span is a match's place in a line's text.
type Span struct{ Start, End int }

// A Line is a hit or a line of context. Under a multi-line pattern a hit may be
// several lines. It is valid only during the call that gives it.
type Line struct {
	Text    []byte // with its terminator, if it has one
	Number  int64
	Offset  int64
	Context bool
	Gap     bool // lines were left out since the last one, and context was asked for
	Spans   []Span

	Function bool // it is context that names the function of the hits after it; set by callers that know of functions

	Replaced      []byte // Text after Options.Replacement, where there are spans
	ReplacedSpans []Span
}

// A Verdict is a sink's wish for the rest of a file.
type Verdict uint8

// The verdicts.
const (
	More      Verdict = iota
	CountRest         // the hits are still counted
	Stop
)

// A Sink takes the lines of one file at a time. Calls may come from different goroutines, but never at once.
type Sink interface {
	Line(*Line) Verdict
	Pause() bool // the search is about to wait for input; false ends it
}

// An Outcome sums up a file's search.
type Outcome struct {
	Hits    int64
	Lines   int64 // in the hits
	Matches int64
	Bytes   int64 // that were searched
	Binary  int64 // the offset of the first NUL seen, or -1
}

// A Searcher searches one file after another. It belongs to one goroutine.
type Searcher struct {
	opts *Options
	ctx  context.Context
	scan scanner
	reporter

	multiline  bool
	runMatches int // under a multi-line pattern, those kept for the hit that is not yet reported
	decoder    transcode.Reader
	buf        []byte
	whole      []byte // for files that a multi-line pattern needs all of, unless they are huge
}

// New returns a searcher that feeds sink, and gives up when ctx ends.
func New(ctx context.Context, opts *Options, sink Sink) *Searcher {
	s := &Searcher{opts: opts, ctx: ctx, scan: newScanner(ctx, opts), multiline: opts.Pattern.SpansLines()}
	s.reporter = reporter{spanFinder: s.scan.spanFinder, sink: sink, multiline: s.multiline}
	return s
}

// Search searches src. What the sink got before an error stands.
func (s *Searcher) Search(src Source) (Outcome, error) {
	s.progress = progress{Outcome: Outcome{Binary: -1}, binary: src.Binary, counting: s.CountOnly, number: 1}
	if s.Passthru {
		s.owed = math.MaxInt
	}
	s.scan.reset()
	err := guarded(func() error { return s.search(src) })
	failed := s.scan.err()
	if err == nil {
		err = failed
	}
	return s.Outcome, err
}

// window searches the whole lines buf[from:], and reports whether the search goes on.
func (s *Searcher) window(buf []byte, from int) bool {
	if s.countsAlone() {
		return s.add(s.scan.count(buf, from, s.room(math.MaxInt)), len(buf))
	}
	for from < len(buf) && !s.countsAlone() {
		from = s.scan.fill(buf, from, s.room(hitsAtOnce))
		if !s.report(buf, s.scan.hits, s.scan.spans, 0) {
			return false
		}
	}
	if from < len(buf) {
		return s.window(buf, from)
	}
	return s.reach(buf, len(buf))
}

// hitsAtOnce is few enough that the hits' text is still in the nearest cache when it is reported.
const hitsAtOnce = 128
