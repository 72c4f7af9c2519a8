package ops

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strconv"
	"time"
	"unicode/utf8"

	"adze/internal/engine/search"
)

// jsonFormat prints ripgrep's JSON Lines, byte for byte. They are appended piece by piece:
// an editor may ask for a million of them, and encoding/json escapes differently.
func jsonFormat(numbers bool) GrepFormat {
	return GrepFormat{
		Numbers: numbers, Spans: true, Stats: appendSummary,
		NewPrinter: func(GrepDrain) GrepPrinter { return &jsonPrinter{numbers: numbers} },
	}
}

type jsonPrinter struct {
	numbers        bool
	path           []byte // as JSON
	printed, total int64  // bytes, for this file and for all
}

func (p *jsonPrinter) begin(out []byte, f *GrepFile) []byte {
	p.path = appendData(append(p.path[:0], `{"path":`...), []byte(f.Dir+f.Name))
	p.printed = 0
	return append(append(append(out, `{"type":"begin","data":`...), p.path...), "}}\n"...)
}

func (p *jsonPrinter) Line(out []byte, f *GrepFile, l *search.Line) []byte {
	start := len(out)
	if f.Fresh {
		out = p.begin(out, f)
	}
	if l.Context {
		out = append(out, `{"type":"context","data":`...)
	} else {
		out = append(out, `{"type":"match","data":`...)
	}
	out = appendData(append(append(out, p.path...), `,"lines":`...), l.Text)
	out = append(out, `,"line_number":`...)
	if p.numbers {
		out = strconv.AppendInt(out, l.Number, 10)
	} else {
		out = append(out, "null"...)
	}
	out = strconv.AppendInt(append(out, `,"absolute_offset":`...), l.Offset, 10)
	out = append(out, `,"submatches":[`...)
	for i, span := range l.Spans {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendData(append(out, `{"match":`...), l.Text[span.Start:span.End])
		if i < len(l.ReplacedSpans) {
			out = appendData(append(out, `,"replacement":`...), l.Replaced[l.ReplacedSpans[i].Start:l.ReplacedSpans[i].End])
		}
		out = strconv.AppendInt(append(out, `,"start":`...), int64(span.Start), 10)
		out = append(strconv.AppendInt(append(out, `,"end":`...), int64(span.End), 10), '}')
	}
	out = append(out, "]}}\n"...)
	p.printed += int64(len(out) - start)
	return out
}

func (p *jsonPrinter) End(out []byte, f *GrepFile) []byte {
	if f.Fresh {
		out = p.begin(out, f)
	}
	p.total += p.printed
	out = append(append(append(out, `{"type":"end","data":`...), p.path...), `,"binary_offset":`...)
	if f.Binary >= 0 {
		out = strconv.AppendInt(out, f.Binary, 10)
	} else {
		out = append(out, "null"...)
	}
	return fmt.Appendf(out, `,"stats":{"elapsed":{"secs":%d,"nanos":%d,"human":"%.6fs"},"searches":1,"searches_with_match":%d,`+
		`"bytes_searched":%d,"bytes_printed":%d,"matched_lines":%d,"matches":%d}}}`+"\n",
		f.Elapsed/time.Second, f.Elapsed%time.Second, f.Elapsed.Seconds(), min(f.Hits, 1), f.Bytes, p.printed, f.Lines, f.Matches)
}

func appendSummary(out []byte, s *GrepStats) []byte {
	duration := func(d time.Duration) string {
		return fmt.Sprintf(`{"human":"%.6fs","nanos":%d,"secs":%d}`, d.Seconds(), d%time.Second, d/time.Second)
	}
	return fmt.Appendf(out, `{"data":{"elapsed_total":%s,"stats":{"bytes_printed":%d,"bytes_searched":%d,"elapsed":%s,`+
		`"matched_lines":%d,"matches":%d,"searches":%d,"searches_with_match":%d}},"type":"summary"}`+"\n",
		duration(s.Total), s.BytesPrinted, s.BytesSearched, duration(s.Searching), s.Lines, s.Matches, s.Searches, s.WithMatch)
}

// appendData appends bytes as an object: with the key "text" if they are UTF-8, else with "bytes" in base64.
func appendData(out, data []byte) []byte {
	if !utf8.Valid(data) {
		return append(base64.StdEncoding.AppendEncode(append(out, `{"bytes":"`...), data), `"}`...)
	}
	out = append(out, `{"text":"`...)
	copied := 0
	for i, c := range data {
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		out, copied = append(append(out, data[copied:i]...), '\\'), i+1
		switch {
		case c >= ' ':
			out = append(out, c)
		case c >= '\b' && c <= '\r' && c != '\v':
			out = append(out, "btn?fr"[c-'\b'])
		default:
			out = fmt.Appendf(out, "u%04x", c)
		}
	}
	return append(append(out, data[copied:]...), `"}`...)
}

// grepRecords are a whole search. In JSON, as a hook sees them, they are the array of its JSON Lines.
type grepRecords struct {
	files []*grepRecord
	stats GrepStats
}

func (r *grepRecords) MarshalJSON() ([]byte, error) {
	p := &jsonPrinter{numbers: true}
	var out []byte
	for _, file := range r.files {
		f := file.GrepFile
		for i := range file.lines {
			f.Fresh = i == 0
			out = p.Line(out, &f, &file.lines[i])
		}
		f.Fresh = len(file.lines) == 0
		out = p.End(out, &f)
	}
	out = bytes.TrimSpace(appendSummary(out, &r.stats))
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
		Binary     *int64   `json:"binary_offset"`
		Submatches []struct {
			Replacement *jsonData `json:"replacement"`
			Start       int       `json:"start"`
			End         int       `json:"end"`
		} `json:"submatches"`
	} `json:"data"`
}

// UnmarshalJSON counts afresh, since a hook may have dropped or rewritten lines.
func (r *grepRecords) UnmarshalJSON(data []byte) error {
	var messages []jsonMessage
	if err := json.Unmarshal(data, &messages); err != nil {
		return err
	}
	var file *grepRecord
	for _, m := range messages {
		if m.Type == "summary" {
			continue
		}
		if path := string(m.Data.Path.bytes()); file == nil || m.Type == "begin" || path != file.Name {
			file = &grepRecord{GrepFile: GrepFile{Name: path, Outcome: search.Outcome{Binary: -1}}}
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

func (r *grepRecord) addMessage(m *jsonMessage) {
	l := search.Line{Text: m.Data.Lines.bytes(), Number: m.Data.Number, Offset: m.Data.Offset, Context: m.Type == "context"}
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
