package read

import (
	"context"
	"fmt"
	"slices"

	"adze/internal/base/fault"
	"adze/internal/tool"
	"adze/internal/tools/outline"
)

// symbols reads the definitions of the name that is asked for, each as a file of the result.
func (r *reading) symbols(ctx context.Context) (*Result, error) {
	if r.req.Offset > 0 || r.req.Tail > 0 || r.req.Range != (LineRange{}) {
		return nil, fault.New(fault.Invalid, "a symbol says which lines to read, and so does an offset, a range or a tail; give one of them")
	}
	found, err := outline.Find(ctx, r.env, r.req.Path, r.req.Symbol)
	if err != nil {
		return nil, err
	}
	result, most := r.result, r.take
	result.Files, result.Streamed, r.stream = []File{}, false, nil
	result.Notes, result.showsPaths = found.TroubleNotes(), !found.InOneFile
	lines := 0
	for _, d := range found.Definitions {
		lines += d.EndLine - d.StartLine + 1
	}
	if len(found.Definitions) > 1 {
		result.Definitions = found.Definitions
		if r.env.Capped() && lines > r.env.Limits().Lines {
			return result, nil
		}
	}
	for _, d := range found.Definitions {
		f := File{Path: d.Path, Symbol: d.QualifiedName()}
		r.skip, r.take = d.StartLine-1, min(most, d.EndLine-d.StartLine+1)
		if err := r.file(ctx, &f); err != nil {
			return nil, err
		}
		if f.EndLine >= d.EndLine { // what follows was not asked for
			f.Truncated, f.NextOffset, f.ByteLimit = false, 0, 0
		}
		result.Files = append(result.Files, f)
	}
	return result, nil
}

// listIfTooLong leaves a list in place of several definitions that do not all fit, and reports whether it has.
func (r *Result) listIfTooLong(b *tool.Budget) bool {
	all := r.Definitions
	isCut := slices.ContainsFunc(r.Files, func(f File) bool { return f.ByteLimit > 0 })
	if all == nil || len(r.Files) > 0 && !isCut && b.Fits() {
		return false
	}
	r.Files = []File{}
	b.Fit(1, min(len(all), b.Lines), func(n int) { r.Definitions, r.Omitted = all[:n], len(all)-n })
	return true
}

// isList reports whether the result names definitions without showing them.
func (r *Result) isList() bool { return len(r.Files) == 0 && len(r.Definitions) > 0 }

func (r *Result) writeList(w *tool.Writer) {
	for _, d := range r.Definitions {
		fmt.Fprintf(w, "%s:%s: %s\n", tool.OneLine(d.Path), outline.AppendLines(nil, &d.Symbol), d.Signature)
	}
	note := fmt.Sprintf("The %d definitions are too long to show together.", len(r.Definitions)+r.Omitted)
	if r.Omitted > 0 {
		note += fmt.Sprintf(" The first %d are listed.", len(r.Definitions))
	}
	w.Notes([]string{note + " Name a file or a folder, give Parent.Name, or read one by its lines."})
}

// ShowsHeadings reports whether each file is printed under its path.
func (r *Result) ShowsHeadings() bool { return len(r.Files)+r.Omitted > 1 || r.showsPaths }

// prepareOutline readies a file that the limits have cut, and not the caller, to say what the rest of it defines.
// It does not if hooks have seen the result, as they have not seen the rest.
func (f *File) prepareOutline(env *tool.Env, wholeAskedFor bool, bytes int) bool {
	if !f.Truncated || env.Withheld || f.partial || !wholeAskedFor && f.ByteLimit == 0 {
		return false
	}
	f.symbols, f.outlineBytes = outline.Symbols(env, f.Path), bytes
	return len(f.symbols) > 0
}

func (f *File) writeOutline(w *tool.Writer) {
	if note := outline.Rest(f.symbols, f.EndLine, f.outlineBytes); note != "" && !f.Repeated {
		fmt.Fprintf(w, "(%s)\n", note) // not w.Note, which would take a signature for advice to reword
	}
}
