package rope

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestARopeIsASliceWithMarks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	someText := func(most int) []byte {
		b := make([]byte, random.IntN(most))
		for i := range b {
			b[i] = "abc\n"[random.IntN(4)]
		}
		if len(b) > 0 && random.IntN(3) == 0 {
			b[random.IntN(len(b))] = '!'
		}
		return b
	}
	for range 20 {
		original := someText(5 * blockSize)
		kept, want, r := bytes.Clone(original), bytes.Clone(original), New(original)
		mark := func(from, to int) {
			for at := from; at < to; at++ {
				if want[at] == '!' {
					r.Mark('!', at)
				}
			}
		}
		mark(0, len(want))
		for range 100 {
			most := []int{10, 100, 2 * maxBlock}[random.IntN(3)]
			start := random.IntN(len(want) + 1)
			end, text := min(len(want), start+random.IntN(most)), someText(most)
			want = slices.Replace(want, start, end, text...)
			mark(r.Splice(start, end, text))

			at := random.IntN(len(want) + 1)
			line := bytes.Count(want[:at], newline)
			if !bytes.Equal(r.Slice(at, r.Len()), want[at:]) || r.LineAt(at) != line || r.LineStart(line) != bytes.LastIndexByte(want[:at], '\n')+1 {
				t.Fatalf("the rope and the slice differ at offset %d", at)
			}
			marked := 0
			for start, end := range r.Marked('!', at) {
				marked += bytes.Count(want[max(start, at):max(end, at)], []byte("!"))
			}
			if all := bytes.Count(want[at:], []byte("!")); marked != all {
				t.Fatalf("%d of %d marks were found", marked, all)
			}
		}
		if !bytes.Equal(original, kept) {
			t.Fatal("the original was written to")
		}
	}
}
