package patch

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"adze/editor/internal/text"
	"adze/internal/base/textfile"
)

// ErrBinary refuses hunks for a file that is not text.
var ErrBinary = errors.New("binary")

// A Target is the file that a patch is applied to.
type Target struct {
	Content  []byte
	Encoding encoding.Encoding // nil if none was named
	Cells    bool              // Content is a notebook's sources, with NULs between them
	Limit    int64             // the size of the largest result
}

// Apply returns what parts make of a file, one after another, and where each hunk went.
// If there are several, all must be Chainable, and with an encoding none may carry bytes. A hunk that has no place is a *Miss.
func Apply(t Target, parts ...*File) ([]byte, []Fit, error) {
	f := parts[0]
	if t.Encoding != nil && f.CarriesBytes() {
		t.Encoding = nil
	}
	switch {
	case f.Binary != nil:
		result, err := f.applyBinary(t.Content, t.Limit)
		return result, nil, err
	case len(f.Hunks) == 0:
		return t.Content, nil, nil
	}
	body, form, err := textfile.DecodeAs(t.Content, t.Encoding)
	if err != nil {
		return nil, nil, err
	}
	if form.Marked() && !form.Converted() && (f.quotesBOM() || f.prepends() && f.MadeFrom(t.Content)) {
		body, form = t.Content, textfile.Form{}
	}
	if text.Binary(body) && f.OldID == "" && !t.Cells { // git looks for a NUL only near the start
		return nil, nil, ErrBinary
	}
	marked := textfile.MarkOf(body) == textfile.BOM
	if !form.Marked() && !marked || form.Converted() {
		parts = append([]*File{f.withoutBOM()}, parts[1:]...)
	}
	var fits []Fit
	if f.Op == Add {
		body, err = f.newFile()
	} else {
		body, fits, err = applyHunks(body, form, parts)
	}
	if err != nil || f.Op == Delete && len(body) == 0 {
		return nil, fits, err
	}
	if form.Marked() && !marked {
		body = textfile.TrimBOM(body)
	}
	result, err := form.Encode(body)
	if err == nil && f.wasCut(t.Content, result, fits) {
		return nil, nil, miss(CutShort).of(f, len(f.Hunks))
	}
	return result, fits, err
}

// Chainable reports whether f only changes lines of a text, and needs nothing of the file's stored bytes.
func (f *File) Chainable() bool {
	return f.Op == Update && len(f.Hunks) > 0 && f.OldMode == f.NewMode && f.OldMode != ModeLink &&
		!f.quotesBOM() && (f.OldID == "" || !f.prepends()) && f.suspectEnd == unsuspected
}

// MadeFrom reports whether git's index line proves content to be the file that f was made from.
func (f *File) MadeFrom(content []byte) bool { return isID(f.OldID, content) }

// Gives reports whether git's index line proves content to be what f makes of its file.
func (f *File) Gives(content []byte) bool { return isID(f.NewID, content) }

// CarriesBytes reports whether f holds bytes that are not UTF-8, and so is written in its file's own encoding.
func (f *File) CarriesBytes() bool {
	return slices.ContainsFunc(f.Hunks, func(h Hunk) bool {
		return slices.ContainsFunc(h.Lines, func(l Line) bool { return !utf8.Valid(l.Text) })
	})
}

// Text returns all the lines that f removes (sign '-') or adds (sign '+').
func (f *File) Text(sign byte) (all []byte) {
	for _, h := range f.Hunks {
		for _, l := range h.Lines {
			if l.Sign == sign {
				all = append(all, l.Text...)
			}
		}
	}
	return all
}

func (f *File) prepends() bool { return f.Hunks[0].height('-') == 0 && f.Hunks[0].OldStart == 0 }

// StartsEmpty reports whether f is an update that quotes nothing, and so may be the creation of its file.
func (f *File) StartsEmpty() bool {
	return f.Op == Update && len(f.Hunks) == 1 && f.Hunks[0].Numbered && f.Hunks[0].OldStart == 0 &&
		f.Hunks[0].height('-') == f.Hunks[0].spare
}

// forEmptyFile tells a patch for an empty file from one without context that adds lines at the top. Only git's index line can.
func (f *File) forEmptyFile() bool { return f.StartsEmpty() && (f.OldID == "" || isID(f.OldID, nil)) }

func applyHunks(body []byte, form textfile.Form, parts []*File) (result []byte, all []Fit, err error) {
	d := newDocument(body, parts)
	for i, f := range parts {
		fresh := sync.OnceValue(func() bool {
			if f.OldID == "" {
				return false
			}
			content, err := form.Encode(d.text())
			return err == nil && f.MadeFrom(content)
		})
		l := &locator{document: d, fresh: fresh, strictestLeft: map[string]pass{}}
		fits, m := l.locateAll(f)
		if m != nil {
			m.Body = d.text()
			return nil, nil, m
		}
		edits, m := f.edits(d, fits)
		if m != nil {
			return nil, nil, m
		}
		if i < len(parts)-1 {
			d.apply(edits)
		} else {
			result = d.with(edits)
		}
		all = append(all, fits...)
	}
	return result, all, nil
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
	h := &f.Hunks[0]
	first := slices.IndexFunc(h.Lines, func(l Line) bool { return l.Sign != '+' })
	return first >= 0 && textfile.MarkOf(h.Lines[first].Text) == textfile.BOM && h.OldStart == 0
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
func (f *File) changes(d *document, fits []Fit) (all []change) {
	for i, fit := range fits {
		h, at := &fit.hunk, fit.Line
		literal := !f.Envelope && f.knowsEndings(h) && d.holdsOldLines(h, at)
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

// edits returns what the placed hunks do to the bytes of d.
func (f *File) edits(d *document, fits []Fit) ([]edit, *Miss) {
	changes := f.changes(d, fits)
	edits := make([]edit, len(changes))
	at, open := 0, false // open: what comes before the next added line has no newline
	for i, c := range changes {
		if c.from < at || i > 0 && !f.Envelope && c.to == changes[i-1].from {
			return nil, miss(Overlap, c.from).of(f, c.hunk+1)
		}
		if c.from > at {
			open = c.from > d.Newlines()
		}
		// Lines that are only added are like the one that they follow.
		ending := d.endingAt(max(min(c.from, c.to-1), 0))
		e := edit{start: d.LineStart(c.from), end: d.LineStart(c.to)}
		for _, l := range c.lines {
			if l.Sign != '+' {
				continue
			}
			if open {
				e.text = append(e.text, ending...)
			}
			open = !text.Ended(l.Text)
			if c.literal || open {
				e.text = append(e.text, l.Text...)
			} else {
				e.text = append(append(e.text, text.Chomp(l.Text)...), ending...)
			}
		}
		edits[i], at = e, c.to
	}
	if at == d.lineCount() && d.unended() && !slices.ContainsFunc(fits, speaksOfEnd) {
		edits = dropLastNewline(d, edits)
	}
	return edits, nil
}

// dropLastNewline changes edits, of which the last reaches the end of d, so that their result has no last newline.
func dropLastNewline(d *document, edits []edit) []edit {
	last := &edits[len(edits)-1]
	for len(last.text) == 0 && len(edits) > 1 && edits[len(edits)-2].end == last.start {
		edits = edits[:len(edits)-1]
		last = &edits[len(edits)-1]
		last.end = d.Len()
	}
	if len(last.text) > 0 {
		last.text = text.Chomp(last.text)
	} else {
		from := max(last.start-len(text.CRLF), 0)
		last.start = from + len(text.Chomp(d.Slice(from, last.start)))
	}
	return edits
}

func speaksOfEnd(fit Fit) bool {
	return slices.ContainsFunc(fit.hunk.Lines, func(l Line) bool { return !text.Ended(l.Text) })
}
