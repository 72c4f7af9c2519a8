package grep

import (
	"fmt"
	"slices"
	"strings"

	"adze/internal/tool"
	"adze/internal/tool/files"
)

const nothingFound = "No files found"

// WriteText prints the page, or what is left to say of a search that was streamed.
func (r *Result) WriteText(w *tool.Writer) {
	header := nothingFound
	if r.Page != nil && r.Page.Total > 0 {
		header = fmt.Sprintf("Found %d matches", r.Page.Total)
	}
	r.WritePage(w, header, "path or pattern")
}

// WritePage prints matching lines under a header, and the notes. narrower is what to suggest making more specific.
func (r *Result) WritePage(w *tool.Writer, header, narrower string) {
	switch {
	case r.Page == nil:
		r.writeStreamNotes(w)
		return
	case r.Page.IsList:
		r.Page.writeList(w)
	default:
		fmt.Fprintln(w, header)
		r.Page.writeLines(w)
	}
	notes := r.Page.PageNotes(narrower)
	if r.Page.ContextCut {
		notes = append(notes, "The context of the last match is cut at the size limit. Ask for less context, or read the file.")
	}
	notes = slices.Concat(notes, r.Page.SpillNotes(), r.notes(w))
	if r.Page.Bare {
		w.Warn(notes...)
	} else {
		w.Notes(notes)
	}
}

func (p *Page) writeList(w *tool.Writer) {
	for _, line := range p.List {
		fmt.Fprintln(w, line)
	}
	if p.Total == 0 && !p.Bare {
		fmt.Fprintln(w, nothingFound)
	}
}

func (p *Page) writeLines(w *tool.Writer) {
	for _, file := range p.Files {
		fmt.Fprintf(w, "\n%s:\n", tool.OneLine(file.Path))
		for i, line := range file.Lines {
			if p.Gaps && i > 0 && line.Number > file.Lines[i-1].Number+1 {
				fmt.Fprintln(w, "  --")
			}
			fmt.Fprintf(w, "  Line %d%c %s\n", line.Number, lineMark(line.Context, line.Function), line.Text)
		}
	}
}

// lineMark returns what stands between a line's number and its text.
func lineMark(context, function bool) rune {
	switch {
	case function:
		return '='
	case context:
		return '-'
	}
	return ':'
}

func (r *Result) writeStreamNotes(w *tool.Writer) {
	if r.Literal != "" {
		w.Warn("the pattern is not a valid regex, so it was searched as plain text")
	}
	w.Warn(r.Unstructured.notes()...)
	w.Warn(r.passedOverNotes(w)...)
	if r.NextOffset > 0 {
		w.Warn(fmt.Sprintf("more results follow; use --offset %d for them, or --limit 0 for all", r.NextOffset))
	}
}

func (n *Notes) notes(w *tool.Writer) []string {
	notes := slices.Concat(n.Overview.notes(), n.Unstructured.notes())
	if n.NearNames != nil {
		notes = append(notes, "Near names that do occur: "+strings.Join(n.NearNames, ", ")+".")
	}
	if n.Literal != "" {
		reason, _, _ := strings.Cut(n.Literal, "\n")
		notes = append(notes, "The pattern is not a valid regex, so it was searched as literal text: "+reason)
	}
	if n.Alternation {
		notes = append(notes, `In this syntax \| matches a bar. Alternation is | with no backslash.`)
	}
	if n.AsText > 0 {
		notes = append(notes, "As plain text, the pattern occurs on "+tool.Count(n.AsText, "line")+"."+w.Advise("Use %s to search for that.", "fixed-strings"))
	}
	if n.Elsewhere > 0 {
		notes = append(notes, "Outside that part of the code, the pattern matches "+tool.Count(n.Elsewhere, "line")+".")
	}
	if n.Alike.Lines > 0 {
		notes = append(notes, "In another Unicode form or with another kind of space, the text occurs on "+tool.Count(n.Alike.Lines, "line")+
			". This regex finds it: "+n.Alike.Pattern)
	}
	if n.NoFile {
		notes = append(notes, "No file was searched: check the path and the file filters.")
	}
	return slices.Concat(notes, n.encodingNotes(w), n.passedOverNotes(w), files.IgnoredNotes(w, n.Ignored), n.TroubleNotes())
}

func (n *Notes) passedOverNotes(w *tool.Writer) []string {
	var notes []string
	if n.Binary.Paths != nil {
		notes = append(notes, "Binary files that match are not shown: "+n.Binary.String()+"."+w.Advise("Use %s to search them as text.", "text"))
	}
	return append(notes, files.LinkNotes(n.Links)...)
}
