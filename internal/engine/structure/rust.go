package structure

import (
	"strings"
	"unicode/utf8"
)

var rust = Language{
	Name:       "rust",
	extensions: "rs",
	keywords: "as async await break const continue crate dyn else enum extern false fn for if impl in let loop match " +
		"mod move mut pub ref return self Self static struct super trait true type unsafe use where while",
	lineComment:    "//",
	blockComments:  true,
	nestedComments: true,
	scan:           scanRust,
	scanAt:         `'"rbc`,
	define:         func(p *parser) { p.eachWord(0, len(p.tokens), rustItem) },
}

// scanRust reads strings, characters, lifetimes and raw names.
func scanRust(l *lexer) bool {
	if l.at(`"`) {
		l.rustString(&quote{close: `"`, multiline: true}, l.pos+1)
		return true
	}
	if l.at("'") {
		_, size := utf8.DecodeRuneInString(l.src[l.pos+1:])
		if l.peek(1) == '\\' || l.peek(1+size) == '\'' {
			l.quoted(&quote{close: "'"}, l.pos+1)
		} else {
			l.emit(atom, l.wordEnd(l.pos+1))
		}
		return true
	}
	start := l.pos + 1
	if l.at("br") || l.at("cr") {
		start++
	} else if !l.at("r") {
		return false
	}
	end := l.skip(start, "#")
	switch {
	case l.byteAt(end) == '"':
		l.rustString(&quote{close: `"` + l.src[start:end], raw: true, multiline: true}, end+1)
	case end > start:
		l.emit(word, l.wordEnd(end))
	default:
		return false
	}
	return true
}

func rustItem(p *parser, i int) int {
	d := definition{name: i + 1}
	keyword := p.text(i)
	switch keyword {
	case "fn":
		d.kind = Function
	case "struct", "enum", "union", "trait", "type":
		d.kind = Type
	case "mod":
		d.kind = Module
	case "const", "static":
		if p.text(d.name) == "mut" || p.text(d.name) == "ref" {
			d.name++
		}
		if p.kind(d.name+1) != ':' || p.kind(i-1).in("<,*") || p.text(d.name) == "_" {
			return i
		}
		d.kind = dataKind(keyword == "const")
	case "macro_rules":
		d.kind, d.name = Macro, i+2
	case "impl":
		d.kind, d.extension, d.name = Module, true, rustImplementedType(p, i)
	default:
		return i
	}
	if p.kind(d.name) != word || p.isMember(i) || keyword == "union" && !p.kind(i+2).in("{<") {
		return i
	}
	d.head = i
	if p.kind(i-1) == text && p.text(i-2) == "extern" {
		d.head -= 2
	}
	d.head = p.modifiersBefore(d.head, "pub async const unsafe safe extern default auto")
	d.start = p.attributesBefore(d.head)
	switch {
	case d.extension && d.start > 0 && !p.kind(d.start-1).in("{};]"):
		return i // a type, as in -> impl Trait
	case d.kind == Macro:
		d.headEnd, d.last = d.name+1, p.next(d.name+1)-1
		p.add(d)
		return d.last
	case d.kind == Constant || d.kind == Variable || keyword == "type":
		d.last = p.statementEnd(i)
		p.addValue(d)
		return d.name
	}
	d.headEnd = d.name
	for !p.ended(d.headEnd) && !p.kind(d.headEnd).in("{;") {
		d.headEnd = p.nextInType(d.headEnd)
	}
	d.last = p.lastOf(d.headEnd)
	p.add(d)
	if keyword == "enum" && p.kind(d.headEnd) == '{' {
		p.addEnumerators(d.headEnd, nil)
		return d.last
	}
	return d.name
}

// rustImplementedType returns the name of the type in the impl at i.
func rustImplementedType(p *parser, i int) int {
	name, settled := -1, false
	for j := p.afterAngles(i + 1); !p.ended(j) && !p.kind(j).in("{;") && p.text(j) != "where"; j = p.nextInType(j) {
		switch {
		case p.text(j) == "for" && p.kind(j+1) != '<':
			settled = false
		case p.kind(j) == '+':
			settled = true
		case p.kind(j) == word && !settled:
			name = j
		case p.kind(j).in("[(") && p.kind(j+1) == word && !strings.HasPrefix(p.text(j-1), "Fn"):
			name = j + 1
		}
	}
	return name
}
