package patch

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"sync"

	"adze/editor/internal/slab"
	"adze/editor/internal/text"
	"adze/internal/base/textfile"
)

// ErrBinary refuses hunks for a file that is not text.
var ErrBinary = errors.New("binary")

// Apply returns what f makes of content, and where each hunk went. A hunk that has no place is a *Miss.
func (f *File) Apply(content []byte, limit int64) ([]byte, []Fit, error) {
	switch {
	case f.Binary != nil:
		result, err := f.applyBinary(content, limit)
		return result, nil, err
	case len(f.Hunks) == 0:
		return content, nil, nil
	case f.Op == Add:
		result, err := f.newFile()
		return result, nil, err
	}
	body, form := textfile.Decode(content)
	fresh := sync.OnceValue(func() bool { return isID(f.OldID, content) })
	if form.Marked() && !form.Converted() && (f.quotesBOM() || len(f.Hunks[0].side('-')) == 0 && fresh()) {
		body, form = content, textfile.Form{}
	}
	if text.Binary(body) && f.OldID == "" { // git looks for a NUL only near the start
		return nil, nil, ErrBinary
	}
	l := &locator{finder: newFinder(body), fresh: fresh}
	if !form.Marked() && !bytes.HasPrefix(body, []byte(textfile.BOM)) || form.Converted() {
		f = f.withoutBOM()
	}
	fits := make([]Fit, len(f.Hunks))
	for i, h := range f.Hunks {
		var m *Miss
		fits[i], m = l.locate(h, f.Envelope)
		if m != nil {
			m.Number, m.Hunk, m.Body = i+1, h, body
			return nil, nil, m
		}
	}
	result, m := f.splice(l.finder, fits)
	if m != nil {
		return nil, nil, m
	}
	if form.Marked() && !bytes.HasPrefix(body, []byte(textfile.BOM)) {
		result = bytes.TrimPrefix(result, []byte(textfile.BOM))
	}
	if f.Op == Delete && len(result) == 0 {
		return nil, fits, nil
	}
	result, err := form.Encode(result)
	return result, fits, err
}

func (f *File) applyBinary(content []byte, limit int64) ([]byte, error) {
	if f.Op != Add && !isID(f.OldID, content) {
		if f.Op != Delete && isID(f.NewID, content) {
			return nil, miss(Applied)
		}
		return nil, miss(OtherContent)
	}
	result, err := f.Binary.apply(content, limit)
	if err == nil && !isID(f.NewID, result) {
		return nil, errCorrupt
	}
	return result, err
}

func (f *File) newFile() ([]byte, error) {
	var content []byte
	for _, h := range f.Hunks {
		for _, l := range h.Lines[:len(h.Lines)-h.spare] {
			if l.Sign == '-' || l.Sign == ' ' && !blank(l.Text) {
				return nil, errors.New("it is a new file, so each line of its hunk must start with +")
			}
			content = append(content, l.Text...)
		}
	}
	return content, nil
}

// quotesBOM reports whether the patch was made from the file's bytes, mark and all.
func (f *File) quotesBOM() bool {
	old := f.Hunks[0].side('-')
	return len(old) > 0 && bytes.HasPrefix(old[0], []byte(textfile.BOM)) && f.Hunks[0].OldStart == 0
}

// withoutBOM returns f for a text that does not start with the mark that f quotes.
func (f *File) withoutBOM() *File {
	if !f.quotesBOM() || f.Hunks[0].Lines[0].Sign != ' ' {
		return f
	}
	bare := *f
	bare.Hunks = slices.Clone(f.Hunks)
	lines := slices.Clone(f.Hunks[0].Lines)
	lines[0].Text, bare.Hunks[0].Lines = lines[0].Text[len(textfile.BOM):], lines
	return &bare
}

// A change is a run of a hunk's lines without context.
type change struct {
	from, to int // the lines that go
	lines    []Line
	hunk     int
	literal  bool // added lines keep the patch's endings
}

// changes splits hunks at their context, which then keeps the file's own bytes, and which two hunks may share.
func (f *File) changes(lines *finder, fits []Fit) (all []change) {
	for i, fit := range fits {
		h, at := &fit.hunk, fit.Line
		literal := !f.Envelope && f.knowsEndings(h) && lines.verbatim(h.side('-'), at)
		for rest := h.Lines; len(rest) > 0; {
			n := slices.IndexFunc(rest, func(l Line) bool { return l.Sign == ' ' })
			if n == 0 {
				at, rest = at+1, rest[1:]
				continue
			} else if n < 0 {
				n = len(rest)
			}
			c := change{at, at, rest[:n], i, literal}
			for _, l := range c.lines {
				if l.Sign == '-' {
					c.to++
				}
			}
			all, at, rest = append(all, c), c.to, rest[n:]
		}
	}
	slices.SortStableFunc(all, func(a, b change) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	return all
}

// knowsEndings reports whether a hunk that matches byte for byte has thereby shown that its endings are meant.
func (f *File) knowsEndings(h *Hunk) bool {
	return f.OldID != "" || slices.ContainsFunc(h.Lines, func(l Line) bool { return l.Sign != '+' && text.Ended(l.Text) })
}

func (f *File) splice(lines *finder, fits []Fit) ([]byte, *Miss) {
	body, changes := lines.Body, f.changes(lines, fits)
	result, endings, at := slab.Make(len(body)+len(body)/16+256), text.Endings{Body: body}, 0
	for i, c := range changes {
		if c.from < at || i > 0 && !f.Envelope && c.to == changes[i-1].from {
			return nil, &Miss{Why: Overlap, Number: c.hunk + 1, Hunk: f.Hunks[c.hunk], Lines: []int{c.from + 1}}
		}
		result, at = append(result, body[lines.Start(at):lines.Start(c.from)]...), c.to
		// Lines that are only added are like the one that they follow.
		ending := endings.At(lines.Start(max(min(c.from, c.to-1), 0)))
		for _, l := range c.lines {
			if l.Sign != '+' {
				continue
			}
			if len(result) > 0 && !text.Ended(result) {
				result = append(result, ending...)
			}
			if c.literal || !text.Ended(l.Text) {
				result = append(result, l.Text...)
			} else {
				result = append(append(result, text.Chomp(l.Text)...), ending...)
			}
		}
	}
	result = append(result, body[lines.Start(at):]...)
	if at == lines.Len() && len(body) > 0 && !text.Ended(body) && !slices.ContainsFunc(fits, speaksOfEnd) {
		result = text.Chomp(result)
	}
	return result, nil
}

func speaksOfEnd(fit Fit) bool { return endsFile(fit.hunk.side('-')) || endsFile(fit.hunk.side('+')) }
