package text

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
)

const (
	finalists     = 16  // windows that are judged closely
	leastShared   = 0.3 // of the wanted text's trigrams, for a window to be worth showing
	maxShownLines = 30
	maxShownBytes = 400 // of a line
	gramBits      = 18
)

// Nearest returns the lines of body that are most like want, numbered, or ""
// if none are much like it. It takes time in step with the size of both.
//
// Texts are compared by their trigrams, without white space or case. One pass
// slides a window of as many lines as want over body, and keeps the best few.
func Nearest(body, want []byte) string {
	wanted := Split(bytes.Trim(want, CRLF))
	height := min(wanted.Len(), Count(body))
	p := newProfile(wanted.Body)
	if height == 0 || p.total == 0 {
		return ""
	}
	var best window
	for _, w := range p.bestWindows(body, height) {
		lines := Split(body[w.start:SkipLines(body, w.start, height)])
		shared := p.shared(lines.Body)
		// Lines that stand in their right place settle a near tie.
		w.score = (w.score+float64(shared)/float64(p.total))/2 + 0.2*float64(equalLines(lines, wanted))/float64(height)
		if float64(shared) >= leastShared*float64(p.total) && w.score > best.score {
			best = w
		}
	}
	if best.score == 0 {
		return ""
	}
	before := min(best.first, 1)
	start := bytes.LastIndexByte(body[:best.start-before], '\n') + 1
	return excerpt(Split(body[start:SkipLines(body, best.start, height+1)]), best.first-before, before, height, wanted)
}

// A profile counts the trigrams of the wanted text.
type profile struct {
	mask   uint32 // of the bytes in a gram
	counts []int32
	total  int
}

func newProfile(want []byte) *profile {
	p := &profile{mask: 0xffffff, counts: make([]int32, 1<<gramBits)}
	if len(want) < 12 { // one slip would spoil most of its trigrams, so pairs stand in
		p.mask = 0xffff
	}
	for gram := range p.grams(want) {
		p.counts[gram]++
		p.total++
	}
	return p
}

// grams yields a hash for each byte of b that is not white space, of it and the two before it in its line.
func (p *profile) grams(b []byte) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		var last uint32
		for _, c := range b {
			if c == '\n' {
				last = 0
			} else if c > ' ' {
				last = last<<8&p.mask | uint32(c|0x20)
				if !yield(last * 0x9e3779b1 >> (32 - gramBits)) {
					return
				}
			}
		}
	}
}

type window struct {
	first, start int // its line and its offset
	score        float64
}

// bestWindows returns the best first, and of equals the earliest.
func (p *profile) bestWindows(body []byte, height int) []window {
	type tally struct{ hits, grams, size int }
	var best []window
	var sum tally
	ring := make([]tally, height)
	i, end := -1, 0
	for line := range bytes.Lines(body) {
		i, end = i+1, end+len(line)
		t := tally{size: len(line)}
		for gram := range p.grams(line) {
			t.hits += int(min(p.counts[gram], 1))
			t.grams++
		}
		gone := &ring[i%height]
		sum, *gone = tally{sum.hits + t.hits - gone.hits, sum.grams + t.grams - gone.grams, sum.size + t.size - gone.size}, t
		// What a window lacks counts for more than what it has besides, since want may be a part of a line.
		score := float64(min(sum.hits, p.total)) / (0.9*float64(p.total) + 0.1*float64(sum.grams))
		if i+1 >= height && (len(best) < finalists || score > best[finalists-1].score) {
			best = append(best, window{i + 1 - height, end - sum.size, score})
			slices.SortStableFunc(best, func(a, b window) int { return cmp.Compare(b.score, a.score) })
			best = best[:min(len(best), finalists)]
		}
	}
	return best
}

// shared counts the trigrams of b that p holds, each no more often than it does.
func (p *profile) shared(b []byte) int {
	left, shared := slices.Clone(p.counts), 0
	for gram := range p.grams(b) {
		if left[gram] > 0 {
			left[gram]--
			shared++
		}
	}
	return shared
}

func sameTrimmed(a, b []byte) bool { return bytes.Equal(bytes.TrimSpace(a), bytes.TrimSpace(b)) }

func equalLines(lines, wanted Lines) (equal int) {
	for i := range min(wanted.Len(), lines.Len()) {
		if sameTrimmed(lines.At(i), wanted.At(i)) {
			equal++
		}
	}
	return equal
}

// excerpt numbers lines, which follow skipped others, and hold a window that starts at
// first and a line either side. Of a tall one it shows the part around the first difference.
func excerpt(lines Lines, skipped, first, height int, wanted Lines) string {
	differs := 0
	for differs < height-1 && sameTrimmed(lines.At(first+differs), wanted.At(differs)) {
		differs++
	}
	from := max(0, min(first+differs-maxShownLines/3, lines.Len()-maxShownLines))
	var b strings.Builder
	for i := from; i < min(lines.Len(), from+maxShownLines); i++ {
		fmt.Fprintf(&b, "%6d\t%s\n", skipped+i+1, around(Chomp(lines.At(i)), bytes.TrimSpace(wanted.At(min(max(i-first, 0), height-1)))))
	}
	return strings.TrimSuffix(b.String(), LF)
}

// around cuts a long line to the part that holds the start or the end of want.
func around(line, want []byte) []byte {
	if len(line) <= maxShownBytes {
		return line
	}
	at := -1
	for n := min(len(want), maxShownBytes/2); n > 0 && at < 0; n /= 2 {
		at = bytes.Index(line, want[:n])
		if at < 0 {
			at = bytes.Index(line, want[len(want)-n:])
		}
	}
	from := min(max(at-maxShownBytes/3, 0), len(line)-maxShownBytes)
	part := bytes.ToValidUTF8(line[from:from+maxShownBytes], nil)
	if from > 0 {
		part = append([]byte("..."), part...)
	}
	if from+maxShownBytes < len(line) {
		part = append(part, "..."...)
	}
	return part
}
