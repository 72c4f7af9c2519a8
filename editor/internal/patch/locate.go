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
)

// A Miss is a hunk that cannot be applied.
type Miss struct {
	Why    Why
	Number int // from 1; 0 is the file's part as a whole
	Hunk   Hunk
	Lines  []int // from 1: where it fits, where its result stands, or where the search began
	Body   []byte
}

func (*Miss) Error() string { return "a hunk does not apply" }

// Wanted returns the text that was not found.
func (m *Miss) Wanted() []byte {
	if m.Why == NoAnchor {
		return []byte(m.Hunk.Anchor)
	}
	return bytes.Join(m.Hunk.side('-'), nil)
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
	Line   int   // from 0
	Offset int   // from its stated line
	Others []int // later places where a chunk fits too, from 1
	Loose  bool  // white space or punctuation differs
	Fuzz   int   // as the Responses API's tools count it

	hunk Hunk
}

const maxListed = 10 // places

// A locator places the hunks of one file, in their order.
type locator struct {
	*finder
	fresh func() bool // the text is known to be the one that the patch was made from

	cursor int    // the line after the last chunk
	anchor string // the last one found
}

// locate tries the hunk with its spare empty lines, and then without.
func (l *locator) locate(h Hunk, envelope bool) (Fit, *Miss) {
	find := l.unified
	if envelope {
		find = l.chunk
	}
	short := h
	short.Lines = h.Lines[:len(h.Lines)-h.spare]
	if !short.has(' ') && !short.has('-') && envelope {
		h = short // an empty line alone would place added lines anywhere
	}
	fit, m := find(h)
	fit.hunk = h
	if m != nil && m.Why == NoFit && len(short.Lines) < len(h.Lines) {
		fit, m = find(short)
		fit.hunk = short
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
	if !l.stands(lines, at, exact) && !l.verbatim(lines, at) || endsFile(lines) && at+len(lines) != l.Len() {
		return not
	}
	if l.verbatim(lines, at) {
		return verbatim
	}
	return butForEndings
}

func (f *finder) verbatim(lines [][]byte, at int) bool {
	return at >= 0 && at+len(lines) <= f.Len() && slices.IndexFunc(lines, func(line []byte) bool {
		at++
		return !bytes.Equal(line, f.At(at-1))
	}) < 0
}

func endsFile(lines [][]byte) bool { return len(lines) > 0 && !text.Ended(lines[len(lines)-1]) }

// unified places a hunk at its stated line, or else at the one place where it fits.
func (l *locator) unified(h Hunk) (Fit, *Miss) {
	old, result := h.side('-'), h.side('+')
	fits := func(at int) bool { return l.grade(old, at) != not && (!endsFile(result) || at+len(old) == l.Len()) }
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
		places = slices.DeleteFunc([]int{l.Len() - len(old)}, func(at int) bool { return !fits(at) })
	case len(old) > 0:
		places = l.fits(old, 0, exact, maxListed)
	case !h.Numbered:
		return Fit{}, miss(ManyFits)
	}
	if len(places) > 1 {
		return Fit{}, miss(ManyFits, places...)
	}
	if len(places) == 0 {
		return Fit{}, l.absent(&h, result)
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
	has, had := l.grade(result, at), l.grade(old, at)
	return len(result) > 0 && has != not && (had == not || len(result) > len(old) || len(result) == len(old) && has > had) && !l.fresh()
}

// absent says why old lines that are nowhere are not there.
func (l *locator) absent(h *Hunk, result [][]byte) *Miss {
	if len(result) > 1 && h.has('+') && h.has(' ') {
		if places := l.fits(result, 0, exact, 1); places != nil {
			return miss(Applied, places...)
		}
	}
	return miss(NoFit, 0)
}

// chunk places a chunk of an envelope at its first fit after the chunk before it and its anchor.
func (l *locator) chunk(h Hunk) (Fit, *Miss) {
	from, old := l.cursor, h.side('-')
	var anchored Fit
	if h.Anchor != "" {
		var found bool
		anchored, found = l.first([][]byte{[]byte(h.Anchor)}, from, false)
		if found {
			from = anchored.Line + 1
		} else if h.Anchor != l.anchor || len(old) == 0 { // two chunks may lie in one function
			return Fit{}, miss(NoAnchor, from)
		}
	}
	if len(old) == 0 {
		if h.Anchor == "" || h.AtEnd {
			return Fit{Line: l.Len()}, nil
		}
		l.cursor, l.anchor = from, h.Anchor
		return Fit{Line: from, Others: anchored.Others, Fuzz: min(anchored.Fuzz, 1)}, nil
	}
	fit, found := l.first(old, from, h.AtEnd)
	if !found && from > l.cursor && l.stands(old, from-1, folded) && !h.AtEnd { // the chunk starts with its own anchor
		fit, found = l.first(old, from-1, false)
	}
	if !found {
		return Fit{}, miss(NoFit, from)
	}
	l.cursor, l.anchor = fit.Line+len(old), h.Anchor
	fit.Fuzz += min(anchored.Fuzz, 1)
	return fit, nil
}

// first returns the first fit of the strictest pass that has one.
func (l *locator) first(lines [][]byte, from int, atEnd bool) (Fit, bool) {
	for p := range passes {
		var places []int
		last := l.Len() - len(lines)
		if !atEnd {
			places = l.fits(lines, from, p, 4)
		} else if last >= from && l.stands(lines, last, p) {
			places = []int{last}
		}
		if places != nil {
			return Fit{Line: places[0], Others: miss(NoFit, places[1:]...).Lines, Loose: p != exact, Fuzz: [...]int{0, 1, 100, 1000}[p]}, true
		}
	}
	return Fit{}, false
}
