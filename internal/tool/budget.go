package tool

import (
	"fmt"
	"math"
	"strings"

	"adze/internal/base/config"
)

// Unlimited is more than any list or file holds, and leaves room to add an offset.
const Unlimited = math.MaxInt / 4

// FrameLines is how many lines headings and notes may take beside the lines of content.
const FrameLines = 90

// A Budget is the room that one result has, as its style prints it: framing and notes included.
// In the plain style each limit is Unlimited.
type Budget struct {
	config.Limits

	env    *Env
	result Result
}

func (env *Env) budgetOf(r Result) *Budget {
	if !env.Capped() {
		return &Budget{Limits: config.Limits{Results: Unlimited, Lines: Unlimited, Bytes: Unlimited}, env: env}
	}
	return &Budget{Limits: env.Limits(), env: env, result: r}
}

// Capped reports whether there are limits.
func (b *Budget) Capped() bool { return b.env.Capped() }

// load returns the share of the budget that the result takes as it now stands.
func (b *Budget) load() float64 {
	if !b.Capped() {
		return 0
	}
	text, asides := b.env.render(Display{}, b.result)
	for _, line := range asides {
		text += line + "\n"
	}
	return max(float64(len(text))/float64(b.Bytes), float64(strings.Count(text, "\n"))/float64(b.Lines+FrameLines))
}

// Fits reports whether the result, as it now stands, is within the budget.
func (b *Budget) Fits() bool { return b.load() <= 1 }

// Fit finds the largest n, from least to most, at which the result fits, and leaves the result at that n.
// keep changes the result so that it shows n of its parts. If not even least fits, that is what remains.
func (b *Budget) Fit(least, most int, keep func(n int)) int {
	keep(most)
	high, highLoad := most, b.load()
	if highLoad <= 1 || most <= least {
		return most
	}
	// Size grows almost evenly with n, so interpolation needs few tries. Bisection bounds the worst case.
	low, lowLoad := least, 0.0
	for try := 0; high-low > 1; try++ {
		n := low + (high-low)/2
		if try%3 != 2 {
			n = low + int(float64(high-low)*(1-lowLoad)/(highLoad-lowLoad))
			n = min(max(n, low+1), high-1)
		}
		keep(n)
		if load := b.load(); load <= 1 {
			low, lowLoad = n, load
		} else {
			high, highLoad = n, load
		}
	}
	keep(low)
	return low
}

// Bound is the last resort for a text that no cut has made fit, such as an error that quotes its input.
// It keeps the start and the end, where a status or a note stands.
func (env *Env) Bound(text string) string {
	const leastBytes = 4096 // under a smaller budget, one line and its notes still come whole
	const markerBytes = 100
	limits := env.Limits()
	bytes, lines := max(limits.Bytes, leastBytes), limits.Lines+FrameLines
	if len(text) <= bytes && strings.Count(text, "\n") <= lines {
		return text
	}
	side := min((bytes-markerBytes)/2, len(text)/2)
	head, tail := text[:side], text[len(text)-side:]
	sideLines := lines/2 - 2
	if parts := strings.SplitAfter(head, "\n"); len(parts) > sideLines {
		head = strings.Join(parts[:sideLines], "")
	}
	if parts := strings.SplitAfter(tail, "\n"); len(parts) > sideLines {
		tail = strings.Join(parts[len(parts)-sideLines:], "")
	}
	marker := fmt.Sprintf("[... %d bytes omitted ...]\n", len(text)-len(head)-len(tail))
	return EndLine(strings.ToValidUTF8(head, "")) + marker + strings.ToValidUTF8(tail, "")
}
