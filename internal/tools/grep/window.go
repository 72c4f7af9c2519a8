package grep

import (
	"adze/internal/engine/search"
	"adze/internal/tool"
)

// A window picks a range of hits out of files that come in order, each with the context that belongs to it.
type window struct {
	from, to      int // counted in hits
	before, after int
	seen          int

	owed    int // lines of context after the last hit shown
	pending []*search.Line
}

func (g *plan) newWindow(wanted tool.Range, usualLimit int) window {
	w := window{from: wanted.Offset, to: wanted.End(usualLimit), before: g.req.Before, after: g.req.After}
	if g.req.Passthru {
		w.before, w.after = tool.Unlimited, tool.Unlimited
	}
	return w
}

// startFile drops the context of the file before.
func (w *window) startFile() { w.owed, w.pending = 0, w.pending[:0] }

// admits counts an entry, and reports whether it is in the range.
func (w *window) admits() bool {
	w.seen++
	return w.seen > w.from && w.seen <= w.to
}

func (w *window) overflows() bool { return w.seen > w.to }

// take returns the lines that are to be shown now that l has come. They are valid until the next call.
func (w *window) take(l *search.Line) []*search.Line {
	w.pending = append(w.pending, l)
	lines := w.pending
	switch {
	case l.Context && w.owed == 0:
		return nil
	case l.Context:
		w.owed--
	case w.admits():
		w.owed, lines = w.after, lines[max(len(lines)-1-w.before, 0):]
	default:
		w.owed, lines = 0, nil
	}
	w.pending = w.pending[:0]
	return lines
}
