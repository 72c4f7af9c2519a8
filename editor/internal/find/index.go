package find

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"adze/editor/internal/rope"
	"adze/editor/internal/text"
)

const (
	maxGram = 16      // bytes
	margin  = 1 << 10 // that an excerpt may add to twice the old text, to reach the ends of lines
)

// An Index is a text that changes, and the places in it where each of some old texts can match.
//
// Every match of an old text, exact or loose, holds each of its lines without the white space
// around it. So each old text is known by one n-gram of those lines, the rarest, and the index
// marks where that stands. After a splice only the new bytes are looked through again.
type Index struct {
	*rope.Rope

	olds   [][]byte
	grams  []gram // of each old text; of size 0 for one that is all white space
	sizes  []int  // of those grams
	wanted rope.Keys
}

type gram struct {
	size int
	key  uint64
}

// keyOf returns the hash of the size bytes at the start of b. size is a power of two.
func keyOf(b []byte, size int) uint64 {
	const mix1, mix2 = 0x9e3779b97f4a7c15, 0xc2b2ae3d27d4eb4f
	var low, high uint64
	switch size {
	case 16:
		low, high = binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint64(b[8:])
	case 8:
		low = binary.LittleEndian.Uint64(b)
	case 4:
		low = uint64(binary.LittleEndian.Uint32(b))
	case 2:
		low = uint64(binary.LittleEndian.Uint16(b))
	default:
		low = uint64(b[0])
	}
	upper, lower := bits.Mul64(low^mix1, high^mix2+uint64(size))
	return (upper ^ lower) * mix1
}

// NewIndex returns an index of body for these old texts.
func NewIndex(body []byte, olds [][]byte) *Index {
	x := &Index{Rope: rope.New(body), olds: olds, grams: make([]gram, len(olds))}
	for i, old := range olds {
		longest := 0
		for line := range bytes.Lines(old) {
			longest = max(longest, len(bytes.TrimSpace(line)))
		}
		if longest > 0 {
			x.grams[i].size = min(1<<(bits.Len(uint(longest))-1), maxGram)
			x.sizes = append(x.sizes, x.grams[i].size)
		}
	}
	slices.Sort(x.sizes)
	x.sizes = slices.Compact(x.sizes)
	x.chooseGrams(body)
	x.mark(body, 0)
	return x
}

// chooseGrams counts grams in a table of their hashes. Those of the old texts count too, since earlier edits may write them.
func (x *Index) chooseGrams(body []byte) {
	width := min(max(bits.Len(uint(len(body))), 16), 21)
	counts := make([]uint32, 1<<width)
	for _, text := range append([][]byte{body}, x.olds...) {
		for _, size := range x.sizes {
			for at := 0; at+size <= len(text); at++ {
				counts[keyOf(text[at:], size)>>(64-width)]++
			}
		}
	}
	for i, old := range x.olds {
		g, least := &x.grams[i], uint32(math.MaxUint32)
		for line := range bytes.Lines(old) {
			for line = bytes.TrimSpace(line); g.size > 0 && len(line) >= g.size; line = line[1:] {
				if key := keyOf(line, g.size); counts[key>>(64-width)] < least {
					g.key, least = key, counts[key>>(64-width)]
				}
			}
		}
		x.wanted.Add(g.key)
	}
}

// mark indexes the wanted grams in text, which stands at offset.
func (x *Index) mark(text []byte, offset int) {
	for _, size := range x.sizes {
		for at := 0; at+size <= len(text); at++ {
			if key := keyOf(text[at:], size); x.wanted.Has(key) {
				x.Mark(key, offset+at)
			}
		}
	}
}

// Splice puts text in place of the bytes from start up to end.
func (x *Index) Splice(start, end int, text []byte) {
	from, to := x.Rope.Splice(start, end, text)
	from, to = max(from-maxGram, 0), min(to+maxGram, x.Len())
	x.mark(x.Slice(from, to), from)
}

// An Excerpt is a copy of some parts of a text. A NUL, which no match holds, stands where a part was left out.
type Excerpt struct {
	Text      []byte
	CutsLines bool // a line that a match may touch is too long to be there whole
	parts     []part
}

type part struct{ at, offset int } // where it starts in the excerpt, and in the text

// Offset returns the place in the text of a place in the excerpt.
func (e *Excerpt) Offset(at int) int {
	i, exact := slices.BinarySearchFunc(e.parts, at, func(p part, at int) int { return cmp.Compare(p.at, at) })
	if !exact {
		i--
	}
	return e.parts[i].offset + at - e.parts[i].at
}

// Whole returns all of the text as an excerpt.
func (x *Index) Whole() *Excerpt {
	return &Excerpt{Text: x.Append(make([]byte, 0, x.Len()), 0, x.Len()), parts: []part{{}}}
}

// Excerpt returns the parts of the text where the old text number i can match.
func (x *Index) Excerpt(i int) *Excerpt {
	old, g := x.olds[i], x.grams[i]
	if g.size == 0 || bytes.IndexByte(old, 0) >= 0 {
		return x.Whole()
	}
	e, copied := new(Excerpt), 0
	height, reach := bytes.Count(old, []byte{'\n'})+1, 2*len(old)+margin
	for start, end := range x.Marked(g.key, 0) {
		from, to := x.LineStart(x.LineAt(start)-height), x.LineStart(x.LineAt(end)+height+1)
		e.CutsLines = e.CutsLines || from < start-reach || to > end+reach
		from, to = max(from, start-reach, copied), min(to, end+reach)
		if from > copied {
			x.leaveOut(e, copied)
		}
		e.parts = append(e.parts, part{len(e.Text), from})
		e.Text, copied = x.Append(e.Text, from, to), max(to, copied)
		if to <= from {
			e.parts = e.parts[:len(e.parts)-1]
		}
	}
	if copied < x.Len() || e.CutsLines {
		x.leaveOut(e, copied)
	}
	return e
}

// leaveOut marks a gap in e that starts at offset. A line that it cuts keeps its ending, which new lines take.
func (x *Index) leaveOut(e *Excerpt, offset int) {
	e.Text = append(e.Text, 0)
	if !e.CutsLines {
		return
	}
	end := x.LineStart(min(x.LineAt(offset)+1, x.Newlines())) // a last line without one goes by the line before
	if end >= len(text.CRLF) && string(x.Slice(end-len(text.CRLF), end)) == text.CRLF {
		e.Text = append(e.Text, '\r')
	}
	e.Text = append(e.Text, '\n', 0)
}
