package syntax

import (
	"slices"
	"strings"
	"unicode/utf8"

	"adze/matcher/internal/charset"
)

// Lengths bounds the number of bytes in a match of n.
func (n *Node) Lengths() (least, most int) {
	switch n.Op {
	case Literal:
		if n.Fold == FoldUnicode && n.IsWide() {
			chars := utf8.RuneCountInString(n.Text)
			return chars, chars * utf8.UTFMax
		}
		return len(n.Text), len(n.Text)
	case Class:
		if n.Bytes || len(n.Set) == 0 {
			return 1, 1
		}
		return encodedLen(n.Set[0].Lo), encodedLen(n.Set[len(n.Set)-1].Hi)
	case Repeat:
		least, most = n.Subs[0].Lengths()
		return clamp(int64(least) * int64(n.Min)), clamp(int64(most) * int64(n.Max))
	case Capture, Atomic, Concat:
		for _, sub := range n.Subs {
			lo, hi := sub.Lengths()
			least, most = clamp(int64(least)+int64(lo)), clamp(int64(most)+int64(hi))
		}
	case Alternate:
		least = Unbounded
		for _, sub := range n.Subs {
			lo, hi := sub.Lengths()
			least, most = min(least, lo), max(most, hi)
		}
	case Backref, Conditional, Grapheme:
		return 0, Unbounded
	}
	return least, most
}

func clamp(n int64) int { return int(min(n, Unbounded)) }

func encodedLen(c rune) int { return len(string(c)) }

// CanBeEmpty reports whether a match of n may hold no bytes.
func (n *Node) CanBeEmpty() bool {
	least, _ := n.Lengths()
	return least == 0
}

// FoldsWide reports whether c, or another case of it, lies beyond ASCII.
func FoldsWide(c rune) bool { return c >= utf8.RuneSelf || c|0x20 == 'k' || c|0x20 == 's' }

// IsWide reports whether n itself, its Subs aside, must decode characters beyond ASCII.
func (n *Node) IsWide() bool {
	switch n.Op {
	case Literal:
		return n.Fold == FoldUnicode && strings.ContainsFunc(n.Text, FoldsWide)
	case Class:
		return !n.Bytes && !n.Set.IsASCII()
	case Assert:
		return n.Look >= WordBoundary && n.Look < ASCII
	}
	return false
}

// Alphabet returns a set that holds every byte of every match of n.
func (n *Node) Alphabet() (s charset.Bytes) {
	switch n.Op {
	case Literal:
		for _, c := range []byte(n.Text) {
			s.Add(c)
			if n.Fold != FoldNone && charset.IsLetter(c) {
				s.Add(c ^ 0x20)
			}
		}
	case Class:
		s = n.Set.Below(256)
	default:
		for _, sub := range n.Subs {
			s = s.Union(sub.Alphabet())
		}
	}
	if n.Op != Assert && n.IsWide() {
		s.AddRange(0x80, 0xFF)
	}
	return s
}

const perState, perByteRange, perWideRange = 32, 8, 56

// Size estimates the bytes that ripgrep's automaton for n takes, so that one
// --regex-size-limit refuses about the same patterns in both programs.
func (n *Node) Size() float64 {
	size := float64(perState * max(len(n.Text), 1))
	if n.IsWide() {
		size += perWideRange * float64(len(n.Set))
	} else {
		size += perByteRange * float64(len(n.Set))
	}
	for _, sub := range n.Subs {
		size += sub.Size()
	}
	switch {
	case n.Op != Repeat:
		return size
	case n.Max == Unbounded && n.Min < Unbounded:
		return (size-perState)*float64(max(n.Min, 1)) + perState
	}
	return (size-perState)*float64(n.Max) + perState*float64(n.Max-n.Min)
}

// WithoutGroups returns n without its Capture nodes.
func (n *Node) WithoutGroups() *Node {
	return n.Rewrite(func(n *Node) *Node {
		if n.Op == Capture {
			return n.Subs[0]
		}
		return n
	})
}

// Core returns a pattern that matches in the same lines as n, which has no
// groups, but takes as little at its ends as it can: \w+=\d* becomes \w=.
// That is n itself if nothing can go.
func (n *Node) Core() *Node { return n.trim(true).trim(false) }

func (n *Node) trim(front bool) *Node {
	switch n.Op {
	case Repeat:
		if n.Min == 1 {
			return n.Subs[0].trim(front)
		}
		if n.Min < n.Max {
			return NewRepeat(n.Subs[0], n.Min, n.Min, false)
		}
	case Alternate:
		subs := make([]*Node, len(n.Subs))
		for i, sub := range n.Subs {
			subs[i] = sub.trim(front)
			if subs[i].Op == Empty {
				return subs[i]
			}
		}
		if !slices.Equal(subs, n.Subs) {
			return NewAlternate(subs...)
		}
	case Concat:
		subs := slices.Clone(n.Subs)
		for i := range subs {
			if !front {
				i = len(subs) - 1 - i
			}
			subs[i] = subs[i].trim(front)
			if subs[i].Op != Empty {
				break
			}
		}
		if !slices.Equal(subs, n.Subs) {
			return NewConcat(subs...)
		}
	}
	return n
}
