package find

import (
	"bytes"
	"slices"
	"strings"

	"adze/editor/internal/text"
)

// SkippedIndent returns the white space between the start of a line and offset, or "" if anything else stands there.
func SkippedIndent(body []byte, offset int) string {
	const deepest = 256 // keeps many matches in one run of spaces linear
	start := offset
	for start > 0 && offset-start < deepest && (body[start-1] == ' ' || body[start-1] == '\t') {
		start--
	}
	if start > 0 && body[start-1] != '\n' {
		return ""
	}
	return string(body[start:offset])
}

// AfterIndent returns the new text for an exact match that starts after skipped, a part of
// its line's indent. The first new line gains that part, and the later ones do not. They are
// shifted too if they were plainly written at the first one's depth, and left if they were
// written at the file's. It fails where they look too shallow and the text does not say.
func AfterIndent(skipped string, old, new []byte) ([]byte, bool) {
	first, rest, _ := bytes.Cut(new, []byte(text.LF))
	if skipped == "" || blank(rest) || blank(first) || blank(old) {
		return new, true
	}
	own := indentOf(first)
	depth := len(skipped) + len(own)
	later, quoted := laterLines(new), laterLines(old)
	at := firstTooShallow(first, later, depth)
	if at < 0 || showsDepth(quoted, later[at], len(skipped)+len(indentOf(old))) {
		return new, true
	}
	if at > 0 || quoted != nil || indentOf(old) == "" { // nothing says how far to shift
		return new, stepsOut(first, later, at)
	}
	next := later[0]
	leavesQuote := slices.ContainsFunc(later, func(l line) bool { return !strings.HasPrefix(l.indent, indentOf(old)) })
	followsFirst := next.indent == own && next.gap == 0 || opensBlock(first) && len(next.indent) >= len(own)
	if leavesQuote || !followsFirst {
		return nil, false
	}
	shifted, _ := Shift{add: skipped}.applyAll(split(rest))
	return slices.Concat(first, []byte(text.LF), shifted), true
}

// A line is one that is not blank.
type line struct {
	indent string
	code   []byte // without the white space around it
	gap    int    // blank lines before it
}

// laterLines returns the lines of b after its first.
func laterLines(b []byte) (lines []line) {
	_, rest, _ := bytes.Cut(b, []byte(text.LF))
	gap := 0
	for l := range bytes.Lines(rest) {
		if blank(l) {
			gap++
			continue
		}
		lines = append(lines, line{indentOf(l), bytes.TrimSpace(l), gap})
		gap = 0
	}
	return lines
}

// firstTooShallow returns the first of later that falls short of depth, which is that of first in the file.
// It returns -1 if there is none, or if a line before it stands at that depth, and so shows that the caller knows it.
func firstTooShallow(first []byte, later []line, depth int) int {
	next := later[0]
	if opensBlock(first) && !continuesBlock(next.code) && !isItem(next.code) && len(next.indent) <= depth || next.indent == indentOf(first) {
		return 0
	}
	open, quotes := openBrackets(first), longQuotes(first)
	for i, l := range later {
		switch {
		case open > 0 || quotes%2 == 1: // within a statement, any depth will do
		case len(l.indent) < depth:
			return i
		case len(l.indent) == depth:
			return -1
		}
		open += openBrackets(l.code)
		quotes += longQuotes(l.code)
	}
	return -1
}

// showsDepth reports whether the later lines of an old text, which match the file, vouch for the depth of a new line.
func showsDepth(quoted []line, l line, depth int) bool {
	if slices.ContainsFunc(quoted, func(q line) bool {
		return len(q.indent) >= depth || q.indent == l.indent && bytes.Equal(q.code, l.code)
	}) {
		return true
	}
	if quoted == nil || quoted[0].indent != l.indent {
		return false
	}
	// A line that comes before the end of the first one's block does not stand in for one that comes after it.
	return l.gap > 0 || quoted[0].gap == 0 && !continuesBlock(quoted[0].code)
}

// stepsOut reports whether later[at], which is too shallow to follow first, is meant to leave its block.
func stepsOut(first []byte, later []line, at int) bool {
	l, previous := later[at], bytes.TrimSpace(first)
	if at > 0 {
		previous = later[at-1].code
	}
	level := l.indent == indentOf(first)
	switch {
	case continuesBlock(l.code):
		return true
	case isItem(l.code):
		return !level || !isItem(bytes.TrimSpace(first)) && !opensBlock(first)
	case at == 0 && opensBlock(first), level && l.gap == 0:
		return false
	case l.gap > 1 || endsBlock(previous):
		return true
	}
	// A definition, a key or prose may well start further out. A statement more likely belongs with the one before.
	code := slices.IndexFunc(later[at:], func(l line) bool { return l.code[0] != '#' && !bytes.HasPrefix(l.code, []byte("//")) })
	return code < 0 || !isStatement(later[at+code].code)
}
