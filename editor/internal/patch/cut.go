package patch

import (
	"slices"
	"strings"

	"adze/editor/internal/text"
)

// This file tells a diff that was cut short from one that a model miscounted, or that lost only its last newline.

// A suspectEnd is a way for the input to end in a part's last hunk that may or may not be a cut.
type suspectEnd int

const (
	unsuspected      suspectEnd = iota
	insideAddedLine             // its last line has no newline
	shortOfOldLines             // it ends on context, and its header counts more old lines
	shortOfAdditions            // it ends on context, and its header counts only more new lines
)

// endsInHeader reports whether the input stops within the first words of a header, which is the current line.
func (s *source) endsInHeader() bool {
	if s.at != s.Len()-1 {
		return false
	}
	line := string(text.Chomp(s.At(s.at)))
	begins := func(header string) bool { return s.unterminated && line != "" && strings.HasPrefix(header, line) }
	return strings.HasPrefix(line, "diff -") || slices.ContainsFunc([]string{gitMark, "@@ -", "literal ", "delta "}, begins)
}

// checkCounts refuses a hunk that ends the input short of its counts, on a changed line or inside a line.
// One that ends on whole lines of context may only be miscounted, which wasCut decides.
func (p *unifiedParser) checkCounts(f *File, h *Hunk, oldCount, newCount int) error {
	oldMissing, newMissing := oldCount-h.height('-'), newCount-h.height('+')
	last := p.Len() - 1
	for empty(p.At(last)) {
		last, oldMissing, newMissing = last-1, oldMissing+1, newMissing+1
	}
	switch onChange := p.starts(last, "+") || p.starts(last, "-"); {
	case min(oldMissing, newMissing) < 0 || oldMissing+newMissing == 0:
	case onChange && oldMissing == newMissing && !p.unterminated:
		h.shortOfCounts = true
	case onChange || p.unterminated:
		return p.errCut("the last hunk has fewer lines than its header counts")
	case oldMissing > 0:
		f.suspectEnd = shortOfOldLines
	default:
		f.suspectEnd = shortOfAdditions
	}
	return nil
}

// wasCut reports whether a suspect end is a cut, given that f turns content into result by fits.
// Git's index line proves it either way. Without that proof, only a diff that a program wrote is taken to be cut.
func (f *File) wasCut(content, result []byte, fits []Fit) bool {
	switch {
	case f.suspectEnd == unsuspected:
		return false
	case f.suspectEnd == shortOfAdditions && len(fits) > 0 && fits[len(fits)-1].end() < text.Count(content):
		return false // context would follow lines that were cut off here, so they were taken out by hand
	case f.NewID != "" && f.MadeFrom(content):
		return !f.Gives(result)
	}
	return f.fromDiff
}
