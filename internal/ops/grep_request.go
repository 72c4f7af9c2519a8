package ops

import (
	"io"
	"os"
	"time"

	"adze/internal/base/config"
	"adze/internal/engine/search"
)

// GrepRequest holds ripgrep's flags and adze's additions to them.
type GrepRequest struct {
	Path Strings `json:"path,omitempty"`
	Matching
	Selection
	Reading
	Layout
	Range

	Mode     GrepMode        `json:"-"` // see grepArgs
	Quiet    bool            `json:"quiet,omitempty"`
	Invert   bool            `json:"invert-match,omitempty"`
	MaxCount *int64          `json:"max-count,omitempty"`
	Before   int             `json:"before-context,omitempty"`
	After    int             `json:"after-context,omitempty"`
	Passthru bool            `json:"passthru,omitempty"`
	Replace  *string         `json:"replace,omitempty"`
	Sort     string          `json:"sort,omitempty"`
	Sortr    string          `json:"sortr,omitempty"`
	Timeout  config.Duration `json:"timeout,omitempty"`
	Forbid   bool            `json:"forbid,omitempty"`

	StopOnNonmatch   bool `json:"stop-on-nonmatch,omitempty"`
	IncludeZero      bool `json:"include-zero,omitempty"`
	Stats            bool `json:"stats,omitempty"`
	Debug            bool `json:"debug,omitempty"`
	NoMessages       bool `json:"no-messages,omitempty"`
	NoIgnoreMessages bool `json:"no-ignore-messages,omitempty"`

	// SkipLines drops the matching lines that also match this pattern. It is for tools, and no flag sets it.
	SkipLines string `json:"exclude-pattern,omitempty"`
}

// A GrepMode is what is told of each file. Each is named for its flag.
type GrepMode string

// The modes.
const (
	ModeLines        GrepMode = ""
	ModeJSON         GrepMode = "json"
	ModeCount        GrepMode = "count"
	ModeCountMatches GrepMode = "count-matches"
	ModeWithMatches  GrepMode = "files-with-matches"
	ModeWithoutMatch GrepMode = "files-without-match"
	ModeFiles        GrepMode = "files"
)

// ShowsLines reports whether the mode prints the lines themselves.
func (m GrepMode) ShowsLines() bool { return m == ModeLines || m == ModeJSON }

// Matching holds the patterns, and the flags that say how they are read.
type Matching struct {
	Pattern Strings  `json:"pattern,omitempty"`
	File    []string `json:"file,omitempty"`

	IgnoreCase bool   `json:"ignore-case,omitempty"`
	SmartCase  bool   `json:"smart-case,omitempty"`
	Fixed      bool   `json:"fixed-strings,omitempty"`
	Word       bool   `json:"word-regexp,omitempty"`
	WholeLine  bool   `json:"line-regexp,omitempty"`
	Multiline  bool   `json:"multiline,omitempty"`
	DotAll     bool   `json:"multiline-dotall,omitempty"`
	CRLF       bool   `json:"crlf,omitempty"`
	NullData   bool   `json:"null-data,omitempty"`
	NoUnicode  bool   `json:"no-unicode,omitempty"`
	Engine     string `json:"engine,omitempty"` // default, pcre2 or auto; empty is the style's

	RegexSizeLimit int64 `json:"regex-size-limit,omitempty"`
	DFASizeLimit   int64 `json:"dfa-size-limit,omitempty"`
}

// Reading holds the flags that say how a file becomes text.
type Reading struct {
	Text      bool     `json:"text,omitempty"`
	Binary    bool     `json:"binary,omitempty"`
	Encoding  string   `json:"encoding,omitempty"`
	Mmap      *bool    `json:"mmap,omitempty"`
	SearchZip bool     `json:"search-zip,omitempty"`
	Pre       string   `json:"pre,omitempty"`
	PreGlob   []string `json:"pre-glob,omitempty"`
}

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

// GrepView is what a caller gives Grep beside the request.
type GrepView struct {
	Agent *AgentSight // nil in the plain style
	Stdin *os.File    // nil where "-" must not be read

	// These serve all output but an agent style's page, which is in the result.
	Out      io.Writer
	Terminal bool // Out is one
	Warn     func(error)
	Format   func(*GrepRequest, GrepScene) (GrepFormat, error)
}

// A GrepScene is what a format depends on beside the flags.
type GrepScene struct {
	OneFile   bool // the only operand is not a folder
	OnlyStdin bool
	Multiline bool // a match can span lines
	Hostname  func() string
	RealPath  func(shown string) string // empty if there is none
}

// A GrepFormat is a way to print results, and what it needs to know of each line.
type GrepFormat struct {
	NewPrinter     func(GrepDrain) GrepPrinter
	Separator      []byte // between the lines of two files
	Numbers, Spans bool
	Stats          func([]byte, *GrepStats) []byte
	Unseen         func([]byte) int // counts the bytes of escape sequences, which Stats leaves out; may be nil
}

// A GrepPrinter appends the words for one file after another. Each worker has its own.
type GrepPrinter interface {
	Line(out []byte, f *GrepFile, l *search.Line) []byte
	End(out []byte, f *GrepFile) []byte
}

// A GrepDrain is called between the parts of a line's output, which under --vimgrep repeat the line for each match.
// It may take what out holds. It returns the buffer to go on with, and whether more is wanted.
type GrepDrain func(out []byte) ([]byte, bool)

// A GrepFile is a file that is being printed.
type GrepFile struct {
	Dir, Name string // together, its path
	Fresh     bool   // none of its lines has been printed

	// These are set for End.
	search.Outcome
	Abandoned bool  // the search stopped at a NUL
	Count     int64 // what a count prints
	Elapsed   time.Duration
}

// GrepStats sums up the work of a search.
type GrepStats struct {
	Searches, WithMatch         int64
	Lines, Matches              int64
	BytesSearched, BytesPrinted int64
	Searching, Total            time.Duration
}

func (s *GrepStats) add(t *GrepStats) {
	s.Searches += t.Searches
	s.WithMatch += t.WithMatch
	s.Lines += t.Lines
	s.Matches += t.Matches
	s.BytesSearched += t.BytesSearched
	s.BytesPrinted += t.BytesPrinted
	s.Searching += t.Searching
}

func (f *GrepFile) stats() *GrepStats {
	return &GrepStats{
		Searches: 1, WithMatch: min(f.Hits, 1), Lines: f.Lines, Matches: f.Matches,
		BytesSearched: f.Bytes, Searching: f.Elapsed,
	}
}

// GrepResult is what is left to say once Grep has printed what it streams.
type GrepResult struct {
	Matched bool
	Failed  bool // something was not searched, and an error has said so
	Forbid  bool

	NextOffset int       // of a stream that --limit cut
	Page       *GrepPage // nil if the results were streamed
	GrepNotes
}

// GrepNotes are the facts behind an agent style's notes.
type GrepNotes struct {
	Literal     string // why the pattern was searched as plain text
	Alternation bool   // it found nothing, and holds \|
	AsText      int    // it found nothing, but this many lines hold it as plain text
	NoFile      bool   // the filters left no file to search
	Ignored     Sample
	Binary      Sample // files that match and are not shown
	Troubles
}

// A GrepPage is the part of a search that an agent style shows. It counts matching lines.
type GrepPage struct {
	Pattern    string
	Files      []PageFile
	TotalFiles int
	ContextCut bool // the byte cap fell in the context of the last hit
	Page
}

// A PageFile is a file's lines on a page.
type PageFile struct {
	Path  string
	Lines []PageLine
}

// A PageLine is trimmed, cut and valid UTF-8.
type PageLine struct {
	Number  int64
	Text    string
	Context bool
}
