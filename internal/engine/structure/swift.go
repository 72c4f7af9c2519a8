package structure

var swift = Language{
	Name:       "swift",
	extensions: "swift",
	keywords: "actor as associatedtype async await break case catch class continue default defer deinit do else enum " +
		"extension fallthrough false fileprivate final for func guard if import in init inout internal is let " +
		"mutating nil open override private protocol public repeat rethrows return self Self static struct subscript " +
		"super switch throw throws true try typealias var where while",
	wordBytes:      "$",
	lineComment:    "//",
	blockComments:  true,
	nestedComments: true,
	quotes: []quote{
		{open: `"""`, close: `"""`, multiline: true, hole: `\(`},
		{open: `"`, close: `"`, hole: `\(`},
	},
	scan:      scanSwift,
	scanAt:    "`#",
	continues: swiftContinues,
	define:    func(p *parser) { p.eachWord(0, len(p.tokens), swiftDeclaration) },
}

// scanSwift reads names in backquotes, conditionals, and strings and regular expressions between # signs.
func scanSwift(l *lexer) bool {
	if l.at("`") {
		return scanQuotedName(l)
	}
	start := l.skip(l.pos, "#")
	signs := l.src[l.pos:start]
	switch mark := l.byteAt(start); {
	case mark == '"' || mark == '/':
		marks := l.src[start : start+1]
		if l.skip(start, `"`) == start+3 && isSpace(l.byteAt(start+3)) {
			marks = `"""`
		}
		l.quoted(&quote{close: marks + signs, raw: true, multiline: true, hole: `\` + signs + "("}, start+len(marks))
	case l.newLine && words("if else elseif endif").has(l.src[start:l.wordEnd(start)]):
		l.directive()
	default:
		l.emit(atom, l.wordEnd(start))
	}
	return true
}

const swiftModifiers words = "public private fileprivate internal package open final static class override required " +
	"convenience mutating nonmutating dynamic lazy weak unowned indirect nonisolated optional prefix postfix infix " +
	"distributed consuming borrowing"

func swiftContinues(p *parser, i int) bool {
	previous := p.kind(i - 1)
	if !previous.endsOperand() && !previous.in(">?!") || p.text(i-1) == "where" {
		return true
	}
	kind := p.kind(i)
	return kind == thinArrow || kind == operator || kind.in(".?:=&|{+*") || words("where throws rethrows async").has(p.text(i))
}

func swiftDeclaration(p *parser, i int) int {
	d := definition{name: i + 1}
	keyword := p.text(i)
	switch keyword {
	case "class", "struct", "enum", "protocol", "actor", "typealias":
		d.kind = Type
		isName := p.kind(i+1) == word && !p.first(i+1) && !p.lang.keywordSet[p.text(i+1)] && !swiftModifiers.has(p.text(i+1))
		if !isName || p.text(i-1) == "import" {
			return i
		}
	case "extension":
		d.kind, d.extension = Module, true
		for p.kind(d.name+1) == '.' {
			d.name += 2
		}
	case "func":
		d.kind = Function
		if p.kind(d.name) != word && !p.kind(d.name).in(":(,)") { // an operator
			d.nameEnd = d.name
			for p.touches(d.nameEnd+1) && p.kind(d.nameEnd+1) != '(' && p.afterAngles(d.nameEnd+1) == d.nameEnd+1 && !p.ended(d.nameEnd+1) {
				d.nameEnd = p.next(d.nameEnd)
			}
		}
	case "init", "deinit", "subscript":
		d.kind, d.name = Function, i
		if !p.kind(i+1).in("(<?!{") || !p.isGlobal(i) {
			return i
		}
	case "let", "var":
		d.kind = dataKind(keyword == "let")
		if !p.isGlobal(i) || words("if guard while case ,").has(p.text(i-1)) {
			return i
		}
	default:
		return i
	}
	if p.kind(d.name) != word && d.nameEnd == 0 || p.isMember(i) {
		return i
	}
	d.start, d.head = p.headOf(i, swiftModifiers)
	if d.kind == Constant || d.kind == Variable || keyword == "typealias" {
		d.last = p.statementEnd(i)
		p.addValue(d)
	} else {
		p.addBlock(d)
	}
	return d.name
}
