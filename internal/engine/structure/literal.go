package structure

import "strings"

// A quote describes one form of string.
type quote struct {
	open, close string
	raw         bool // a backslash escapes nothing
	multiline   bool
	nests       byte // the opening bracket, if pairs of it and the closing one may lie within
	doubled     bool // the closing quote, written twice, stands for itself

	// hole starts code within the string. It ends in a bracket, whose partner ends the code.
	hole string
	// formats says that a colon ends a hole's code, and that {{ starts no hole.
	formats bool
	// expand reads what one of the sigils starts, and reports whether it starts anything.
	expand func(*lexer) bool
	sigils string
}

// literal reads a comment or a string, or else the punctuation that looked like the start of one.
func (l *lexer) literal() {
	switch lang := l.lang; {
	case lang.lineComment != "" && l.at(lang.lineComment):
		l.comment(l.lineEnd())
	case lang.blockComments && l.at("/*"):
		l.blockComment()
	default:
		for i := range lang.quotes {
			if q := &lang.quotes[i]; l.at(q.open) {
				l.quoted(q, l.pos+len(q.open))
				return
			}
		}
		l.punctuation()
	}
}

// comment adds the comment that runs from the current position to end, and moves past it.
func (l *lexer) comment(end int) {
	start := l.pos
	c := comment{start: int32(start), blockLine: l.line}
	if n := len(l.comments); n > 0 && l.comments[n-1].nextLine == l.line {
		c.blockLine = l.comments[n-1].blockLine
	}
	describesFile := l.at("//!") && l.lang.Name == "rust"
	l.mark(Comment, start, end)
	l.pos = end
	l.countLines(start)
	c.nextLine = l.line
	if l.byteAt(l.skip(end, " \t\r")) == '\n' {
		c.nextLine++
	}
	if l.newLine && !describesFile {
		l.comments = append(l.comments, c)
	}
}

func (l *lexer) blockComment() {
	depth := 1
	for i := l.pos + 2; ; {
		star := l.find(i, "*")
		switch {
		case star == len(l.src):
			l.fail(l.line, "the comment is not closed")
			l.comment(star)
			return
		case l.lang.nestedComments && star > i && l.src[star-1] == '/':
			depth++
			i = star + 1
		case l.byteAt(star+1) == '/':
			depth--
			i = star + 2
		default:
			i = star + 1
		}
		if depth == 0 {
			l.comment(i)
			return
		}
	}
}

// quoted reads a string that starts at the current position, and whose content starts at i.
// With no closing quote in q, it reads to the end of the source.
func (l *lexer) quoted(q *quote, i int) {
	line, src, depth := l.line, l.src, 0
	for i < len(src) {
		switch c := src[i]; {
		case c == '\n' && !q.multiline:
			l.fail(line, "the string is not closed")
			l.emitLines(text, i)
			return
		case q.nests != 0 && c == q.nests:
			depth++
			i++
		case depth > 0 && c == q.close[0]:
			depth--
			i++
		case q.close != "" && c == q.close[0] && strings.HasPrefix(src[i:], q.close):
			i += len(q.close)
			if q.doubled && l.byteAt(i) == c {
				i++
				continue
			}
			if q.raw && q.close == `"""` {
				i = l.skip(i, `"`) // the last three quotes close it
			}
			l.emitLines(text, i)
			return
		case q.hole != "" && c == q.hole[0] && strings.HasPrefix(src[i:], q.hole):
			i = l.hole(q, i)
		case c == '\\' && !q.raw:
			i = l.escapeEnd(q, i)
		case q.expand != nil && tokenKind(c).in(q.sigils) && l.nesting < maxNesting:
			l.emitLines(text, i)
			l.nesting++
			expanded := q.expand(l)
			l.nesting--
			i = l.pos
			if !expanded {
				i++
			}
		default:
			i++
		}
	}
	if q.close != "" {
		l.fail(line, "the string is not closed")
	}
	l.emitLines(text, len(src))
}

func (l *lexer) escapeEnd(q *quote, i int) int {
	switch next := l.byteAt(i + 1); {
	case next == '\r' && l.byteAt(i+2) == '\n':
		return i + 3
	case q.formats && next == '{':
		return i + 1 // a backslash does not escape a hole
	case q.formats && next == 'N' && l.byteAt(i+2) == '{':
		return i + 3 // a character by name
	}
	return i + 2
}

// hole reads the code that starts at i within a string, and returns where the string goes on.
func (l *lexer) hole(q *quote, i int) int {
	end := i + len(q.hole)
	if q.formats && q.hole == "{" && l.byteAt(end) == '{' {
		return end + 1
	}
	if l.nesting >= maxNesting {
		return end
	}
	l.emitLines(text, i)
	l.embedded(end, q.formats)
	return l.pos
}

// embedded reads code that is enclosed in something other than code. Its opening bracket is the byte before start.
func (l *lexer) embedded(start int, formats bool) {
	kind := tokenKind(l.src[start-1])
	stop := byte(kind.partner())
	if formats {
		stop = ':'
	}
	l.openBracket(kind, start)
	l.enclosedCode(stop)
	if l.pos < len(l.src) {
		l.closeBracket(kind.partner(), l.pos+1)
	}
}

// enclosedCode is code for a stretch whose brackets and heredocs are its own.
func (l *lexer) enclosedCode(stop byte) {
	floor, heredocs := l.floor, l.heredocs
	l.floor, l.heredocs = len(l.open), nil
	l.nesting++
	l.code(stop)
	l.nesting--
	if len(l.open) > l.floor {
		l.failUnclosed(l.innermost())
		l.open, l.unbalanced = l.open[:l.floor], true
	}
	l.floor, l.heredocs = floor, append(heredocs, l.heredocs...)
}

// A heredoc is a string that starts on the line after its announcement, and ends at a line that holds its label.
type heredoc struct {
	label    string
	indented bool // the closing label may be
	prefix   bool // code may follow the closing label
	quote    quote
}

// heredocLabel reads the label at i, which may be in quotes, and returns where it ends.
func (l *lexer) heredocLabel(i int) (label string, mark byte, end int) {
	mark = l.byteAt(i)
	if !tokenKind(mark).in("'\"`") {
		end = l.wordEnd(i)
		return l.src[i:end], 0, end
	}
	const maxLabel = 100
	rest := l.src[i+1 : min(i+1+maxLabel, len(l.src))]
	label, _, closed := strings.Cut(rest, string(mark))
	if !closed || strings.Contains(label, "\n") {
		return "", 0, i
	}
	return label, mark, i + len(label) + 2
}

// heredocBodies reads, from the start of a line, the heredocs that the line before announced.
func (l *lexer) heredocBodies() {
	pending := l.heredocs
	l.heredocs = nil
	for _, h := range pending {
		bodyEnd, end := l.heredocEnd(h)
		whole := l.src
		l.src, l.newLine = whole[:bodyEnd], false
		l.quoted(&h.quote, l.pos)
		l.src = whole
		l.emitLines(text, end)
	}
}

// heredocEnd returns where the closing line starts and where its label ends.
func (l *lexer) heredocEnd(h heredoc) (bodyEnd, end int) {
	for start := l.pos; start < len(l.src); start = l.find(start, "\n") + 1 {
		i := start
		if h.indented {
			i = l.skip(i, " \t")
		}
		if !strings.HasPrefix(l.src[i:], h.label) {
			continue
		}
		end = i + len(h.label)
		after := l.byteAt(end)
		if end == len(l.src) || after == '\n' || after == '\r' || h.prefix && l.wordEnd(end) == end {
			return start, end
		}
	}
	l.fail(l.line-1, "no line ends the here-document %s", h.label)
	return len(l.src), len(l.src)
}
