package plain

import (
	"bytes"

	"adze/internal/engine/structure"
)

// A highlighter colours a text that comes in pieces.
type highlighter struct {
	brushes [structure.Title + 1]brush
	spans   []structure.Span // that are not yet past
	offset  int              // of the next piece
}

func (p printer) highlighter() *highlighter {
	h := new(highlighter)
	h.brushes[structure.Keyword] = p.brush(style().Foreground(magenta))
	h.brushes[structure.Number] = p.brush(style().Foreground(cyan))
	h.brushes[structure.String] = p.brush(style().Foreground(green))
	h.brushes[structure.Comment] = p.brush(style().Faint(true))
	h.brushes[structure.Title] = p.brush(style().Bold(true).Foreground(blue))
	return h
}

// appendPiece appends the next piece of a line. No colour outlasts it, so that a pager can start at any line.
func (h *highlighter) appendPiece(out, piece []byte) []byte {
	start := h.offset
	h.offset += len(piece)
	visible := len(bytes.TrimRight(piece, "\r\n"))
	done := 0
	for len(h.spans) > 0 && h.spans[0].Start < h.offset {
		span := h.spans[0]
		from, to := max(span.Start-start, done), min(span.End-start, visible)
		if from < to {
			b := h.brushes[span.Class]
			out = append(append(out, piece[done:from]...), b[0]...)
			out = append(append(out, piece[from:to]...), b[1]...)
			done = to
		}
		if span.End > h.offset {
			break
		}
		h.spans = h.spans[1:]
	}
	return append(out, piece[done:]...)
}
