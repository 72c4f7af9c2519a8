package printer

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"adze/internal/engine/search"
)

// The formats that report matches to a CI system.
const (
	FormatGitHub = "github"
	FormatSARIF  = "sarif"
)

// ReportFormats returns their names.
func ReportFormats() []string { return []string{FormatGitHub, FormatSARIF} }

// ReportFormat returns the format of that name. Its findings are errors if they are forbidden, and else warnings.
func ReportFormat(name string, forbidden bool) Format {
	level := "warning"
	if forbidden {
		level = "error"
	}
	if name == FormatSARIF {
		return sarifFormat(level)
	}
	return Format{Numbers: true, Spans: true, NewPrinter: func(Drain) Printer { return gitHub{level} }}
}

// A finding is the first match of a line. Lines and characters are counted from 1, and the end is past the match.
type finding struct {
	path                             string
	line, column, endLine, endColumn int64
	text                             string // around the match
}

// maxFindingBytes keeps a minified line from filling the report.
const maxFindingBytes = 400

func findingOf(f *File, l *search.Line) finding {
	text := bytes.TrimRight(l.Text, "\r\n")
	match := search.Span{End: len(text)} // an inverted search has no spans
	if len(l.Spans) > 0 {
		match = search.Span{Start: min(l.Spans[0].Start, len(text)), End: min(l.Spans[0].End, len(text))}
	}
	place := func(offset int) (line, column int64) {
		before := text[:offset]
		return l.Number + int64(bytes.Count(before, []byte("\n"))), int64(utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])) + 1
	}
	found := finding{path: strings.TrimPrefix(f.Dir+f.Name, "./")}
	found.line, found.column = place(match.Start)
	found.endLine, found.endColumn = place(match.End)
	if len(text) > maxFindingBytes {
		text = text[max(match.Start-maxFindingBytes/4, 0):]
		text = text[:min(len(text), maxFindingBytes)]
	}
	found.text = strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' && r != '\n' {
			return ' '
		}
		return r
	}, string(text)))
	return found
}
