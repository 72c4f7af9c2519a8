package editor

import (
	"bytes"
	"cmp"
	"strings"

	"adze/editor/internal/find"
	"adze/editor/internal/journal"
	"adze/editor/internal/slab"
	"adze/editor/internal/text"
	"adze/internal/base/fault"
	"adze/internal/base/textfile"
)

// A Replacement puts New in place of Old. Both are literal, but an LF in Old also
// matches CRLF, and one in New takes the ending of the line where the match starts.
type Replacement struct {
	Old, New string
	All      bool // every occurrence
	Count    int  // exactly this many; 0 is one
	Exact    bool // do not fall back on whole lines that differ in white space at their ends, and shift no line
}

const maxListed = 20 // lines in an error

func (r *Replacement) check() error {
	switch {
	case r.Old == "":
		return fault.New(fault.Invalid, "the old text is empty; give the text to replace, or use insert or write")
	case r.Count < 0:
		return fault.New(fault.Invalid, "the count %d is negative; it is the number of occurrences to replace", r.Count)
	case r.All && r.Count > 0:
		return fault.New(fault.Invalid, "all and count both say how many occurrences to replace; give one of them")
	case r.Old == r.New:
		return ErrSameText
	}
	return nil
}

// Replace makes a replacement in a text file.
func (c *Change) Replace(name string, r Replacement) error {
	_, err := c.ReplaceEach([]Edit{{name, r}})
	return err
}

// A replacer makes one replacement in a text, or in those parts of a text where it can match.
type replacer struct {
	Replacement
	*inspector
	old, new []byte
	literal  bool // the new text is not fitted to an indent
}

func (c *Change) newReplacer(r Replacement, body []byte, i *inspector) *replacer {
	if textfile.MarkOf(r.Old) == textfile.BOM && r.Old != textfile.BOM && !bytes.Contains(body, []byte(textfile.BOM)) {
		r.Old, r.New = textfile.TrimBOM(r.Old), textfile.TrimBOM(r.New) // copied with the file's mark
	}
	return &replacer{r, i, []byte(r.Old), []byte(r.New), r.Exact || c.opts.Force}
}

// A placement is where a replacement goes.
type placement struct {
	count    int
	size     int         // about that of the result
	loose    *find.Match // the one match, if white space was passed over
	looseNew []byte
}

// place finds the matches in body, and refuses too many or too few.
func (r *replacer) place(body []byte) (placement, error) {
	var starts []int
	var found, apart, removed, end int
	for m := range find.Exact(body, r.old) {
		found++
		if len(starts) < maxListed {
			starts = append(starts, m.Start)
		}
		if m.Start >= end {
			apart, removed, end = apart+1, removed+m.End-m.Start, m.End
		}
	}
	size := len(body) - removed + apart*len(r.new)
	switch want := cmp.Or(r.Count, 1); {
	case found == 0:
		return r.placeLoosely(body)
	case !r.All && (found != want || apart != want):
		return placement{}, &AmbiguousError{Path: r.name, Old: r.Old, Found: found, Want: want, Lines: linesAt(body, starts), Overlap: apart < found}
	case size > MaxSize:
		return placement{}, journal.TooLarge(r.name)
	}
	if bytes.Contains(body, []byte(text.CRLF)) {
		size += apart * bytes.Count(r.new, []byte(text.LF))
	}
	return placement{count: apart, size: size}, r.checkPart(r.old, r.new)
}

// placeLoosely finds the one run of whole lines that differs from Old in white space alone, and whose lines all shift alike.
func (r *replacer) placeLoosely(body []byte) (placement, error) {
	matches, found := find.Lines(body, r.old, maxListed)
	switch {
	case found == 0:
		return placement{}, r.noMatch(body, r.likelyCause(body))
	case r.Exact:
		return placement{}, r.noMatch(body, "It differs from the file only in white space at the ends of lines.")
	case found > 1 || r.Count > 1:
		var starts []int
		for _, m := range matches {
			starts = append(starts, m.Start)
		}
		return placement{}, &AmbiguousError{Path: r.name, Old: r.Old, Found: found, Want: cmp.Or(r.Count, 1), Lines: linesAt(body, starts), Loose: true}
	}
	m := matches[0]
	new, ok := find.Reindent(r.new, r.old, body[m.Start:m.End])
	if !ok {
		return placement{}, r.noMatch(body, otherNesting)
	}
	if strings.HasSuffix(r.Old, text.LF) && !text.Ended(body[:m.End]) { // the file has no last newline
		new = text.Chomp(new)
	}
	new = bytes.ReplaceAll(new, []byte(text.CRLF), []byte(text.LF))
	return placement{1, len(body) + 2*len(new), &m, new}, r.checkPart(r.old, r.new)
}

// each calls put for the parts of body that go, in order, with what takes the place of each.
func (r *replacer) each(body []byte, p placement, put func(start, end int, new []byte)) error {
	endings := text.Endings{Body: body}
	var buffer []byte
	replace := func(m find.Match, new []byte) error {
		if bytes.IndexByte(new, '\n') >= 0 {
			buffer = text.AppendAs(buffer[:0], new, endings.At(m.Start))
			new = buffer
		}
		put(m.Start, m.End, new)
		return r.checkMatch(body, m.Start, m.End)
	}
	if p.loose != nil {
		return replace(*p.loose, p.looseNew)
	}
	end := 0
	for m := range find.Exact(body, r.old) {
		if m.Start < end {
			continue
		}
		new, err := r.fitIndent(body, &m, end)
		if err == nil {
			err = replace(m, new)
		}
		if err != nil {
			return err
		}
		end = m.End
	}
	return nil
}

// fitIndent returns the new text for an exact match, which may start inside its line's indent. The part before offset from is done.
func (r *replacer) fitIndent(body []byte, m *find.Match, from int) ([]byte, error) {
	deletesLine := len(r.new) == 0 && text.Ended(r.old) && len(bytes.TrimSpace(r.old)) > 0
	if r.literal || !deletesLine && bytes.IndexByte(r.new, '\n') < 0 {
		return r.new, nil
	}
	skipped := find.SkippedIndent(body, m.Start)
	if deletesLine { // its indent goes too, or the next line would gain it
		m.Start = max(m.Start-len(skipped), from)
		return nil, nil
	}
	new, ok := find.AfterIndent(skipped, r.old, r.new)
	if !ok {
		return nil, fault.New(fault.Ambiguous, "%s: the old text starts after %q of the indent of line %d, which the later new lines would lack, so nothing was changed; "+
			"start both texts at the start of the line, and give each line its whole indent", r.name, skipped, lineOf(body, m.Start))
	}
	return new, nil
}

// apply returns body with the replacement made.
func (r *replacer) apply(body []byte, p placement) ([]byte, error) {
	result, copied := slab.Make(p.size+p.size/64), 0
	err := r.each(body, p, func(start, end int, new []byte) {
		result, copied = append(append(result, body[copied:start]...), new...), end
	})
	return append(result, body[copied:]...), err
}

// linesAt returns the lines, counted from 1, of rising offsets.
func linesAt(body []byte, offsets []int) (lines []int) {
	line, counted := 1, 0
	for _, offset := range offsets {
		line, counted = line+bytes.Count(body[counted:offset], []byte(text.LF)), offset
		lines = append(lines, line)
	}
	return lines
}
