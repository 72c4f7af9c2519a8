package structure

const javascriptKeywords = "async await break case catch class const continue debugger default delete do else export " +
	"extends false finally for function if import in instanceof let new null of return static super switch this " +
	"throw true try typeof undefined var void while with yield"

var javascriptQuotes = []quote{
	{open: `"`, close: `"`},
	{open: "'", close: "'"},
	{open: "`", close: "`", multiline: true, hole: "${"},
}

var javascript = Language{
	Name:          "javascript",
	extensions:    "js jsx mjs cjs",
	interpreters:  "node nodejs bun",
	keywords:      javascriptKeywords,
	wordBytes:     "$",
	lineComment:   "//",
	blockComments: true,
	quotes:        javascriptQuotes,
	scan:          scanJavaScript,
	scanAt:        "#/<",
	continues:     javascriptContinues,
	define:        defineJavaScript,
}

func scanJavaScript(l *lexer) bool {
	if l.at("#") { // a private name
		l.emit(word, l.wordEnd(l.pos+1))
		return true
	}
	if l.at("//") || l.at("/*") || !l.expectsJavaScriptOperand() {
		return false
	}
	if l.at("<") {
		return l.tryJSX()
	}
	return l.regexp()
}

// expectsJavaScriptOperand tells where / starts a regular expression and < an element.
func (l *lexer) expectsJavaScriptOperand() bool {
	const prefixes words = "return typeof case in of delete void throw new else do yield await default instanceof"
	p := parser{lexer: l}
	last := len(l.tokens) - 1
	switch kind := p.kind(last); kind {
	case word:
		return prefixes.has(p.text(last)) && !p.isMember(last)
	case ')':
		return words("if while for").has(p.text(p.link(last)-1)) && !p.isMember(p.link(last)-1)
	case '}':
		return l.newLine
	case '+', '-':
		return p.kind(last-1) != kind || !p.touches(last)
	case '!':
		return !p.kind(last-1).endsOperand() || !p.touches(last) // TypeScript's x! is an operand
	case '<':
		return l.peek(-1) != '<'
	default:
		return !kind.endsOperand()
	}
}

// regexp reads a regular expression, if the line holds the end of one.
func (l *lexer) regexp() bool {
	inClass := false
	i := l.pos + 1
	for ; i < len(l.src) && l.src[i] != '\n' && l.mayGuess(); i++ {
		switch c := l.src[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			l.emitLines(text, l.wordEnd(i+1))
			return true
		}
	}
	l.reread += i - l.pos
	return false
}

// mayGuess reports whether wrong guesses have cost little enough so far to keep the time linear.
func (l *lexer) mayGuess() bool { return l.reread <= 4*len(l.src)+4096 }

func javascriptContinues(p *parser, i int) bool {
	const infixes words = "in instanceof as satisfies extends implements"
	previous := p.kind(i - 1)
	switch {
	case previous == word && (infixes.has(p.text(i-1)) || words("new await typeof keyof").has(p.text(i-1))) && !p.isMember(i-1):
		return true
	case previous.in("+-") && p.kind(i-2) == previous:
		return false
	case !previous.endsOperand() && !previous.in(">!"):
		return true
	case previous == '>' && p.beforeAngles(i-1) == i-1:
		return true
	case p.kind(i) == word:
		return infixes.has(p.text(i)) && !p.kind(i+1).in("(:=")
	case p.kind(i).in("+-"):
		return p.kind(i+1) != p.kind(i)
	case p.kind(i) == '*':
		return !p.touches(i + 1) // else a generator method
	}
	return p.kind(i) == operator || p.kind(i) == fatArrow || p.kind(i).in(".?:=/%&|^<>,")
}

func defineJavaScript(p *parser) { p.eachWord(0, len(p.tokens), javascriptWord) }

func javascriptWord(p *parser, i int) int {
	if !p.isMember(i) {
		switch p.text(i) {
		case "function":
			return javascriptFunction(p, i)
		case "class":
			if p.kind(i+1) == word || p.kind(i+1) == '{' {
				return javascriptClass(p, p.javascriptDeclaration(Type, i), i)
			}
		case "const", "let", "var":
			if p.kind(i+1) == word && p.text(i+1) != "enum" {
				return javascriptVariables(p, i)
			}
		case "interface", "type", "enum", "namespace", "module":
			if !p.first(i+1) && (p.kind(i+1) == word || p.kind(i+1) == text) {
				return typescriptDeclaration(p, i)
			}
		}
	}
	switch p.kind(i + 1) {
	case '=':
		return javascriptAssignment(p, i)
	case ':', '(', '<':
		return javascriptProperty(p, i)
	}
	return i
}

// javascriptDeclaration starts the definition whose keyword is at i. An unnamed default export is called default.
func (p *parser) javascriptDeclaration(kind Kind, i int) definition {
	d := definition{kind: kind, name: i + 1, head: p.modifiersBefore(i, "export default declare abstract async const")}
	d.start = p.decoratorsBefore(d.head)
	if p.kind(d.name) == '*' {
		d.name++
	}
	if p.kind(d.name) != word && p.kind(d.name) != text || words("extends implements").has(p.text(d.name)) {
		d.name = -1
		if p.text(d.head+1) == "default" {
			d.name = d.head + 1
		}
	}
	return d
}

func javascriptFunction(p *parser, i int) int {
	d := p.javascriptDeclaration(Function, i)
	parameters := p.afterAngles(p.seek(i, "(<"))
	if d.name < 0 || p.kind(parameters) != '(' {
		return i
	}
	d.headEnd = p.afterResultType(parameters)
	d.last = p.lastOf(d.headEnd)
	p.add(d)
	return d.headEnd - 1
}

// javascriptClass adds d as the class whose keyword is at i, and its members.
func javascriptClass(p *parser, d definition, i int) int {
	d.kind, d.headEnd = Type, i
	for !p.ended(d.headEnd) && !p.kind(d.headEnd).in("{;") {
		d.headEnd = p.nextInType(d.headEnd)
	}
	if p.kind(d.headEnd) != '{' {
		return i
	}
	d.last = p.link(d.headEnd)
	p.add(d)
	p.eachMember(d.headEnd, javascriptMember)
	return d.last
}

const javascriptModifiers words = "static async get set public private protected readonly abstract override declare accessor"

func javascriptMember(p *parser, i int) int {
	d := definition{kind: Method, start: i, head: p.afterDecorators(i)}
	d.name = d.head
	for p.kind(d.name) == '*' || javascriptModifiers.has(p.text(d.name)) && !p.kind(d.name+1).in("(<=:;?!}") {
		d.name = p.next(d.name)
	}
	if p.kind(d.name) == ';' {
		return d.name
	}
	after := p.next(d.name)
	if p.kind(d.name) == '{' { // a static block
		p.eachWord(d.name, after, javascriptWord)
		return after - 1
	}
	d.nameEnd = after - 1
	if p.kind(after).in("?!") {
		after++
	}
	if parameters := p.afterAngles(after); p.kind(parameters) == '(' {
		d.headEnd = p.afterResultType(parameters)
		d.last = p.lastOf(d.headEnd)
		p.add(d)
		p.eachWord(d.headEnd, d.last, javascriptWord)
		return d.last
	}
	return javascriptBinding(p, d, after, Variable)
}

// javascriptVariables adds what the const, let or var at i declares.
func javascriptVariables(p *parser, i int) int {
	var kind Kind
	if p.isGlobal(i) {
		kind = dataKind(p.text(i) == "const")
	}
	d := p.javascriptDeclaration(Function, i)
	for {
		last := javascriptBinding(p, d, d.name+1, kind)
		if p.kind(last+1) != ',' || p.kind(last+2) != word {
			return last
		}
		d.start, d.head, d.name = last+2, last+2, last+2
	}
}

// javascriptBinding adds a name with the optional type and value that start at i, and what the value defines.
// Unless the value is a function or a class, the name is of dataKind, or is left out if that is "".
func javascriptBinding(p *parser, d definition, i int, dataKind Kind) int {
	if p.kind(i) == ':' {
		i = p.afterType(i+1, false)
	}
	d.last = i - 1
	if p.kind(i) == '=' {
		d.last = p.expressionEnd(i + 1)
		if p.addFunctionValue(d, i+1) {
			return d.last
		}
	}
	isImport := p.text(i+1) == "require" && p.kind(i+2) == '('
	if dataKind != "" && !isImport {
		d.kind = dataKind
		p.addValue(d)
	}
	p.eachWord(i, d.last+1, javascriptWord)
	return d.last
}

// addFunctionValue adds d if the expression from value to d.last is a function or a class, and reports whether it is.
func (p *parser) addFunctionValue(d definition, value int) bool {
	if p.text(value) == "class" {
		javascriptClass(p, d, value)
		return true
	}
	if p.text(value) == "async" && p.kind(value+1) != fatArrow {
		value++
	}
	parameters := p.afterAngles(value)
	switch {
	case p.text(value) == "function":
		d.headEnd = p.afterResultType(p.afterAngles(p.seek(value, "(<")))
		if p.lastOf(d.headEnd) != d.last {
			return false // it is called at once, or bound
		}
	case p.kind(value) == word && p.kind(value+1) == fatArrow:
		d.headEnd = value + 2
	case p.kind(parameters) == '(':
		arrow := p.next(parameters)
		if p.kind(arrow) == ':' {
			arrow = p.afterType(arrow+1, true)
		}
		if p.kind(arrow) != fatArrow {
			return false
		}
		d.headEnd = arrow + 1
	default:
		return false
	}
	p.add(d)
	p.eachWord(d.headEnd, d.last+1, javascriptWord)
	return true
}

// expressionEnd returns the last token of the expression that starts at i.
func (p *parser) expressionEnd(i int) int {
	for start := i; !p.ended(i) && !p.kind(i).in(",;") && (i == start || !p.breaksAt(i)); {
		if p.kind(i) == '<' && (p.touches(i) && p.kind(i-1) == word || !p.kind(i-1).endsOperand() || p.text(i-1) == "async") && p.lang.Name != "javascript" {
			i = p.nextInType(i)
		} else {
			i = p.next(i)
		}
	}
	return i - 1
}

// javascriptAssignment adds a statement such as a.b = function () {}, whose last name is at i.
func javascriptAssignment(p *parser, i int) int {
	d := definition{kind: Function, head: i, name: i}
	for p.kind(d.head-1) == '.' && p.kind(d.head-2) == word {
		d.head = p.before(d.head - 1)
	}
	d.start = d.head
	startsStatement := d.head == 0 || p.kind(d.head-1).in(";{}") || p.breaksAt(d.head)
	if d.head >= i || !startsStatement {
		return i
	}
	switch owner := p.text(i - 2); {
	case owner == "prototype":
		d.parent = p.text(i - 4)
	case owner == "module" && p.text(i+2) == "function" && p.kind(i+3) == word:
		return i // module.exports = function name() {} goes by that name
	case owner == "module" && p.text(i+2) == "class":
		return i
	case !words("exports module this window globalThis").has(owner):
		d.parent = owner
	}
	d.last = p.expressionEnd(i + 2)
	if p.addFunctionValue(d, i+2) {
		return d.last
	}
	return i
}

// javascriptProperty adds a method of an object, whose name is at i. A function that is the value of a property
// counts only in an object that is assigned or exported, as those in arguments are mostly callbacks.
func javascriptProperty(p *parser, i int) int {
	object := p.link(i)
	if p.kind(object) != '{' || !p.kind(i-1).in("{,*") && p.kind(i-1) != word {
		return i
	}
	d := definition{kind: Method, head: i, name: i}
	if p.kind(i-1) == '*' {
		d.head--
	}
	d.head = p.modifiersBefore(d.head, "async get set")
	d.start = d.head
	if !p.kind(d.head - 1).in("{,") {
		return i
	}
	if p.kind(i+1) == ':' {
		if p.kind(object-1) != '=' && p.text(object-1) != "default" {
			return i
		}
		d.last = p.expressionEnd(i + 2)
		if p.addFunctionValue(d, i+2) {
			return d.last
		}
		return i
	}
	parameters := p.afterAngles(i + 1)
	if p.kind(parameters) != '(' || !p.kind(p.next(parameters)).in("{:") || words("if for while switch with await").has(p.text(i)) {
		return i
	}
	d.headEnd = p.afterResultType(parameters)
	if p.kind(d.headEnd) != '{' {
		return i
	}
	d.last = p.link(d.headEnd)
	p.add(d)
	return d.headEnd
}
