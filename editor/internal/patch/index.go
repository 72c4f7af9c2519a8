package patch

import (
	"bytes"
	"hash/maphash"
	"math/bits"
	"slices"

	"adze/editor/internal/text"
)

// A pass is one way to compare lines. None looks at their endings.
type pass int

const (
	exact pass = iota
	trailing
	trimmed
	folded
	passes
)

// key returns the part of a line that the pass compares.
func (p pass) key(line []byte) []byte {
	switch p {
	case exact:
		return text.Chomp(line)
	case trailing:
		return bytes.TrimRight(line, " \t\r\n")
	case trimmed:
		return bytes.TrimSpace(line)
	}
	line = bytes.TrimSpace(line)
	if !slices.ContainsFunc(line, func(c byte) bool { return c >= 0x80 }) {
		return line
	}
	key := make([]byte, 0, len(line))
	for i, r := range string(line) {
		if plain := text.Fold(r); plain != r {
			key = append(key, byte(plain))
		} else if r == '\uFFFD' { // bytes that are not UTF-8 stay distinct
			key = append(key, line[i])
		} else {
			key = append(key, string(r)...)
		}
	}
	return key
}

// A finder finds runs of lines in a text. Its tables are made when first needed,
// so that many hunks in a big file do not each cost a pass over it.
type finder struct {
	text.Lines
	seed   maphash.Seed
	hashes [passes][]uint64
	tables [passes][4]*table // of runs of 1, 4, 16 and 64 lines
}

func newFinder(body []byte) *finder {
	return &finder{Lines: text.Split(body), seed: maphash.MakeSeed()}
}

// stands reports whether lines stand at line at.
func (f *finder) stands(lines [][]byte, at int, p pass) bool {
	if at < 0 || at+len(lines) > f.Len() {
		return false
	}
	for i, line := range lines {
		if !bytes.Equal(p.key(line), p.key(f.At(at+i))) {
			return false
		}
	}
	return true
}

// fits returns up to most places where lines, which are not none, stand at or after line from.
func (f *finder) fits(lines [][]byte, from int, p pass, most int) (places []int) {
	level := min((bits.Len(uint(len(lines)))-1)/2, len(f.tables[p])-1)
	t, height := f.table(p, level), 1<<(2*level)
	hashes := make([]uint64, len(lines))
	for i, line := range lines {
		hashes[i] = maphash.Bytes(f.seed, p.key(line))
	}
	var rarest []int32
	var skew int
	for i, hash := range runHashes(hashes, height) {
		if bucket := t.bucket(hash); i == 0 || len(bucket) < len(rarest) {
			rarest, skew = bucket, i
		}
	}
	first, _ := slices.BinarySearch(rarest, int32(from+skew))
	for _, line := range rarest[first:] {
		at := int(line) - skew
		if at+len(lines) > f.Len() || len(places) == most {
			break
		}
		if slices.Equal(hashes, f.hashes[p][at:at+len(lines)]) && f.stands(lines, at, p) {
			places = append(places, at)
		}
	}
	return places
}

// runHashes returns a hash for each run of height lines.
func runHashes(lines []uint64, height int) []uint64 {
	if height == 1 {
		return lines
	}
	const base = 0x9e3779b97f4a7c15
	runs := make([]uint64, 0, len(lines))
	var hash, top uint64 = 0, 1
	for i, line := range lines {
		hash = hash*base + line
		if i < height {
			top *= base
		} else {
			hash -= lines[i-height] * top
		}
		if i+1 >= height {
			runs = append(runs, hash)
		}
	}
	return runs
}

// A table lists the lines where runs start, by the top bits of their hashes, in order.
type table struct {
	shift  int
	starts []int32 // of each bucket in lines
	lines  []int32
}

func (t *table) bucket(hash uint64) []int32 {
	return t.lines[t.starts[hash>>t.shift]:t.starts[hash>>t.shift+1]]
}

func (f *finder) table(p pass, level int) *table {
	if t := f.tables[p][level]; t != nil {
		return t
	}
	if f.hashes[p] == nil {
		f.hashes[p] = make([]uint64, f.Len())
		for i := range f.hashes[p] {
			f.hashes[p][i] = maphash.Bytes(f.seed, p.key(f.At(i)))
		}
	}
	runs := runHashes(f.hashes[p], 1<<(2*level))
	width := bits.Len(uint(len(runs) / 4))
	t := &table{64 - width, make([]int32, 1<<width+1), make([]int32, len(runs))}
	for _, hash := range runs {
		t.starts[hash>>t.shift]++
	}
	for i := 1; i < len(t.starts); i++ {
		t.starts[i] += t.starts[i-1]
	}
	for line, hash := range slices.Backward(runs) {
		t.starts[hash>>t.shift]--
		t.lines[t.starts[hash>>t.shift]] = int32(line)
	}
	f.tables[p][level] = t
	return t
}
