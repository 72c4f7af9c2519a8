package printer

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"adze/internal/engine/search"
)

// sarifStart and sarifEnd enclose the results, so that those can be printed as they are found.
const (
	sarifStart = `{"$schema":"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json","version":"2.1.0",` +
		`"runs":[{"tool":{"driver":{"name":"adze","rules":[{"id":"pattern","shortDescription":{"text":"A line matches a pattern"}}]}},` +
		`"columnKind":"unicodeCodePoints","results":[`
	sarifEnd = "\n" + `],"invocations":[{"executionSuccessful":%t}]}]}` + "\n"
)

// sarifFormat prints a log in SARIF 2.1.0.
func sarifFormat(level string) Format {
	return Format{
		Numbers: true, Spans: true, Start: []byte(sarifStart), Separator: []byte(","),
		End:        func(complete bool) []byte { return fmt.Appendf(nil, sarifEnd, complete) },
		NewPrinter: func(Drain) Printer { return sarif{level} },
	}
}

type sarif struct{ level string }

type sarifText struct {
	Text string `json:"text"`
}

type sarifResult struct {
	RuleID    string          `json:"ruleId"`
	Level     string          `json:"level"`
	Message   sarifText       `json:"message"`
	Locations []sarifLocation `json:"locations"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region sarifRegion `json:"region"`
	} `json:"physicalLocation"`
}

type sarifRegion struct {
	StartLine   int64     `json:"startLine"`
	StartColumn int64     `json:"startColumn"`
	EndLine     int64     `json:"endLine"`
	EndColumn   int64     `json:"endColumn"`
	Snippet     sarifText `json:"snippet"`
}

// Line keeps the file's text out of the message, where brackets would make links and braces placeholders.
func (p sarif) Line(out []byte, f *File, l *search.Line) []byte {
	found := findingOf(f, l)
	var at sarifLocation
	at.Physical.Artifact.URI = uriOf(found.path)
	at.Physical.Region = sarifRegion{found.line, found.column, found.endLine, found.endColumn, sarifText{found.text}}
	message := "This line matches the pattern."
	if p.level == "error" {
		message = "This line matches a forbidden pattern."
	}
	result, _ := json.Marshal(sarifResult{"pattern", p.level, sarifText{message}, []sarifLocation{at}}) // strings and numbers cannot fail
	result = bytes.ReplaceAll(result, []byte("##["), []byte(`#\u0023[`))                                // in a job's log, that would start a command
	if !f.Fresh {
		out = append(out, ',')
	}
	return append(append(out, '\n'), result...)
}

func (sarif) End(out []byte, _ *File) []byte { return out }

func uriOf(path string) string {
	if filepath.IsAbs(path) {
		return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
	}
	return strings.ReplaceAll((&url.URL{Path: path}).EscapedPath(), ":", "%3A") // which would end a scheme
}
