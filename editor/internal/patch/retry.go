package patch

import (
	"slices"

	"adze/editor/internal/find"
)

// This file finds the chunks of an envelope that still fit after they have been applied.

// alreadyApplied returns the line of a chunk's result, if that shows the chunk to have been applied before.
// written is the chunk before any shift.
func (l *locator) alreadyApplied(written *Hunk, fit *Fit, from int) (line int, ok bool) {
	h := &fit.hunk
	if !slices.ContainsFunc(h.Lines, func(l Line) bool { return l.Sign == '+' && !blank(l.Text) }) {
		return 0, false
	}
	result, inserts := h.side('+'), !h.has('-')
	if inserts {
		before := slices.IndexFunc(h.Lines, func(l Line) bool { return l.Sign == ' ' })
		if before < 0 && (h.Anchors == nil || h.AtEnd) {
			before = len(result)
		}
		for _, at := range [...]int{fit.Line, fit.Line - max(before, 0)} {
			if l.stands(h, at) {
				return at, true
			}
		}
	} else if at, ok := l.fitsInResult(written, fit); ok {
		return at, true
	}
	if h.Anchors == nil || from == l.cursor || h.AtEnd {
		return 0, false
	}
	// A second try must not slide on to a like place further down.
	if h.Lines[0].Sign == ' ' && fit.Line > from && l.stands(h, from-1) {
		return from - 1, true
	}
	for at := range l.places(result, from) {
		return at, at < fit.Line && (inserts && l.stands(h, at) || l.leavesBlock(from-1, at+1, fit.Line))
	}
	return 0, false
}

// fitsInResult finds the result of a chunk that removes lines only to add them again, among others or at another depth.
func (l *locator) fitsInResult(h *Hunk, fit *Fit) (line int, ok bool) {
	old, result := h.side('-'), h.side('+')
	if countFilled(result) <= countFilled(old) {
		return fit.Line, fit.Loose && len(result) == len(old) && l.match(result, fit.Line) == exact
	}
	if !slices.ContainsFunc(result, func(line []byte) bool { return strictest(line, old[0]) < passes }) {
		return 0, false
	}
	for at := range l.places(result, max(fit.end()-len(result), 0)) {
		if at > fit.Line {
			break
		}
		if _, alike := find.NewShift(result, l.lines(at, len(result)), nil); alike {
			return at, true
		}
	}
	return 0, false
}

func countFilled(lines [][]byte) (n int) {
	for _, line := range lines {
		if !blank(line) {
			n++
		}
	}
	return n
}

// stands reports whether a chunk's result stands at a line, its added lines at their very depth.
func (l *locator) stands(h *Hunk, at int) bool {
	if l.match(h.side('+'), at) == passes {
		return false
	}
	for _, line := range h.Lines {
		if line.Sign == '+' && strictest(line.Text, l.line(at)) > trailing {
			return false
		}
		if line.Sign != '-' {
			at++
		}
	}
	return true
}
