package tool

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"strings"
)

// A Display is the kind of output that text goes to.
type Display struct {
	Terminal bool // a person is reading: number lines, draw trees
	Color    bool
}

// A Writer takes a result's text.
type Writer struct {
	io.Writer
	Display
	Names // advice asks it for the names of options and tools

	asides    []string
	mediaRoom int
}

// NewWriter returns a Writer to out. It is for output that streams; Print does the rest.
func (env *Env) NewWriter(out io.Writer, display Display) *Writer {
	const frame = 500
	return &Writer{Writer: out, Display: display, Names: env.Names, mediaRoom: env.Limits().Bytes - frame}
}

// Print writes a result in the style, and returns the lines that go beside it.
func (env *Env) Print(out io.Writer, display Display, r Result) (asides []string) {
	if !env.Agent() {
		w := env.NewWriter(out, display)
		env.Style.write(w, r)
		return w.asides
	}
	text, asides := env.render(display, r)
	io.WriteString(out, env.Bound(text))
	return asides
}

// render returns a result as a model reads it, which is valid UTF-8.
func (env *Env) render(display Display, r Result) (text string, asides []string) {
	var buf bytes.Buffer
	w := env.NewWriter(&buf, display)
	env.Style.write(w, r)
	return ValidText(buf.String()), w.asides
}

// Aside adds a line that is no part of the result. A command prints it on stderr, and a tool after its text.
func (w *Writer) Aside(line string) { w.asides = append(w.asides, strings.TrimSuffix(line, "\n")) }

// Warn is Aside for a message to a person.
func (w *Writer) Warn(messages ...string) {
	for _, message := range messages {
		w.Aside("adze: " + message)
	}
}

// Note prints a note in brackets. Flags and commands in it are given as the caller knows them.
func (w *Writer) Note(note string) { fmt.Fprintf(w, "(%s)\n", Reword(w.Names, note)) }

// Notes prints a blank line, and then each note on one line.
func (w *Writer) Notes(notes []string) {
	for i, note := range notes {
		if i == 0 {
			fmt.Fprintln(w)
		}
		w.Note(strings.Join(strings.Fields(note), " "))
	}
}

// Media prints an image or a PDF as a data: URL. On a terminal, or past the budget, it describes the file instead.
func (w *Writer) Media(name, mime string, data []byte) {
	size := base64.StdEncoding.EncodedLen(len(data))
	if w.Terminal || size > w.mediaRoom {
		fmt.Fprintf(w, "%s: %s, %s; not shown as text\n", OneLine(name), mime, ByteSize(int64(len(data))))
		return
	}
	w.mediaRoom -= size
	fmt.Fprintln(w, DataURL(mime, data))
}

// DataURL returns a file as a data: URL.
func DataURL(mime string, data []byte) string {
	return "data:" + mime + ";base64," + base64.StdEncoding.EncodeToString(data)
}
