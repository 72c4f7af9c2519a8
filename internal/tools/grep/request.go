package grep

import (
	"io"
	"os"

	"adze/internal/base/config"
	"adze/internal/tool"
	"adze/internal/tool/files"
	"adze/internal/tools/grep/printer"
)

// Request holds ripgrep's flags and adze's additions to them.
type Request struct {
	Path tool.Strings `json:"path,omitempty"`
	Matching
	Combining
	files.Selection
	Reading
	Structure
	printer.Layout
	tool.Range

	Mode     printer.Mode    `json:"-"` // see Args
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
	Format   string          `json:"format,omitempty"` // one of printer.ReportFormats; empty is the style's
	Forbid   bool            `json:"forbid,omitempty"`

	StopOnNonmatch   bool `json:"stop-on-nonmatch,omitempty"`
	IncludeZero      bool `json:"include-zero,omitempty"`
	Stats            bool `json:"stats,omitempty"`
	Debug            bool `json:"debug,omitempty"`
	NoMessages       bool `json:"no-messages,omitempty"`
	NoIgnoreMessages bool `json:"no-ignore-messages,omitempty"`

	// SkipLines drops the matching lines that also match this pattern. It is for tools, and no flag sets it.
	SkipLines string `json:"exclude-pattern,omitempty"`

	// KeepIndent spares a page's lines the trimming of their start. It too is for tools.
	KeepIndent bool `json:"-"`

	// Console is where a command's search reads and prints. Without one, the result is always a page.
	Console *Console `json:"-"`
}

// A Console is the streams of a command.
type Console struct {
	tool.Display
	Stdin *os.File
	Out   io.Writer
	Warn  func(error) // is told of what could not be searched, in order
}

// Matching holds the patterns, and the flags that say how they are read.
type Matching struct {
	Pattern tool.Strings `json:"pattern,omitempty"`
	File    []string     `json:"file,omitempty"`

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
