package index

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
)

// A segment says which of its files hold each key. It is never changed: a refresh copies it,
// and adds one for the files that it read. Places in it count from its start.
//
//	table   a block: where each group ends (4 bytes)
//	groups  for each 256 keys a block, or nothing if no file holds any of them
//
// A group has, for each key that occurs, the key's low byte, the length of its postings
// (a varint), and those: a bitmap if they are as long as one, or else varints of the gaps between the files.
const (
	groupKeys = 256
	groups    = keyCount / groupKeys
	tableSize = 4*groups + sumSize

	// A build holds a few segments in memory at a time.
	maxSegmentFiles    = 8192
	maxSegmentPostings = 8 << 20
)

// A draft is a segment that is being filled.
type draft struct {
	keys []key
	ends []int // of each file's keys
}

func (d *draft) add(keys []key) {
	d.keys = append(d.keys, keys...)
	d.ends = append(d.ends, len(d.keys))
}

func (d *draft) full() bool {
	return len(d.ends) == maxSegmentFiles || len(d.keys) > maxSegmentPostings-keyCount
}

// An encoder turns drafts into segments, and keeps its memory between them.
type encoder struct {
	next     [keyCount]uint32
	byGroup  []uint32 // a key's low byte above its file
	files    []uint16
	postings []byte
	out      []byte
}

// invert sorts the draft's postings by key into e.files. Those of key k then end at e.next[k].
// It sorts by group first and then within each, since writing to a place for every key at once misses the cache each time.
func (e *encoder) invert(d *draft) {
	var groupEnds [groups]uint32
	for _, k := range d.keys {
		groupEnds[k/groupKeys%groups]++
	}
	countsToStarts(groupEnds[:], 0)
	byGroup := slices.Grow(e.byGroup[:0], len(d.keys))[:len(d.keys)]
	from := 0
	for file, end := range d.ends {
		for _, k := range d.keys[from:end] {
			at := &groupEnds[k/groupKeys%groups]
			byGroup[*at] = k%groupKeys<<16 | uint32(file)
			*at++
		}
		from = end
	}

	files := slices.Grow(e.files[:0], len(d.keys))[:len(d.keys)]
	clear(e.next[:])
	var start uint32
	for group, end := range groupEnds {
		next := (*[groupKeys]uint32)(e.next[group*groupKeys:])
		for _, posting := range byGroup[start:end] {
			next[byte(posting>>16)]++
		}
		countsToStarts(next[:], start)
		for _, posting := range byGroup[start:end] {
			at := &next[byte(posting>>16)]
			files[*at] = uint16(posting)
			*at++
		}
		start = end
	}
	e.byGroup, e.files = byGroup, files
}

// countsToStarts replaces each count with the sum of first and the counts before it.
func countsToStarts(counts []uint32, first uint32) {
	for i, n := range counts {
		counts[i], first = first, first+n
	}
}

// encode returns the segment, which is valid until the next call, and its row but for the offset.
func (e *encoder) encode(d *draft) ([]byte, segmentRow) {
	e.invert(d)
	row := segmentRow{Seed: rand.Uint32(), Files: uint32(len(d.ends))}
	out := slices.Grow(e.out[:0], tableSize)[:tableSize]
	var start uint32
	for group := range groups {
		from := len(out)
		for low, end := range e.next[group*groupKeys:][:groupKeys] {
			if end > start {
				e.postings = appendPostings(e.postings[:0], e.files[start:end], row.span()/8)
				out = append(binary.AppendUvarint(append(out, byte(low)), uint64(len(e.postings))), e.postings...)
			}
			start = end
		}
		if len(out) > from {
			out = seal(out, from, row.Seed, uint64(from))
		}
		le.PutUint32(out[4*group:], uint32(len(out)))
	}
	seal(out[:tableSize-sumSize], 0, row.Seed, 0)
	e.out, row.Length = out, uint32(len(out))
	return out, row
}

func appendPostings(b []byte, files []uint16, bitmapSize int) []byte {
	if len(files) < bitmapSize {
		var next uint16
		for _, file := range files {
			b, next = binary.AppendUvarint(b, uint64(file-next)), file+1
		}
		if len(b) < bitmapSize {
			return b
		}
	}
	b = append(b[:0], make([]byte, bitmapSize)...)
	for _, file := range files {
		b[file/8] |= 1 << (file % 8)
	}
	return b
}

// A segment reads one from an index.
type segment struct {
	segmentRow
	ix         *reader
	table, buf []byte
}

// load turns s to another segment of its index.
func (s *segment) load(row segmentRow) (err error) {
	s.segmentRow = row
	if s.table, err = s.ix.bytes(s.table, extent{row.Offset, tableSize}); err == nil {
		s.table, err = unseal(s.table, row.Seed, 0)
	}
	return err
}

func (s *segment) group(n int) (_ []byte, err error) {
	start, end := uint32(tableSize), le.Uint32(s.table[4*n:])
	if n > 0 {
		start = le.Uint32(s.table[4*n-4:])
	}
	switch {
	case end < start || end > s.Length:
		return nil, errDamaged
	case end == start:
		return nil, nil
	}
	if s.buf, err = s.ix.bytes(s.buf, extent{s.Offset + uint64(start), end - start}); err != nil {
		return nil, err
	}
	return unseal(s.buf, s.Seed, uint64(start))
}

// holders sets files to those that hold k.
func (s *segment) holders(k key, files bitset) error {
	clear(files)
	group, err := s.group(int(k / groupKeys))
	for len(group) > 0 && group[0] <= byte(k) {
		size, n := binary.Uvarint(group[1:])
		if n <= 0 || size > uint64(len(group)-1-n) {
			return errDamaged
		}
		if group[0] == byte(k) {
			return parsePostings(group[1+n:][:size], files)
		}
		group = group[1+n+int(size):]
	}
	return err
}

func parsePostings(b []byte, files bitset) error {
	if len(b) == 8*len(files) {
		for i := range files {
			files[i] = le.Uint64(b[8*i:])
		}
		return nil
	}
	for next := uint64(0); len(b) > 0; {
		gap, n := binary.Uvarint(b)
		if n <= 0 || gap >= uint64(64*len(files))-next {
			return errDamaged
		}
		files.add(uint32(next + gap))
		b, next = b[n:], next+gap+1
	}
	return nil
}
