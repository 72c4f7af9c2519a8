package simd

// MaxProbes is the most offsets that a Teddy looks at.
const MaxProbes = 6

// A Teddy finds positions at which, for at least one of eight buckets, the byte
// at each of a few offsets is one that the bucket allows there. It covers both
// sets of literals, as the Teddy algorithm does, and rows of byte classes.
//
// The kernels look up two parts of a byte and intersect the results, which may
// pass more than is allowed; Next weeds that out. They know the field order.
type Teddy struct {
	sixes   [MaxProbes][2][64]uint8 // buckets by a byte's low six bits, and by its high six
	nibbles [MaxProbes][2][16]uint8 // likewise by its low four and high four
	offsets [MaxProbes]int
	probes  int
	reach   int // the last offset
	buckets [MaxProbes][256]uint8

	// Coarse lets AVX-512 go by a byte's low six bits alone, which takes half the time.
	Coarse bool
}

// HasCoarse reports whether Teddy.Coarse makes a difference on this processor.
func HasCoarse() bool { return lanes == avx512 }

// NewTeddy returns a Teddy that allows nothing yet, at one to MaxProbes rising offsets.
func NewTeddy(offsets []int) *Teddy {
	s := &Teddy{probes: len(offsets), reach: offsets[len(offsets)-1]}
	copy(s.offsets[:], offsets)
	return s
}

// Allow lets c stand at the offset of that index, for a bucket below 8.
func (s *Teddy) Allow(probe, bucket int, c byte) {
	bit := uint8(1) << bucket
	s.buckets[probe][c] |= bit
	s.sixes[probe][0][c&63] |= bit
	s.sixes[probe][1][c>>2] |= bit
	s.nibbles[probe][0][c&15] |= bit
	s.nibbles[probe][1][c>>4] |= bit
}

// Next returns the first position from at on, and before limit, that the kernel
// passes, or -1. With it come the buckets that truly allow it, which may be
// none. Bytes beyond b count as zero.
func (s *Teddy) Next(b []byte, at, limit int) (pos int, buckets uint8) {
	if whole := min(limit, len(b)-s.reach); at < whole {
		if i := s.index(b[at:], whole-at); i >= 0 {
			return at + i, s.bucketsAt(b, at+i)
		}
		at = whole
	}
	for ; at < limit; at++ {
		if buckets := s.bucketsAt(b, at); buckets != 0 {
			return at, buckets
		}
	}
	return -1, 0
}

func (s *Teddy) bucketsAt(b []byte, at int) uint8 {
	buckets := uint8(0xFF)
	for i := 0; i < s.probes && buckets != 0; i++ {
		var c byte
		if j := at + s.offsets[i]; j < len(b) {
			c = b[j]
		}
		buckets &= s.buckets[i][c]
	}
	return buckets
}

func (s *Teddy) indexGeneric(b []byte, positions int) int {
	second := min(1, s.probes-1)
	firsts, seconds := b[s.offsets[0]:][:positions], b[s.offsets[second]:][:positions]
	for i, c := range firsts {
		if s.buckets[0][c]&s.buckets[second][seconds[i]] != 0 && s.bucketsAt(b, i) != 0 {
			return i
		}
	}
	return -1
}
