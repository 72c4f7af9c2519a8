// Package backtrack matches by trying one path at a time over the bytes of a text.
// It runs what a finite automaton cannot, such as look-around and back-references.
// It also finds groups, and stands in where a DFA has too many states. Its work
// can grow exponentially, so it counts its steps and stops at the caller's limit.
//
// Each choice knows the bytes with which its paths can go on. A path that the next
// byte rules out is neither taken nor kept for later, so a pattern in which that
// byte always decides runs in one pass. A repeat of one class is one instruction.
package backtrack

import (
	"adze/matcher/internal/charset"
	"adze/matcher/internal/nfa"
	"adze/matcher/internal/syntax"
)

// Config says how a tree is matched.
type Config struct {
	nfa.Context
	Groups    int  // their number, with group 0
	AllGroups bool // note the bounds of all groups, not only of those that the pattern refers to
	WholeChar bool // no match starts inside a character
}

type op uint8

// The kinds of instruction. Unless they fail, they go on to next.
const (
	opMatch     op = iota // ends the pattern, or the body of a look-around or an atomic group
	opLiteral             // takes text
	opChar                // takes one member of class
	opGreedy              // takes from min to max members of class, as many as it can
	opLazy                // likewise, as few
	opAssert              // the looks of veto hold
	opSplit               // tries alt if next fails
	opSave                // notes the position in slot
	opMark                // likewise, where no path needs the old value back
	opClose               // sets the group at slot, from the position in slot from to here
	opIfEmpty             // goes to alt if the position is still that in slot
	opIfGroup             // goes to alt unless the group at slot is set
	opAhead               // goes to alt unless body matches here
	opBehind              // goes to alt unless body matches up to here; it is min to max bytes of class
	opBehindEnd           // the position is that in slot
	opAtomic              // takes the first match of body
	opBackref             // takes the text of the group at slot
	opResume              // the search started here
	opGrapheme            // takes a grapheme cluster
)

type inst struct {
	op         op
	possessive bool // an opGreedy gives nothing back
	leading    bool // the repeat with which every match starts: see Machine.Search
	fold       syntax.Fold
	next, alt  *inst // nil fails
	body       *inst // of a repeat: if not nil, it stops where this matches
	echo       *inst // the back-reference that follows an opGreedy, if any
	slot, from int
	members    charset.Set // of an opGreedy's class, unless that holds bytes
	min, max   int
	veto       nfa.Veto
	text       string
	class      *charset.Class

	// What the paths at next and at alt can start with.
	nextFirst, altFirst *first

	// skip is the bytes that a repeat passes without a closer look: on its way
	// back if it is greedy, and forward if it is lazy.
	skip *charset.Bytes

	// shortcut spares running body. For a repeat it is the members with which
	// body cannot start, and for a look-around the one character that body is, if any.
	shortcut *charset.Class
}

// A Program is a compiled tree. Goroutines may share it.
type Program struct {
	Config
	entry *inst
	slots int // two for each group, and then the machine's own
	kinds nfa.Kinds
	starts
}
