package structure

import "strings"

var ruby = Language{
	Name:         "ruby",
	extensions:   "rb rake gemspec ru",
	fileNames:    "Rakefile Gemfile Vagrantfile Podfile",
	interpreters: "ruby",
	keywords: "alias and begin break case class def defined? do else elsif end ensure false for if in module next nil " +
		"not or redo rescue retry return self super then true undef unless until when while yield",
	lineComment: "#",
	quotes: []quote{
		{open: `"`, close: `"`, multiline: true, hole: "#{", expand: expandRuby, sigils: "#"},
		{open: "`", close: "`", multiline: true, hole: "#{", expand: expandRuby, sigils: "#"},
		{open: "'", close: "'", multiline: true},
	},
	scan:      scanRuby,
	scanAt:    letters + "$@:/%?<=`",
	continues: func(p *parser, i int) bool { return !p.kind(i-1).endsOperand() || p.kind(i) == '.' },
	define:    defineRuby,
}

func scanRuby(l *lexer) bool {
	c, next := l.peek(0), l.peek(1)
	previous := l.previous()
	namesMethod := !l.newLine && (previous.kind == '.' && l.byteAt(int(previous.start)-1) != '.' || l.textOf(previous) == "def")
	switch {
	case isLetter(c):
		l.rubyWord(namesMethod || previous.kind == colons)
	case c == '$' && !isLetter(next) && !isSpace(next):
		l.emit(atom, min(l.pos+2, len(l.src)))
	case c == '$' || c == '@':
		l.emit(atom, l.wordEnd(l.skip(l.pos, "$@")))
	case c == ':':
		return l.rubySymbol()
	case c == '=':
		if l.pos != l.lineStart || !l.at("=begin") {
			return false
		}
		l.comment(l.find(min(l.find(l.pos, "\n=end")+1, len(l.src)), "\n"))
	case namesMethod:
		l.emit(operator, l.pos+1)
	default:
		return c != '`' && l.expectsRubyOperand() && l.rubyLiteral()
	}
	return true
}

// expandRuby reads #@name, #@@name or #$name within a string.
func expandRuby(l *lexer) bool {
	name := l.pos + 2
	if l.at("#@@") {
		name++
	}
	if !tokenKind(l.peek(1)).in("@$") || !isLetter(l.byteAt(name)) {
		return false
	}
	l.emit(atom, l.wordEnd(name))
	return true
}

// followsRubyOperand reports whether the line so far could be a whole statement.
func (l *lexer) followsRubyOperand() bool {
	const prefixes words = "and or not then else elsif when in if unless while until do ensure rescue"
	previous := l.previous()
	isPrefix := previous.kind == word && prefixes.has(l.textOf(previous)) && l.byteAt(int(previous.start)-1) != '.'
	return !l.newLine && previous.kind.endsOperand() && !isPrefix
}

// expectsRubyOperand tells where / % ? and << start a literal. After a name, which may be a method, spacing decides.
func (l *lexer) expectsRubyOperand() bool {
	if !l.followsRubyOperand() {
		return true
	}
	return l.previous().kind == word && isSpace(l.peek(-1)) && !isSpace(l.peek(1)) && l.peek(1) != '='
}

// rubyNameEnd returns the end of the name at i, with its ? or !.
func (l *lexer) rubyNameEnd(i int) int {
	end := l.wordEnd(i)
	if tokenKind(l.byteAt(end)).in("?!") && (l.byteAt(end+1) != '=' || l.byteAt(end+2) == '>') {
		return end + 1
	}
	return end
}

// rubyWord reads a word. The keywords that an end closes become brackets.
func (l *lexer) rubyWord(isName bool) {
	end := l.rubyNameEnd(l.pos)
	if l.byteAt(end) == ':' && l.byteAt(end+1) != ':' && !isName {
		l.emit(operator, end+1) // a label
		return
	}
	opens := false
	switch spelling := l.src[l.pos:end]; {
	case isName:
	case spelling == "end":
		l.closeBracket(blockClose, end)
		return
	case spelling == "__END__" && l.pos == l.lineStart:
		l.comment(len(l.src))
		return
	case spelling == "def":
		opens = !l.isEndlessMethod(end)
	case spelling == "do":
		loop := l.innermost()
		opens = loop.line != l.line || !words("while until for").has(l.textOf(loop))
	case spelling == "class" || spelling == "module" || spelling == "begin" || spelling == "case" || spelling == "for":
		opens = true
	case spelling == "if" || spelling == "unless" || spelling == "while" || spelling == "until":
		opens = !l.followsRubyOperand()
	}
	if opens {
		l.openBracket(blockOpen, end)
	} else {
		l.emit(word, end)
	}
}

// isEndlessMethod reports whether the def that ends at i has the form def name(…) = value.
func (l *lexer) isEndlessMethod(i int) bool {
	const reach = 300
	rest := strings.TrimLeft(l.src[i:min(i+reach, len(l.src))], " ")
	i = strings.IndexAny(rest, " (;\n")
	if i < 0 {
		return false
	}
	for depth := 0; i < len(rest) && (depth > 0 || rest[i] == '('); i++ {
		switch rest[i] {
		case '(':
			depth++
		case ')':
			depth--
		}
	}
	return strings.HasPrefix(strings.TrimLeft(rest[i:], " "), "=")
}

func (l *lexer) rubySymbol() bool {
	switch next := l.peek(1); {
	case isLetter(next):
		l.emit(atom, l.rubyNameEnd(l.pos+1))
	case tokenKind(next).in("/%<`*+-=&|^>!") && !tokenKind(l.peek(-1)).in(`"'`):
		l.emit(atom, l.skip(l.pos+1, "/%<`*+-=&|^>!~@"))
	default:
		return false
	}
	return true
}

// rubyLiteral reads a regular expression, a % string, a character or the announcement of a heredoc.
func (l *lexer) rubyLiteral() bool {
	switch next := l.peek(1); l.peek(0) {
	case '/':
		l.quoted(&quote{close: "/", multiline: true, hole: "#{", expand: expandRuby, sigils: "#"}, l.pos+1)
		l.emitLines(text, l.skip(l.pos, "imxounes"))
	case '%':
		return l.percentString()
	case '?':
		end := l.pos + 2
		if next == '\\' {
			end++
		}
		if isSpace(next) || end > len(l.src) || l.wordEnd(end-1) > end {
			return false
		}
		l.emitLines(text, end)
	default:
		return next == '<' && l.rubyHeredoc()
	}
	return true
}

func (l *lexer) percentString() bool {
	i := l.pos + 1
	q := quote{multiline: true, hole: "#{", expand: expandRuby, sigils: "#"}
	if form := tokenKind(l.byteAt(i)); form.in("qQwWiIrsx") {
		i++
		if form.in("qwis") {
			q.hole, q.expand = "", nil
		}
	}
	mark := l.byteAt(i)
	if mark <= ' ' || isLetter(mark) || isDigit(mark) {
		return false
	}
	q.close = l.src[i : i+1]
	if n := strings.IndexByte("([{<", mark); n >= 0 {
		q.nests, q.close = mark, ")]}>"[n:n+1]
	}
	l.quoted(&q, i+1)
	return true
}

func (l *lexer) rubyHeredoc() bool {
	i := l.pos + 2
	h := heredoc{indented: tokenKind(l.byteAt(i)).in("~-"), quote: quote{multiline: true, hole: "#{", expand: expandRuby, sigils: "#"}}
	if h.indented {
		i++
	}
	label, mark, end := l.heredocLabel(i)
	if label == "" || mark == 0 && !h.indented && !isUpper(label[0]) {
		return false
	}
	h.label = label
	if mark == '\'' {
		h.quote = quote{multiline: true, raw: true}
	}
	l.emit(text, end)
	l.heredocs = append(l.heredocs, h)
	return true
}

func defineRuby(p *parser) {
	for i, t := range p.tokens {
		if t.kind != blockOpen && t.kind != word || p.isMember(i) && t.kind == word {
			continue
		}
		d := definition{start: i, head: i, name: i + 1, last: p.link(i)}
		switch keyword := p.text(i); {
		case keyword == "def":
			rubyMethod(p, d)
		case t.kind == blockOpen && (keyword == "class" || keyword == "module") && (p.kind(i+1) == word || p.kind(i+1) == colons):
			d.kind, d.headEnd = Type, p.seek(i+1, "")
			if keyword == "module" {
				d.kind = Module
			}
			for p.kind(d.name) == colons || p.kind(d.name+1) == colons {
				d.name++
			}
			if p.kind(d.name-1) == colons && d.name-2 > i { // class A::B
				d.parent = p.text(d.name - 2)
			}
			p.add(d)
		case t.first && isUpper(keyword[0]) && p.kind(i+1) == '=':
			d.kind, d.name, d.last = Constant, i, p.statementEnd(i)
			p.addValue(d)
		}
	}
}

func rubyMethod(p *parser, d definition) {
	def := d.head
	d.kind = Function
	if !p.first(def) && p.kind(def-1) == word && p.first(def-1) { // private def
		d.start, d.head = def-1, def-1
	}
	if p.kind(d.name+1) == '.' {
		d.name += 2
	}
	for d.nameEnd = d.name; p.touches(d.nameEnd+1) && !p.kind(d.nameEnd+1).in("(;") && p.kind(d.nameEnd+1) != none && d.nameEnd < d.name+3; {
		d.nameEnd++
	}
	d.headEnd = d.nameEnd + 1
	switch {
	case p.first(d.headEnd):
	case p.kind(d.headEnd) == '(':
		d.headEnd = p.next(d.headEnd)
	case p.kind(def) == blockOpen:
		d.headEnd = p.seek(d.headEnd, "")
	}
	if p.kind(def) != blockOpen {
		d.last = p.statementEnd(d.headEnd)
	}
	if outer := p.enclosing(def); outer != nil && outer.Kind == Module {
		d.kind = Method
	}
	p.add(d)
}
