package patch

import (
	"bytes"
	"slices"

	"adze/editor/internal/text"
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
	switch {
	case len(old) > 0:
		m = l.fitContext(&fit, old, from)
	case h.Anchors == nil || h.AtEnd:
		fit.Line, fit.others = l.lineCount(), linesOf(anchored)
	default:
		fit.others = linesOf(anchored)
		m = l.shiftToAnchor(&fit)
	}
	if m != nil {
		return Fit{}, m
	}
	if at, ok := l.alreadyApplied(&h, &fit, from); ok {
		return Fit{}, miss(Applied, at)
	}
	if m := l.checkBlock(&fit, from); m != nil {
		return Fit{}, m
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
			from, l.anchorLine = found[0].line+1, found[0].line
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
	// The chunk may start with its own anchor, unless the line after that is like it.
	if from > l.cursor && !h.AtEnd && (found == nil || found[0].line > from) {
		found = append(l.at(old, from-1), found...)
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

// best returns the first few places of the strictest pass that has any. Spaces at the
// ends of the file's lines cannot be seen, so they count only if lines quote some.
func (l *locator) best(lines [][]byte, from int) (found []place) {
	// Searches only move on, so a pass that found nothing once need not be waited for again.
	key := string(bytes.Join(lines, nil))
	floor, strictest := trailing, passes
	if slices.ContainsFunc(lines, endsInSpace) {
		floor = exact
	}
	for line, p := range l.places(lines, from) {
		switch rank := max(p, floor); {
		case rank < strictest:
			found, strictest = []place{{line, p}}, rank
		case rank == strictest && len(found) <= maxOthers:
			found = append(found, place{line, p})
		}
		if len(found) > maxOthers && strictest <= max(l.strictestLeft[key], floor) {
			return found
		}
	}
	if found != nil && strictest > floor {
		l.strictestLeft[key] = strictest
	}
	return found
}

func endsInSpace(line []byte) bool { return len(trailing.key(line)) < len(text.Chomp(line)) }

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
