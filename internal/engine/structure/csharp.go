package structure

import "strings"

var csharp = Language{
	Name:       "csharp",
	extensions: "cs csx",
	keywords: "abstract as async await base bool break byte case catch char class const continue decimal default " +
		"delegate do double else enum event explicit extern false finally float for foreach goto if implicit in int " +
		"interface internal is lock long namespace new null object operator out override params partial private " +
		"protected public readonly record ref return sealed short static string struct switch this throw true try " +
		"typeof uint ulong unsafe using var virtual void volatile when where while yield",
	lineComment:   "//",
	blockComments: true,
	quotes:        []quote{{open: "'", close: "'"}},
	scan:          scanCSharp,
	scanAt:        `#$@"`,
	define:        func(p *parser) { p.eachDeclaration(0, len(p.tokens), csharpMember) },
}

// scanCSharp reads directives, names such as @class, and strings: plain, verbatim, raw and interpolated.
func scanCSharp(l *lexer) bool {
	if l.at("#") {
		if !l.newLine {
			return false
		}
		l.directive()
		return true
	}
	start := l.skip(l.pos, "$@")
	const mostMarks = 16
	prefix, marks := l.src[l.pos:start], l.src[start:min(start+mostMarks, len(l.src))]
	marks = marks[:len(marks)-len(strings.TrimLeft(marks, `"`))]
	if marks == "" {
		l.emit(word, l.wordEnd(start))
		return true
	}
	q := quote{close: `"`}
	switch {
	case strings.Contains(prefix, "@"):
		q.raw, q.multiline, q.doubled = true, true, true
	case len(marks) >= 3:
		q.close, q.raw, q.multiline = marks, true, true
	}
	if n := strings.Count(prefix, "$"); n > 0 {
		q.hole, q.formats = strings.Repeat("{", min(n, mostMarks)), true
	}
	l.quoted(&q, start+len(q.close))
	return true
}

const csharpModifiers words = "public private protected internal static readonly async virtual override abstract sealed " +
	"new unsafe extern partial ref const required volatile delegate"

// csharpMember deals with the declaration that starts at i, in a file, a namespace or a type.
func csharpMember(p *parser, i int) int {
	d := definition{kind: Function, start: i, name: -1}
	for p.kind(i) == '[' {
		if target := p.text(i + 1); target == "assembly" || target == "module" {
			return p.link(i)
		}
		i = p.next(i)
	}
	d.head = i
	constant := false
	for ; !p.ended(i) && !p.kind(i).in("{=;,") && p.kind(i) != fatArrow; i = p.nextInType(i) {
		switch p.text(i) {
		case "using":
			return p.lastOf(p.seek(i, "{"))
		case "namespace":
			return csharpNamespace(p, d, i)
		case "class", "struct", "interface", "enum", "record":
			if p.kind(i+1) == word && !words("class struct").has(p.text(i+1)) {
				return csharpType(p, d, i)
			}
		case "delegate":
			d.kind = Type
		case "const":
			constant = true
		case "operator":
			d.name, d.nameEnd = i, p.seek(i+2, "(")-1
			return csharpFunction(p, d, d.nameEnd+1)
		case "(":
			name := p.beforeAngles(i - 1)
			if name >= d.head && p.kind(name) == word && !csharpModifiers.has(p.text(name)) {
				d.name, d.nameEnd = name, name
				if p.kind(name-1) == '~' {
					d.name--
				}
				return csharpFunction(p, d, i)
			}
		}
	}
	d.kind, d.name, d.last = dataKind(constant), i-1, p.statementEnd(i)
	if p.kind(d.name) == ']' { // an indexer
		d.name = p.before(d.name)
	}
	if p.kind(i) == '{' && p.kind(p.next(i)) != '=' {
		d.last = p.link(i)
	}
	if p.enclosing(i) != nil {
		p.addFields(d)
	}
	p.eachWord(i, d.last, csharpLocalFunction)
	return d.last
}

func csharpNamespace(p *parser, d definition, i int) int {
	d.kind, d.name, d.headEnd = Module, i+1, p.seek(i, "{")
	d.nameEnd, d.last = d.headEnd-1, len(p.tokens)-1
	if p.kind(d.headEnd) != '{' { // it holds the rest of the file
		p.add(d)
		return d.headEnd
	}
	d.last = p.link(d.headEnd)
	p.add(d)
	p.eachMember(d.headEnd, csharpMember)
	return d.last
}

func csharpType(p *parser, d definition, i int) int {
	d.kind, d.name = Type, i+1
	body := p.addBlock(d)
	switch {
	case p.kind(body) != '{':
	case p.text(i) == "enum":
		p.addEnumerators(body, nil)
	default:
		p.eachMember(body, csharpMember)
	}
	return p.lastOf(body)
}

// csharpFunction adds d, whose parameters open at i. At the top of a file, it may prove to be a statement instead.
func csharpFunction(p *parser, d definition, i int) int {
	for !p.ended(i) && !p.kind(i).in("{;") && p.kind(i) != fatArrow {
		i = p.next(i)
	}
	d.headEnd, d.last = i, p.lastOf(i)
	if p.kind(i) == fatArrow {
		d.last = p.statementEnd(i)
	}
	outer := p.enclosing(d.name)
	inType := outer != nil && outer.Kind == Type
	if inType || d.kind == Type || p.kind(i) != ';' && p.followsCSharpType(d.name) {
		p.add(d)
	}
	p.eachWord(i, d.last, csharpLocalFunction)
	return d.last
}

// followsCSharpType reports whether the word at i is a name, and what precedes it can be a type.
func (p *parser) followsCSharpType(i int) bool {
	const notTypes words = "new else return await case in is not and or when throw out ref as"
	previous := p.kind(i - 1)
	isType := previous == word && !notTypes.has(p.text(i-1)) || previous.in(">]?") && p.touches(i-1) || previous == ')'
	return isType && !p.lang.keywordSet[p.text(i)] && !words("fixed and or not").has(p.text(i))
}

func csharpLocalFunction(p *parser, i int) int {
	if !p.kind(i+1).in("(<") || !p.followsCSharpType(i) {
		return i
	}
	parameters := p.afterAngles(i + 1)
	after := p.next(parameters)
	if p.kind(parameters) != '(' || p.kind(after) != '{' && p.kind(after) != fatArrow && p.text(after) != "where" {
		return i
	}
	head := i
	for j := i - 1; p.kind(j) == word || p.kind(j).in(">]?.)"); j = head - 1 {
		head = min(p.before(j), p.beforeAngles(j)) + 1
	}
	if !p.kind(head - 1).in(";{}") {
		return i
	}
	return csharpFunction(p, definition{kind: Function, start: head, head: head, name: i}, parameters)
}
