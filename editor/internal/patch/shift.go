package patch

import (
	"bytes"
	"slices"

	"adze/editor/internal/find"
)

// This file moves the added lines of a chunk that was written at another depth than the file's.

// shift moves the added lines as old moves to become actual. It fails unless all lines shift alike.
func (h *Hunk) shift(old, actual [][]byte) bool {
	s, ok := find.NewShift(old, actual, h.side('+'))
	if !ok {
		return false
	}
	if s.OneSpaceDeeper() && !h.has('-') && !h.addsFlushWith(old) { // context that was written without its sign lent a space to it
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

// addsFlushWith reports whether the first added line is exactly as deep as one of lines.
func (h *Hunk) addsFlushWith(lines [][]byte) bool {
	first := h.firstAdded()
	return first != nil && slices.ContainsFunc(lines, func(line []byte) bool {
		return showsDepth(line) && depth(line) == depth(first)
	})
}

// firstAdded returns the first added line that shows its depth, or nil.
func (h *Hunk) firstAdded() []byte {
	for _, l := range h.Lines {
		if l.Sign == '+' && showsDepth(l.Text) {
			return l.Text
		}
	}
	return nil
}

// showsDepth reports whether a line is one that stands at the depth of its block, as a directive or a comment's end need not.
func showsDepth(line []byte) bool {
	line = bytes.TrimSpace(line)
	return len(line) > 0 && line[0] != '#' && !bytes.HasPrefix(line, []byte("*/"))
}

func depth(line []byte) int { return len(indentOf(line)) }

// shiftToAnchor moves a chunk of added lines alone as its anchor moved. Models often quote an anchor without its
// indent and still write the lines at their true depth, so they move only if they would else cut a block in two.
func (l *locator) shiftToAnchor(fit *Fit) *Miss {
	h := &fit.hunk
	quoted, actual := []byte(h.Anchors[len(h.Anchors)-1]), l.line(fit.Line-1)
	first, next := h.firstAdded(), l.nextCode(fit.Line)
	if first == nil || depth(quoted) == depth(actual) || depth(first) > depth(actual) || depth(first) >= depth(next) || isBracket(first) {
		return nil
	}
	opensBlock := depth(next) > depth(actual)
	takesOverBlock := !opensBlock && slices.ContainsFunc(h.Lines, func(l Line) bool { return showsDepth(l.Text) && depth(l.Text) == depth(next) })
	shifted := *h
	ok := shifted.shift([][]byte{quoted}, [][]byte{actual}) && depth(shifted.firstAdded()) == depth(next)
	switch {
	case ok && !takesOverBlock:
		fit.hunk, fit.Loose = shifted, true
	case ok || opensBlock:
		return miss(UnknownDepth, fit.Line-1)
	}
	return nil
}
