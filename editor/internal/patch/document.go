package patch

import (
	"bytes"
	"hash/maphash"
	"iter"
	"math/bits"
	"slices"

	"adze/editor/internal/rope"
	"adze/editor/internal/slab"
	"adze/editor/internal/text"
)

const (
	maxRun   = 64                 // lines in an indexed run
	hashBase = 0x9e3779b97f4a7c15 // of the rolling hash over lines
)

// A document is the text that the parts of a patch change, one after another.
//
// Hunks that are not at a stated line are found through an index, which is made when first
// needed and kept up to date, so that neither hunks nor parts each cost a pass over the text.
// It marks only the runs of lines that some hunk starts or ends with.
type document struct {
	*rope.Rope
	parts []*File

	seed    maphash.Seed
	wanted  *rope.Keys // nil until the index is made
	heights []int      // of the wanted runs, in order
}

func newDocument(body []byte, parts []*File) *document {
	return &document{Rope: rope.New(body), parts: parts, seed: maphash.MakeSeed()}
}

// unended reports whether the last line has no newline.
func (d *document) unended() bool { return d.Len() > 0 && !text.Ended(d.Slice(d.Len()-1, d.Len())) }

func (d *document) lineCount() int {
	if d.unended() {
		return d.Newlines() + 1
	}
	return d.Newlines()
}

// line returns line i with its ending, or nothing past the end.
func (d *document) line(i int) []byte { return d.Slice(d.LineStart(i), d.LineStart(i+1)) }

func (d *document) lines(from, n int) [][]byte {
	lines := make([][]byte, n)
	for i := range lines {
		lines[i] = d.line(from + i)
	}
	return lines
}

// endingAt returns the ending of line i, or if it has none, that of the line before.
func (d *document) endingAt(i int) string {
	end := d.LineStart(min(i+1, d.Newlines()))
	if string(d.Slice(max(end-2, 0), end)) == text.CRLF {
		return text.CRLF
	}
	return text.LF
}

// match returns the strictest pass by which lines stand at line at, or passes if they do not.
func (d *document) match(lines [][]byte, at int) (p pass) {
	if at < 0 || at+len(lines) > d.Newlines() && at+len(lines) > d.lineCount() {
		return passes
	}
	for i := 0; i < len(lines) && p < passes; i++ {
		p = max(p, strictest(lines[i], d.line(at+i)))
	}
	return p
}

// verbatim reports whether lines stand at line at, endings and all.
func (d *document) verbatim(lines [][]byte, at int) bool {
	if at < 0 || at+len(lines) > d.lineCount() {
		return false
	}
	for i, line := range lines {
		if !bytes.Equal(line, d.line(at+i)) {
			return false
		}
	}
	return true
}

// holdsOldLines is verbatim for the old lines of a hunk, without making a list of them.
func (d *document) holdsOldLines(h *Hunk, at int) bool {
	for _, l := range h.Lines {
		if l.Sign == '+' {
			continue
		}
		if !bytes.Equal(l.Text, d.line(at)) {
			return false
		}
		at++
	}
	return true
}

// places yields each line from line from on at which lines stand, and by which pass.
// lines must be one of a hunk's searches.
func (d *document) places(lines [][]byte, from int) iter.Seq2[int, pass] {
	return func(yield func(int, pass) bool) {
		d.makeIndex()
		key, last, height := d.runKeys(lines)
		skew := 0
		if d.MarkCount(last) < d.MarkCount(key) {
			key, skew = last, len(lines)-height
		}
		at := from
		for start, end := range d.Marked(key, d.LineStart(from+skew)) {
			at = max(at, d.LineAt(start)-skew)
			for until := d.LineAt(end-1) - skew; at <= until; at++ {
				if p := d.match(lines, at); p < passes && !yield(at, p) {
					return
				}
			}
		}
	}
}

// exactPlaces returns the first few places where lines stand exactly.
func (d *document) exactPlaces(lines [][]byte, most int) (found []int) {
	for at, p := range d.places(lines, 0) {
		if p == exact {
			found = append(found, at)
		}
		if len(found) == most {
			break
		}
	}
	return found
}

func (d *document) hash(line []byte) uint64 { return maphash.Bytes(d.seed, folded.key(line)) }

// runKeys returns the keys of the first and the last run of lines, which between them cover a hunk of usual size.
func (d *document) runKeys(lines [][]byte) (first, last uint64, height int) {
	height = min(1<<(bits.Len(uint(len(lines)))-1), maxRun)
	for i := range height {
		first = first*hashBase + d.hash(lines[i])
		last = last*hashBase + d.hash(lines[len(lines)-height+i])
	}
	return first, last, height
}

func (d *document) makeIndex() {
	if d.wanted != nil {
		return
	}
	d.wanted = new(rope.Keys)
	for _, part := range d.parts {
		for _, h := range part.Hunks {
			for _, lines := range h.searches(part.Envelope) {
				first, last, height := d.runKeys(lines)
				d.wanted.Add(first)
				d.wanted.Add(last)
				if i, known := slices.BinarySearch(d.heights, height); !known {
					d.heights = slices.Insert(d.heights, i, height)
				}
			}
		}
	}
	d.mark(0, d.lineCount())
}

// mark indexes the wanted runs that lie within the lines from up to to.
func (d *document) mark(from, to int) {
	const ring = 2 * maxRun
	var hashes [ring]uint64 // of all lines before each
	var starts [ring]int
	var powers [maxRun + 1]uint64
	powers[0] = 1
	for i := range maxRun {
		powers[i+1] = powers[i] * hashBase
	}
	start := d.LineStart(from)
	for n := 1; n <= to-from; n++ {
		end := d.LineStart(from + n)
		starts[(n-1)%ring] = start
		hashes[n%ring] = hashes[(n-1)%ring]*hashBase + d.hash(d.Slice(start, end))
		for _, height := range d.heights {
			if height > n {
				break
			}
			if key := hashes[n%ring] - hashes[(n-height)%ring]*powers[height]; d.wanted.Has(key) {
				d.Mark(key, starts[(n-height)%ring])
			}
		}
		start = end
	}
}

// An edit puts text in place of the bytes from start up to end.
type edit struct {
	start, end int
	text       []byte
}

// apply makes edits, which are in order, and keeps the index up to date.
func (d *document) apply(edits []edit) {
	for _, e := range slices.Backward(edits) {
		from, to := d.Splice(e.start, e.end, e.text)
		if len(d.heights) > 0 {
			reach := d.heights[len(d.heights)-1]
			d.mark(max(d.LineAt(from)-reach, 0), min(d.LineAt(to)+reach+1, d.lineCount()))
		}
	}
}

// with returns the text as apply would leave it. For the last part, one copy costs less.
func (d *document) with(edits []edit) []byte {
	size := d.Len()
	for _, e := range edits {
		size += len(e.text) - (e.end - e.start)
	}
	result, copied := slab.Make(size), 0
	for _, e := range edits {
		result, copied = append(d.Append(result, copied, e.start), e.text...), e.end
	}
	return d.Append(result, copied, d.Len())
}

func (d *document) text() []byte { return d.Slice(0, d.Len()) }
