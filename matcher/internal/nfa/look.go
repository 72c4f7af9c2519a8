package nfa

import (
	"unicode/utf8"

	"adze/matcher/internal/charset"
	"adze/matcher/internal/syntax"
)

// A Kind is all that a look needs to know of a neighbouring character.
type Kind uint8

// The kinds.
const (
	Other Kind = iota
	Edge       // there is none
	LF
	CR
	Word     // an ASCII word character
	WideWord // any other
	Invalid  // not UTF-8

	NumKinds = iota
)

// A Context says how looks judge the text.
type Context struct {
	NULEdge bool // a NUL ends one text and starts the next
	Perl    bool // words are PCRE2's, and invalid bytes part them
}

// WideLooks are the bits in Prog.Looks of the looks that decode characters.
const WideLooks = 1<<(syntax.WordEndHalf+1) - 1<<syntax.WordBoundary

// ByteKind returns the kind of a character that is one byte long.
func (x Context) ByteKind(c byte) Kind {
	switch {
	case charset.IsWord(c):
		return Word
	case c == '\n':
		return LF
	case c == '\r':
		return CR
	case c == 0 && x.NULEdge:
		return Edge
	case c >= utf8.RuneSelf && !x.Perl:
		return Invalid
	}
	return Other
}

// Words returns the class of word characters.
func (x Context) Words() charset.Shorthand {
	if x.Perl {
		return charset.PerlWord
	}
	return charset.Word
}

// WideKind returns the kind of a character beyond ASCII.
func (x Context) WideKind(c rune) Kind {
	if x.Words().Table().Has(c) {
		return WideWord
	}
	return Other
}

// KindAt returns the kind of the character that starts at buf[at].
func (x Context) KindAt(buf []byte, at int) Kind {
	if at == len(buf) {
		return Edge
	}
	if buf[at] >= utf8.RuneSelf {
		if c, n := utf8.DecodeRune(buf[at:]); n > 1 {
			return x.WideKind(c)
		}
	}
	return x.ByteKind(buf[at])
}

// KindBefore returns the kind of the character that ends at buf[at]. As in
// ripgrep, stray continuation bytes count as part of the character before them.
func (x Context) KindBefore(buf []byte, at int) Kind {
	if at == 0 {
		return Edge
	}
	if buf[at-1] < utf8.RuneSelf {
		return x.ByteKind(buf[at-1])
	}
	start := at - 1
	for start > max(at-utf8.UTFMax, 0) && !utf8.RuneStart(buf[start]) {
		start--
	}
	c, n := utf8.DecodeRune(buf[start:at])
	switch {
	case n == 1 && c == utf8.RuneError, x.Perl && start+n != at, c == 0 && x.NULEdge:
		return x.ByteKind(buf[at-1])
	case n > 1:
		return x.WideKind(c)
	case charset.IsWord(byte(c)):
		return WideWord
	}
	return Other
}

// Holds reports whether look holds between characters of the given kinds.
func Holds(look syntax.Look, before, after Kind) bool {
	wide := look&syntax.ASCII == 0
	left, right := before == Word || wide && before == WideWord, after == Word || wide && after == WideWord
	badLeft, badRight := wide && before == Invalid, wide && after == Invalid
	switch look &^ syntax.ASCII {
	case syntax.StartText:
		return before == Edge
	case syntax.EndText:
		return after == Edge
	case syntax.StartLine:
		return before == Edge || before == LF
	case syntax.EndLine:
		return after == Edge || after == LF
	case syntax.StartCRLF:
		return before == Edge || before == LF || before == CR && after != LF
	case syntax.EndCRLF:
		return after == Edge || after == CR || after == LF && before != CR
	case syntax.WordBoundary:
		return left != right
	case syntax.NotWordBoundary:
		return left == right && !badLeft && !badRight
	case syntax.WordStart:
		return !left && right
	case syntax.WordEnd:
		return left && !right
	case syntax.WordStartHalf:
		return !left && !badLeft
	}
	return !right && !badRight
}

// HoldsAt reports whether look holds just before buf[at].
func (x Context) HoldsAt(look syntax.Look, buf []byte, at int) bool {
	return Holds(look, x.KindBefore(buf, at), x.KindAt(buf, at))
}
