package grep

import (
	"slices"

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

	wholeFunctions bool         // the context of a hit is all the lines that adjoin it
	last           int64        // the number of the last line taken
	function       *search.Line // names the function that the lines are in, until it is shown
}

func (g *plan) newWindow(wanted tool.Range, usualLimit int) window {
	w := window{from: wanted.Offset, to: wanted.End(usualLimit), before: g.req.Before, after: g.req.After}
	w.wholeFunctions = g.req.FunctionContext
	if g.req.Passthru || w.wholeFunctions {
		w.before, w.after = tool.Unlimited, tool.Unlimited
	}
	return w
}

// startFile drops the context of the file before.
func (w *window) startFile() { w.owed, w.pending, w.function = 0, w.pending[:0], nil }

// admits counts an entry, and reports whether it is in the range.
func (w *window) admits() bool {
	w.seen++
	return w.seen > w.from && w.seen <= w.to
}

func (w *window) overflows() bool { return w.seen > w.to }

// take returns the lines that are to be shown now that l has come. They are valid until the next call.
func (w *window) take(l *search.Line) []*search.Line {
	if w.wholeFunctions && l.Number > w.last+1 {
		w.startFile()
	}
	w.last = lastLineOf(l)
	if l.Function {
		w.function = l
	}
	w.pending = append(w.pending, l)
	lines := w.pending
	switch {
	case l.Context && w.owed == 0:
		return nil
	case l.Context:
		w.owed--
	case w.admits():
		w.owed, lines = w.after, lines[max(len(lines)-1-w.before, 0):]
		if w.function != nil && !slices.Contains(lines, w.function) {
			lines = append([]*search.Line{w.function}, lines...)
		}
	default:
		w.owed, lines = 0, nil
	}
	if lines != nil {
		w.function = nil
	}
	w.pending = w.pending[:0]
	return lines
}
