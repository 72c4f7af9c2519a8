// Package notebook changes the sources of a Jupyter notebook's cells, and keeps every other byte of its JSON.
package notebook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"
)

// Separator is the line that stands between two cells in Sources. No text that can be edited holds it.
const Separator = "\x00"

// Named reports whether a path is that of a notebook.
func Named(path string) bool { return strings.EqualFold(filepath.Ext(path), ".ipynb") }

// A Notebook is the JSON of one, and where its cells' sources stand in it.
type Notebook struct {
	body  []byte
	cells []cell
}

type cell struct {
	start, end int // of the value of "source"
	source     string
	spellings  map[string]json.RawMessage // of its lines, so that those that stay keep their escapes
}

// Parse reads a notebook as far as is needed to find its cells' sources.
func Parse(body []byte) (*Notebook, error) {
	var shape struct {
		Cells []struct {
			Type   string          `json:"cell_type"`
			Source json.RawMessage `json:"source"`
		} `json:"cells"`
		Worksheets json.RawMessage `json:"worksheets"` // of formats before 4
	}
	if err := json.Unmarshal(body, &shape); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	if shape.Cells == nil && shape.Worksheets == nil {
		return nil, errors.New(`it has no "cells"`)
	}
	for i, c := range shape.Cells {
		if c.Type == "" || c.Source == nil {
			return nil, fmt.Errorf(`cell %d lacks its "cell_type" or its "source"`, i+1)
		}
	}
	n := &Notebook{body: body}
	d := json.NewDecoder(bytes.NewReader(body))
	return n, member(d, "cells", func() error {
		if open, err := d.Token(); open != json.Delim('[') {
			return err
		}
		for d.More() {
			if err := member(d, "source", func() error { return n.addCell(d) }); err != nil {
				return err
			}
		}
		_, err := d.Token()
		return err
	})
}

// member passes an object, and has read take the value of one key.
func member(d *json.Decoder, name string, read func() error) error {
	if open, err := d.Token(); open != json.Delim('{') {
		return errors.Join(errors.New("an object is missing"), err)
	}
	for d.More() {
		key, err := d.Token()
		if err == nil && key == name {
			err = read()
		} else if err == nil {
			err = d.Decode(new(json.RawMessage))
		}
		if err != nil {
			return err
		}
	}
	_, err := d.Token()
	return err
}

func (n *Notebook) addCell(d *json.Decoder) error {
	var value json.RawMessage
	if err := d.Decode(&value); err != nil {
		return err
	}
	c := cell{start: int(d.InputOffset()) - len(value), end: int(d.InputOffset()), spellings: map[string]json.RawMessage{}}
	parts := []json.RawMessage{value}
	if value[0] == '[' {
		parts = nil
		_ = json.Unmarshal(value, &parts) // it has just been parsed
	}
	var source strings.Builder
	for _, part := range parts {
		var line string
		if part[0] != '"' || json.Unmarshal(part, &line) != nil {
			return fmt.Errorf("the source of cell %d is not text", len(n.cells)+1)
		}
		source.WriteString(line)
		c.spellings[line] = part
	}
	c.source = source.String()
	n.cells = append(n.cells, c)
	return nil
}

// Sources returns the sources of all cells as one text, each with a newline added.
func (n *Notebook) Sources() []byte {
	var all []byte
	for i, c := range n.cells {
		if i > 0 {
			all = append(all, Separator+"\n"...)
		}
		all = append(append(all, c.source...), '\n')
	}
	return all
}

// WithSources returns the notebook's JSON with an edited result of Sources.
func (n *Notebook) WithSources(all []byte) ([]byte, error) {
	sources := strings.Split(string(all), Separator)
	if len(sources) != len(n.cells) {
		return nil, errors.New("the edit reaches across the border of a cell; make one edit for each cell")
	}
	next := 0
	return n.Map(func([]byte) ([]byte, error) {
		source := sources[next]
		if next > 0 {
			source = strings.TrimPrefix(source, "\n")
		}
		next++
		return []byte(strings.TrimSuffix(source, "\n")), nil
	})
}

// Map returns the notebook's JSON with what edit makes of each cell's source.
func (n *Notebook) Map(edit func(source []byte) ([]byte, error)) ([]byte, error) {
	var result []byte
	copied := 0
	for _, c := range n.cells {
		source, err := edit([]byte(c.source))
		switch {
		case err != nil:
			return nil, err
		case !utf8.Valid(source):
			return nil, errors.New("a cell can hold only UTF-8")
		case string(source) != c.source:
			result, copied = c.appendValue(append(result, n.body[copied:c.start]...), n.body[c.start:c.end], string(source)), c.end
		}
	}
	return append(result, n.body[copied:]...), nil
}

// appendValue appends source as JSON, laid out as the old value was.
func (c *cell) appendValue(dst, old []byte, source string) []byte {
	const space = " \t\r\n"
	switch {
	case old[0] != '[':
		return c.appendString(dst, source)
	case source == "":
		return append(dst, "[]"...)
	}
	inner := old[1 : len(old)-1]
	before, after := inner[:len(inner)-len(bytes.TrimLeft(inner, space))], inner[len(bytes.TrimRight(inner, space)):]
	opener := byte('[')
	for line := range strings.Lines(source) {
		dst, opener = c.appendString(append(append(dst, opener), before...), line), ','
	}
	return append(append(dst, after...), ']')
}

func (c *cell) appendString(dst []byte, s string) []byte {
	if known := c.spellings[s]; known != nil {
		return append(dst, known...)
	}
	b := bytes.NewBuffer(dst)
	encoder := json.NewEncoder(b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always can be
	return bytes.TrimSuffix(b.Bytes(), []byte("\n"))
}
