package structure

import "strings"

// tryJSX reads the element that starts at the current <. If there proves to be none, as with the type parameters
// in <T>(x: T) => x, it goes back and reports false.
func (l *lexer) tryJSX() bool {
	if next := l.peek(1); !isLetter(next) && next != '>' && next != '$' || !l.mayGuess() {
		return false
	}
	saved := *l
	if l.jsxElement() {
		return true
	}
	saved.reread = l.reread + l.pos - saved.pos
	*l = saved
	return false
}

// jsxElement reads an element as a group in parentheses, which holds its strings and the code in its braces.
func (l *lexer) jsxElement() bool {
	if l.nesting >= 2*maxNesting {
		return false
	}
	l.nesting++
	defer func() { l.nesting-- }()
	l.openBracket('(', l.pos+1)
	name := l.jsxName()
	if !l.jsxAttributes() {
		return false
	}
	if l.at("/>") {
		l.closeBracket(')', l.pos+2)
		return true
	}
	l.pos++
	for {
		n := strings.IndexAny(l.src[l.pos:], "<>{}")
		if n < 0 {
			l.pos = len(l.src)
			return false
		}
		l.emitLines(text, l.pos+n)
		switch {
		case l.at("{"):
			l.embedded(l.pos+1, false)
		case l.at("</"):
			l.pos += 2
			matches := l.jsxName() == name
			l.jsxSpace()
			if !matches || !l.at(">") {
				return false
			}
			l.closeBracket(')', l.pos+1)
			return true
		case !l.at("<") || !l.jsxElement():
			return false
		}
	}
}

// jsxAttributes reads up to the > or /> that ends a tag.
func (l *lexer) jsxAttributes() bool {
	if l.at("<") && !l.jsxTypeArguments() {
		return false
	}
	for {
		l.jsxSpace()
		switch c := l.peek(0); {
		case c == '>' || l.at("/>"):
			return true
		case c == '{':
			l.embedded(l.pos+1, false)
		case c == '"' || c == '\'':
			l.quoted(&quote{close: l.src[l.pos : l.pos+1], raw: true, multiline: true}, l.pos+1)
		case c == '=':
			l.pos++
		case l.jsxName() == "":
			return false
		}
	}
}

func (l *lexer) jsxTypeArguments() bool {
	start := l.pos
	for depth := 0; l.pos < len(l.src); {
		switch c := l.src[l.pos]; {
		case c == '<':
			depth++
		case c == '>' && l.peek(-1) != '=':
			depth--
		}
		l.pos++
		if depth == 0 {
			l.countLines(start)
			return true
		}
	}
	return false
}

func (l *lexer) jsxName() string {
	start := l.pos
	for l.pos = l.wordEnd(l.pos); tokenKind(l.peek(0)).in(".-:"); {
		l.pos = l.wordEnd(l.pos + 1)
	}
	return l.src[start:l.pos]
}

// jsxSpace passes over white space and comments.
func (l *lexer) jsxSpace() {
	for {
		switch {
		case l.at("\n"):
			l.endLine()
		case isSpace(l.peek(0)):
			l.pos++
		case l.at("//") || l.at("/*"):
			l.literal()
		default:
			return
		}
	}
}
