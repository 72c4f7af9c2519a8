package backtrack

// This file finds the patterns in Perl's syntax that can do without backtracking.

import (
	"slices"
	"unicode/utf8"

	"adze/matcher/internal/charset"
	"adze/matcher/internal/syntax"
)

// Margins are the bytes at the ends of a linear pattern's match that are not reported.
type Margins struct {
	Behind int // a look-behind's, which may lie before the start of the search
	Kept   int // then those before \K
	Ahead  int
}

// Linearize returns a tree without groups that matches as root does, but for
// some margins. It returns nil if root needs backtracking.
func Linearize(root *syntax.Node) (*syntax.Node, Margins) {
	var m Margins
	items := slices.Clone(root.WithoutGroups().Items())
	last := len(items) - 1
	if length, ok := lookLength(items[0], true); ok {
		items[0], m.Behind = items[0].Subs[0], length
	}
	if length, ok := lookLength(items[last], false); ok {
		items[last], m.Ahead = items[last].Subs[0], length
	}
	if i := slices.IndexFunc(items, func(n *syntax.Node) bool { return n.Op == syntax.Keep }); i >= 0 {
		if least, most := syntax.NewConcat(items[:i:i]...).Lengths(); least == most {
			items[i], m.Kept = &syntax.Node{}, least-m.Behind
		}
	}
	for i, item := range slices.Backward(items) {
		if item.Op == syntax.Atomic && neverGivesBack(item.Subs[0], syntax.NewConcat(items[i+1:]...)) {
			items[i] = item.Subs[0]
		}
	}
	linear := syntax.NewConcat(items...)
	if Needed(linear) || LoopsOnEmpty(linear) {
		return nil, Margins{}
	}
	return linear, m
}

// lookLength returns the length of what a positive look-behind, or look-ahead, matches, if that is fixed.
func lookLength(n *syntax.Node, behind bool) (length int, ok bool) {
	if n.Op != syntax.LookAround || n.Negate || n.Behind != behind {
		return 0, false
	}
	least, most := n.Subs[0].Lengths()
	if least != most {
		return 0, false
	}
	return least, true
}

// neverGivesBack reports whether no second match of n could let rest match where the first does not.
func neverGivesBack(n, rest *syntax.Node) bool {
	if rest.Op == syntax.Empty {
		return true
	}
	if n.Op != syntax.Repeat || n.Lazy || n.Subs[0].Bytes {
		return false
	}
	members, ok := oneChar(n.Subs[0])
	next, known := firstChars(rest.Items()[0])
	return ok && known && len(members.Intersect(next)) == 0
}

// firstChars returns the characters before which n can match, if it is simple enough to tell.
func firstChars(n *syntax.Node) (set charset.Set, ok bool) {
	switch {
	case n.Op == syntax.Literal:
		c, _ := utf8.DecodeRuneInString(n.Text)
		return n.Fold.Cases(c), true
	case n.Op == syntax.Class:
		return n.Set, !n.Bytes
	case n.Op == syntax.Repeat && n.Min > 0:
		return firstChars(n.Subs[0])
	case n.Op == syntax.Assert && n.Look == syntax.EndLine:
		return charset.Pairs("\x00\x00\n\n"), true
	}
	return nil, false
}

// oneChar returns the members of a node that always takes one character, or one byte.
func oneChar(n *syntax.Node) (set charset.Set, ok bool) {
	if n.Op == syntax.Class {
		return n.Set, true
	}
	c, size := utf8.DecodeRuneInString(n.Text)
	if n.Op != syntax.Literal || size != len(n.Text) {
		return nil, false
	}
	return n.Fold.Cases(c), true
}
