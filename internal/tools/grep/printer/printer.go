// Package printer prints a search as ripgrep does, byte for byte: in its standard form, or as JSON Lines.
// It also has the reports that CI systems read.
package printer

import (
	"time"

	"adze/internal/base/workspace"
	"adze/internal/engine/search"
	"adze/internal/tool"
)

// A Mode is what is told of each file. Each is named for its flag.
type Mode string

// The modes.
const (
	ModeLines        Mode = ""
	ModeJSON         Mode = "json"
	ModeCount        Mode = "count"
	ModeCountMatches Mode = "count-matches"
	ModeWithMatches  Mode = "files-with-matches"
	ModeWithoutMatch Mode = "files-without-match"
	ModeFiles        Mode = "files"
)

// ShowsLines reports whether the mode prints the lines themselves.
func (m Mode) ShowsLines() bool { return m == ModeLines || m == ModeJSON }

// Layout holds the flags that only a printer reads. A nil one depends on where the output goes.
type Layout struct {
	LineNumber   *bool `json:"line-number,omitempty"`
	Column       *bool `json:"column,omitempty"`
	Heading      *bool `json:"heading,omitempty"`
	WithFilename *bool `json:"with-filename,omitempty"`
	LineBuffered *bool `json:"line-buffered,omitempty"`

	ByteOffset   bool `json:"byte-offset,omitempty"`
	OnlyMatching bool `json:"only-matching,omitempty"`
	Vimgrep      bool `json:"vimgrep,omitempty"`
	Trim         bool `json:"trim,omitempty"`
	Null         bool `json:"null,omitempty"`
	MaxColumns   int  `json:"max-columns,omitempty"`
	Preview      bool `json:"max-columns-preview,omitempty"`

	Color           string   `json:"color,omitempty"`
	Colors          []string `json:"colors,omitempty"`
	HyperlinkFormat string   `json:"hyperlink-format,omitempty"`
	HostnameBin     string   `json:"hostname-bin,omitempty"`

	PathSeparator         string  `json:"path-separator,omitempty"`
	ContextSeparator      *string `json:"context-separator,omitempty"`
	NoContextSeparator    bool    `json:"no-context-separator,omitempty"`
	FieldMatchSeparator   *string `json:"field-match-separator,omitempty"`
	FieldContextSeparator *string `json:"field-context-separator,omitempty"`
}

// Options are all that a format depends on.
type Options struct {
	Layout
	Mode    Mode
	Display tool.Display

	Replaces, NullData, CRLF, Context bool // the flags of these names are given
	OneFile                           bool // the only operand is not a folder
	OnlyStdin                         bool
	Multiline                         bool // a match can span lines
	QuotePaths                        bool // one with a control character is quoted, so that it takes one line

	// These are for hyperlinks.
	Hostname  string
	Workspace *workspace.Workspace
}

// A Format is a way to print results, and what it needs to know of each line.
type Format struct {
	NewPrinter     func(Drain) Printer
	Separator      []byte                     // between the lines of two files
	Start          []byte                     // before all files
	End            func(complete bool) []byte // after them; may be nil
	Numbers, Spans bool
	BareList       bool // only paths are printed, as they are, on a line each
	Stats          func([]byte, *Stats) []byte
	Unseen         func([]byte) int // counts the bytes of escape sequences, which Stats leaves out; may be nil
}

// A Printer appends the words for one file after another. Each worker has its own.
type Printer interface {
	Line(out []byte, f *File, l *search.Line) []byte
	End(out []byte, f *File) []byte
}

// A Drain is called between the parts of a line's output, which under --vimgrep repeat the line for each match.
// It may take what out holds. It returns the buffer to go on with, and whether more is wanted.
type Drain func(out []byte) ([]byte, bool)

// A File is a file that is being printed.
type File struct {
	Dir, Name string // together, its path
	Fresh     bool   // none of its lines has been printed

	// These are set for End.
	search.Outcome
	Abandoned bool  // the search stopped at a NUL
	Count     int64 // what a count prints
	Elapsed   time.Duration
}

// Stats sums up the work of a search.
type Stats struct {
	Searches, WithMatch         int64
	Lines, Matches              int64
	BytesSearched, BytesPrinted int64
	Searching, Total            time.Duration
}

// Add adds the work of t.
func (s *Stats) Add(t *Stats) {
	s.Searches += t.Searches
	s.WithMatch += t.WithMatch
	s.Lines += t.Lines
	s.Matches += t.Matches
	s.BytesSearched += t.BytesSearched
	s.BytesPrinted += t.BytesPrinted
	s.Searching += t.Searching
}

// Stats returns the work of searching the file.
func (f *File) Stats() *Stats {
	return &Stats{
		Searches: 1, WithMatch: min(f.Hits, 1), Lines: f.Lines, Matches: f.Matches,
		BytesSearched: f.Bytes, Searching: f.Elapsed,
	}
}
