package read

import (
	"adze/internal/engine/structure"
	"adze/internal/tool"
	"adze/internal/tools/outline"
)

// Result holds the files in the order asked for.
type Result struct {
	Files    []File `json:"files"`
	Numbered bool   `json:"numbered,omitempty"`
	Omitted  int    `json:"omitted,omitempty"` // files at the end for which the budget has no room
	Streamed bool   `json:"-"`

	Definitions []outline.Definition `json:"definitions,omitempty"` // of a symbol that has several; there are no Files if those do not fit
	Notes       []string             `json:"notes,omitempty"`

	env        *tool.Env
	sources    map[sourceKey]source
	showsPaths bool // the caller did not name the file
	toEnd      bool // the caller set no end to the lines
}

// A File is some lines of a text, an image or PDF, or the reason why there is neither.
type File struct {
	Path       string `json:"path"`
	Symbol     string `json:"symbol,omitempty"` // that the lines define
	Text       string `json:"text"`
	StartLine  int    `json:"start_line,omitempty"`
	EndLine    int    `json:"end_line,omitempty"`
	TotalLines int    `json:"total_lines,omitempty"` // 0 if they were not counted
	Truncated  bool   `json:"truncated"`             // more follows EndLine
	NextOffset int    `json:"next_offset,omitempty"`
	ByteLimit  int    `json:"byte_limit,omitempty"` // the cap on bytes, if that ended the text
	CutLines   []int  `json:"cut_lines,omitempty"`  // lines of which only the start is in Text
	Repeated   bool   `json:"repeated,omitempty"`   // the text is left out, because the session has it

	Notes []string `json:"notes,omitempty"` // on how the file was made readable

	MIME string `json:"mime_type,omitempty"`
	Data []byte `json:"data,omitempty"`

	Error *tool.Failure `json:"error,omitempty"`

	Spans []structure.Span `json:"-"` // from the start of the text on, if they were asked for

	symbols      []structure.Symbol // for an outline of the rest
	outlineBytes int

	column  int  // where the long lines start, if not at 1
	tail    bool // a cut keeps the last lines
	invalid bool // bytes that are not UTF-8 are shown
	strayCR bool // a CR is shown within a line
	partial bool // the lines are not all that the file holds there, so they never count as shown
}
