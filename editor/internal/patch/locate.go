package patch

import (
	"bytes"
	"slices"

	"adze/editor/internal/text"
)

// A Why is the reason that a hunk has no place.
type Why int

// The reasons.
const (
	NoFit Why = iota
	NoAnchor
	ManyFits
	Applied
	Overlap
	OtherContent // the file is not the one that a binary patch was made for
	OtherNesting // it fits only if its lines shift by different amounts
	CutShort
	NotEmpty     // it was made for an empty file
	OtherBlock   // it fits only in another function or section than its anchor's
	UnknownDepth // its added lines may be meant at their own depth, or at their anchor's
)

// A Miss is a hunk that cannot be applied.
type Miss struct {
	Why    Why
	Number int // from 1; 0 is the file's part as a whole
	Part   *File
	Hunk   Hunk
	Anchor string // the one that was not found
	Lines  []int  // from 1: where it fits, where its result stands, or where the search began
	Body   []byte
}

func (*Miss) Error() string { return "a hunk does not apply" }

// Wanted returns the text that was not found.
func (m *Miss) Wanted() []byte {
	if m.Why == NoAnchor {
		return []byte(m.Anchor)
	}
	return bytes.Join(m.Hunk.side('-'), nil)
}

func (m *Miss) of(f *File, number int) *Miss {
	m.Part, m.Number, m.Hunk = f, number, f.Hunks[number-1]
	return m
}

func miss(why Why, lines ...int) *Miss {
	m := &Miss{Why: why}
	for _, line := range lines {
		m.Lines = append(m.Lines, line+1)
	}
	return m
}

// A Fit is the place of a hunk.
type Fit struct {
	Number int   // of the hunk within its part, from 1
	Line   int   // from 0
	Offset int   // from its stated line
	Others []int // later places where a chunk with an anchor fits too, from 1
	Beyond bool  // it lies past the end of the block that its anchor starts
	Loose  bool  // white space or punctuation differs
	Fuzz   int   // as the Responses API's tools count it

	hunk   Hunk  // as it is applied
	others []int // from 0
	top    int   // its line, or that of its anchor
}

// end returns the line after the hunk's old lines.
func (f *Fit) end() int { return f.Line + f.hunk.height('-') }

const maxListed = 10 // places

// A locator places the hunks of one part, in their order.
type locator struct {
	*document
	fresh func() bool // the text is known to be the one that the patch was made from

	cursor        int             // the line after the last chunk
	anchors       []string        // that chunk's
	anchorLine    int             // where the last of them stands
	strictestLeft map[string]pass // by which some lines can still be found
}

// readings returns the ways to take a hunk, the most literal first. They differ in the empty lines at its end.
func (h *Hunk) readings(envelope bool) []Hunk {
	all, short := []Hunk{*h}, *h
	if h.spare > 0 {
		short.Lines = h.Lines[:len(h.Lines)-h.spare]
		if envelope && !short.has(' ') && !short.has('-') {
			return []Hunk{short} // an empty line alone would place added lines anywhere
		}
		all = append(all, short)
	}
	// Models take a file's last newline for an empty line, and Codex lets them.
	if old := short.side('-'); envelope && len(old) > 1 && empty(old[len(old)-1]) {
		all = append(all, short.withoutLast('-').withoutLast('+'))
	}
	return all
}

// withoutLast returns h without the last line of one side, if that is empty.
func (h Hunk) withoutLast(sign byte) Hunk {
	for i, l := range slices.Backward(h.Lines) {
		switch {
		case l.Sign != ' ' && l.Sign != sign:
			continue
		case !empty(l.Text):
		case l.Sign == sign:
			h.Lines = slices.Delete(slices.Clone(h.Lines), i, i+1)
		default:
			h.Lines = slices.Clone(h.Lines)
			h.Lines[i].Sign = opposite(sign)
		}
		break
	}
	return h
}

// searches returns every run of lines that placing h may look for.
func (h *Hunk) searches(envelope bool) (all [][][]byte) {
	for _, anchor := range h.Anchors {
		all = append(all, [][]byte{[]byte(anchor)})
	}
	for _, reading := range h.readings(envelope) {
		all = append(all, reading.side('-'), reading.side('+'))
	}
	return slices.DeleteFunc(all, func(lines [][]byte) bool { return len(lines) == 0 })
}

// locateAll returns the place of each hunk of f.
func (l *locator) locateAll(f *File) ([]Fit, *Miss) {
	fits := make([]Fit, len(f.Hunks))
	for i := range f.Hunks {
		var m *Miss
		if fits[i], m = l.locate(f, &f.Hunks[i]); m != nil {
			return nil, m.of(f, i+1)
		}
		fits[i].Number = i + 1
	}
	if f.Envelope {
		if number, m := checkUnique(fits, l.lineCount()); m != nil {
			return nil, m.of(f, number)
		}
	}
	return fits, nil
}

func (l *locator) locate(f *File, h *Hunk) (fit Fit, m *Miss) {
	for _, reading := range h.readings(f.Envelope) {
		if f.Envelope {
			fit, m = l.chunk(reading)
		} else {
			fit, m = l.unified(reading)
			fit.hunk = reading
		}
		if m == nil || m.Why != NoFit {
			break
		}
	}
	switch {
	case m != nil:
	case h.shortOfCounts && fit.end() < l.lineCount():
		m = miss(CutShort)
	case f.forEmptyFile() && l.Len() > 0:
		m = miss(NotEmpty)
	}
	return fit, m
}

// How well lines stand at a place.
const (
	not = iota
	butForEndings
	verbatim
)

func (l *locator) grade(lines [][]byte, at int) int {
	switch {
	case endsFile(lines) && at+len(lines) != l.lineCount():
		return not
	case l.verbatim(lines, at):
		return verbatim
	case l.match(lines, at) == exact:
		return butForEndings
	}
	return not
}

func endsFile(lines [][]byte) bool { return len(lines) > 0 && !text.Ended(lines[len(lines)-1]) }

// unified places a hunk at its stated line, or else at the one place where it fits.
func (l *locator) unified(h Hunk) (Fit, *Miss) {
	old, result := h.side('-'), h.side('+')
	fits := func(at int) bool {
		return l.grade(old, at) != not && (!endsFile(result) || at+len(old) == l.lineCount())
	}
	if h.Numbered {
		if l.applied(old, result, h.OldStart) {
			return Fit{}, miss(Applied, h.OldStart)
		}
		if fits(h.OldStart) {
			return Fit{Line: h.OldStart}, nil
		}
		if l.applied(old, result, h.NewStart) {
			return Fit{}, miss(Applied, h.NewStart)
		}
	}
	var places []int
	switch {
	case endsFile(old) || endsFile(result) || l.Len() == 0:
		places = slices.DeleteFunc([]int{l.lineCount() - len(old)}, func(at int) bool { return !fits(at) })
	case len(old) > 0:
		places = l.exactPlaces(old, maxListed)
	case !h.Numbered:
		return Fit{}, miss(ManyFits)
	}
	if len(places) > 1 {
		return Fit{}, miss(ManyFits, places...)
	}
	if len(places) == 0 {
		return Fit{}, l.absent(&h, 0)
	}
	// A hunk that was applied off its line must not be applied there again.
	at := places[0]
	for _, start := range [...]int{at, at + len(old) - len(result)} {
		if len(result) > len(old) && l.applied(old, result, start) {
			return Fit{}, miss(Applied, start)
		}
	}
	if h.Numbered {
		return Fit{Line: at, Offset: at - h.OldStart}, nil
	}
	return Fit{Line: at}, nil
}

// applied reports whether a hunk's result stands at a line, and its old lines do not, or only as a part of it.
func (l *locator) applied(old, result [][]byte, at int) bool {
	has := l.grade(result, at)
	if len(result) == 0 || has == not {
		return false
	}
	had := l.grade(old, at)
	return (had == not || len(result) > len(old) || len(result) == len(old) && has > had) && !l.fresh()
}

// absent says why old lines that stand nowhere from line from on are not there.
func (l *locator) absent(h *Hunk, from int) *Miss {
	if result := h.side('+'); len(result) > 1 && h.has('+') && h.has(' ') {
		for at, p := range l.places(result, from) {
			if p == exact {
				return miss(Applied, at)
			}
		}
	}
	return miss(NoFit, from)
}
