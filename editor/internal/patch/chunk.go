package patch

import (
	"bytes"
	"slices"

	"adze/editor/internal/find"
)

// A place is where lines stand, and by which pass.
type place struct {
	line int
	pass pass
}

const maxOthers = 3 // later fits that are looked for

// chunk places a chunk of an envelope after the chunk before it and after its anchors.
func (l *locator) chunk(h Hunk) (Fit, *Miss) {
	old := h.side('-')
	from, anchored, m := l.passAnchors(&h, len(old) > 0)
	if m != nil {
		return Fit{}, m
	}
	fit := Fit{Line: from, hunk: h}
	if len(old) == 0 {
		fit.others = linesOf(anchored)
		if h.Anchors == nil || h.AtEnd {
			fit.Line = l.lineCount()
		}
	} else if m = l.fitContext(&fit, old, from); m != nil {
		return Fit{}, m
	}
	if at, ok := l.alreadyApplied(&fit, from); ok {
		return Fit{}, miss(Applied, at)
	}
	fit.top = fit.Line
	if anchored != nil {
		fit.top = anchored[0].line
		fit.Fuzz += min(int(anchored[0].pass), 1)
	}
	if len(old) > 0 || h.Anchors != nil && !h.AtEnd {
		l.cursor, l.anchors = fit.Line+len(old), h.Anchors
	}
	return fit, nil
}

// passAnchors returns the line after a chunk's last anchor, and the places of the first that it found.
func (l *locator) passAnchors(h *Hunk, hasContext bool) (from int, anchored []place, m *Miss) {
	from = l.cursor
	for i, anchor := range h.Anchors {
		// Two chunks may lie in one class, or in one function.
		repeated := anchored == nil && i < len(l.anchors) && l.anchors[i] == anchor
		last := i == len(h.Anchors)-1
		if repeated && !last {
			continue
		}
		search := l.best
		if i > 0 {
			search = l.nearest
		}
		found := search([][]byte{[]byte(anchor)}, from)
		switch {
		case found != nil:
			from = found[0].line + 1
		case !repeated || !hasContext:
			m = miss(NoAnchor, from)
			m.Anchor = anchor
			return 0, nil, m
		}
		if anchored == nil {
			anchored = found
		}
	}
	return from, anchored, nil
}

// fitContext finds a chunk's old lines, and moves its added lines to their depth.
func (l *locator) fitContext(fit *Fit, old [][]byte, from int) *Miss {
	h := &fit.hunk
	var found []place
	switch last := l.lineCount() - len(old); {
	case h.AtEnd:
		if last >= from {
			found = l.at(old, last)
		}
	case h.Anchors != nil:
		found = l.nearest(old, from)
	default:
		found = l.best(old, from)
	}
	if found == nil && from > l.cursor && !h.AtEnd { // the chunk may start with its own anchor
		found = l.at(old, from-1)
	}
	if found == nil {
		return l.absent(h, from)
	}
	p := found[0].pass
	fit.Line, fit.others, fit.Loose, fit.Fuzz = found[0].line, linesOf(found), p != exact, [...]int{0, 1, 100, 1000}[p]
	if p >= trimmed && !h.shift(old, l.lines(fit.Line, len(old))) {
		return miss(OtherNesting, fit.Line)
	}
	return nil
}

// linesOf returns the lines of all places but the first.
func linesOf(places []place) (lines []int) {
	for _, p := range places[min(len(places), 1):] {
		lines = append(lines, p.line)
	}
	return lines
}

func (l *locator) at(lines [][]byte, line int) []place {
	if p := l.match(lines, line); p < passes {
		return []place{{line, p}}
	}
	return nil
}

// nearest returns the first few places by any pass.
func (l *locator) nearest(lines [][]byte, from int) (found []place) {
	for line, p := range l.places(lines, from) {
		found = append(found, place{line, p})
		if len(found) > maxOthers {
			break
		}
	}
	return found
}

// best returns the first few places of the strictest pass that has any.
func (l *locator) best(lines [][]byte, from int) (found []place) {
	// Searches only move on, so a pass that found nothing once need not be waited for again.
	key := string(bytes.Join(lines, nil))
	for line, p := range l.places(lines, from) {
		switch {
		case found == nil || p < found[0].pass:
			found = []place{{line, p}}
		case p == found[0].pass && len(found) <= maxOthers:
			found = append(found, place{line, p})
		}
		if len(found) > maxOthers && found[0].pass <= l.strictestLeft[key] {
			return found
		}
	}
	if found != nil && found[0].pass > exact {
		l.strictestLeft[key] = found[0].pass
	}
	return found
}

// shift moves the added lines as old moves to become actual. It fails unless all lines shift alike.
func (h *Hunk) shift(old, actual [][]byte) bool {
	s, ok := find.NewShift(old, actual, h.side('+'))
	if !ok {
		return false
	}
	if s.OneSpaceDeeper() && !h.has('-') { // context that was written without its sign lent a space to it
		return true
	}
	h.Lines = slices.Clone(h.Lines)
	for i := range h.Lines {
		if l := &h.Lines[i]; l.Sign == ' ' || l.Sign == '+' {
			if l.Text, ok = s.Apply(l.Text); !ok {
				return false
			}
		}
	}
	return true
}

// alreadyApplied returns the line of a chunk's result, if that shows the chunk to have been applied before.
func (l *locator) alreadyApplied(fit *Fit, from int) (line int, ok bool) {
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
	}
	if h.Anchors == nil || from == l.cursor || h.AtEnd {
		return 0, false
	}
	// A second try must not slide on to a like place further down.
	for at := range l.places(result, from) {
		return at, at < fit.Line && (inserts && l.stands(h, at) || l.leavesBlock(from-1, at+1, fit.Line))
	}
	return 0, false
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

// leavesBlock reports whether a line from from up to to is no deeper than the line head.
func (l *locator) leavesBlock(head, from, to int) bool {
	depth := len(indentOf(l.line(head)))
	for i := from; i < to; i++ {
		if line := l.line(i); !blank(line) && len(indentOf(line)) <= depth {
			return true
		}
	}
	return false
}

// checkUnique refuses a chunk without an anchor that also fits further down, and still before the chunks that follow it.
func checkUnique(fits []Fit, lineCount int) (number int, m *Miss) {
	limit := lineCount
	for i, fit := range slices.Backward(fits) {
		if h := &fit.hunk; h.Anchors == nil {
			height := len(h.side('-'))
			others := slices.DeleteFunc(fit.others, func(line int) bool { return line+height > limit })
			if len(others) > 0 && h.changes() {
				number, m = i+1, miss(ManyFits, append([]int{fit.Line}, others...)...)
			}
		} else {
			fits[i].Others = miss(NoFit, fit.others...).Lines
		}
		limit = min(limit, fit.top)
	}
	return number, m
}
