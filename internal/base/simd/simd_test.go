package simd

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// eachSet runs f on every instruction set that this processor has.
func eachSet(f func()) {
	best := lanes
	defer func() { lanes = best }()
	for _, lanes = range []int{generic, neon, avx2, avx512} {
		if lanes == generic || lanes == best || lanes == avx2 && best == avx512 {
			f()
		}
	}
}

// checkKernels compares every kernel on text with the plainest code for its job.
func checkKernels(t *testing.T, text []byte, seed uint64) {
	t.Helper()
	eachSet(func() {
		rng := rand.New(rand.NewPCG(seed, 0))
		pick := func() byte {
			if len(text) == 0 || rng.IntN(8) == 0 {
				return byte(rng.IntN(3) * rng.IntN(128))
			}
			return text[rng.IntN(len(text))]
		}
		same := func(kernel string, got, want int) {
			if got != want {
				t.Fatalf("%s with %d lanes, seed %d: got %d, want %d in %q", kernel, lanes, seed, got, want, text)
			}
		}
		c := pick()
		same("IndexByte", IndexByte(text, c), slices.Index(text, c))
		same("LastIndexByte", LastIndexByte(text, c), bytes.LastIndexByte(text, c))
		same("CountByte", CountByte(text, c), len(bytes.Split(text, []byte{c}))-1)
		d := pick()
		same("IndexEither", IndexEither(text, c, d), slices.IndexFunc(text, func(b byte) bool { return b == c || b == d }))
		checkRuns(text, pick, same)
		checkASCII(text, same)
		checkNeedle(text, rng, pick, same)
		checkTeddy(text, rng, pick, same)
		checkStreams(text, rng, same)
		checkGrams(text, rng, same)
		checkSort(text, same)
	})
}

func checkRuns(text []byte, pick func() byte, same func(string, int, int)) {
	set := [4]uint64{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)}
	others := []byte{pick() | 0x80, pick() &^ 1}
	for _, c := range others {
		set[c/64] &^= 1 << (c % 64)
	}
	first, last := len(text), -1
	for i, c := range text {
		if slices.Contains(others, c) {
			first, last = min(first, i), i
		}
	}
	same("Prefix", Prefix(text, &set), first)
	same("Suffix", Suffix(text, &set), len(text)-1-last)
}

func checkASCII(text []byte, same func(string, int, int)) {
	want := text
	if i := slices.IndexFunc(text, func(c byte) bool { return c >= 0x80 }); i >= 0 {
		want = text[:i]
	}
	dst := make([]byte, len(text))
	same("CopyASCII", bytes.Compare(dst[:CopyASCII(dst, text)], want), 0)
	for low := range 2 {
		units := make([]byte, 2*len(text))
		for i, c := range text {
			units[2*i+low] = c
			if c >= 0xC0 { // beyond ASCII by the high byte alone
				units[2*i+low], units[2*i+1-low] = 'a', c<<1|1
			}
		}
		same("NarrowASCII", bytes.Compare(dst[:NarrowASCII(dst, units, low == 1)], want), 0)
		NarrowASCII(dst, text, low == 1) // must not read beyond text
	}
}

func checkNeedle(text []byte, rng *rand.Rand, pick func() byte, same func(string, int, int)) {
	var n Needle
	offset := 0
	for i := range n {
		offset += rng.IntN(3) * rng.IntN(12)
		ignore := byte(rng.IntN(2) * 0x20)
		n[i] = Probe{uint8(offset), pick() | ignore, ignore}
	}
	var all []int32
	for i := range len(text) - offset {
		if !slices.ContainsFunc(n[:], func(p Probe) bool { return text[i+int(p.Offset)]|p.Ignore != p.Byte }) {
			all = append(all, int32(i))
		}
	}
	same("Needle", n.Index(text), int(append(all, -1)[0]))
	var listed [ListSize]int32
	count, next := n.List(text, &listed)
	before, _ := slices.BinarySearch(all, int32(next))
	same("Needle.List", slices.Compare(listed[:count], all[:before]), 0)
	same("Needle.List's progress", min(next, 1), min(max(len(text)-offset, 0), 1))
}

func checkTeddy(text []byte, rng *rand.Rand, pick func() byte, same func(string, int, int)) {
	offsets := rng.Perm(20)[:1+rng.IntN(MaxProbes)]
	slices.Sort(offsets)
	s := NewTeddy(offsets)
	s.Coarse = rng.IntN(2) == 0
	var allowed [MaxProbes][256]uint8
	for bucket := range 8 {
		for probe := range offsets {
			for range rng.IntN(2 * len(offsets)) {
				c := pick()
				s.Allow(probe, bucket, c)
				allowed[probe][c] |= 1 << bucket
			}
		}
	}
	padded, limit := append(slices.Clone(text), make([]byte, 20)...), len(text)-rng.IntN(2)*rng.IntN(len(text)+1)
	next, buckets := s.Next(text, 0, limit)
	for i := range limit {
		want, got := uint8(0xFF), uint8(0)
		for probe, offset := range offsets {
			want &= allowed[probe][padded[i+offset]]
		}
		if i == next {
			got = buckets
			next, buckets = s.Next(text, i+1, limit)
		}
		same("Teddy", int(got), int(want))
	}
	same("Teddy at its limit", next, -1)
}

func checkGrams(text []byte, rng *rand.Rand, same func(string, int, int)) {
	g, asked := NewGrams(rng.IntN(2000), 1+rng.IntN(8), rng.IntN(2) == 0), (rng.Uint64()|rng.Uint64())>>(64-rng.IntN(GramBatch+1))
	for range 4 {
		gram := Gram(text[rng.IntN(min(len(text), 64)+1):])
		g.Add(gram)
		if !g.Has(gram) {
			same("Grams.Has", 0, 1)
		}
	}
	marks := g.Keep(text, asked)
	for i := range 64 {
		want := 0
		if asked>>i&1 != 0 && g.Has(Gram(text[min(i, len(text)):])) {
			want = 1
		}
		same("Grams.Keep", int(marks>>i&1), want)
	}
}

func checkSort(text []byte, same func(string, int, int)) {
	keys := make([]int64, len(text))
	for i, c := range text {
		keys[i] = int64(c)<<56 | int64(len(text)-i)
	}
	want := slices.Sorted(slices.Values(keys))
	SortDistinct(keys, make([]int64, len(keys)))
	same("SortDistinct", slices.Compare(keys, want), 0)
}

func checkStreams(text []byte, rng *rand.Rand, same func(string, int, int)) {
	bit := func(s Stream, at int) int { return int(s[(at+64)/64] >> ((at + 64) % 64) & 1) }
	stream := func() Stream { return slices.Repeat(Stream{rng.Uint64()}, StreamLen(len(text))) }
	a, b, out := stream(), stream(), stream()
	for _, s := range []Stream{a, b} {
		set := [4]uint64{rng.Uint64(), rng.Uint64() | rng.Uint64(), rng.Uint64(), rng.Uint64()}
		switch rng.IntN(4) {
		case 0: // long runs, for carries across many words
			set[1] |= 1<<('a'-64) | 1<<('A'-64)
		case 1:
			set[1] = 0
		case 2: // one range
			set = [4]uint64{}
			for c, last := rng.IntN(128), 97+rng.IntN(159); c <= last; c++ {
				set[c/64] |= 1 << (c % 64)
			}
		}
		wide := s.Classify(text, &set)
		if wide != slices.ContainsFunc(text, func(c byte) bool { return c >= 0x80 }) {
			same("Classify's report of wide bytes", 0, 1)
		}
		for i := -64; i < 64*(len(s)-1); i++ {
			want := 0
			if 0 <= i && i < len(text) {
				want = int(set[text[i]/64] >> (text[i] % 64) & 1)
			}
			same("Classify", bit(s, i), want)
		}
		same("Members", int(Members(text, &set)^s[1]), 0)
	}
	out.Spread(a, b)
	count := 0
	for i := range len(text) + 1 {
		count += bit(a, i)
		same("Count", a.Count(i), count)
		same("Spread", bit(out, i), bit(a, i)|bit(out, i-1)&bit(b, i-1))
	}
	a[0] = rng.Uint64()
	logic, aShift, bShift := Logic(rng.IntN(4)), rng.IntN(64), rng.IntN(2)*rng.IntN(64)
	marked, first := out.Combine(logic, a, uint(aShift), b, uint(bShift)), -1
	for i := 64*(len(out)-1) - 1; i >= 0; i-- {
		x, y := bit(a, i-aShift), bit(b, i-bShift)
		same("Combine", bit(out, i), [...]int{And: x & y, Or: x | y, Xor: x ^ y, AndNot: x &^ y}[logic])
		if bit(out, i) == 1 {
			first = i
		}
		same("Next", out.Next(i), first)
	}
	if marked != (first >= 0) {
		same("Combine's report of marks", 0, 1)
	}
}

// fill writes text in which some bytes are common and others rare.
func fill(text []byte, rng *rand.Rand) {
	rarity := 1 + rng.IntN(200)
	for i := range text {
		text[i] = "aA"[rng.IntN(2)]
		if rng.IntN(rarity) == 0 {
			text[i] = byte(rng.Uint32())
		}
	}
}

func TestKernelsMatchPlainCode(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for seed := range uint64(3000) {
		text := make([]byte, 64+rng.IntN(1<<rng.IntN(12)))[rng.IntN(65):]
		fill(text, rng)
		checkKernels(t, text, seed)
	}
}

func TestCountByteDoesNotOverflowItsLanes(t *testing.T) {
	text := bytes.Repeat([]byte("\n"), 100_003)
	eachSet(func() {
		if got := CountByte(text, '\n'); got != len(text) {
			t.Errorf("with %d lanes: got %d, want %d", lanes, got, len(text))
		}
	})
}

func FuzzKernels(f *testing.F) {
	f.Add([]byte("a line of text that is longer than one vector of sixty-four bytes\n\x00\xff"), uint64(1))
	f.Fuzz(checkKernels)
}

func BenchmarkKernels(b *testing.B) {
	needle := Needle{{0, 'x', 0}, {3, 'y', 0x20}, {8, 'z', 0}}
	grams := NewGrams(10000, 8, false)
	three, six := NewTeddy([]int{0, 1, 2}), NewTeddy([]int{0, 1, 2, 3, 4, 5})
	coarse := *six
	coarse.Coarse = true
	for _, size := range []int{40, 64 << 10} {
		text := bytes.Repeat([]byte("a"), size)
		copied := make([]byte, size)
		marks, other, out := make(Stream, StreamLen(size)), make(Stream, StreamLen(size)), make(Stream, StreamLen(size))
		for _, kernel := range []struct {
			name string
			run  func()
		}{
			{"IndexByte", func() { IndexByte(text, '\n') }},
			{"LastIndexByte", func() { LastIndexByte(text, '\n') }},
			{"CountByte", func() { CountByte(text, '\n') }},
			{"IndexEither", func() { IndexEither(text, '\n', 0) }},
			{"Prefix", func() { Prefix(text, &[4]uint64{1: 1 << ('a' - 64)}) }},
			{"CopyASCII", func() { CopyASCII(copied, text) }},
			{"Needle", func() { needle.Index(text) }},
			{"Teddy3", func() { three.Next(text, 0, size) }},
			{"Teddy6", func() { six.Next(text, 0, size) }},
			{"Coarse6", func() { coarse.Next(text, 0, size) }},
			{"Grams", func() {
				for i := 0; i < size; i += GramBatch {
					grams.Keep(text[i:], 0xFFFF)
				}
			}},
			{"Classify", func() { marks.Classify(text, &[4]uint64{1, 2, 3, 4}) }},
			{"Combine", func() { out.Combine(And, marks, 1, other, 0) }},
			{"Spread", func() { out.Spread(marks, other) }},
		} {
			eachSet(func() {
				b.Run(fmt.Sprintf("%s/bytes=%d/lanes=%d", kernel.name, size, lanes), func(b *testing.B) {
					b.SetBytes(int64(size))
					for b.Loop() {
						kernel.run()
					}
				})
			})
		}
	}
}
