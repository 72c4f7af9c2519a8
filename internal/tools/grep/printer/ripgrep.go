package printer

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"adze/internal/base/fault"
	"adze/internal/engine/search"
	"adze/internal/tool"
)

// settings are ripgrep's output flags, settled for one search.
type settings struct {
	Layout
	mode                 Mode
	replaces, quotePaths bool

	number, column, heading, filename bool
	multiline                         bool
	bare                              bool // a line is printed as it is, behind its path and number at most
	bareSpans                         bool // likewise each match, or the line after a replacement

	terminator              byte
	crlf                    bool
	lineEnd                 string
	gap, matchSep, otherSep string // gap has its line end, or is empty

	palette
	links *linkFormat // nil for none
}

// NewFormat returns the format in which ripgrep would print a search.
func NewFormat(opts Options) (Format, error) {
	s := &settings{Layout: opts.Layout, mode: opts.Mode, replaces: opts.Replaces, multiline: opts.Multiline, quotePaths: opts.QuotePaths}
	if len(s.PathSeparator) > 1 {
		return Format{}, fault.New(fault.Invalid, "a path separator must be one byte, and %q is %d", s.PathSeparator, len(s.PathSeparator))
	}
	s.column = or(s.Column, s.Vimgrep)
	s.number = or(s.LineNumber, opts.Display.Terminal && !opts.OnlyStdin || s.column || s.Vimgrep)
	s.heading = or(s.Heading, opts.Display.Terminal) && !s.Vimgrep
	s.filename = or(s.WithFilename, s.Vimgrep || !opts.OneFile)
	s.setSeparators(&opts)
	if err := s.setColors(&opts); err != nil {
		return Format{}, err
	}
	spans := s.match != "" || s.column || s.replaces || s.Vimgrep || s.OnlyMatching
	undressed := !s.colored && !s.multiline && !s.ByteOffset && !s.Trim && s.MaxColumns == 0
	s.bare = undressed && !spans
	s.bareSpans = undressed && spans && s.match == "" && s.links == nil && !s.column && !s.Vimgrep
	format := Format{
		BareList: s.mode == ModeFiles && !s.colored && s.links == nil && !s.Null && s.PathSeparator == "" && !s.quotePaths,
		Numbers:  s.number, Spans: spans, Stats: appendStats,
		NewPrinter: func(drain Drain) Printer { return &standard{settings: s, drain: drain} },
	}
	if s.colored {
		format.Unseen = escapeBytes
	}
	if s.heading {
		format.Separator = []byte(s.lineEnd)
	} else if opts.Context && s.gap != "" {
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

func (s *settings) setSeparators(opts *Options) {
	switch {
	case opts.NullData:
		s.terminator, s.lineEnd = 0, "\x00"
	case opts.CRLF:
		s.terminator, s.lineEnd, s.crlf = '\n', "\r\n", true
	default:
		s.terminator, s.lineEnd = '\n', "\n"
	}
	s.matchSep, s.otherSep = or(s.FieldMatchSeparator, ":"), or(s.FieldContextSeparator, "-")
	if !s.NoContextSeparator {
		s.gap = or(s.ContextSeparator, "--") + s.lineEnd
	}
}

// A standard printer prints one file after another.
type standard struct {
	*settings
	drain  Drain
	path   []byte // of the file, with its colours
	link   string // its path in a hyperlink, or empty
	prefix []byte // what stands before the number of each matching line in the bare form
}

func (p *standard) begin(f *File) {
	p.path = p.appendPath(p.path[:0], f)
	if p.links != nil {
		p.link = p.links.encode(f.Dir + f.Name)
	}
}

func (p *standard) appendPath(out []byte, f *File) []byte {
	if p.quotePaths {
		return append(out, tool.OneLine(f.Dir+f.Name)...)
	}
	if !p.colored && p.PathSeparator == "" {
		return append(append(out, f.Dir...), f.Name...)
	}
	path := strings.ReplaceAll(f.Dir+f.Name, "/", cmp.Or(p.PathSeparator, "/"))
	return append(append(append(out, p.pathColor...), path...), p.reset...)
}

// linkedPath appends the file's path, and then end, or a NUL under --null.
func (p *standard) linkedPath(out []byte, end string) []byte {
	out = p.endLink(append(p.startLink(out, 0, 0), p.path...))
	if p.Null {
		return append(out, 0)
	}
	return append(out, end...)
}

func (p *standard) Line(out []byte, f *File, l *search.Line) []byte {
	if f.Fresh {
		p.begin(f)
		if p.heading && p.filename {
			out = p.linkedPath(out, p.lineEnd)
		}
		p.prefix = p.prefix[:0]
		if (p.bare || p.bareSpans) && p.filename && !p.heading {
			p.prefix = p.linkedPath(p.prefix, p.matchSep)
		}
	}
	if l.Gap {
		out = append(out, p.gap...)
	}
	switch {
	case p.bare && !l.Context:
		return p.bareLine(out, l, l.Text)
	case p.bareSpans && !l.Context && len(l.Spans) > 0:
		return p.bareMatches(out, l)
	}
	return p.dressedLine(out, l)
}

// bareMatches is dressedLine under -o or -r alone.
func (p *standard) bareMatches(out []byte, l *search.Line) []byte {
	text, spans := l.Text, l.Spans
	if p.replaces {
		text, spans = l.Replaced, l.ReplacedSpans
	}
	if !p.OnlyMatching {
		return p.bareLine(out, l, text)
	}
	const drainEvery = 256 // matches, which are no longer than their line
	alone := len(p.prefix) == 0 && !p.number && !p.crlf && !p.replaces
	for i, more := 0, true; more && i < len(spans); i++ {
		match := text[spans[i].Start:spans[i].End]
		if alone {
			out = append(append(out, match...), p.terminator)
		} else {
			out = p.bareLine(out, l, match)
		}
		if i%drainEvery == drainEvery-1 {
			out, more = p.drain(out)
		}
	}
	return out
}

func (p *standard) bareLine(out []byte, l *search.Line, text []byte) []byte {
	out = append(out, p.prefix...)
	if p.number {
		out = append(strconv.AppendInt(out, l.Number, 10), p.matchSep...)
	}
	return p.terminated(out, text)
}

func (p *standard) terminated(out, text []byte) []byte {
	out = append(out, text...)
	switch {
	case len(text) > 0 && text[len(text)-1] == p.terminator:
		return out
	case p.crlf:
		return append(out, "\r\n"...)
	}
	return append(out, p.terminator)
}

// prelude appends the fields before a line's text. A column of 0 is none.
func (p *standard) prelude(out []byte, l *search.Line, number int64, column int, offset int64) []byte {
	separator, pending := p.matchSep, ""
	if l.Function {
		separator = "="
	} else if l.Context {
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

func (p *standard) End(out []byte, f *File) []byte {
	if p.mode == ModeLines && (f.Binary < 0 || f.Hits == 0) {
		return out
	}
	p.begin(f)
	switch p.mode {
	case ModeLines:
		return p.binaryNotice(out, f)
	case ModeFiles:
		return p.linkedPath(out, "\n")
	case ModeWithMatches, ModeWithoutMatch:
		return p.linkedPath(out, p.lineEnd)
	}
	if p.filename {
		out = p.linkedPath(out, ":")
	}
	return append(strconv.AppendInt(out, f.Count, 10), p.lineEnd...)
}

func (p *standard) binaryNotice(out []byte, f *File) []byte {
	if p.filename {
		out = append(p.endLink(append(p.startLink(out, 0, 0), p.path...)), ": "...)
	}
	what := "binary file matches"
	if f.Abandoned {
		what = "WARNING: stopped searching binary file after match"
	}
	return fmt.Appendf(out, "%s (found \"\\0\" byte around offset %d)\n", what, f.Binary)
}

func appendStats(out []byte, s *Stats) []byte {
	return fmt.Appendf(out, "\n%d matches\n%d matched lines\n%d files contained matches\n%d files searched\n"+
		"%d bytes printed\n%d bytes searched\n%.6f seconds spent searching\n%.6f seconds total\n",
		s.Matches, s.Lines, s.WithMatch, s.Searches, s.BytesPrinted, s.BytesSearched, s.Searching.Seconds(), s.Total.Seconds())
}
