package structure

import "adze/internal/base/textfile"

// A Class is what a stretch of source is.
type Class uint8

// The classes. What no span covers is Code: names, punctuation and white space.
const (
	Code Class = iota
	Keyword
	Number
	String // with its quotes, but without the code that is interpolated in it
	Comment
	Prose // text that is no program: Markdown, and what surrounds the tags of PHP
	Title // a heading of Markdown
)

// A Span is the bytes from Start up to End.
type Span struct {
	Start, End int
	Class      Class
}

// Spans returns, in order, the stretches of src that are of another class than Code.
func (lang *Language) Spans(src []byte) []Span {
	l := lex(lang, textfile.SplitAtCR(src), true)
	defer l.release()
	return l.spans
}

func (l *lexer) mark(class Class, start, end int) {
	if l.classify && start < end {
		l.spans = append(l.spans, Span{start, end, class})
	}
}

// classifyToken marks the token that runs from the current position to end.
func (l *lexer) classifyToken(kind tokenKind, end int) {
	switch kind {
	case number:
		l.mark(Number, l.pos, end)
	case text:
		l.mark(String, l.pos, end)
	case word, blockOpen, blockClose:
		if l.lang.keywordSet[l.src[l.pos:end]] && l.peek(-1) != '.' {
			l.mark(Keyword, l.pos, end)
		}
	}
}
