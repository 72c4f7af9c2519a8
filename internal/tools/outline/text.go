package outline

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"adze/internal/engine/structure"
	"adze/internal/tool"
)

// A cut says what the budget has no room for.
type cut struct {
	data       bool // constants and variables
	symbols    int
	files      int // of which nothing is shown
	nextOffset int // if there is one file
}

// Cut leaves out the constants and variables if all does not fit, and then what comes last.
func (r *Result) Cut(_ context.Context, b *tool.Budget) {
	if !b.Capped() {
		return
	}
	r.Notes = r.Notes[:min(len(r.Notes), b.Results)]
	if countLines(r.Files) <= b.Lines && b.Fits() {
		return
	}
	r.Truncated = true
	all := slices.Clone(r.Files)
	if slices.ContainsFunc(all, func(f File) bool { return len(withoutData(f.Symbols)) > 0 }) {
		for i := range all {
			kept := withoutData(all[i].Symbols)
			r.cut.data = r.cut.data || len(kept) < len(all[i].Symbols)
			all[i].Symbols = kept
		}
	}
	total := countLines(all)
	b.Fit(min(2, total), min(total, b.Lines), func(n int) {
		r.Files = nil
		for _, f := range all {
			if n <= 0 {
				break
			}
			shown := min(len(f.Symbols), n-1)
			if len(all) == 1 && shown < len(f.Symbols) {
				r.cut.nextOffset = max(f.Symbols[shown].Line-1, f.Symbols[0].Line)
			}
			f.Symbols = f.Symbols[:shown]
			r.Files, n = append(r.Files, f), n-1-shown
		}
		r.cut.files = len(all) - len(r.Files)
		r.cut.symbols = total - countLines(r.Files) - r.cut.files
	})
}

// NextOffset returns the offset at which the outline of one file goes on, or 0.
func (r *Result) NextOffset() int {
	if r.cut.symbols == 0 {
		return 0
	}
	return r.cut.nextOffset
}

func countLines(files []File) (n int) {
	for _, f := range files {
		n += 1 + len(f.Symbols)
	}
	return n
}

func withoutData(symbols []structure.Symbol) []structure.Symbol {
	return slices.DeleteFunc(slices.Clone(symbols), structure.Symbol.IsData)
}

// WriteText prints the outline and its notes.
func (r *Result) WriteText(w *tool.Writer) {
	r.WriteFiles(w)
	notes := slices.Concat(r.Notes, r.TroubleNotes())
	if r.cut.data {
		notes = append(notes, "Constants and variables are left out, for lack of room.")
	}
	switch more := "There is no room for " + tool.Count(r.cut.symbols, "more definition"); {
	case r.NextOffset() > 0:
		notes = append(notes, fmt.Sprintf("%s. Use offset %d for them.", more, r.cut.nextOffset))
	case r.cut.symbols > 0 || r.cut.files > 0:
		notes = append(notes, fmt.Sprintf("%s and %s. Outline fewer files at once.", more, tool.Count(r.cut.files, "more file")))
	}
	w.Notes(notes)
}

// WriteFiles prints each file's path, and below it a line for each definition, indented as they nest.
func (r *Result) WriteFiles(w *tool.Writer) {
	var text []byte
	for _, f := range r.Files {
		text = append(append(text[:0], tool.OneLine(f.Path)...), ":\n"...)
		for i, depth := range Depths(f.Symbols) {
			for range depth + 1 {
				text = append(text, "  "...)
			}
			text = append(append(append(AppendLines(text, &f.Symbols[i]), ' '), f.Symbols[i].Signature...), '\n')
		}
		w.Write(text)
	}
}

// Depths returns how many of the symbols enclose each one. Those that have been through a hook are told by their lines alone.
func Depths(symbols []structure.Symbol) []int {
	depths := make([]int, len(symbols))
	var open []*structure.Symbol
	for i := range symbols {
		s := &symbols[i]
		for n := len(open); n > 0 && !open[n-1].Encloses(s); n-- {
			open = open[:n-1]
		}
		depths[i], open = len(open), append(open, s)
	}
	return depths
}

// AppendLines appends the line of a symbol's name, and its last line if that is another.
func AppendLines(text []byte, s *structure.Symbol) []byte {
	text = strconv.AppendInt(text, int64(s.Line), 10)
	if s.EndLine > s.Line {
		text = strconv.AppendInt(append(text, '-'), int64(s.EndLine), 10)
	}
	return text
}
