package ops

import (
	"io"
	"strings"
	"unicode/utf8"
)

// A Clip tells of a text that is shown only as far as the agent styles' caps.
type Clip struct {
	Lines      int    `json:"lines"` // that are shown whole
	TotalLines int    `json:"total_lines"`
	File       string `json:"file,omitempty"`  // holds all of it
	Error      string `json:"error,omitempty"` // why there is no such file
}

// clip returns the start of text that fits the caps, and saves the whole of a text that does not.
// It is called after the hooks, so that what they take out is not saved either.
func (o *Ops) clip(tool, text string) (string, *Clip) {
	limits, c, end := o.limits(), new(Clip), 0
	for line := range strings.Lines(text) {
		if c.Lines == c.TotalLines && c.Lines < limits.Lines && end+len(line) <= limits.Bytes {
			c.Lines, end = c.Lines+1, end+len(line)
		}
		c.TotalLines++
	}
	if end == len(text) {
		return text, nil
	}
	if c.Lines < limits.Lines && end < limits.Bytes/2 { // a long line, as in minified JSON, must not leave next to nothing
		for end = limits.Bytes; end > 0 && !utf8.RuneStart(text[end]); {
			end--
		}
	}
	saved := spill(tool, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
	c.Error = saved.SpillError
	if c.Error == "" {
		c.File = saved.SpillFile
	}
	return text[:end], c
}
