package read

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"adze/internal/tool"
)

// WriteText prints each file's lines, numbered, and says whether more follow.
func (r *Result) WriteText(w *tool.Writer) { r.WriteNumbered(w, moreLines) }

// WriteNumbered is WriteText with other words for the note that more follows.
func (r *Result) WriteNumbered(w *tool.Writer, more func(*File) string) {
	r.WriteFiles(w, func(w *tool.Writer, f *File) {
		note := fmt.Sprintf("End of file - total %d lines", f.TotalLines)
		if f.Truncated {
			note = more(f)
		} else if f.Symbol != "" {
			note = fmt.Sprintf("End of %s - lines %d-%d", f.Symbol, f.StartLine, f.EndLine)
		}
		io.WriteString(w, "<file>\n")
		f.writeNumberedLines(w)
		fmt.Fprintf(w, "\n(%s)\n</file>\n", note)
	})
}

func moreLines(f *File) string {
	why := "File has more lines"
	if f.ByteLimit > 0 {
		why = fmt.Sprintf("Output truncated at %d bytes", f.ByteLimit)
	}
	return fmt.Sprintf("%s. Use 'offset' parameter to read beyond line %d", why, f.EndLine)
}

// WriteFiles prints the result for an agent. The styles agree but for a file's lines, which text prints.
func (r *Result) WriteFiles(w *tool.Writer, text func(*tool.Writer, *File)) {
	for _, note := range r.Notes {
		w.Aside("(" + note + ")")
	}
	if r.isList() {
		r.writeList(w)
		return
	}
	for i := range r.Files {
		f := &r.Files[i]
		if r.ShowsHeadings() {
			fmt.Fprintln(w, f.Heading())
		}
		switch {
		case f.Error != nil:
			w.Note("Not read: " + f.Error.Message)
		case f.Repeated:
			w.Note(f.RepeatedNote())
		case f.MIME != "":
			w.Media(f.Path, f.MIME, f.Data)
		default:
			text(w, f)
			f.writeOutline(w)
		}
		for _, note := range f.notes(w) {
			w.Aside("(" + note + ")")
		}
	}
	if r.Omitted > 0 {
		w.Note(fmt.Sprintf("There is no room for the last %s. Read those in another call.", tool.Count(r.Omitted, "file")))
	}
}

// Heading stands before each of several files.
func (f *File) Heading() string {
	if f.Symbol != "" {
		return fmt.Sprintf("--- %s:%d-%d ---", f.Path, f.StartLine, f.EndLine)
	}
	return "--- " + f.Path + " ---"
}

// RepeatedNote stands in for a text that the session has.
func (f *File) RepeatedNote() string {
	what := f.Path
	if f.Truncated || f.StartLine > 1 {
		what = "This part of " + what
	}
	return what + " was already shown and is unchanged. Ask again to get it anyway."
}

// writeNumberedLines prints a file's lines behind their numbers.
func (f *File) writeNumberedLines(w io.Writer) {
	text := f.Text
	if f.EndLine != f.TotalLines { // the empty line after the last newline is not part of it
		text = strings.TrimSuffix(text, "\n")
	}
	number := f.StartLine
	for line := range strings.SplitSeq(text, "\n") {
		fmt.Fprintf(w, "%05d| %s\n", number, line)
		number++
	}
}

func (f *File) notes(w *tool.Writer) []string {
	notes := slices.Clip(f.Notes)
	if f.Repeated {
		return nil
	}
	if f.invalid {
		notes = append(notes, f.Path+" is not UTF-8, so some bytes show as U+FFFD."+
			w.Advise("If you know its encoding, give that as %s, such as windows-1252, shift_jis or gbk.", "encoding"))
	}
	if f.strayCR {
		notes = append(notes, f.Path+" has a carriage return (CR) within a line, which may not show. It does not count as a line end.")
	}
	if len(f.CutLines) > 0 {
		notes = append(notes, f.cutLinesNote(w))
	}
	return notes
}

// cutLinesNote says which of a file's lines are not shown whole, and how to see them.
func (f *File) cutLinesNote(w *tool.Writer) string {
	const listed = 5
	var numbers []string
	for _, line := range f.CutLines[:min(len(f.CutLines), listed)] {
		numbers = append(numbers, strconv.Itoa(line))
	}
	which := "Line " + numbers[0]
	if len(numbers) > 1 {
		which = "Lines " + strings.Join(numbers, ", ")
	}
	if more := len(f.CutLines) - listed; more > 0 {
		which += fmt.Sprintf(" and %d more", more)
	}
	shown := max(f.column-1, 0) + tool.MaxLineChars
	advice := w.Advise("To see the rest, read that line with %s "+strconv.Itoa(shown+1)+".", "column")
	return fmt.Sprintf("%s of %s: cut at %d characters.%s", which, f.Path, shown, cmp.Or(advice, " To see the rest, search for a part of it."))
}

// A Snippet is some lines of a file, as the agent styles show lines.
type Snippet struct {
	StartLine int    `json:"start_line"`
	Text      string `json:"text"`
}

// WriteListing prints snippets as the Anthropic text editor does, which is as cat -n does.
func WriteListing(w io.Writer, what string, snippets ...Snippet) {
	fmt.Fprintf(w, "Here's the result of running `cat -n` on %s:\n", what)
	for i, s := range snippets {
		if i > 0 {
			fmt.Fprintln(w, "   ...")
		}
		number := s.StartLine
		for line := range strings.Lines(s.Text) {
			fmt.Fprintf(w, "%6d\t%s\n", number, strings.TrimSuffix(line, "\n"))
			number++
		}
	}
}

// WriteText prints a file's lines or a folder's paths, as the Anthropic text editor does.
func (r *ViewResult) WriteText(w *tool.Writer) {
	switch {
	case r.MIME != "":
		w.Media(r.Path, r.MIME, r.Data)
	case r.Folder:
		fmt.Fprintf(w, "Here's the files and directories up to 2 levels deep in %s, excluding hidden items:\n", r.Path)
		for _, path := range r.Entries {
			fmt.Fprintln(w, tool.OneLine(strings.TrimSuffix(path, "/")))
		}
		if r.Truncated {
			w.Note(fmt.Sprintf("Showing %d of %d entries. View a folder within it for the rest.", len(r.Entries), r.TotalEntries))
		}
	default:
		WriteListing(w, r.Path, Snippet{StartLine: r.StartLine, Text: r.Text})
		if r.Truncated {
			w.Note(fmt.Sprintf("Showing lines %d-%d of %d. Use the range [%d, -1] for more.", r.StartLine, r.EndLine, r.TotalLines, r.EndLine+1))
		}
		r.writeOutline(w)
	}
	for _, note := range r.notes(w) {
		w.Note(note)
	}
}
