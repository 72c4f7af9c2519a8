package charset

import (
	"sync/atomic"
	"unicode/utf8"

	"adze/internal/base/simd"
)

// A Class is a set of characters, or of bytes, prepared to be matched against text.
type Class struct {
	Bytes  Bytes     // the members that are one byte long
	Starts Bytes     // and the first bytes of the others
	Single [256]bool // Bytes again, for the hot loops

	set  Set
	wide atomic.Pointer[Table] // built when a text first needs it
}

// NewClass returns the Class of set, which holds bytes if that flag is set.
func NewClass(set Set, bytes bool) *Class {
	if bytes || set.IsASCII() {
		return ByteClass(set.Below(256))
	}
	c := ByteClass(set.Below(utf8.RuneSelf))
	c.Starts, c.set = c.Bytes.Union(set.Leads()), set
	return c
}

// ByteClass returns the Class of some bytes.
func ByteClass(set Bytes) *Class {
	c := &Class{Bytes: set, Starts: set}
	for b := range set.All() {
		c.Single[b] = true
	}
	return c
}

func (c *Class) table() *Table {
	if t := c.wide.Load(); t != nil {
		return t
	}
	c.wide.Store(c.set.Table())
	return c.wide.Load()
}

// Width returns the length of the member at text[at], or 0.
func (c *Class) Width(text []byte, at int) int {
	switch {
	case at >= len(text) || !c.Starts.Has(text[at]):
		return 0
	case c.Single[text[at]]:
		return 1
	}
	end, _ := c.table().span(text, at, 1)
	return end - at
}

// Span passes up to most members from text[at] on, and counts them.
func (c *Class) Span(text []byte, at, most int) (end, count int) {
	for {
		end = at
		limit := at + min(most-count, len(text)-at)
		for near := text[:min(at+shortRun, limit)]; uint(end) < uint(len(near)) && c.Single[near[end]]; {
			end++
		}
		if end == at+shortRun {
			end = c.Bytes.skipByVector(text, end, limit)
		}
		count += end - at
		if end == limit || !c.Starts.Has(text[end]) {
			return end, count
		}
		next, passed := c.table().span(text, end, most-count)
		at, count = next, count+passed
		if passed == 0 || at == len(text) || !c.Single[text[at]] {
			return at, count
		}
	}
}

// span is Class.Span for the members beyond ASCII. The common lengths have loops of their own, without a call.
func (t *Table) span(text []byte, at, most int) (end, count int) {
	for {
		for ; count < most && uint(at+1) < uint(len(text)); at, count = at+2, count+1 {
			lead, last := text[at]-0xC2, text[at+1]-0x80
			if lead >= 0xE0-0xC2 || last >= 64 || t.plane[lead+2]>>last&1 == 0 {
				break
			}
		}
		for ; count < most && uint(at+2) < uint(len(text)); at, count = at+3, count+1 {
			lead, second, last := text[at]-0xE1, text[at+1]-0x80, text[at+2]-0x80
			if lead >= 0xED-0xE1 || second|last >= 64 || t.plane[64*(int(lead)+1)+int(second)]>>last&1 == 0 {
				break
			}
		}
		if count == most || at == len(text) || text[at] < utf8.RuneSelf {
			return at, count
		}
		char, size := utf8.DecodeRune(text[at:])
		if size == 1 || !t.Has(char) {
			return at, count
		}
		at, count = at+size, count+1
	}
}

const (
	shortRun = 6  // bytes that are tested one by one, before a call of a vector kernel pays
	vector   = 32 // bytes, below which the kernels go one by one too
)

// Skip returns the first position from at on whose byte is not in s, or limit.
func (s *Bytes) Skip(text []byte, at, limit int) int {
	for near := min(at+2, limit); at < near; at++ {
		if !s.Has(text[at]) {
			return at
		}
	}
	return s.skipByVector(text, at, limit)
}

// skipByVector lets the kernel look beyond limit, where the slice has room, so that a short stretch fills a vector.
func (s *Bytes) skipByVector(text []byte, at, limit int) int {
	if at >= limit {
		return at
	}
	return min(at+simd.Prefix(text[at:min(max(limit, at+vector), cap(text))], (*[4]uint64)(s)), limit)
}

// SkipBack returns the start of the bytes in s that end before text[at], or floor.
func (s *Bytes) SkipBack(text []byte, floor, at int) int {
	if at <= floor || !s.Has(text[at-1]) {
		return at
	}
	return max(at-simd.Suffix(text[max(floor-vector, 0):at], (*[4]uint64)(s)), floor)
}
