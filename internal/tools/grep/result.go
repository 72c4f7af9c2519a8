package grep

import (
	"adze/internal/tool"
	"adze/internal/tool/files"
)

// Result is what is left to say once the search has printed what it streams.
type Result struct {
	Matched bool
	Failed  bool // something was not searched, and an error has said so
	Forbid  bool

	NextOffset int   // of a stream that --limit cut
	Page       *Page // nil if the results were streamed
	Notes

	incomplete bool // the search ended early
	run        *run
	records    *records // for after hooks
	ranking    *ranking // for a page of lines
}

// Notes are the facts behind an agent style's notes.
type Notes struct {
	Literal             string // why the pattern was searched as plain text
	Alternation         bool   // it found nothing, and holds \|
	AsText              int    // it found nothing, but this many lines hold it as plain text
	Elsewhere           int    // it found nothing, but this many lines match outside the region
	Alike               Alike
	NoFile              bool // the filters left no file to search
	Ignored             files.Sample
	Binary              files.Sample // files that match and are not shown
	Links               files.Sample // that were not followed
	NearNames           []string     // it found nothing, but these occur
	Overview            Overview
	Unstructured        Unstructured
	NotUTF8, MaybeUTF16 files.Sample // it found nothing, and these may be why
	files.Troubles
}

// An Alike is a pattern for what only looks like the text that was not found, and how many lines it matches.
type Alike struct {
	Pattern string
	Lines   int
}

// A Page is the part of a search that an agent style shows: matching lines by file, which it counts,
// or else a list of what ripgrep would print, such as names or counts.
type Page struct {
	Pattern    string
	Files      []PageFile
	TotalFiles int
	IsList     bool
	List       []string
	Bare       bool // the list is for a script, so notes go beside it
	Gaps       bool // context is shown, so a gap between lines is marked
	ContextCut bool // the byte cap fell in the context of the last hit
	tool.Page
}

// A PageFile is a file's lines on a page.
type PageFile struct {
	Path  string
	Lines []PageLine
}

// A PageLine is cut, and valid UTF-8. It is trimmed, unless it stands among its neighbours.
type PageLine struct {
	Number   int64
	Text     string
	Context  bool
	Function bool // it is context that names the function of the hits after it
}
