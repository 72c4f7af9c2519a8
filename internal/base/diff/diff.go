// Package diff finds the lines in which two texts differ, in time that grows in step with their size.
package diff

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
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

// Lines returns the edits that turn old into new, in order, with unchanged lines between them.
func Lines(old, new []byte) []Edit {
	head := bytes.LastIndexByte(old[:commonPrefix(old, new)], '\n') + 1
	tail := commonTail(old[head:], new[head:])
	line := bytes.Count(old[:head], newline)
	a, b := old[:len(old)-tail], new[:len(new)-tail]
	at := Span{Start: head, End: head, Line: line}
	whole := Edit{Span{head, len(a), line, countLines(a[head:])}, Span{head, len(b), line, countLines(b[head:])}}
	switch {
	case bytes.Equal(a[head:], b[head:]):
		return nil
	case whole.Old.Lines == 0 || whole.New.Lines == 0:
		return []Edit{whole}
	case whole.Old.Lines == whole.New.Lines:
		if edits, ok := inStep(a, b, at); ok {
			return edits
		}
	}
	return search(a, b, whole)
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

// inStep pairs the lines of two texts that have equally many, which is what a
// substitution leaves. If no line is both removed and added, no diff is shorter.
func inStep(old, new []byte, from Span) (edits []Edit, shortest bool) {
	seed := maphash.MakeSeed()
	removed, added := make([]uint64, 0, 128), make([]uint64, 0, 128)
	for i, j, line := from.Start, from.Start, from.Line; ; line++ {
		same := commonPrefix(old[i:], new[j:])
		if i+same == len(old) && j+same == len(new) {
			return edits, disjoint(removed, added)
		}
		same = bytes.LastIndexByte(old[i:i+same], '\n') + 1
		line += bytes.Count(old[i:i+same], newline)
		i, j = i+same, j+same
		if same > 0 || edits == nil {
			edits = append(edits, Edit{Span{Start: i, Line: line}, Span{Start: j, Line: line}})
		}
		e := &edits[len(edits)-1]
		e.Old.End, e.New.End = lineEnd(old, i), lineEnd(new, j)
		e.Old.Lines++
		e.New.Lines++
		removed, added = append(removed, maphash.Bytes(seed, old[i:e.Old.End])), append(added, maphash.Bytes(seed, new[j:e.New.End]))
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
	text  []byte
	lines []line
}

type line struct {
	hash          uint64
	start, number int32
}

func newSide(text []byte, s Span, seed maphash.Seed) side {
	lines := make([]line, s.Lines)
	for i, start := 0, s.Start; start < len(text); i++ {
		end := lineEnd(text, start)
		lines[i], start = line{maphash.Bytes(seed, text[start:end]), int32(start), int32(s.Line + i)}, end
	}
	return side{text, lines}
}

// keepShared drops nearly all lines that other lacks: they can be in no pair, and would only slow the search.
func (s *side) keepShared(other side) {
	mask := uint64(1)<<bits.Len(uint(len(other.lines))*64) - 1
	present := make([]uint64, mask/64+1)
	for _, l := range other.lines {
		present[l.hash&mask/64] |= 1 << (l.hash % 64)
	}
	kept := s.lines[:0]
	for _, l := range s.lines {
		if present[l.hash&mask/64]&(1<<(l.hash%64)) != 0 {
			kept = append(kept, l)
		}
	}
	s.lines = kept
}

// search finds the edits within whole, which reaches to the end of both texts.
func search(old, new []byte, whole Edit) (edits []Edit) {
	seed := maphash.MakeSeed()
	a, b := newSide(old, whole.Old, seed), newSide(new, whole.New, seed)
	a.keepShared(b)
	b.keepShared(a)
	open := whole // its starts follow the last pair
	reach := func(oldEnd, oldLine, newEnd, newLine int) {
		open.Old.End, open.Old.Lines = oldEnd, oldLine-open.Old.Line
		open.New.End, open.New.Lines = newEnd, newLine-open.New.Line
		if open.Old.Lines+open.New.Lines > 0 {
			edits = append(edits, open)
		}
	}
	pairs(a.lines, b.lines, func(x, y line) {
		i, j := int(x.start), int(y.start)
		if size := lineEnd(old, i) - i; bytes.Equal(old[i:i+size], new[j:lineEnd(new, j)]) { // hashes can collide
			reach(i, int(x.number), j, int(y.number))
			open = Edit{Span{Start: i + size, Line: int(x.number) + 1}, Span{Start: j + size, Line: int(y.number) + 1}}
		}
	})
	reach(len(old), whole.Old.Line+whole.Old.Lines, len(new), whole.New.Line+whole.New.Lines)
	return edits
}
