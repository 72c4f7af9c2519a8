package read

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"adze/internal/base/textfile"
	"adze/internal/tool"
)

const (
	maxNotebookBytes = 256 << 20 // a bigger one is read as the JSON that it is

	// An output keeps so much of each end.
	outputLines     = 8
	outputLineChars = 300
)

// A notebook is a Jupyter notebook of format 4.
type notebook struct {
	Cells []struct {
		Type    string       `json:"cell_type"`
		Source  multiline    `json:"source"`
		Outputs []cellOutput `json:"outputs"`
	} `json:"cells"`
}

type cellOutput struct {
	Text  multiline                  `json:"text"`
	Data  map[string]json.RawMessage `json:"data"` // by MIME type
	Error string                     `json:"ename"`
	Value string                     `json:"evalue"`
}

// multiline is a text that a notebook stores as a string, or as a list of its lines.
type multiline string

func (m *multiline) UnmarshalJSON(data []byte) error {
	var lines []string
	if json.Unmarshal(data, &lines) == nil {
		*m = multiline(strings.Join(lines, ""))
		return nil
	}
	return json.Unmarshal(data, (*string)(m))
}

// notebookText returns a notebook as its cells. One that does not parse comes as it is, so that it can be repaired.
func notebookText(f *File, in io.Reader) (text, error) {
	data, err := io.ReadAll(in)
	if err != nil {
		return text{}, err
	}
	cells, ok := formatNotebook(data)
	if !ok {
		f.Notes = append(f.Notes, f.Path+" is not a valid notebook, so its JSON is shown.")
		return textOf(data, nil), nil
	}
	f.partial = true
	f.Notes = append(f.Notes, "This is the notebook's cells, with outputs shortened. An edit acts on a cell's source; the line numbers are not the JSON's.")
	return textOf(cells, nil), nil
}

func formatNotebook(data []byte) ([]byte, bool) {
	var nb notebook
	decoded, _ := textfile.Decode(data)
	if json.Unmarshal(textfile.TrimBOM(decoded), &nb) != nil || nb.Cells == nil {
		return nil, false
	}
	var out bytes.Buffer
	for i, cell := range nb.Cells {
		fmt.Fprintf(&out, "--- Cell %d (%s) ---\n%s", i+1, tool.OneLine(cell.Type), tool.EndLine(string(cell.Source)))
		var outputs strings.Builder
		for _, output := range cell.Outputs {
			outputs.WriteString(tool.EndLine(output.text()))
		}
		if outputs.Len() > 0 {
			out.WriteString("--- Output ---\n" + shorten(outputs.String()))
		}
	}
	return bytes.ReplaceAll(out.Bytes(), []byte{0}, []byte("\uFFFD")), true
}

func (o *cellOutput) text() string {
	if o.Error != "" {
		return o.Error + ": " + o.Value
	}
	text := o.Text
	_ = json.Unmarshal(o.Data["text/plain"], &text) // most outputs have one or the other
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(o.Data)), func(mime string) bool { return mime == "text/plain" })
	if len(others) > 0 {
		return tool.EndLine(string(text)) + "[" + strings.Join(others, ", ") + " not shown]"
	}
	return string(text)
}

// shorten keeps the first and the last lines of an output, and the start of each.
func shorten(output string) string {
	lines := strings.Split(strings.TrimSuffix(output, "\n"), "\n")
	if omitted := len(lines) - 2*outputLines; omitted > 1 {
		lines = slices.Replace(lines, outputLines, outputLines+omitted, fmt.Sprintf("[... %d lines omitted ...]", omitted))
	}
	var out strings.Builder
	for _, line := range lines {
		line = strings.TrimRight(line, "\r")
		line = line[strings.LastIndexByte(line, '\r')+1:] // a progress bar's last state
		short := fmt.Sprintf("%.*s", outputLineChars, line)
		if len(short) < len(line) {
			short += "..."
		}
		out.WriteString(short + "\n")
	}
	return out.String()
}
