package structure

import (
	"fmt"
	"strings"
)

// shellDelimiters end a word.
const shellDelimiters = " \t\r\n;&|()<>\"'`$\\="

var shell = Language{
	Name:         "shell",
	extensions:   "sh bash zsh ksh bats",
	fileNames:    ".bashrc .bash_profile .bash_aliases .profile .zshrc PKGBUILD",
	interpreters: "sh bash zsh ksh dash ash",
	keywords: "case declare do done elif else esac export fi for function if in local readonly return select then " +
		"until while",
	quotes: []quote{
		{open: `"`, close: `"`, multiline: true, expand: expandShell, sigils: "$`"},
		{open: "'", close: "'", multiline: true, raw: true},
	},
	scan:      scanShell,
	scanAt:    letters + digits + "#$\\<)[]{}./-+*?!%^~:,@",
	continues: func(p *parser, i int) bool { return p.kind(i - 1).in("|&") },
	define:    func(p *parser) { p.eachWord(0, len(p.tokens), shellDefinition) },
	check:     checkShell,
}

func scanShell(l *lexer) bool {
	switch c := l.peek(0); {
	case c == '#' && (l.pos == l.lineStart || tokenKind(l.peek(-1)).in(" \t;&(")) && !l.inArithmetic():
		l.comment(l.lineEnd())
	case l.at("$'"):
		l.quoted(&quote{close: "'", multiline: true}, l.pos+2)
	case c == '$':
		if l.nesting >= maxNesting {
			return false
		}
		return expandShell(l)
	case c == '\\':
		if l.peek(1) == '\n' || l.peek(1) == '\r' {
			return false
		}
		l.emit(atom, min(l.pos+2, len(l.src)))
	case c == '<':
		return l.shellHeredoc()
	case c == ')':
		if l.textOf(l.innermost()) != "case" {
			return false
		}
		l.emit(';', l.pos+1) // it ends a pattern
	default:
		l.shellWord()
	}
	return true
}

// expandShell reads $name, ${…}, $(…) or `…`.
func expandShell(l *lexer) bool {
	switch next := l.peek(1); {
	case l.at("`"):
		return l.shellBackquotes()
	case next == '(':
		l.embedded(l.pos+2, false)
	case next == '{':
		l.shellParameter()
	case isDigit(next) || tokenKind(next).in("#?$!@*"):
		l.emit(atom, l.pos+2)
	default:
		return expandName(l)
	}
	return true
}

// shellBackquotes reads a command up to the next backquote that is not escaped, if there is one.
func (l *lexer) shellBackquotes() bool {
	whole, end := l.src, l.pos+1
	for end < len(whole) && whole[end] != '`' {
		if whole[end] == '\\' {
			end++
		}
		end++
	}
	if end >= len(whole) {
		return false
	}
	l.emit('`', l.pos+1)
	l.src = whole[:end]
	l.enclosedCode(0)
	l.src = whole
	l.emit(atom, end+1)
	return true
}

func (l *lexer) shellParameter() {
	line := l.line
	for i := l.pos + 2; i < len(l.src); {
		switch c := l.src[i]; {
		case c == '}':
			l.emitLines(atom, i+1)
			return
		case c == '\\':
			i += 2
		case tokenKind(c).in(`"'$`) && l.nesting < maxNesting:
			l.emitLines(atom, i)
			l.nesting++
			if !scanShellQuote(l) {
				l.emit(atom, i+1)
			}
			l.nesting--
			i = l.pos
		default:
			i++
		}
	}
	l.fail(line, "`${` is not closed")
	l.emitLines(atom, len(l.src))
}

func scanShellQuote(l *lexer) bool {
	if l.at("$") {
		return l.lang.scan(l)
	}
	l.literal()
	return true
}

// inArithmetic reports whether one of the innermost brackets is a ((.
func (l *lexer) inArithmetic() bool {
	const reach = 4
	for _, i := range l.open[max(0, len(l.open)-reach):] {
		if t := l.tokens[i]; t.kind == '(' && l.byteAt(int(t.end)) == '(' {
			return true
		}
	}
	return false
}

func (l *lexer) shellHeredoc() bool {
	if l.at("<<<") {
		l.emit(operator, l.pos+3)
		return true
	}
	if !l.at("<<") || l.inArithmetic() {
		return false
	}
	h := heredoc{indented: l.peek(2) == '-', quote: quote{multiline: true, raw: true}}
	start := l.skip(l.skip(l.pos+2, "-"), " \t")
	label, mark, end := l.heredocLabel(l.skip(start, "\\="))
	if mark == 0 {
		end = l.shellWordEnd(end)
		label = strings.TrimLeft(l.src[start:end], "\\")
	}
	if label == "" {
		return false
	}
	if mark == 0 && l.src[start] != '\\' {
		h.quote = quote{multiline: true, expand: expandShell, sigils: "$`"}
	}
	h.label = label
	l.emit(text, end)
	l.heredocs = append(l.heredocs, h)
	return true
}

func (l *lexer) shellWordEnd(i int) int {
	if n := strings.IndexAny(l.src[i:], shellDelimiters); n >= 0 {
		return i + n
	}
	return len(l.src)
}

// shellWord reads a word. Where a command starts, braces and the reserved words that come in pairs are brackets.
func (l *lexer) shellWord() {
	end := l.shellWordEnd(l.pos + 1)
	spelling, after := l.src[l.pos:end], tokenKind(l.byteAt(end))
	inner := l.innermost()
	isPattern := l.textOf(inner) == "case" && after.in(")|") && spelling != "esac"
	inArray := inner.kind == '(' && l.byteAt(int(inner.start)-1) == '='
	switch {
	case isPattern || inArray || after.in("=$\"'") || !l.startsShellCommand(spelling):
		l.emit(word, end)
	case spelling == "{":
		l.openBracket('{', end)
	case spelling == "}":
		l.closeBracket('}', end)
	case spelling == "if" || spelling == "case" || spelling == "do":
		l.openBracket(blockOpen, end)
	case spelling == "fi" || spelling == "esac" || spelling == "done":
		l.closeBracket(blockClose, end)
	default:
		l.emit(word, end)
	}
}

func (l *lexer) startsShellCommand(spelling string) bool {
	p := parser{lexer: l}
	last := len(l.tokens) - 1
	kind := p.kind(last)
	switch {
	case l.newLine || kind.in(";&|({}`") || kind == blockClose:
		return true
	case kind == ')':
		return p.text(p.link(last)) == "(" && p.kind(p.link(last)-1) != '<'
	case kind == blockOpen:
		return p.text(last) != "case"
	case spelling == "{" && words("function @test coproc").has(p.text(last-1)), spelling == "do" && p.text(last-1) == "for":
		return true
	}
	return kind == word && words("then else elif while until ! time ]]").has(p.text(last))
}

func shellDefinition(p *parser, i int) int {
	d := definition{kind: Function, start: i, head: i, name: i}
	hasKeyword := p.text(i-1) == "function" && !p.first(i)
	if hasKeyword {
		d.start, d.head = i-1, i-1
	}
	d.headEnd = i + 1
	hasParentheses := p.kind(i+1) == '(' && p.kind(i+2) == ')'
	if hasParentheses {
		d.headEnd += 2
	}
	switch {
	case (hasKeyword || hasParentheses) && p.kind(d.headEnd).opens():
		d.last = p.link(d.headEnd)
		p.add(d)
	case p.kind(i+1) == '=' && p.touches(i+1) && p.link(i) == topLevel && isLetter(p.text(i)[0]):
		d.head = p.modifiersBefore(i, "export readonly declare -r -a -A -x -i -g")
		if p.first(d.head) {
			d.kind, d.start, d.last = dataKind(p.text(d.head) == "readonly"), d.head, p.statementEnd(i)
			p.addValue(d)
		}
	}
	return i
}

// checkShell finds a block that is closed by the word for another sort of block.
func checkShell(p *parser) *SyntaxError {
	for i, t := range p.tokens {
		if t.kind != blockOpen {
			continue
		}
		end := p.link(i)
		if !words("if-fi case-esac do-done").has(p.text(i) + "-" + p.text(end)) {
			return p.faultAt(end, fmt.Sprintf("`%s` does not match the `%s` of line %d", p.text(end), p.text(i), t.line))
		}
	}
	return nil
}
