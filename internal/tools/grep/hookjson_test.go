package grep

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"adze/internal/engine/search"
	"adze/internal/tools/grep/printer"
)

// FuzzJSONLines wants any path and line to be valid JSON, and to come back from a hook as they went.
func FuzzJSONLines(f *testing.F) {
	f.Add("a/b.go", []byte("say \"hi\"\\\t\x00\x0b\x7f\u2028\r\n"), []byte("x"), uint8(4), uint8(8))
	f.Add("\xff\n", []byte("é\xe9"), []byte("\x80"), uint8(1), uint8(2))
	f.Fuzz(func(t *testing.T, path string, text, replacement []byte, from, to uint8) {
		end := min(int(to), len(text))
		start := min(int(from), end)
		line := search.Line{
			Text: text, Number: 3, Offset: 9, Spans: []search.Span{{Start: start, End: end}},
			Replaced: slices.Concat(text[:start], replacement, text[end:]), ReplacedSpans: []search.Span{{Start: start, End: start + len(replacement)}},
		}
		file := &record{File: printer.File{Name: path, Outcome: search.Outcome{Binary: -1}}, lines: []search.Line{line}}
		var back records
		data, err := json.Marshal(&records{files: []*record{file}})
		if err == nil {
			err = json.Unmarshal(data, &back)
		}
		if err != nil || len(back.files) != 1 || back.files[0].Name != path || back.files[0].Hits != 1 {
			t.Fatalf("%s came back as %+v, %v", data, back.files, err)
		}
		got := back.files[0].lines[0]
		if !bytes.Equal(got.Text, text) || !bytes.Equal(got.Replaced, line.Replaced) || got.Number != 3 || got.Offset != 9 ||
			!slices.Equal(got.Spans, line.Spans) || !slices.Equal(got.ReplacedSpans, line.ReplacedSpans) {
			t.Errorf("%+v came back as %+v", line, got)
		}
	})
}

// FuzzHookReply wants whatever a hook answers to be refused, or to have its matches in order and within their lines.
func FuzzHookReply(f *testing.F) {
	f.Add(`[{"type":"match","data":{"lines":{"text":"ab"},"submatches":[{"start":1,"end":9,"replacement":{"text":"x"}},{"start":-4,"end":0}]}}]`)
	f.Add(`[{"type":"end","data":{"binary_offset":3}},{"type":"summary"},{}]`)
	f.Fuzz(func(t *testing.T, reply string) {
		var records records
		if json.Unmarshal([]byte(reply), &records) != nil {
			t.Skip()
		}
		for _, file := range records.files {
			for _, l := range file.lines {
				at := 0
				for _, span := range l.Spans {
					if span.Start < at || span.End < span.Start || span.End > len(l.Text) {
						t.Fatalf("the spans %v do not fit %q", l.Spans, l.Text)
					}
					at = span.End
				}
			}
		}
	})
}
