package tool

import (
	"fmt"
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

// Clip cuts a result that is one long text, and saves the whole of a text that does not fit.
// set puts a part of the text, and the Clip that tells of it, into the result.
func (b *Budget) Clip(tool, text string, set func(string, *Clip)) {
	total := countLines(text)
	if total <= b.Lines && len(text) <= b.Bytes && b.Fits() {
		return
	}
	saved := b.Save(tool, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
	clip := &Clip{TotalLines: total, Error: saved.SpillError}
	if clip.Error == "" {
		clip.File = saved.SpillFile
	}
	keep := func(end int) {
		for end > 0 && end < len(text) && !utf8.RuneStart(text[end]) {
			end--
		}
		clip.Lines = strings.Count(text[:end], "\n")
		set(text[:end], clip)
	}
	most := min(len(FirstLines(text, b.Lines)), b.Bytes)
	end := b.Fit(min(most, b.Bytes/4), most, keep) // a budget too small for the notes still shows something
	// It ends with a line, unless a long one, as in minified JSON, would then leave next to nothing.
	if lineEnd := strings.LastIndexByte(text[:end], '\n') + 1; lineEnd > end/2 {
		keep(lineEnd)
	}
}

// WriteNotes says where the rest of the text is. A nil Clip has nothing to say.
func (c *Clip) WriteNotes(w *Writer) {
	switch {
	case c == nil:
	case c.File == "":
		w.Notes([]string{"Output truncated. It could not be saved: " + c.Error + "."})
	default:
		fmt.Fprintf(w, "\n(Output truncated. Full output saved to %s)\n", c.File)
		w.Note(fmt.Sprintf("%d of its %d lines are shown whole. Read or search that file for the rest.", c.Lines, c.TotalLines))
	}
}

func countLines(text string) int { return strings.Count(EndLine(text), "\n") }

// FirstLines returns up to n lines of text.
func FirstLines(text string, n int) string {
	end := 0
	for line := range strings.Lines(text) {
		if n <= 0 {
			break
		}
		end += len(line)
		n--
	}
	return text[:end]
}
