package edit

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"adze/internal/base/diff"
	"adze/internal/tool"
	"adze/internal/tool/hook"
)

// A comparison is two texts whose hunks are worked out while they are printed.
// The diff of a big change can be several times the size of its files.
type comparison struct{ old, new []byte }

// WriteDiff writes the file's diff. It stops at w's first error.
func (f *FileChange) WriteDiff(w io.Writer) error {
	_, err := io.WriteString(w, f.Diff)
	if err != nil || f.hunks == nil {
		return err
	}
	return diff.WriteHunks(w, f.hunks.old, f.hunks.new)
}

// WholeDiff returns what WriteDiff writes.
func (f *FileChange) WholeDiff() string {
	var b strings.Builder
	_ = f.WriteDiff(&b) // a builder takes all
	return b.String()
}

// WriteJSON writes r as one line of JSON, without holding all of its diffs.
func (r *Result) WriteJSON(w io.Writer) error {
	// No path, and no diff of a text, holds a NUL, so one can mark where each diff goes on.
	marked := *r
	marked.Files = slices.Clone(r.Files)
	var deferred []*comparison
	for i, f := range r.Files {
		if f.hunks != nil {
			marked.Files[i].Diff += "\x00"
			deferred = append(deferred, f.hunks)
		}
	}
	text, err := hook.Encode(&marked)
	if err != nil {
		return err
	}
	for _, c := range deferred {
		end := bytes.Index(text, []byte(`\n\u0000"`)) + len(`\n`)
		if _, err := w.Write(text[:end]); err != nil {
			return err
		}
		if err := diff.WriteHunks(&jsonEscaper{w: w}, c.old, c.new); err != nil {
			return err
		}
		text = text[end+len(`\u0000`):]
	}
	_, err = w.Write(text)
	return err
}

// A jsonEscaper writes texts as the inside of a JSON string.
type jsonEscaper struct {
	w      io.Writer
	buffer bytes.Buffer
}

func (e *jsonEscaper) Write(p []byte) (int, error) {
	const most = 64 << 10
	encoder := json.NewEncoder(&e.buffer)
	encoder.SetEscapeHTML(false)
	for rest := p; len(rest) > 0; {
		n := min(len(rest), most)
		for n < min(len(rest), most+utf8.UTFMax) && !utf8.RuneStart(rest[n]) {
			n++
		}
		e.buffer.Reset()
		_ = encoder.Encode(rawText(rest[:n])) // any text can be
		if _, err := e.w.Write(e.buffer.Bytes()[len(`"`) : e.buffer.Len()-len("\"\n")]); err != nil {
			return 0, err
		}
		rest = rest[n:]
	}
	return len(p), nil
}

// rawText is encoded as a string, without the copy that a conversion would make.
type rawText []byte

func (t rawText) MarshalText() ([]byte, error) { return t, nil }

// A head keeps the first lines of what is written to it, and of each line a little more than an agent style shows.
type head struct {
	text   strings.Builder
	lines  int // that it still takes
	column int
}

var errEnough = errors.New("no more lines are wanted")

func (h *head) Write(p []byte) (int, error) {
	const mostBytes = (tool.MaxLineChars + 1) * utf8.UTFMax
	for line := range bytes.Lines(p) {
		if h.lines <= 0 {
			return 0, errEnough
		}
		content, ended := bytes.CutSuffix(line, []byte("\n"))
		kept := content[:min(len(content), mostBytes-h.column)]
		h.text.Write(kept)
		h.column += len(kept)
		if ended {
			h.text.WriteByte('\n')
			h.lines, h.column = h.lines-1, 0
		}
	}
	return len(p), nil
}
