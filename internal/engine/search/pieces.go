package search

import (
	"bytes"
	"cmp"
	"math"
	"runtime"
	"sync"
	"sync/atomic"

	"adze/internal/base/simd"
)

// Mappable is a reader that can be mapped into memory instead.
type Mappable interface {
	Mappable() (fd uintptr, size int64, ok bool)
}

// These are variables for the tests' sake.
var (
	pieceSize = 512 << 10

	// From these sizes a file is mapped. In a tree the other cores have files of their own.
	mapAlone, mapInTree int64 = 1 << 20, 32 << 20
)

// searchMapped searches a big file through a mapping, from its byte skip. It reports false if it did not try.
func (s *Searcher) searchMapped(in *input, skip int) (tried bool, err error) {
	file, ok := in.Reader.(Mappable)
	if !ok || !s.mmapBinaryCheck && s.binary != AsText && simd.IndexByte(in.buf, 0) >= 0 {
		return false, nil
	}
	fd, size, ok := file.Mappable()
	if !ok || size < mapAlone || size < mapInTree && !in.MmapBinaryCheck && !s.multiline {
		return false, nil
	}
	mapping, err := mapFile(fd, size)
	if err != nil {
		return false, nil //nolint:nilerr // reading works where mapping does not
	}
	defer unmap(mapping)
	data := mapping[skip:]
	if s.multiline {
		return true, s.searchSpanning(data)
	}
	if s.mmapBinaryCheck {
		s.inspect(in.buf, 0)
	}
	p := &pieces{Searcher: s, data: data, mapping: mapping, resume: -1}
	if p.missesInOneLine() {
		s.Bytes = int64(len(data))
		return true, nil
	}
	if err := p.run(); err != nil || p.resume < 0 {
		return true, err
	}
	// What a NUL does depends on the buffer that it falls in, so the rest goes through one.
	s.scan.counted, s.scan.lines, s.noNUL = p.resume, p.lines, 0
	context := data[s.leave(data, p.resume):p.resume]
	in.Reader, in.buf = bytes.NewReader(data[p.resume:]), append(in.buf[:0], context...)
	return true, s.stream(in, len(context))
}

// A piece is the lines that start within pieceSize bytes of a file, and what was found in them.
type piece struct {
	start, end int
	hits       []hit
	spans      []Span
	count      int64 // of hits, where they are not listed
	lines      int64
	counted    bool
	hasNUL     bool // and the search cannot go on in pieces
	noNUL      int  // from this offset on it is known to hold none, or 0
	err        error
	ready      bool
}

// pieces scans a mapped file on all cores. Whoever finishes the piece that is next
// in order reports it, and the finished ones behind it.
type pieces struct {
	*Searcher
	data, mapping []byte
	firstMatch    int // one more than an offset in the first matching line, if that is known

	mu        sync.Mutex
	freed     sync.Cond
	ring      []piece
	taken     int // pieces that a worker has started
	reported  int
	released  int // bytes
	reporting bool
	alone     bool // countsAlone, as of the last report
	over      bool

	covered atomic.Int64 // the end of the line that the piece being reported ends in

	lines  int64 // in the pieces reported
	resume int   // where a piece with a NUL starts, or -1
	err    error
}

// missesInOneLine searches a file that starts with a huge line, as a minified one does, and reports
// whether it has no hit. If so, the end of that line need not be found, which would be a second pass.
func (p *pieces) missesInOneLine() bool {
	if p.Invert || p.Passthru || p.Spans || p.binary != AsText && !p.mmapBinaryCheck ||
		simd.IndexByte(p.data[:min(pieceSize, len(p.data))], p.Terminator) >= 0 {
		return false
	}
	p.firstMatch = p.scan.findLine(p.data, 0) + 1
	return p.firstMatch == 0
}

func (p *pieces) run() error {
	workers := min(cmp.Or(p.Threads, runtime.GOMAXPROCS(0)), len(p.data)/pieceSize+1)
	p.freed.L, p.ring, p.alone = &p.mu, make([]piece, 4*workers), p.countsAlone()
	var wg sync.WaitGroup
	for range workers - 1 {
		wg.Go(p.work)
	}
	p.work()
	wg.Wait()
	return p.err
}

func (p *pieces) work() {
	scan := newScanner(p.ctx, p.opts)
	p.mu.Lock()
	defer p.mu.Unlock()
	for !p.over && p.taken*pieceSize < len(p.data) {
		if p.taken-p.reported == len(p.ring) {
			p.freed.Wait()
			continue
		}
		n := p.taken
		p.taken++
		c := &p.ring[n%len(p.ring)]
		c.counted = p.alone
		p.mu.Unlock()
		c.err = guarded(func() error { return p.scanPiece(&scan, c, n) })
		p.mu.Lock()
		c.ready = true
		p.drain()
		p.release()
	}
}

// release hands back the pages of the pieces that have been reported. That keeps a huge file
// out of the resident set, and shares among the workers what unmapping would do alone at the end.
func (p *pieces) release() {
	const step = 4 << 20
	from, to := p.released, p.reported*pieceSize/step*step
	if to > from && to < len(p.mapping) {
		p.released = to
		p.mu.Unlock()
		defer p.mu.Lock()
		dropPages(p.mapping[from:to])
	}
}

func (p *pieces) scanPiece(scan *scanner, c *piece, n int) error {
	from, to := n*pieceSize, min((n+1)*pieceSize, len(p.data))
	c.start, c.end, c.hits, c.count, c.lines, c.hasNUL = 0, 0, c.hits[:0], 0, 0, false
	if int64(to) <= p.covered.Load() {
		return nil
	}
	if from > 0 {
		i := simd.IndexByte(p.data[from-1:to-1], p.Terminator)
		if i < 0 {
			return nil // all of it belongs to a line that started earlier
		}
		c.start = from + i
	}
	scan.reset()
	scan.tail = to - 1
	var tailHasNUL bool
	c.end, tailHasNUL = p.finishLine(scan.tail, scan.poll)
	c.noNUL = to
	if tailHasNUL {
		c.noNUL = 0
	}
	buf := p.data[:c.end]
	if n == 0 && p.firstMatch <= c.end {
		scan.ahead = p.firstMatch
	}
	c.hasNUL = p.binary != AsText && !p.mmapBinaryCheck && (tailHasNUL || simd.IndexByte(buf[c.start:to], 0) >= 0)
	if c.hasNUL {
		return nil
	}
	room := int(cmp.Or(p.MaxCount, math.MaxInt))
	if c.counted {
		c.count = scan.count(buf, c.start, room)
		return scan.err()
	}
	if p.After > 0 || p.Passthru {
		room = math.MaxInt
	}
	scan.counted, scan.hits, scan.spans = c.start, c.hits, c.spans
	scan.fill(buf, c.start, room)
	scan.countTo(buf, c.end)
	c.hits, c.spans, c.lines = scan.hits, scan.spans, scan.lines
	return scan.err()
}

// finishLine returns the end of the line that holds p.data[at], and whether a NUL comes first.
// That line may be most of the file, so it is passed only once.
func (p *pieces) finishLine(at int, poll func()) (end int, hasNUL bool) {
	for at < len(p.data) {
		part := p.data[at:min(at+pollBytes, len(p.data))]
		other := byte(0)
		if hasNUL {
			other = p.Terminator
		}
		switch i := simd.IndexEither(part, p.Terminator, other); {
		case i < 0:
			at += len(part)
			poll()
		case part[i] == p.Terminator:
			return at + i + 1, hasNUL
		default:
			at, hasNUL = at+i, true
		}
	}
	return len(p.data), hasNUL
}

func (p *pieces) drain() {
	if p.reporting {
		return
	}
	p.reporting = true
	for c := &p.ring[p.reported%len(p.ring)]; c.ready && !p.over; c = &p.ring[p.reported%len(p.ring)] {
		p.mu.Unlock()
		more := false
		err := cmp.Or(c.err, p.ctx.Err())
		if err == nil {
			err = guarded(func() error { more = p.reportPiece(c); return nil })
		}
		p.mu.Lock()
		c.ready, p.alone, p.over, p.err = false, p.countsAlone(), !more, err
		p.reported++
		p.freed.Broadcast()
	}
	p.reporting = false
}

func (p *pieces) reportPiece(c *piece) bool {
	if c.start < c.end {
		p.covered.Store(int64(c.end))
		p.noNUL = c.noNUL
	}
	switch {
	case c.start == c.end:
		return true
	case c.hasNUL:
		p.resume = c.start
		return false
	case c.counted:
		return p.add(c.count, c.end)
	}
	more := p.report(p.data, c.hits, c.spans, p.lines) && p.reach(p.data, c.end)
	p.lines += c.lines
	return more
}
