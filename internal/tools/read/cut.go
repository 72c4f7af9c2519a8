package read

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"adze/internal/tool"
	"adze/internal/tool/session"
)

// A source is a file that was read, for the session's record.
type source struct {
	real   string
	digest session.Digest
	span   session.Span // the lines that were taken; it is left open if it reaches the file's end
}

// A sourceKey finds the source of a File that may have been through a hook. One file may be read at several places.
type sourceKey struct {
	path string // as given
	line int    // the first; 0 stands for any, as a tail's is not known yet
}

func (r *Result) addSource(f *File, s source) {
	r.sources[sourceKey{f.Path, f.StartLine}], r.sources[sourceKey{path: f.Path}] = s, s
}

func (r *Result) sourceOf(f *File) (source, bool) {
	if s, ok := r.sources[sourceKey{f.Path, f.StartLine}]; ok || f.Symbol != "" {
		return s, ok
	}
	s, ok := r.sources[sourceKey{path: f.Path}]
	return s, ok
}

// outlineShare is the part of the budget, one in so many, that an outline of what is cut may take.
const outlineShare = 5

// Cut gives each file the same number of lines, as many as the budget allows, and tells the session what is shown.
func (r *Result) Cut(_ context.Context, b *tool.Budget) {
	if b.Capped() && !r.listIfTooLong(b) {
		r.fit(b)
		outlined := false
		for i := range r.Files {
			outlined = r.Files[i].prepareOutline(r.env, r.toEnd, b.Bytes/outlineShare/len(r.Files)) || outlined
		}
		if outlined && r.Omitted == 0 {
			r.fit(b)
		}
	}
	for i := range r.Files {
		f := &r.Files[i]
		if from, ok := r.sourceOf(f); ok && f.Error == nil {
			from.record(r.env, f)
		}
	}
}

func (r *Result) fit(b *tool.Budget) {
	all, longest := slices.Clone(r.Files), 1
	for _, f := range all {
		longest = max(longest, f.lines())
	}
	lines := b.Fit(1, longest, func(n int) {
		for i, f := range all {
			r.Files[i] = f.keep(n, b.Bytes)
		}
	})
	if lines > 1 || len(all) < 2 {
		return
	}
	short := r.Files
	b.Fit(1, len(short), func(n int) { r.Files, r.Omitted = short[:n], len(short)-n })
}

// lines returns how many lines the text has, without the empty one after a last newline.
func (f *File) lines() int { return strings.Count(tool.EndLine(f.Text), "\n") }

// keep returns the file with no more than n lines, cut by a budget of so many bytes.
func (f File) keep(n, bytes int) File {
	if n >= f.lines() {
		return f
	}
	if f.tail {
		dropped := f.lines() - n
		f.Text, f.StartLine = f.Text[len(tool.FirstLines(f.Text, dropped)):], f.StartLine+dropped
		f.Notes = append(slices.Clip(f.Notes), fmt.Sprintf("Only the last %d lines fit in %d bytes.", n, bytes))
	} else {
		f.Text, f.EndLine = tool.FirstLines(f.Text, n), f.StartLine+n-1
		f.Truncated, f.NextOffset, f.ByteLimit = true, f.EndLine, bytes
	}
	f.CutLines = slices.DeleteFunc(slices.Clone(f.CutLines), func(line int) bool { return line < f.StartLine || line > f.EndLine })
	return f
}

// record tells the session of f. In an agent style it leaves out a text that the session already has,
// which is known only now that the page has its final length.
func (s source) record(env *tool.Env, f *File) {
	span := s.span
	span.First = max(span.First, f.StartLine)
	if f.Truncated {
		span.Last = f.EndLine
	}
	if env.Agent() && f.MIME == "" && !f.Repeated && !f.partial && env.Repeats(s.real, s.digest, span) {
		f.Repeated, f.Text, f.CutLines = true, "", nil
	}
	env.UpdateRecord(s.real, func(record *session.Record) {
		record.Know(s.digest)
		switch {
		case f.Repeated:
			record.Skip(span)
		case len(f.CutLines) == 0 && !f.partial: // else a part of those lines is still unseen
			record.Show(span)
		}
	})
}
