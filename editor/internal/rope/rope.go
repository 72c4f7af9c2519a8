// Package rope holds a text in small blocks, so that many edits of one file each
// cost time in step with the edit and not with the file.
package rope

import (
	"bytes"
	"cmp"
	"iter"
	"slices"

	"adze/editor/internal/slab"
)

const (
	blockSize = 2 << 10
	maxBlock  = 8 * blockSize // one that grows past this is split
	maxEnds   = blockSize / 8 // that a block keeps, so that they take a quarter of its size at most
)

var newline = []byte{'\n'}

// A Rope is a text that can be changed in place, and an index of where things stand in it.
// It never writes to the bytes that it was made from.
type Rope struct {
	whole           []byte // the text, until it is first changed
	blocks          []*block
	sizes, newlines fenwick // of the blocks
	marks           map[uint64][]*block

	current struct { // the block whose lines were last asked for
		firstLine, start int
		ends             []uint16
	}
	scratch []uint16 // the ends of a block that has too many to keep
}

type block struct {
	data     []byte
	owned    bool // data is a copy
	index    int
	newlines int
	ends     []uint16 // the offset after each newline, if they have been needed
}

// New returns a rope that holds text.
func New(text []byte) *Rope {
	r := &Rope{whole: text, blocks: cut(text, false), marks: map[uint64][]*block{}}
	r.renumber()
	return r
}

// cut returns at least one block.
func cut(text []byte, owned bool) []*block {
	store := make([]block, len(text)/blockSize+1)
	blocks := make([]*block, len(store))
	for i := range store {
		data := slices.Clip(text[i*blockSize : min((i+1)*blockSize, len(text))])
		store[i] = block{data: data, owned: owned, newlines: bytes.Count(data, newline)}
		blocks[i] = &store[i]
	}
	return blocks
}

func (r *Rope) renumber() {
	for i, b := range r.blocks {
		b.index = i
	}
	r.sizes.reset(len(r.blocks), func(i int) int { return len(r.blocks[i].data) })
	r.newlines.reset(len(r.blocks), func(i int) int { return r.blocks[i].newlines })
}

// Len returns the size of the text.
func (r *Rope) Len() int { return r.sizes.total }

// Newlines returns how many newlines the text holds.
func (r *Rope) Newlines() int { return r.newlines.total }

// locate returns the block that holds offset, or the last for the text's end, and where it starts.
func (r *Rope) locate(offset int) (b *block, start int) {
	if offset >= r.Len() {
		b = r.blocks[len(r.blocks)-1]
		return b, r.Len() - len(b.data)
	}
	i, start := r.sizes.search(offset)
	return r.blocks[i], start
}

// Slice returns a part of the text, which is valid until the next Splice.
func (r *Rope) Slice(from, to int) []byte {
	if r.whole != nil {
		return r.whole[from:to:to]
	}
	b, start := r.locate(from)
	if to-start <= len(b.data) {
		return b.data[from-start : to-start : to-start]
	}
	return r.Append(slab.Make(to-from), from, to)
}

// Append appends a part of the text to dst.
func (r *Rope) Append(dst []byte, from, to int) []byte {
	if r.whole != nil && from < to {
		return append(dst, r.whole[from:to]...)
	}
	for from < to {
		b, start := r.locate(from)
		end := min(to, start+len(b.data))
		dst, from = append(dst, b.data[from-start:end-start]...), end
	}
	return dst
}

// LineStart returns the offset of line n, counted from 0. Lines past the last start at the text's end.
func (r *Rope) LineStart(n int) int {
	switch {
	case n <= 0:
		return 0
	case n > r.Newlines():
		return r.Len()
	}
	c := &r.current
	if n <= c.firstLine || n > c.firstLine+len(c.ends) {
		var i int
		i, c.firstLine = r.newlines.search(n - 1)
		c.start, c.ends = r.sizes.before(i), r.endsOf(r.blocks[i])
	}
	return c.start + int(c.ends[n-1-c.firstLine])
}

func (r *Rope) endsOf(b *block) []uint16 {
	ends := b.ends
	switch {
	case ends != nil:
		return ends
	case b.newlines <= maxEnds:
		b.ends = make([]uint16, b.newlines)
		ends = b.ends
	default:
		r.scratch = slices.Grow(r.scratch[:0], b.newlines)
		ends = r.scratch[:b.newlines]
	}
	end := 0
	for i := range ends {
		end += bytes.IndexByte(b.data[end:], '\n') + 1
		ends[i] = uint16(end)
	}
	return ends
}

// LineAt returns the line, counted from 0, that holds offset.
func (r *Rope) LineAt(offset int) int {
	b, start := r.locate(offset)
	return r.newlines.before(b.index) + bytes.Count(b.data[:offset-start], newline)
}

// Splice puts text in place of the bytes from start up to end. It returns the
// part of the new text that has to be marked anew.
func (r *Rope) Splice(start, end int, text []byte) (from, to int) {
	r.whole, r.current.ends = nil, nil
	first, firstStart := r.locate(start)
	inFirst := min(end, firstStart+len(first.data)) - start
	r.replace(first, start-firstStart, inFirst, text)
	for rest := end - start - inFirst; rest > 0; {
		b, _ := r.locate(start + len(text))
		n := min(rest, len(b.data))
		r.replace(b, 0, n, nil)
		rest -= n
	}
	size := len(first.data)
	if size <= maxBlock {
		return start, start + len(text)
	}
	pieces := cut(first.data, true)
	*first = block{data: pieces[0].data, owned: true, index: first.index, newlines: pieces[0].newlines}
	r.blocks = slices.Insert(r.blocks, first.index+1, pieces[1:]...)
	r.renumber()
	return firstStart, firstStart + size
}

func (r *Rope) replace(b *block, at, size int, text []byte) {
	if !b.owned {
		b.data, b.owned = append(make([]byte, 0, len(b.data)+max(len(text)-size, 0)), b.data...), true
	}
	newlines := bytes.Count(text, newline) - bytes.Count(b.data[at:at+size], newline)
	b.data, b.newlines = slices.Replace(b.data, at, at+size, text...), b.newlines+newlines
	b.ends = nil
	r.sizes.add(b.index, len(text)-size)
	r.newlines.add(b.index, newlines)
}

func byIndex(b *block, index int) int { return cmp.Compare(b.index, index) }

// Mark notes that something named key starts at offset. The mark follows that byte through later splices.
func (r *Rope) Mark(key uint64, offset int) {
	b, _ := r.locate(offset)
	blocks := r.marks[key]
	if n := len(blocks); n > 0 && blocks[n-1] == b {
		return
	}
	if i, known := slices.BinarySearchFunc(blocks, b.index, byIndex); !known {
		r.marks[key] = slices.Insert(blocks, i, b)
	}
}

// MarkCount returns about how many parts Marked would yield.
func (r *Rope) MarkCount(key uint64) int { return len(r.marks[key]) }

// Marked yields, in order, the starts and ends of small parts of the text that hold every
// mark of key at or after offset from. Marks are never removed, so a part may hold none.
func (r *Rope) Marked(key uint64, from int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		first, _ := r.locate(from)
		blocks := r.marks[key]
		i, _ := slices.BinarySearchFunc(blocks, first.index, byIndex)
		for _, b := range blocks[i:] {
			start := r.sizes.before(b.index)
			if len(b.data) > 0 && !yield(start, start+len(b.data)) {
				return
			}
		}
	}
}
