package prefilter

import (
	"encoding/binary"
	"math/bits"

	"adze/internal/base/simd"
	"adze/matcher/internal/nfa"
)

// A Lister is a Filter that finds many matches in one call, which pays where they are dense.
type Lister interface {
	// List appends the matches that start at some of the positions from at to limit. They may overlap.
	// No other starts before next. It stops early where an automaton must decide, and counts its false alarms.
	List(dst []nfa.Span, buf []byte, at, limit int) (_ []nfa.Span, next, misses int)
}

func (f *needleFilter) List(dst []nfa.Span, buf []byte, at, limit int) (_ []nfa.Span, next, misses int) {
	var found [simd.ListSize]int32
	count, next := f.needle.List(buf[at:limit], &found)
	for _, offset := range found[:count] {
		pos := at + int(offset)
		if f.word.starts(buf[pos:]) {
			dst = append(dst, nfa.Span{Start: pos, End: pos + f.word.length})
			continue
		}
		switch end := f.judge(buf, pos, 1<<len(f.rows)-1); end {
		case Maybe:
			return dst, pos, misses
		case Miss:
			misses++
		default:
			dst = append(dst, nfa.Span{Start: pos, End: end})
		}
	}
	return dst, at + next, misses
}

func (f *teddyFilter) List(dst []nfa.Span, buf []byte, at, limit int) (_ []nfa.Span, next, misses int) {
	return listByNext(dst, at, limit, func(at int) (int, int) { return f.within(buf, at, limit) })
}

func (f *runFilter) List(dst []nfa.Span, buf []byte, at, limit int) (_ []nfa.Span, next, misses int) {
	return listByNext(dst, at, limit, func(at int) (int, int) { return f.within(buf, at, limit) })
}

func listByNext(dst []nfa.Span, at, limit int, find func(at int) (pos, end int)) (_ []nfa.Span, next, misses int) {
	for at < limit {
		switch pos, end := find(at); {
		case pos < 0:
			at = limit
		case end == Maybe:
			return dst, pos, misses
		case end == Miss:
			at, misses = pos+1, misses+1
		default:
			dst, at = append(dst, nfa.Span{Start: pos, End: end}), end
		}
	}
	return dst, at, misses
}

// A shortWord is a whole match that two comparisons confirm. If its length is 0 there is none.
type shortWord struct {
	want, ignore [2]uint64
	length       int
}

func shortWordOf(c *rowCheck) shortWord {
	places := c.rows[0].places
	w := shortWord{[2]uint64{^uint64(0), ^uint64(0)}, [2]uint64{^uint64(0), ^uint64(0)}, len(places)}
	if len(c.rows) > 1 || !c.rows[0].exact || c.before|c.after != 0 || len(places) > 16 {
		return shortWord{}
	}
	for i, place := range places {
		probe := probeFor(place)
		if place.Len() != 1<<bits.OnesCount8(probe.Ignore) {
			return shortWord{}
		}
		w.want[i/8] ^= uint64(^probe.Byte) << (i % 8 * 8)
		w.ignore[i/8] ^= uint64(^probe.Ignore) << (i % 8 * 8)
	}
	return w
}

// starts may say no near the end of the text.
func (w *shortWord) starts(text []byte) bool {
	return w.length > 0 && len(text) >= 16 &&
		binary.LittleEndian.Uint64(text)|w.ignore[0] == w.want[0] && binary.LittleEndian.Uint64(text[8:])|w.ignore[1] == w.want[1]
}
