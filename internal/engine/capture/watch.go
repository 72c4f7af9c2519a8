package capture

import (
	"bytes"
	"regexp"
)

const (
	watchContext = 4 << 10  // of whole lines kept for a pattern that spans several
	watchLine    = 64 << 10 // of an unfinished line
)

// A Watcher looks for a pattern in output as it comes. It sees the text without
// escape sequences, and each state of a redrawn line as a line of its own. An
// unfinished last line counts, since a prompt is one.
type Watcher struct {
	pattern *regexp.Regexp
	echo    []byte // typed text that the terminal has yet to show

	tokens  tokenizer
	window  []byte
	afterCR bool
	matched bool
}

// NewWatcher returns a Watcher for a regular expression, in which ^ and $ match at each line.
// A match within the terminal's echo of typed does not count.
func NewWatcher(pattern, typed string) (*Watcher, error) {
	if _, err := regexp.Compile(pattern); err != nil { // so that the error quotes the pattern as given
		return nil, err
	}
	compiled, err := regexp.Compile("(?m)" + pattern)
	return &Watcher{pattern: compiled, echo: bytes.ReplaceAll([]byte(typed), []byte("\r"), []byte("\n"))}, err
}

// Matched reports whether the output so far holds the pattern.
func (w *Watcher) Matched() bool { return w.matched }

// Write never fails.
func (w *Watcher) Write(b []byte) (int, error) {
	if w.matched {
		return len(b), nil
	}
	w.tokens.write(b, w)
	if w.skipEcho() && len(w.window) > 0 {
		w.matched = w.pattern.Match(w.window)
		w.trim()
	}
	return len(b), nil
}

// skipEcho drops the lines that repeat the typed text, and reports whether it is done with them.
func (w *Watcher) skipEcho() bool {
	for len(w.echo) > 0 {
		typed, laterTyped, _ := bytes.Cut(w.echo, []byte("\n"))
		line, later, complete := bytes.Cut(w.window, []byte("\n"))
		switch {
		case !complete && bytes.HasPrefix(typed, line):
			return false
		case complete && bytes.HasSuffix(line, typed):
			w.echo, w.window = laterTyped, later
		default:
			w.echo = nil
		}
	}
	return true
}

// trim drops text that no later match can start in.
func (w *Watcher) trim() {
	lineStart := bytes.LastIndexByte(w.window, '\n') + 1
	from := max(0, lineStart-watchContext)
	if from > 0 {
		from += bytes.IndexByte(w.window[from:], '\n') + 1
	}
	from = max(from, len(w.window)-watchLine)
	w.window = append(w.window[:0], w.window[from:]...)
}

func (w *Watcher) text(b []byte) { w.window, w.afterCR = append(w.window, b...), false }

func (w *Watcher) control(c byte) {
	if (c == '\r' || c == '\n') && !w.afterCR {
		w.window = append(w.window, '\n')
	}
	w.afterCR = c == '\r'
}

func (*Watcher) sequence([]byte) {}
