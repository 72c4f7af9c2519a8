package bitwise

import (
	"bytes"

	"adze/internal/base/simd"
	"adze/matcher/internal/nfa"
)

// A block is whole lines, about blockSize of them in bytes. A line beyond maxBlock is left to the automaton.
const (
	blockSize = 16 << 10
	maxBlock  = 1 << 20
)

const (
	crowded = 200 // bytes for each suspect, below which a program for wide characters pays
	minWide = 512 // bytes, below which a text is not worth building one for
)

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

	helper      *Runner // of the program that knows blocks
	blocks      blocks
	crowdedRuns int     // how often a text has had many suspects
	current     *Runner // that evaluated the last text: this one, or helper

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

// MoreLines appends the lines of the last block that surely match, from the one at at up to the
// first that is in doubt. It returns the start of the line behind them.
func (r *Runner) MoreLines(dst []nfa.Span, buf []byte, at int) (_ []nfa.Span, next int) {
	from := at - r.start
	if !r.covers(buf, at) || !bytes.HasPrefix(buf[at:], r.block[from:]) {
		return dst, at
	}
	r.current.make(r.current.newlines, r.block)
	newlines := r.current.stream(r.current.newlines)
	for from < len(r.block) {
		pos, sure := r.first(from, len(r.block))
		if !sure || pos >= len(r.block) {
			break
		}
		end := newlines.Next(from)
		if end < pos {
			from, end = from+simd.LastIndexByte(r.block[from:pos], '\n')+1, newlines.Next(pos)
		}
		end = min(end+1, len(r.block))
		dst, from = append(dst, nfa.Span{Start: r.start + from, End: r.start + end}), end
	}
	return dst, r.start + from
}

// Count returns the number of matching lines in the first size bytes of text, unless it cannot be sure.
func (r *Runner) Count(text []byte) (count, size int, sure bool) {
	block := cut(text)
	if block == nil || r.loose {
		return 0, len(text), false
	}
	r.block = r.block[:0]
	r.evaluate(block)
	if r.current.loose || r.doubtful != nil && r.doubtful.Next(0) >= 0 {
		return 0, len(block), false
	}
	if r.ends != nil && r.current.make(r.current.lines, block) {
		last := len(block)
		if block[last-1] == '\n' {
			last--
		}
		count = r.current.stream(r.current.lines).Count(last)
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
		late := r.current.lateBy
		doubt := r.doubtful[:min(len(r.doubtful), (pos+late)/64+2)].Next(from)
		if doubt >= 0 && doubt-late <= pos {
			return max(doubt-late, from), false
		}
	}
	return pos, !r.current.loose
}

// evaluate sets ends and doubtful for text, by the program that suits it.
func (r *Runner) evaluate(text []byte) {
	if r.current != r.helper || r.helper == nil || !r.helper.wide {
		r.current = r
	}
	r.use(r.current, text)
	if r.doubtful == nil || r.forBlocks == nil || r.doubtful.Count(len(text)) <= len(text)/crowded {
		return
	}
	if r.learn(text) || r.current == r && r.helper != nil {
		r.use(r.helper, text)
	}
}

func (r *Runner) use(runner *Runner, text []byte) {
	r.current = runner
	r.ends, r.doubtful = runner.run(text)
}

// learn makes a helper for the characters of text, and reports whether it is new. Text that
// has many suspects whatever is known must not cost much, so it tries ever more rarely.
func (r *Runner) learn(text []byte) bool {
	if len(text) < minWide {
		return false
	}
	r.crowdedRuns++
	if r.crowdedRuns&(r.crowdedRuns-1) != 0 {
		return false
	}
	known := r.blocks.learn(text[:min(len(text), blockSize)])
	if known == r.blocks {
		return false
	}
	r.blocks = known
	p := r.forBlocks(&known)
	if p != nil {
		r.helper = NewRunner(p)
	}
	return p != nil
}

// run returns the ends of the matches in text and its suspects, or nil for none.
func (r *Runner) run(text []byte) (ends, suspects simd.Stream) {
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
	r.wide = true
	if r.make(r.result, text) {
		ends = r.stream(r.result)
	}
	if r.suspects != 0 && r.wide && r.make(r.suspects, text) {
		suspects = r.stream(r.suspects)
	}
	return ends, suspects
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
