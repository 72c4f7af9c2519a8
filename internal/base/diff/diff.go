// Package diff finds the lines in which two texts differ, in time that grows in step with their size.
//
// It stands in for go-udiff, which in v0.4.2 took 11 times the CPU time or more on edits of Go's
// net/http, gave diffs 3 to 8 times as long where many lines changed, and holds a whole diff in memory.
package diff

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"iter"
	"math/bits"
	"slices"
)

// An Edit puts some whole lines of the new text in place of some of the old. Either side may be empty.
type Edit struct{ Old, New Span }

// A Span is a run of lines.
type Span struct {
	Start, End  int // offsets
	Line, Lines int // the first, counted from 0, and how many
}

// Lines yields the edits that turn old into new, in order, with unchanged lines between them.
func Lines(old, new []byte) iter.Seq[Edit] {
	return func(yield func(Edit) bool) {
		d := newDiffer(old, new, maphash.MakeSeed())
		for e, ok := d.next(); ok && yield(e); {
			e, ok = d.next()
		}
	}
}

// window is how many lines of each text are compared at a time, which bounds the memory.
const window = 1 << 17

// A differ works through two texts, a window at a time. Two with one seed give the same edits.
type differ struct {
	old, new []byte // without the lines that end both
	rest     Edit   // the lines that have not been compared
	seed     maphash.Seed
	edits    []Edit // of the last window
	taken    int    // of those

	// Space that one window leaves to the next.
	searcher       searcher
	a, b           side
	removed, added []uint64
}

func newDiffer(old, new []byte, seed maphash.Seed) *differ {
	head := bytes.LastIndexByte(old[:commonPrefix(old, new)], '\n') + 1
	tail := commonTail(old[head:], new[head:])
	line := bytes.Count(old[:head], newline)
	d := &differ{old: old[:len(old)-tail], new: new[:len(new)-tail], seed: seed}
	d.rest = Edit{Span{head, len(d.old), line, countLines(d.old[head:])}, Span{head, len(d.new), line, countLines(d.new[head:])}}
	d.searcher.depth = searchDepth(d.rest.Old.Lines + d.rest.New.Lines)
	return d
}

// peek returns the next edit of a window, or nil at the end.
func (d *differ) peek() *Edit {
	for d.taken == len(d.edits) {
		if d.rest.Old.Lines+d.rest.New.Lines == 0 {
			return nil
		}
		d.compareWindow()
	}
	return &d.edits[d.taken]
}

// next returns the next edit, which may reach over several windows.
func (d *differ) next() (e Edit, ok bool) {
	for part := d.peek(); part != nil && (!ok || part.Old.Start == e.Old.End); part = d.peek() {
		if ok {
			e.Old.End, e.Old.Lines, e.New.End, e.New.Lines = part.Old.End, e.Old.Lines+part.Old.Lines, part.New.End, e.New.Lines+part.New.Lines
		} else {
			e, ok = *part, true
		}
		d.taken++
	}
	return e, ok
}

// first returns up to n lines from the start of s, a span of text.
func (s Span) first(text []byte, n int) Span {
	if s.Lines <= n {
		return s
	}
	s.End, s.Lines = s.Start, n
	for s.End+block <= len(text) && n > block {
		s.End, n = s.End+block, n-bytes.Count(text[s.End:s.End+block], newline)
	}
	for range n {
		s.End = lineEnd(text, s.End)
	}
	return s
}

// after returns what is left of s after its start, done.
func (s Span) after(done Span) Span {
	line := done.Line + done.Lines
	return Span{done.End, s.End, line, s.Line + s.Lines - line}
}

func (d *differ) compareWindow() {
	rest := d.rest
	done := Edit{rest.Old.first(d.old, window), rest.New.first(d.new, window)}
	d.edits, d.taken = d.edits[:0], 0
	switch surplus := rest.Old.Lines - rest.New.Lines; {
	case rest.Old.Lines == 0 || rest.New.Lines == 0:
		d.edits, done = append(d.edits, rest), rest
	case surplus == 0 && d.inStep(done):
	default:
		d.edits = d.edits[:0]
		open := d.search(done)
		switch last := done == rest; {
		case !last && max(open.Old.Line-done.Old.Line, open.New.Line-done.New.Line) >= window/4:
			// The lines after the last pair may pair with those of the next window.
			open = Edit{open.Old.first(d.old, 0), open.New.first(d.new, 0)}
		case !last && surplus >= window/4: // a long run was removed
			open = Edit{open.Old.first(d.old, surplus), open.New.first(d.new, 0)}
		case !last && -surplus >= window/4:
			open = Edit{open.Old.first(d.old, 0), open.New.first(d.new, -surplus)}
		}
		d.add(open)
		done = open
	}
	d.rest = Edit{rest.Old.after(done.Old), rest.New.after(done.New)}
}

func (d *differ) add(e Edit) {
	if e.Old.Lines+e.New.Lines > 0 {
		d.edits = append(d.edits, e)
	}
}

var newline = []byte{'\n'}

func countLines(b []byte) int {
	n := bytes.Count(b, newline)
	if len(b) > 0 && b[len(b)-1] != '\n' {
		n++
	}
	return n
}

// lineEnd returns the end of the line that holds offset.
func lineEnd(b []byte, offset int) int {
	if i := bytes.IndexByte(b[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(b)
}

const block = 256 // bytes compared at once

func commonPrefix(a, b []byte) int {
	n, most := 0, min(len(a), len(b))
	for n+block <= most && bytes.Equal(a[n:n+block], b[n:n+block]) {
		n += block
	}
	for ; n+8 <= most; n += 8 {
		if x := binary.LittleEndian.Uint64(a[n:]) ^ binary.LittleEndian.Uint64(b[n:]); x != 0 {
			return n + bits.TrailingZeros64(x)/8
		}
	}
	for n < most && a[n] == b[n] {
		n++
	}
	return n
}

// commonTail returns the size of the whole lines that end both texts.
func commonTail(a, b []byte) int {
	i, j := len(a), len(b)
	for min(i, j) >= block && bytes.Equal(a[i-block:i], b[j-block:j]) {
		i, j = i-block, j-block
	}
	for min(i, j) > 0 && a[i-1] == b[j-1] {
		i, j = i-1, j-1
	}
	if (i == 0 || a[i-1] == '\n') && (j == 0 || b[j-1] == '\n') {
		return len(a) - i
	}
	return len(a) - lineEnd(a, i)
}

// inStep pairs the lines of a window whose sides have equally many, which is what a substitution
// leaves. It reports whether no line is both removed and added: then no diff is shorter.
func (d *differ) inStep(w Edit) bool {
	old, new := d.old[:w.Old.End], d.new[:w.New.End]
	d.removed, d.added = d.removed[:0], d.added[:0]
	for i, j, line := w.Old.Start, w.New.Start, 0; ; line++ {
		same := commonPrefix(old[i:], new[j:])
		if i+same == len(old) && j+same == len(new) {
			return disjoint(d.removed, d.added)
		}
		if same > 0 {
			same = bytes.LastIndexByte(old[i:i+same], '\n') + 1
			line += bytes.Count(old[i:i+same], newline)
			i, j = i+same, j+same
		}
		if same > 0 || len(d.edits) == 0 {
			d.edits = append(d.edits, Edit{Span{Start: i, Line: w.Old.Line + line}, Span{Start: j, Line: w.New.Line + line}})
		}
		e := &d.edits[len(d.edits)-1]
		e.Old.End, e.New.End = lineEnd(old, i), lineEnd(new, j)
		e.Old.Lines++
		e.New.Lines++
		d.removed, d.added = append(d.removed, maphash.Bytes(d.seed, old[i:e.Old.End])), append(d.added, maphash.Bytes(d.seed, new[j:e.New.End]))
		i, j = e.Old.End, e.New.End
	}
}

// disjoint reports whether no hash is in both lists. It may sort a.
func disjoint(a, b []uint64) bool {
	var seen [256]uint64 // a Bloom filter that spares most searches
	for _, hash := range a {
		seen[hash>>56] |= 1 << (hash % 64)
	}
	sorted := false
	return !slices.ContainsFunc(b, func(hash uint64) (found bool) {
		if seen[hash>>56]&(1<<(hash%64)) != 0 {
			if !sorted {
				slices.Sort(a)
			}
			_, found = slices.BinarySearch(a, hash)
			sorted = true
		}
		return found
	})
}

// A side is the lines of one text that the other may have too.
type side struct {
	lines   []line
	present []uint64 // a Bloom filter of the other's lines
}

type line struct {
	hash          uint64
	start, number int32
}

func (s *side) fill(text []byte, span Span, seed maphash.Seed) {
	s.lines = slices.Grow(s.lines[:0], span.Lines)[:span.Lines]
	for i, start := 0, span.Start; i < span.Lines; i++ {
		end := lineEnd(text, start)
		s.lines[i], start = line{maphash.Bytes(seed, text[start:end]), int32(start), int32(span.Line + i)}, end
	}
}

// keepShared drops nearly all lines that other lacks: they can be in no pair, and would only slow the search.
func (s *side) keepShared(other side) {
	mask := uint64(1)<<bits.Len(uint(len(other.lines))*64) - 1
	s.present = append(s.present[:0], make([]uint64, mask/64+1)...)
	for _, l := range other.lines {
		s.present[l.hash&mask/64] |= 1 << (l.hash % 64)
	}
	s.lines = slices.DeleteFunc(s.lines, func(l line) bool { return s.present[l.hash&mask/64]&(1<<(l.hash%64)) == 0 })
}

// search finds the edits of a window up to its last pair of equal lines, and returns the lines after that.
func (d *differ) search(w Edit) (open Edit) {
	d.a.fill(d.old, w.Old, d.seed)
	d.b.fill(d.new, w.New, d.seed)
	d.a.keepShared(d.b)
	d.b.keepShared(d.a)
	open = w
	d.searcher.pairs(d.a.lines, d.b.lines, func(x, y line) {
		i, j := int(x.start), int(y.start)
		size := lineEnd(d.old, i) - i
		if !bytes.Equal(d.old[i:i+size], d.new[j:lineEnd(d.new, j)]) { // hashes can collide
			return
		}
		d.add(Edit{Span{open.Old.Start, i, open.Old.Line, int(x.number) - open.Old.Line}, Span{open.New.Start, j, open.New.Line, int(y.number) - open.New.Line}})
		open = Edit{w.Old.after(Span{i, i + size, int(x.number), 1}), w.New.after(Span{j, j + size, int(y.number), 1})}
	})
	return open
}
