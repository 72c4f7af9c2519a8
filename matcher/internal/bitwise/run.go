package bitwise

import (
	"bytes"

	"adze/internal/base/simd"
)

// A block is whole lines, about blockSize of them in bytes. A line beyond maxBlock is left to the automaton.
const (
	blockSize = 16 << 10
	maxBlock  = 1 << 20
)

// crowded is the bytes for each suspect below which the rough program pays.
const crowded = 100

type state uint8

const (
	stale state = iota
	blank
	marked
)

// A Runner is one goroutine's streams for a Program.
type Runner struct {
	*Program
	streams []simd.Stream
	states  []state
	words   int // of each that the block needs
	zeros   simd.Stream
	wide    bool
	helper  *Runner // of the rough program

	// The marks of the last block serve later calls for as long as the text proves the same.
	block    []byte
	start    int
	ends     simd.Stream
	doubtful simd.Stream
}

// NewRunner returns a Runner for p.
func NewRunner(p *Program) *Runner {
	return &Runner{Program: p, streams: make([]simd.Stream, len(p.steps)), states: make([]state, len(p.steps))}
}

// Next returns a position in the first line from at on that may match, or -1,
// and whether it surely does. at is the start of a line.
func (r *Runner) Next(buf []byte, at int) (pos int, sure bool) {
	if r.covers(buf, at) {
		from := at - r.start
		pos, sure = r.first(from, len(r.block))
		seen := r.block[from:min(pos+1, len(r.block))]
		switch {
		case !bytes.Equal(seen, buf[at:at+len(seen)]):
		case r.inside(r.block, pos):
			return r.start + pos, sure
		default:
			at += len(seen)
		}
	}
	for r.block = r.block[:0]; at < len(buf); {
		text := cut(buf[at:])
		if text == nil {
			return at, false
		}
		r.evaluate(text)
		pos, sure = r.first(0, len(text))
		if r.inside(text, pos) {
			r.block, r.start = append(r.block, text...), at
			return at + pos, sure
		}
		at += len(text)
	}
	return -1, false
}

// Count returns the number of matching lines in the first size bytes of text, unless it cannot be sure.
func (r *Runner) Count(text []byte) (count, size int, sure bool) {
	block := cut(text)
	if block == nil || r.loose {
		return 0, len(text), false
	}
	r.block = r.block[:0]
	r.evaluate(block)
	if r.doubtful != nil && r.doubtful.Next(0) >= 0 {
		return 0, len(block), false
	}
	if r.ends != nil && r.make(r.lines, block) {
		last := len(block)
		if block[last-1] == '\n' {
			last--
		}
		count = r.stream(r.lines).Count(last)
	}
	return count, len(block), true
}

// covers reports whether a line of the kept block starts at buf[at], and the block could still be there.
func (r *Runner) covers(buf []byte, at int) bool {
	from, end := at-r.start, r.start+len(r.block)
	return from > 0 && at < end && r.block[from-1] == '\n' &&
		(end == len(buf) || end < len(buf) && r.block[len(r.block)-1] == '\n')
}

func (r *Runner) inside(text []byte, pos int) bool {
	return pos < len(text) || pos == len(text) && text[pos-1] != '\n'
}

// cut returns the next block, or nil if its first line is too long.
func cut(text []byte) []byte {
	if len(text) <= blockSize {
		return text
	}
	if last := simd.LastIndexByte(text[:blockSize], '\n'); last >= 0 {
		return text[:last+1]
	}
	if first := simd.IndexByte(text[:min(len(text), maxBlock)], '\n'); first >= 0 {
		return text[:first+1]
	}
	if len(text) <= maxBlock {
		return text
	}
	return nil
}

// first returns the first mark from from on, or a position beyond size.
func (r *Runner) first(from, size int) (pos int, sure bool) {
	pos = size + 1
	if r.ends != nil {
		if end := r.ends.Next(from); end >= 0 {
			pos = end
		}
	}
	if r.doubtful != nil {
		if doubt := r.doubtful[:min(len(r.doubtful), pos/64+2)].Next(from); doubt >= 0 && doubt <= pos {
			return doubt, false
		}
	}
	return pos, !r.loose
}

func (r *Runner) evaluate(text []byte) {
	const padding = 7 // so that the words after the first start a cache line
	r.words = simd.StreamLen(len(text))
	if size := r.words + padding; size > len(r.zeros) {
		r.zeros = make(simd.Stream, max(size, 2*len(r.zeros)))
		room := make([]uint64, len(r.zeros)*len(r.steps))
		for i := range r.streams {
			r.streams[i] = room[i*len(r.zeros):][padding:len(r.zeros)]
		}
	}
	clear(r.states)
	r.ends, r.doubtful, r.wide = nil, nil, true
	if r.make(r.result, text) {
		r.ends = r.stream(r.result)
	}
	if r.suspects != 0 && r.wide && r.make(r.suspects, text) {
		r.doubtful = r.stream(r.suspects)
		if r.doubtful.Count(len(text)) > len(text)/crowded && r.rough() != nil {
			r.evaluateRoughly(text)
		}
	}
}

func (r *Runner) evaluateRoughly(text []byte) {
	if r.helper == nil {
		r.helper = NewRunner(r.rough())
	}
	r.helper.evaluate(text)
	r.ends, r.doubtful = nil, r.helper.ends
}

func (r *Runner) stream(index int) simd.Stream {
	if r.states[index] == blank {
		return r.zeros[:r.words]
	}
	return r.streams[index][:r.words]
}

// make fills a step's stream, and reports whether it may have marks. It skips the steps that cannot add any.
func (r *Runner) make(index int, text []byte) bool {
	if r.states[index] == stale {
		r.states[index] = blank
		if r.fill(r.streams[index][:r.words], &r.steps[index], text) {
			r.states[index] = marked
		}
	}
	return r.states[index] == marked
}

func (r *Runner) fill(out simd.Stream, s *step, text []byte) bool {
	switch s.kind {
	case everywhere:
		for i := range out {
			out[i] = ^uint64(0)
		}
		return true
	case classify, lineEdges:
		r.wide = out.Classify(text, (*[4]uint64)(&s.set))
		if s.kind == lineEdges {
			out[0] = 1 << 63
			out[1+len(text)/64] |= 1 << (len(text) % 64)
		}
		return true
	}
	if !r.make(s.a.step, text) && (s.kind == spread || s.logic == simd.And) {
		return false
	}
	r.make(s.b.step, text)
	a, b := r.stream(s.a.step), r.stream(s.b.step)
	if s.kind == spread {
		out.Spread(a, b)
		return true
	}
	return out.Combine(s.logic, a, s.a.shift, b, s.b.shift)
}
