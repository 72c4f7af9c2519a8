package structure

import "strings"

var python = Language{
	Name:         "python",
	extensions:   "py pyi pyw",
	fileNames:    "SConstruct SConscript",
	interpreters: "python pypy",
	keywords: "False None True and as assert async await break class continue def del elif else except finally for " +
		"from global if import in is lambda nonlocal not or pass raise return try while with yield",
	lineComment: "#",
	quotes: []quote{
		{open: `"""`, close: `"""`, multiline: true},
		{open: "'''", close: "'''", multiline: true},
		{open: `"`, close: `"`},
		{open: "'", close: "'"},
	},
	scan:      scanPythonPrefix,
	scanAt:    "bfrtuBFRTU",
	continues: func(*parser, int) bool { return false },
	define:    func(p *parser) { p.eachDeclaration(0, len(p.tokens), pythonLine) },
	check:     checkPython,
}

// scanPythonPrefix reads a string with a prefix, such as f"…".
func scanPythonPrefix(l *lexer) bool {
	start := l.wordEnd(l.pos)
	if mark := l.byteAt(start); start-l.pos > 2 || mark != '"' && mark != '\'' {
		return false
	}
	prefix := strings.ToLower(l.src[l.pos:start])
	if !words("b f r t u br rb fr rf tr rt").has(prefix) {
		return false
	}
	for _, q := range l.lang.quotes {
		if strings.HasPrefix(l.src[start:], q.open) {
			if strings.ContainsAny(prefix, "ft") {
				q.hole, q.formats = "{", true
			}
			l.quoted(&q, start+len(q.open))
			break
		}
	}
	return true
}

// pythonLine deals with the statement that starts at i.
func pythonLine(p *parser, i int) int {
	start := i
	for p.kind(i) == '@' {
		i = max(p.seek(i, ""), i+1)
	}
	d := definition{start: start, head: i, last: p.statementEnd(i)}
	end := d.last
	if p.text(i) == "async" {
		i++
	}
	switch keyword := p.text(i); {
	case p.kind(i) != word:
	case (keyword == "def" || keyword == "class") && p.kind(i+1) == word:
		d.kind, d.name, d.headEnd, d.last = Function, i+1, p.seek(i, ":"), pythonBlockEnd(p, d.head)
		if keyword == "class" {
			d.kind = Type
		}
		p.add(d)
	case keyword == "type" && p.kind(i+1) == word && p.kind(i+2).in("=["):
		d.kind, d.name = Type, i+1
		p.addValue(d)
	case p.kind(i+1).in("=:") && !p.lang.keywordSet[keyword]:
		if outer := p.enclosing(i); outer == nil || outer.Kind == Type {
			d.kind, d.name = dataKind(isAllCaps(keyword)), i
			p.addValue(d)
		}
	}
	return end
}

// pythonBlockEnd returns the last token before the next line that is indented no more than the one at head.
func pythonBlockEnd(p *parser, head int) int {
	indent := p.token(head).column
	i := p.next(head)
	for i < len(p.tokens) && (!p.tokens[i].first || p.tokens[i].column > indent) {
		i = p.next(i)
	}
	return i - 1
}
