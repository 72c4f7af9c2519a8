package structure

import (
	"fmt"
	"math"
	"strings"
	"sync"
	"unsafe"

	"adze/internal/base/textfile"
)

const (
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
	digits  = "0123456789"

	// maxNesting bounds recursion: into strings within strings, and into definitions within definitions.
	maxNesting = 64
)

// A byteClass says which token a byte starts.
type byteClass uint8

const (
	punctuation byteClass = iota
	blank
	newline
	opener
	closer
	literalStart // of a comment or a string, perhaps
	letter       = 8
	digit        = 9

	inWord  byteClass = 8  // the bit that letter and digit share
	scanned byteClass = 16 // a flag: Language.scan goes first
)

// A tokenKind is one of the constants below, or else the token's only byte.
type tokenKind uint8

const (
	none tokenKind = iota // outside the file
	word
	number
	text       // a string, or a piece of one
	atom       // any other operand
	operator   // any other punctuation, such as == and +=
	fatArrow   // =>
	thinArrow  // ->
	colons     // ::
	blockOpen  // a keyword that acts as a bracket, such as do
	blockClose // such as end
)

func (k tokenKind) opens() bool  { return k == '(' || k == '[' || k == '{' || k == blockOpen }
func (k tokenKind) closes() bool { return k == ')' || k == ']' || k == '}' || k == blockClose }

// endsOperand reports whether an expression can end with a token of this kind.
func (k tokenKind) endsOperand() bool { return k >= word && k <= atom || k.closes() }

// partner returns the kind that closes k.
func (k tokenKind) partner() tokenKind {
	if k == '[' || k == '{' {
		return k + 2
	}
	return k + 1
}

// in reports whether the kind is one of the given bytes.
func (k tokenKind) in(set string) bool { return strings.IndexByte(set, byte(k)) >= 0 }

// topLevel is the link of a token that no bracket encloses, and of a bracket that has no partner.
const topLevel = -1

type token struct {
	start, end int32
	line       int32
	link       int32  // of a bracket, its partner; of any other token, the bracket that encloses it
	column     uint16 // in bytes
	kind       tokenKind
	first      bool // on its line
}

// A comment is one that no code precedes on its line.
type comment struct {
	start     int32
	blockLine int32 // the first line of the comments that lead up to it without a gap
	nextLine  int32 // the line that it describes: its last if code follows there, or else the one after
}

type lexer struct {
	lang      *Language
	src       string
	pos       int
	line      int32
	lineStart int
	newLine   bool // no token has been read on this line

	tokens   []token
	comments []comment
	spans    []Span
	classify bool // fill spans
	hidden   bool // tokens are classified and then dropped, as in a directive

	open       []int32 // the brackets not yet closed
	floor      int     // how many of them belong to code around the string being read
	nesting    int
	unbalanced bool
	fault      *SyntaxError // the first

	heredocs     []heredoc // announced on this line
	conditionals []conditional
	found        []Symbol // the symbols that have no tokens: macros and headings
	reread       int      // bytes read in guesses that proved wrong
}

// lexers recycles the token buffers, which are several times the size of the source.
var lexers sync.Pool

// lex reads src, which must not change until release. Strings that outlive the lexer must be cloned.
func lex(lang *Language, src []byte, classify bool) *lexer {
	lang.prepare.Do(lang.buildTables)
	l, ok := lexers.Get().(*lexer)
	if !ok {
		l = new(lexer)
	}
	if expected := len(src)/6 + 16; cap(l.tokens) < expected {
		l.tokens = make([]token, 0, expected)
	}
	*l = lexer{
		lang: lang, src: unsafe.String(unsafe.SliceData(src), len(src)), line: 1, newLine: true, classify: classify,
		tokens: l.tokens[:0], comments: l.comments[:0], open: l.open[:0],
	}
	if l.at(textfile.BOM) {
		l.pos, l.lineStart = len(textfile.BOM), len(textfile.BOM)
	}
	if l.at("#!") && !l.at("#![") {
		l.mark(Comment, l.pos, l.lineEnd())
		l.pos = l.lineEnd()
	}
	if lang.preamble != nil {
		lang.preamble(l)
	}
	l.code(0)
	if l.unbalanced || len(l.open) > 0 {
		l.pairByIndentation()
	}
	return l
}

func (l *lexer) release() {
	l.src = ""
	lexers.Put(l)
}

// code reads tokens up to the end of the file, or up to a byte stop that belongs to no bracket opened meanwhile.
// The stop ':' also stands for '}', as it starts the format that ends a hole in a string.
func (l *lexer) code(stop byte) {
	classes := &l.lang.classes
	for src := l.src; l.pos < len(src); {
		c := src[l.pos]
		class := classes[c]
		if stop != 0 && l.stopsAt(c, stop) {
			return
		}
		if class&scanned != 0 && l.lang.scan(l) {
			continue
		}
		switch class &^ scanned {
		case blank:
			i := l.pos + 1
			for i < len(src) && classes[src[i]] == blank {
				i++
			}
			l.pos = i
		case newline:
			l.endLine()
		case letter:
			l.emit(word, l.wordEnd(l.pos+1))
		case digit:
			l.emit(number, l.numberEnd())
		case opener:
			l.openBracket(tokenKind(c), l.pos+1)
		case closer:
			l.closeBracket(tokenKind(c), l.pos+1)
		case literalStart:
			l.literal()
		default:
			l.punctuation()
		}
	}
}

func (l *lexer) stopsAt(c, stop byte) bool {
	if stop == ':' && c != ':' {
		stop = '}'
	}
	switch {
	case c != stop:
		return false
	case c == ':':
		return len(l.open) == l.floor && l.peek(1) != ':'
	case c == '\n' || len(l.open) == l.floor:
		return true
	}
	inner := l.innermost().kind
	return inner != blockOpen && inner.partner() != tokenKind(c)
}

func (l *lexer) endLine() {
	l.pos++
	l.line++
	l.lineStart = l.pos
	if len(l.heredocs) > 0 {
		l.heredocBodies()
	}
	l.newLine = true
}

// emit adds the token that runs from the current position to end, and moves past it.
func (l *lexer) emit(kind tokenKind, end int) {
	if l.classify {
		l.classifyToken(kind, end)
	}
	if !l.hidden {
		link := int32(topLevel)
		if n := len(l.open); n > 0 {
			link = l.open[n-1]
		}
		l.tokens = append(l.tokens, token{})
		t := &l.tokens[len(l.tokens)-1]
		t.start, t.end, t.line, t.link = int32(l.pos), int32(end), l.line, link
		t.column, t.kind, t.first = uint16(min(l.pos-l.lineStart, math.MaxUint16)), kind, l.newLine
	}
	l.pos, l.newLine = end, false
}

// emitLines is emit for a token that may hold line breaks.
func (l *lexer) emitLines(kind tokenKind, end int) {
	if start := l.pos; end > start {
		l.emit(kind, end)
		l.countLines(start)
	}
}

// countLines accounts for the line breaks between start and the current position.
func (l *lexer) countLines(start int) {
	passed := l.src[start:l.pos]
	if n := strings.Count(passed, "\n"); n > 0 {
		l.line += int32(n)
		l.lineStart = start + strings.LastIndexByte(passed, '\n') + 1
	}
}

func (l *lexer) punctuation() {
	c, next := l.src[l.pos], l.peek(1)
	switch {
	case c == '=' && next == '>':
		l.emit(fatArrow, l.pos+2)
	case c == '-' && next == '>':
		l.emit(thinArrow, l.pos+2)
	case c == ':' && next == ':':
		l.emit(colons, l.pos+2)
	case next == '=' && tokenKind(c).in("=!<>+-*/%&|^:"):
		l.emit(operator, l.skip(l.pos+1, "="))
	case c == '\\' && (next == '\n' || next == '\r' && l.peek(2) == '\n'):
		l.pos = l.lineEnd() + 1 // the line goes on
		l.line++
		l.lineStart = l.pos
	case c < ' ':
		l.emit(operator, l.pos+1) // the byte must not pass for one of the named kinds
	default:
		l.emit(tokenKind(c), l.pos+1)
	}
}

func (l *lexer) wordEnd(i int) int {
	src, classes := l.src, &l.lang.classes
	for i < len(src) && classes[src[i]]&inWord != 0 {
		i++
	}
	return i
}

func (l *lexer) numberEnd() int {
	end := l.wordEnd(l.pos)
	if l.byteAt(end) == '.' && isDigit(l.byteAt(end+1)) {
		return l.wordEnd(end + 1)
	}
	return end
}

// fail records a fault of syntax, unless there is an earlier one.
func (l *lexer) fail(line int32, format string, args ...any) {
	if l.fault == nil && !l.hidden {
		l.fault = &SyntaxError{Line: int(line), Reason: fmt.Sprintf(format, args...)}
	}
}

func (l *lexer) at(prefix string) bool { return strings.HasPrefix(l.src[l.pos:], prefix) }
func (l *lexer) peek(n int) byte       { return l.byteAt(l.pos + n) }

// byteAt returns 0 outside the file.
func (l *lexer) byteAt(i int) byte {
	if uint(i) < uint(len(l.src)) {
		return l.src[i]
	}
	return 0
}

// skip returns the first position from i on whose byte is not in set.
func (l *lexer) skip(i int, set string) int {
	for i < len(l.src) && strings.IndexByte(set, l.src[i]) >= 0 {
		i++
	}
	return i
}

// find returns the position of s from i on, or the end of the file.
func (l *lexer) find(i int, s string) int {
	if n := strings.Index(l.src[i:], s); n >= 0 {
		return i + n
	}
	return len(l.src)
}

func (l *lexer) lineEnd() int { return l.find(l.pos, "\n") }

// previous returns the last token, which is of kind none at the start of the file.
func (l *lexer) previous() token {
	if len(l.tokens) == 0 {
		return token{}
	}
	return l.tokens[len(l.tokens)-1]
}

func (l *lexer) textOf(t token) string { return l.src[t.start:t.end] }

func isDigit(c byte) bool  { return c-'0' < 10 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 || c == '_' || c >= 0x80 }
func isSpace(c byte) bool  { return c == ' ' || c-'\t' < 5 }
