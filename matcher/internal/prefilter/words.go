package prefilter

import (
	"slices"
	"strings"
	"unicode/utf8"

	"adze/matcher/internal/syntax"
)

// A wordList holds texts, one of which every match holds.
type wordList struct {
	words    []string
	shortest int
	fold     syntax.Fold // the loosest that any of them has
}

// requiredWords returns the list whose shortest word is longest, or one without words.
func requiredWords(n *syntax.Node) (list wordList) {
	switch n.Op {
	case syntax.Literal:
		if word := foldableStretch(n); word != "" && len(word) < edgeBytes/4 {
			return wordList{[]string{word}, len(word), n.Fold}
		}
	case syntax.Repeat:
		if n.Min > 0 {
			return requiredWords(n.Subs[0])
		}
	case syntax.Concat:
		for _, sub := range n.Subs {
			if other := requiredWords(sub); other.shortest > list.shortest {
				list = other
			}
		}
	case syntax.Alternate:
		list = wordList{words: make([]string, 0, len(n.Subs)), shortest: syntax.Unbounded}
		for _, sub := range n.Subs {
			other := requiredWords(sub)
			if other.words == nil {
				return other
			}
			list = wordList{append(list.words, other.words...), min(list.shortest, other.shortest), max(list.fold, other.fold)}
		}
	}
	return list
}

// foldableStretch returns the longest part of a literal in which only ASCII letters have other cases.
func foldableStretch(n *syntax.Node) (longest string) {
	if n.Fold != syntax.FoldUnicode || !strings.ContainsFunc(n.Text, hasWideCases) {
		return n.Text
	}
	for part := range strings.FieldsFuncSeq(n.Text, hasWideCases) {
		if len(part) > len(longest) {
			longest = part
		}
	}
	return longest
}

func hasWideCases(c rune) bool { return c >= utf8.RuneSelf && syntax.FoldUnicode.Cases(c).Len() > 1 }

// spells reports whether n matches the words of l, in their order, and nothing else.
func (l *wordList) spells(n *syntax.Node) bool {
	return n.Op == syntax.Alternate && slices.EqualFunc(n.Subs, l.words, func(sub *syntax.Node, word string) bool {
		return sub.Op == syntax.Literal && sub.Fold == l.fold && len(sub.Text) == len(word)
	})
}
