package structure

import "strings"

var php = Language{
	Name:         "php",
	extensions:   "php phtml",
	interpreters: "php",
	keywords: "abstract array as break case catch class clone const continue declare default do echo else elseif enum " +
		"extends false final finally fn for foreach function global if implements include instanceof interface match " +
		"namespace new null private protected public readonly require return static switch throw trait true try use " +
		"var while yield",
	wordBytes:     "$\\",
	lineComment:   "//",
	blockComments: true,
	quotes: []quote{
		{open: `"`, close: `"`, multiline: true, expand: expandPHP, sigils: "$"},
		{open: "`", close: "`", multiline: true, expand: expandPHP, sigils: "$"},
		{open: "'", close: "'", multiline: true},
	},
	scan:     scanPHP,
	scanAt:   "#/?<",
	preamble: phpMarkup,
	define:   func(p *parser) { p.eachWord(0, len(p.tokens), phpDeclaration) },
}

// expandPHP reads $name, ${name}, or {$expression} from its $, within a string.
func expandPHP(l *lexer) bool {
	if l.peek(1) == '{' && l.peek(-1) != '{' {
		l.embedded(l.pos+2, false)
		return true
	}
	if l.peek(-1) != '{' || l.peek(-2) == '\\' {
		return expandName(l)
	}
	l.embedded(l.pos, false)
	return true
}

// phpMarkup reads the text up to the next opening tag, and the tag.
func phpMarkup(l *lexer) {
	start := l.pos
	tag := l.find(start, "<?")
	for strings.HasPrefix(l.src[tag:], "<?xml") {
		tag = l.find(tag+2, "<?")
	}
	l.pos = l.wordEnd(min(tag+2, len(l.src)))
	l.mark(Prose, start, tag)
	l.mark(Keyword, tag, l.pos)
	l.countLines(start)
}

// scanPHP reads closing tags, the comments that they end, and heredocs.
func scanPHP(l *lexer) bool {
	switch {
	case l.at("?>"):
		l.emit(';', l.pos+2)
		phpMarkup(l)
	case l.at("//") || l.at("#") && !l.at("#["):
		end := l.pos
		for end < len(l.src) && l.src[end] != '\n' && !strings.HasPrefix(l.src[end:], "?>") {
			end++
		}
		l.comment(end)
	case l.at("<<<"):
		label, mark, end := l.heredocLabel(l.skip(l.pos+3, " "))
		if label == "" {
			return false
		}
		h := heredoc{label: label, indented: true, prefix: true, quote: quote{multiline: true, raw: mark == '\''}}
		if mark != '\'' {
			h.quote.expand = expandPHP
		}
		l.emit(text, end)
		l.heredocs = append(l.heredocs, h)
	default:
		return false
	}
	return true
}

func phpDeclaration(p *parser, i int) int {
	const modifiers words = "public private protected static abstract final readonly var"
	d := definition{name: i + 1}
	switch keyword := p.text(i); keyword {
	case "function":
		d.kind = Function
		if p.kind(d.name) == '&' {
			d.name++
		}
		if p.kind(d.name+1) != '(' {
			return i
		}
	case "class", "interface", "trait", "enum":
		d.kind = Type
		if !p.kind(i+2).in("{:") && !words("extends implements").has(p.text(i+2)) || p.text(i-1) == "new" {
			return i
		}
	case "namespace":
		d.kind = Module
	case "const":
		d.kind, d.name = Constant, p.seek(i, "=")-1
		if p.text(i-1) == "use" {
			return i
		}
	case "case":
		d.kind = Constant
		if !p.isGlobal(i) {
			return i
		}
	default:
		if outer := p.enclosing(i); keyword[0] != '$' || outer == nil || outer.Kind != Type || !p.isGlobal(i) {
			return i
		}
		d.kind, d.name = Variable, i
		for p.kind(i-1) == word || p.kind(i-1).in("?|") { // its type and modifiers
			i = p.before(i)
		}
	}
	if p.kind(d.name) != word || p.isMember(i) || p.kind(i-1) == thinArrow {
		return i
	}
	d.head = p.modifiersBefore(i, modifiers)
	d.start = p.attributesBefore(d.head)
	if d.kind == Constant || d.kind == Variable {
		d.last = p.statementEnd(d.name)
		p.addValue(d)
	} else {
		p.addBlock(d)
	}
	return d.name
}
