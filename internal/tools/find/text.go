package find

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"adze/internal/tool"
	"adze/internal/tool/files"
)

// WriteText prints a path on each line.
func (r *GlobResult) WriteText(w *tool.Writer) { r.WritePaths(w, "No files found", "path or pattern") }

// WritePaths prints the page, or none if nothing matches, and the notes. narrower is what to suggest making more specific.
func (r *GlobResult) WritePaths(w *tool.Writer, none, narrower string) {
	for _, path := range r.Files {
		fmt.Fprintln(w, tool.OneLine(path))
	}
	if r.Total == 0 {
		fmt.Fprintln(w, none)
	}
	w.Notes(slices.Concat(r.PageNotes(narrower), r.SpillNotes(), r.Hints(w), r.TroubleNotes()))
}

// Hints tell of what the pattern may have been meant to find.
func (r *GlobResult) Hints(w *tool.Writer) []string {
	var notes []string
	if r.Folders.Paths != nil {
		notes = append(notes, "Only folders match: "+r.Folders.String()+". For the files in them, end the pattern with /**."+w.Advise("Use %s to list folders.", "dirs"))
	}
	if r.Deeper != "" {
		notes = append(notes, "The pattern is anchored at the folder searched. "+tool.OneLine(r.Deeper)+" matches files further down.")
	}
	if r.Hidden.Paths != nil {
		notes = append(notes, "Hidden paths match: "+r.Hidden.String()+"."+w.Advise("Use %s to include them.", "hidden"))
	}
	return slices.Concat(notes, files.LinkNotes(r.Links), files.IgnoredNotes(w, r.Ignored))
}

// WriteText prints a tree under its folder's absolute path.
func (r *LsResult) WriteText(w *tool.Writer) {
	r.WriteEntries(w, tool.OneLine(strings.TrimSuffix(r.Dir, "/"))+"/\n", func(e Entry) string {
		line := strings.Repeat("  ", e.Depth()) + tool.OneLine(e.Name())
		if e.Type == TypeFolder {
			line += "/"
		}
		return line
	})
}

// WriteEntries prints a heading, each entry as line gives it, and the notes.
func (r *LsResult) WriteEntries(w *tool.Writer, heading string, line func(Entry) string) {
	if len(r.Entries) == 0 && r.total == 0 {
		heading = "Empty directory: " + tool.OneLine(r.Path) + "\n"
	}
	io.WriteString(w, heading)
	for _, entry := range r.Entries {
		text := line(entry)
		if r.Long {
			size, modified := entry.Columns(false)
			text += entry.Arrow() + "  " + size + "  " + modified
		}
		fmt.Fprintln(w, text)
	}
	var notes []string
	if r.offset != nil {
		notes = r.pageNotes()
	} else if r.Truncated {
		advice := "To see the rest, list a folder by its own path"
		if glob := w.Tool("glob"); glob != "" {
			advice += ", use " + glob
		}
		if limit := w.Option("limit"); limit != "" {
			advice += ", or raise " + limit
		}
		notes = append([]string{fmt.Sprintf("Limited to %d entries", len(r.Entries)), advice + "."}, r.SpillNotes()...)
	}
	if r.Skipped != nil {
		const most = 30
		skipped := files.Sample{Paths: r.Skipped[:min(len(r.Skipped), most)], More: len(r.Skipped) > most}
		notes = append(notes, "Not listed: "+skipped.String()+". Give such a folder's path to list it.")
	}
	w.Notes(slices.Concat(notes, files.IgnoredNotes(w, r.Ignored), r.TroubleNotes()))
}

// pageNotes says which entries a page has. Like a file's note, it names the last one, since tools count an offset from 0 or from 1.
func (r *LsResult) pageNotes() []string {
	last := *r.offset + len(r.Entries)
	showing := fmt.Sprintf("Showing entries %d-%d of %d.", *r.offset+1, last, r.total)
	switch {
	case r.Truncated:
		return []string{fmt.Sprintf("%s Use 'offset' parameter to read beyond entry %d.", showing, last)}
	case *r.offset == 0 || r.total == 0:
		return nil
	case len(r.Entries) == 0:
		return []string{fmt.Sprintf("The offset is past the last entry, which is number %d.", r.total)}
	}
	return []string{showing + " This is the last page."}
}
