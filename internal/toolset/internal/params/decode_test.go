package params

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"adze/internal/base/fault"
)

type edit struct {
	Old string `param:"old_string,required" doc:"Old."`
}

type sample struct {
	Path   string   `param:"file_path,required" alias:"path" doc:"A <file>."`
	Text   *string  `param:"text" doc:"Text."`
	Limit  int      `param:"limit,min=0" doc:"Limit."`
	All    bool     `param:"all"`
	Mode   string   `param:"mode" enum:"a,b"`
	Ignore []string `param:"ignore"`
	Range  []int    `param:"range"`
	Edits  []edit   `param:"edits"`
}

var accepted = map[string]sample{
	`{"filePath":"f","limit":"10","all":"True"}`:                               {Path: "f", Limit: 10, All: true},
	`{"path":"f","limit":10.0,"text":""}`:                                      {Path: "f", Limit: 10, Text: new("")},
	`{"path":"f","limit":"","text":null,"mode":"","other":null}`:               {Path: "f"},
	`{"path":"","file_path":"f"}`:                                              {Path: "f"},
	`{"path":"f","ignore":"*.log","range":"[1, -1]"}`:                          {Path: "f", Ignore: []string{"*.log"}, Range: []int{1, -1}},
	`{"path":"f","ignore":"[\"a\",\"b\"]","range":["2",3]}`:                    {Path: "f", Ignore: []string{"a", "b"}, Range: []int{2, 3}},
	`{"path":"f","ignore":"[12]"}`:                                             {Path: "f", Ignore: []string{"[12]"}},
	`{"path":"f","edits":"[{\"oldString\":\"x\"}]"}`:                           {Path: "f", Edits: []edit{{"x"}}},
	`"{\"path\":\"f\"}"`:                                                       {Path: "f"},
	"\uFEFF{\"path\":\"f\"}\r\n":                                               {Path: "f"},
	"\xff\xfe{\x00\"\x00p\x00a\x00t\x00h\x00\"\x00:\x00\"\x00f\x00\"\x00}\x00": {Path: "f"},
}

func TestDecodeTakesWhatModelsSend(t *testing.T) {
	for input, want := range accepted {
		if got, err := Decode[sample]([]byte(input), SnakeCase); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v; want %+v", input, got, err, want)
		}
	}
}

func TestDecodeNamesTheParameterAndItsForm(t *testing.T) {
	for input, want := range map[string]string{
		``:                             "`filePath` is required: a string",
		`{"path":7}`:                   "`path` must be a string, not 7",
		`{"path":"f","limit":"many"}`:  "`limit` must be a whole number, 0 or more, not \"many\"",
		`{"path":"f","limit":1.5}`:     "`limit` must be a whole number",
		`{"path":"f","limit":-1}`:      "0 or more, not -1",
		`{"path":"f","all":"perhaps"}`: "`all` must be true or false",
		`{"path":"f","mode":"c"}`:      "one of a, b",
		`{"path":"f","range":["x"]}`:   "an array, each item a whole number",
		`{"path":"f","edits":[{}]}`:    "`edits[0].oldString` is required",
		`{"path":"f","limt":1}`:        "no parameter `limt`. Send a JSON object with filePath (required), text, limit.",
		`{"path":"f","filePath":"g"}`:  "the same parameter",
		`{"path":`:                     "not valid JSON",
		`[1]`:                          "not a JSON object",
		"{\"path\":\"\xe9\"}":          "not valid UTF-8",
	} {
		if _, err := Decode[sample]([]byte(input), CamelCase); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got error %v, want one with %q", input, err, want)
		}
	}
}

func TestDecodeNamesAllMistakesAtOnce(t *testing.T) {
	_, err := Decode[sample]([]byte(`{"path":"f","limt":1,"all":2,"edits":[{"old_string":"a","x":1},{}]}`), SnakeCase)
	for _, want := range []string{"`limt`", "`all`", "`edits[0].x`", "`edits[1].old_string`"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %s", err, want)
		}
	}
}

func TestSchemaHasTheDocumentedFieldsInOrder(t *testing.T) {
	const want = `{"type":"object","properties":{"filePath":{"type":"string","description":"A \u003cfile\u003e."},` +
		`"text":{"type":"string","description":"Text."},"limit":{"type":"integer","description":"Limit."}},"required":["filePath"]}`
	if got, err := json.Marshal(SchemaOf[sample](CamelCase)); string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func FuzzDecode(f *testing.F) {
	for input := range accepted {
		f.Add([]byte(input))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		got, err := Decode[sample](input, SnakeCase)
		if err == nil && (got.Path == "" || got.Limit < 0) || err != nil && fault.CodeOf(err) != fault.Invalid {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}
