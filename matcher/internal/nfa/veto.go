package nfa

import (
	"unicode/utf8"

	"adze/matcher/internal/charset"
	"adze/matcher/internal/syntax"
)

// A Veto has a bit for each pair of neighbours between which some look fails.
type Veto uint64

func pair(before, after Kind) Veto { return 1 << ((8*before + after) & 63) }

// VetoOf returns the Veto of one look. That of several is the union of theirs.
func VetoOf(look syntax.Look) (v Veto) {
	for before := range Kind(NumKinds) {
		for after := range Kind(NumKinds) {
			if !Holds(look, before, after) {
				v |= pair(before, after)
			}
		}
	}
	return v
}

// Kinds is a Context with a table for ASCII, which makes looks quick to test.
type Kinds struct {
	context Context
	ascii   [utf8.RuneSelf]Kind
}

// Kinds returns the table for x.
func (x Context) Kinds() Kinds {
	k := Kinds{context: x}
	for c := range k.ascii {
		k.ascii[c] = x.ByteKind(byte(c))
	}
	return k
}

// Passes reports whether the looks of v hold just before buf[at].
func (k *Kinds) Passes(v Veto, buf []byte, at int) bool {
	if at > 0 && at < len(buf) && buf[at-1]|buf[at] < utf8.RuneSelf {
		return v&pair(k.ascii[buf[at-1]&0x7F], k.ascii[buf[at]&0x7F]) == 0
	}
	return v&pair(k.context.KindBefore(buf, at), k.context.KindAt(buf, at)) == 0
}

// Blockers returns the ASCII bytes after which the looks of v fail, if one of firsts follows.
func (k *Kinds) Blockers(v Veto, firsts charset.Bytes) (set charset.Bytes) {
	var afters Veto
	for c := range firsts.All() {
		if c < utf8.RuneSelf {
			afters |= pair(0, k.ascii[c])
		} else {
			afters |= pair(0, WideWord) | pair(0, Other) | pair(0, Invalid)
		}
	}
	for c, kind := range k.ascii {
		if afters<<(8*kind)&^v == 0 {
			set.Add(byte(c))
		}
	}
	return set
}

// WithinWords reports whether the looks of v fail between any two word characters, or if ascii is set any two within ASCII.
func (v Veto) WithinWords(ascii bool) bool {
	pairs := pair(Word, Word)
	if !ascii {
		pairs |= pair(Word, WideWord) | pair(WideWord, Word) | pair(WideWord, WideWord)
	}
	return v&pairs == pairs
}
