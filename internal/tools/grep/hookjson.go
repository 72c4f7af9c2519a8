package grep

import (
	"bytes"
	"encoding/json"
	"fmt"

	"adze/internal/engine/search"
	"adze/internal/tools/grep/printer"
)

// records are a whole search. In JSON, as a hook sees them, they are the array of its JSON Lines.
type records struct {
	files []*record
	stats printer.Stats
}

// MarshalJSON writes the records for a hook.
func (r *Result) MarshalJSON() ([]byte, error) { return r.records.MarshalJSON() }

// UnmarshalJSON takes a hook's records in their place.
func (r *Result) UnmarshalJSON(data []byte) error {
	r.records = new(records)
	return r.records.UnmarshalJSON(data)
}

func (r *records) MarshalJSON() ([]byte, error) {
	p := printer.JSONFormat(true).NewPrinter(nil)
	var out []byte
	for _, file := range r.files {
		f := file.File
		for i := range file.lines {
			f.Fresh = i == 0
			out = p.Line(out, &f, &file.lines[i])
		}
		f.Fresh = len(file.lines) == 0
		out = p.End(out, &f)
	}
	out = bytes.TrimSpace(printer.AppendSummary(out, &r.stats))
	return fmt.Appendf(nil, "[%s]", bytes.ReplaceAll(out, []byte{'\n'}, []byte{','})), nil
}

type jsonData struct {
	Text  string `json:"text"`
	Bytes []byte `json:"bytes"`
}

func (d jsonData) bytes() []byte { return append(d.Bytes, d.Text...) }

type jsonMessage struct {
	Type string `json:"type"`
	Data struct {
		Path       jsonData `json:"path"`
		Lines      jsonData `json:"lines"`
		Number     int64    `json:"line_number"`
		Offset     int64    `json:"absolute_offset"`
		Function   bool     `json:"function"`
		Binary     *int64   `json:"binary_offset"`
		Submatches []struct {
			Replacement *jsonData `json:"replacement"`
			Start       int       `json:"start"`
			End         int       `json:"end"`
		} `json:"submatches"`
	} `json:"data"`
}

// UnmarshalJSON counts afresh, since a hook may have dropped or rewritten lines.
func (r *records) UnmarshalJSON(data []byte) error {
	var messages []jsonMessage
	if err := json.Unmarshal(data, &messages); err != nil {
		return err
	}
	var file *record
	for _, m := range messages {
		if m.Type == "summary" {
			continue
		}
		if path := string(m.Data.Path.bytes()); file == nil || m.Type == "begin" || path != file.Name {
			file = &record{File: printer.File{Name: path, Outcome: search.Outcome{Binary: -1}}}
			r.files = append(r.files, file)
		}
		switch m.Type {
		case "begin":
		case "match", "context":
			file.addMessage(&m)
		case "end":
			if m.Data.Binary != nil {
				file.Binary = *m.Data.Binary
			}
		default:
			return fmt.Errorf("no JSON line of grep has the type %q", m.Type)
		}
	}
	return nil
}

func (r *record) addMessage(m *jsonMessage) {
	l := search.Line{Text: m.Data.Lines.bytes(), Number: m.Data.Number, Offset: m.Data.Offset, Context: m.Type == "context"}
	l.Function = l.Context && m.Data.Function
	copied := 0
	for _, sub := range m.Data.Submatches {
		start := min(max(sub.Start, copied), len(l.Text))
		end := min(max(sub.End, start), len(l.Text))
		l.Spans = append(l.Spans, search.Span{Start: start, End: end})
		if sub.Replacement != nil {
			l.Replaced = append(l.Replaced, l.Text[copied:start]...)
			at := len(l.Replaced)
			l.Replaced = append(l.Replaced, sub.Replacement.bytes()...)
			l.ReplacedSpans = append(l.ReplacedSpans, search.Span{Start: at, End: len(l.Replaced)})
		}
		copied = end
	}
	l.Replaced = append(l.Replaced, l.Text[copied:]...)
	r.lines = append(r.lines, l)
	if !l.Context {
		r.hits++
		r.Hits++
		r.Lines += int64(bytes.Count(bytes.TrimSuffix(l.Text, []byte{'\n'}), []byte{'\n'}) + 1)
		r.Matches += int64(len(l.Spans))
	}
}
