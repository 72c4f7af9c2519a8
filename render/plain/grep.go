package plain

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"adze/internal/base/fault"
	"adze/internal/engine/search"
	"adze/internal/ops"
)

// A grepStyle is ripgrep's output flags, settled for one search.
type grepStyle struct {
	ops.Layout
	mode     ops.GrepMode
	replaces bool

	number, column, heading, filename bool
	multiline                         bool
	bare                              bool // a line is printed as it is, behind its path and number at most
	bareList                          bool // only paths are printed, as they are, on a line each

	terminator              byte
	crlf                    bool
	lineEnd                 string
	gap, matchSep, otherSep string // gap has its line end, or is empty

	palette
	links *linkFormat // nil for none
}

// GrepFormat returns the format in which ripgrep would print a search.
func (p Printer) GrepFormat(req *ops.GrepRequest, scene ops.GrepScene) (ops.GrepFormat, error) {
	s := &grepStyle{Layout: req.Layout, mode: req.Mode, replaces: req.Replace != nil, multiline: scene.Multiline}
	if len(s.PathSeparator) > 1 {
		return ops.GrepFormat{}, fault.New(fault.Invalid, "a path separator must be one byte, and %q is %d", s.PathSeparator, len(s.PathSeparator))
	}
	s.column = or(s.Column, s.Vimgrep)
	s.number = or(s.LineNumber, p.Terminal && !scene.OnlyStdin || s.column || s.Vimgrep)
	s.heading = or(s.Heading, p.Terminal) && !s.Vimgrep
	s.filename = or(s.WithFilename, s.Vimgrep || !scene.OneFile)
	s.setSeparators(req)
	if err := s.setColors(p, scene); err != nil {
		return ops.GrepFormat{}, err
	}
	spans := s.match != "" || s.column || s.replaces || s.Vimgrep || s.OnlyMatching
	s.bare = !spans && !s.colored && !s.multiline && !s.ByteOffset && !s.Trim && s.MaxColumns == 0
	s.bareList = s.mode == ops.ModeFiles && !s.colored && s.links == nil && !s.Null && s.PathSeparator == ""
	format := ops.GrepFormat{
		Numbers: s.number, Spans: spans, Stats: appendStats,
		NewPrinter: func(drain ops.GrepDrain) ops.GrepPrinter { return &grepPrinter{grepStyle: s, drain: drain} },
	}
	if s.colored {
		format.Unseen = escapeBytes
	}
	if s.heading {
		format.Separator = []byte(s.lineEnd)
	} else if req.Before+req.After > 0 && s.gap != "" {
		format.Separator = []byte(s.gap)
	}
	return format, nil
}

func or[T any](chosen *T, usual T) T {
	if chosen != nil {
		return *chosen
	}
	return usual
}

func (s *grepStyle) setSeparators(req *ops.GrepRequest) {
	switch {
	case req.NullData:
		s.terminator, s.lineEnd = 0, "\x00"
	case req.CRLF:
		s.terminator, s.lineEnd, s.crlf = '\n', "\r\n", true
	default:
		s.terminator, s.lineEnd = '\n', "\n"
	}
	s.matchSep, s.otherSep = or(s.FieldMatchSeparator, ":"), or(s.FieldContextSeparator, "-")
	if !s.NoContextSeparator {
		s.gap = or(s.ContextSeparator, "--") + s.lineEnd
	}
}

// A grepPrinter prints one file after another.
type grepPrinter struct {
	*grepStyle
	drain  ops.GrepDrain
	path   []byte // of the file, with its colours
	link   string // its path in a hyperlink, or empty
	prefix []byte // what stands before the number of each matching line in the bare form
}

func (p *grepPrinter) begin(f *ops.GrepFile) {
	p.path = p.appendPath(p.path[:0], f)
	if p.links != nil {
		p.link = p.links.encode(f.Dir + f.Name)
	}
}

func (p *grepPrinter) appendPath(out []byte, f *ops.GrepFile) []byte {
	if !p.colored && p.PathSeparator == "" {
		return append(append(out, f.Dir...), f.Name...)
	}
	path := strings.ReplaceAll(f.Dir+f.Name, "/", cmp.Or(p.PathSeparator, "/"))
	return append(append(append(out, p.pathColor...), path...), p.reset...)
}

// linkedPath appends the file's path, and then end, or a NUL under --null.
func (p *grepPrinter) linkedPath(out []byte, end string) []byte {
	out = p.endLink(append(p.startLink(out, 0, 0), p.path...))
	if p.Null {
		return append(out, 0)
	}
	return append(out, end...)
}

func (p *grepPrinter) Line(out []byte, f *ops.GrepFile, l *search.Line) []byte {
	if f.Fresh {
		p.begin(f)
		if p.heading && p.filename {
			out = p.linkedPath(out, p.lineEnd)
		}
		p.prefix = p.prefix[:0]
		if p.bare && p.filename && !p.heading {
			p.prefix = p.linkedPath(p.prefix, p.matchSep)
		}
	}
	if l.Gap {
		out = append(out, p.gap...)
	}
	if !p.bare || l.Context {
		return p.dressedLine(out, l)
	}
	out = append(out, p.prefix...)
	if p.number {
		out = append(strconv.AppendInt(out, l.Number, 10), p.matchSep...)
	}
	return p.terminated(out, l.Text)
}

func (p *grepPrinter) terminated(out, text []byte) []byte {
	out = append(out, text...)
	if len(text) == 0 || text[len(text)-1] != p.terminator {
		out = append(out, p.lineEnd...)
	}
	return out
}

// prelude appends the fields before a line's text. A column of 0 is none.
func (p *grepPrinter) prelude(out []byte, l *search.Line, number int64, column int, offset int64) []byte {
	separator, pending := p.matchSep, ""
	if l.Context {
		separator = p.otherSep
	}
	if !p.number {
		number = 0
	}
	linked := p.filename && p.links != nil && (!p.heading || p.links.hasLine)
	if linked {
		out = p.startLink(out, number, column)
	}
	if p.filename && !p.heading {
		out, pending = append(out, p.path...), separator
		if p.Null {
			pending = "\x00"
		}
	}
	field := func(color string, n int64) {
		out = append(strconv.AppendInt(append(append(out, pending...), color...), n, 10), p.reset...)
		pending = separator
	}
	if p.number {
		field(p.lineColor, number)
	}
	if p.column && column > 0 {
		field(p.columnColor, int64(column))
	}
	if p.ByteOffset {
		field(p.columnColor, offset)
	}
	if linked {
		out = p.endLink(out)
	}
	return append(out, pending...)
}

func (p *grepPrinter) End(out []byte, f *ops.GrepFile) []byte {
	switch {
	case p.bareList:
		return append(append(append(out, f.Dir...), f.Name...), '\n')
	case p.mode == ops.ModeLines && (f.Binary < 0 || f.Hits == 0):
		return out
	}
	p.begin(f)
	switch p.mode {
	case ops.ModeLines:
		return p.binaryNotice(out, f)
	case ops.ModeFiles:
		return p.linkedPath(out, "\n")
	case ops.ModeWithMatches, ops.ModeWithoutMatch:
		return p.linkedPath(out, p.lineEnd)
	}
	if p.filename {
		out = p.linkedPath(out, ":")
	}
	return append(strconv.AppendInt(out, f.Count, 10), p.lineEnd...)
}

func (p *grepPrinter) binaryNotice(out []byte, f *ops.GrepFile) []byte {
	if p.filename {
		out = append(p.endLink(append(p.startLink(out, 0, 0), p.path...)), ": "...)
	}
	what := "binary file matches"
	if f.Abandoned {
		what = "WARNING: stopped searching binary file after match"
	}
	return fmt.Appendf(out, "%s (found \"\\0\" byte around offset %d)\n", what, f.Binary)
}

func appendStats(out []byte, s *ops.GrepStats) []byte {
	return fmt.Appendf(out, "\n%d matches\n%d matched lines\n%d files contained matches\n%d files searched\n"+
		"%d bytes printed\n%d bytes searched\n%.6f seconds spent searching\n%.6f seconds total\n",
		s.Matches, s.Lines, s.WithMatch, s.Searches, s.BytesPrinted, s.BytesSearched, s.Searching.Seconds(), s.Total.Seconds())
}

// GrepNotes returns what goes to stderr after a streamed search.
func GrepNotes(r *ops.GrepResult) []string {
	var notes []string
	if r.Literal != "" {
		notes = append(notes, "the pattern is not a valid regex, so it was searched as plain text")
	}
	if r.NextOffset > 0 {
		notes = append(notes, fmt.Sprintf("more results follow; use --offset %d for them, or --limit 0 for all", r.NextOffset))
	}
	return notes
}
