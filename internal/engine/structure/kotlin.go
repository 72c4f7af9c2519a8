package structure

import "strings"

var kotlin = Language{
	Name:       "kotlin",
	extensions: "kt kts",
	keywords: "abstract as break by catch class companion const constructor continue data do else enum false finally " +
		"for fun if import in init inline interface internal is lateinit null object open operator override package " +
		"private protected public return sealed super suspend this throw true try typealias val var when while",
	lineComment:    "//",
	blockComments:  true,
	nestedComments: true,
	quotes: []quote{
		{open: `"""`, close: `"""`, raw: true, multiline: true, hole: "${", expand: expandName, sigils: "$"},
		{open: `"`, close: `"`, hole: "${", expand: expandName, sigils: "$"},
		{open: "'", close: "'"},
	},
	scan:      scanQuotedName,
	scanAt:    "`",
	continues: kotlinContinues,
	define:    func(p *parser) { p.eachWord(0, len(p.tokens), kotlinDeclaration) },
}

// expandName reads $name within a string.
func expandName(l *lexer) bool {
	if !isLetter(l.peek(1)) {
		return false
	}
	end := l.pos + 1
	for isLetter(l.byteAt(end)) || isDigit(l.byteAt(end)) {
		end++
	}
	l.emit(atom, end)
	return true
}

// scanQuotedName reads a name in backquotes.
func scanQuotedName(l *lexer) bool {
	rest := l.src[l.pos+1:]
	n := strings.IndexAny(rest, "`\n")
	if n < 0 || rest[n] != '`' {
		return false
	}
	l.emit(word, l.pos+n+2)
	return true
}

const kotlinModifiers words = "public private protected internal open final abstract sealed data enum annotation inner " +
	"value inline noinline override suspend operator infix tailrec external const lateinit expect actual companion fun"

func kotlinContinues(p *parser, i int) bool {
	previous := p.kind(i - 1)
	switch {
	case previous.in("+-") && p.kind(i-2) == previous:
		return false
	case previous == ')' && p.text(p.before(i-1)) == "if", previous == word && words("else by to and or").has(p.text(i-1)) && !p.isMember(i-1):
		return true
	case !previous.endsOperand() && !previous.in(">?!"):
		return true
	case p.kind(i) == word && words("else catch finally where by as").has(p.text(i)):
		return p.kind(i+1) != thinArrow
	}
	if p.kind(i).in(".?:=&|{") {
		return true
	}
	// An accessor continues its property, and a primary constructor the name of its class.
	i = p.afterDecorators(i)
	for words("public private protected internal actual inline").has(p.text(i)) {
		i = p.next(i)
	}
	if p.text(i) == "constructor" {
		return p.isPrimaryConstructor(i)
	}
	return p.text(i) == "get" && p.kind(i+2) == ')' || p.text(i) == "set" && (p.first(i+1) || p.kind(p.next(i+1)).in("{="))
}

func (p *parser) isPrimaryConstructor(i int) bool {
	start, _ := p.headOf(i, kotlinModifiers)
	return p.text(p.beforeAngles(start-1)-1) == "class"
}

// headOf returns the first token of the declaration whose keyword is at i, and the first after its leading decorators.
func (p *parser) headOf(i int, modifiers words) (start, head int) {
	head = p.modifiersBefore(i, modifiers)
	for start = p.decoratorsBefore(head); ; start = p.decoratorsBefore(head) {
		earlier := p.modifiersBefore(start, modifiers)
		if earlier == start {
			return start, head
		}
		head = earlier
	}
}

func kotlinDeclaration(p *parser, i int) int {
	d := definition{name: i + 1}
	keyword := p.text(i)
	switch keyword {
	case "class", "interface", "object", "typealias":
		d.kind = Type
		if keyword == "object" && p.text(i-1) == "companion" && p.kind(i+1) != word {
			d.kind, d.name, d.extension = Module, i-1, true
		}
	case "fun":
		d.kind, d.name = Function, kotlinName(p, i)
		if p.kind(d.name+1) != '(' {
			return i
		}
	case "constructor":
		d.kind, d.name = Function, i
		if p.kind(i+1) != '(' || p.isPrimaryConstructor(i) {
			return i
		}
	case "val", "var":
		d.kind, d.name = dataKind(p.text(i-1) == "const"), kotlinName(p, i)
		if !p.isGlobal(i) {
			return i
		}
	default:
		return i
	}
	if p.kind(d.name) != word || p.isMember(i) {
		return i
	}
	d.start, d.head = p.headOf(i, kotlinModifiers)
	d.last = p.statementEnd(d.name)
	if p.enclosing(i) == nil {
		d.parent = kotlinReceiver(p, d.name)
	}
	if d.kind == Constant || d.kind == Variable || keyword == "typealias" {
		p.addValue(d)
		return d.name
	}
	d.headEnd = min(p.seek(d.name, "{="), d.last+1)
	if d.kind == Function && p.kind(d.headEnd) == '{' {
		d.last = p.link(d.headEnd)
	}
	outer := p.enclosing(i)
	if d.extension && outer != nil {
		d.alias = outer.Name // the members of a companion are used as the class's own
	}
	p.add(d)
	return d.name
}

// kotlinName returns the name that the keyword at i declares, which type parameters and a receiver may precede.
func kotlinName(p *parser, i int) int {
	name := p.afterAngles(i + 1)
	for {
		dot := p.afterAngles(p.next(name))
		if p.kind(dot) == '?' {
			dot++
		}
		if p.kind(dot) != '.' {
			return name
		}
		name = dot + 1
	}
}

// kotlinReceiver returns the type that the declaration of this name extends, or "".
func kotlinReceiver(p *parser, name int) string {
	if p.kind(name-1) != '.' {
		return ""
	}
	last := name - 2
	if p.kind(last) == '?' {
		last--
	}
	if receiver := p.beforeAngles(last); p.kind(receiver) == word {
		return p.text(receiver)
	}
	return ""
}
