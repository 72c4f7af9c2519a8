package printer

import (
	"encoding/base64"
	"fmt"
	"strconv"
	"time"
	"unicode/utf8"

	"adze/internal/engine/search"
)

// JSONFormat prints ripgrep's JSON Lines, byte for byte. They are appended piece by piece:
// an editor may ask for a million of them, and encoding/json escapes differently.
func JSONFormat(numbers bool) Format {
	return Format{
		Numbers: numbers, Spans: true, Stats: AppendSummary,
		NewPrinter: func(Drain) Printer { return &JSON{numbers: numbers} },
	}
}

// JSON prints JSON Lines.
type JSON struct {
	numbers        bool
	path           []byte // as JSON
	printed, total int64  // bytes, for this file and for all
}

// Printed returns how many bytes all its files took.
func (p *JSON) Printed() int64 { return p.total }

func (p *JSON) begin(out []byte, f *File) []byte {
	p.path = appendData(append(p.path[:0], `{"path":`...), []byte(f.Dir+f.Name))
	p.printed = 0
	return append(append(append(out, `{"type":"begin","data":`...), p.path...), "}}\n"...)
}

func (p *JSON) Line(out []byte, f *File, l *search.Line) []byte {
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
	if l.Function {
		out = append(out, `,"function":true`...)
	}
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

func (p *JSON) End(out []byte, f *File) []byte {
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

// AppendSummary appends the last of the JSON Lines.
func AppendSummary(out []byte, s *Stats) []byte {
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
