package structure

import "strings"

const cKeywords = "auto bool break case char const continue default do double else enum extern false float for goto " +
	"if inline int long register restrict return short signed sizeof static struct switch true typedef union " +
	"unsigned void volatile while NULL"

var cQuotes = []quote{{open: `"`, close: `"`}, {open: "'", close: "'"}}

var clang = Language{
	Name:          "c",
	extensions:    "c h",
	keywords:      cKeywords,
	wordBytes:     "$",
	lineComment:   "//",
	blockComments: true,
	quotes:        cQuotes,
	scan:          scanC,
	scanAt:        "#'\"",
	define:        defineC,
}

// scanC reads directives, separators of digits and raw strings.
func scanC(l *lexer) bool {
	switch {
	case l.at("#"):
		if !l.newLine {
			return false
		}
		l.directive()
	case l.at("'"):
		if previous := l.previous(); previous.kind != number || int(previous.end) != l.pos {
			return false
		}
		l.emit(number, l.wordEnd(l.pos+1))
	default:
		return l.rawCPPString()
	}
	return true
}

func defineC(p *parser) { p.eachDeclaration(0, len(p.tokens), cDeclaration) }

// A cHead is what a declaration says before its body, value or semicolon. Tokens that it lacks are -1.
type cHead struct {
	start, end int
	tag        int // struct, union, enum or class
	colon      int // before base classes or initialisers
	function   cFunctionName
	typedef    bool
	elsewhere  bool // extern or friend
	constant   bool
}

// A cFunctionName is a name before parentheses. Macros look the same, so the likeliest in a declaration is taken.
type cFunctionName struct {
	name, nameEnd int
	parameters    int
	likelihood    int
}

func cDeclaration(p *parser, i int) int {
	if p.kind(i) == ';' {
		return i
	}
	if last, ok := cppDeclaration(p, i); ok {
		return last
	}
	h := readCHead(p, i)
	d := definition{start: i, head: i, headEnd: h.end}
	isFunction := h.function.name >= 0
	if body := oldStyleBody(p, h); body >= 0 {
		d.headEnd, h.end = p.next(h.function.parameters), body
	}
	switch p.kind(h.end) {
	case '{':
		d.last = p.link(h.end)
		switch {
		case h.tag >= 0 && (!isFunction || p.kind(h.end-1) != ')' && h.function.likelihood < likelyFunction):
			return cType(p, h, d)
		case isFunction:
			return cFunction(p, h, d)
		case p.kind(h.end-1) == text: // extern "C"
			p.eachMember(h.end, cDeclaration)
		}
		return d.last
	case '=', ';':
		d.last = p.statementEnd(h.end)
		isForward := h.tag >= 0 && h.tag+2 >= h.end
		if h.typedef || !isForward && !h.elsewhere && (!isFunction || p.kind(h.end) == '=' && p.kind(h.end-1) != ')' && h.function.likelihood < likelyFunction) {
			cDeclarators(p, h, d, p.nextInType(i))
		}
		return d.last
	}
	return h.end - 1
}

func readCHead(p *parser, i int) cHead {
	h := cHead{start: i, tag: -1, colon: -1, function: cFunctionName{name: -1}}
	named := false // the name can no longer follow
	for ; !p.ended(i) && !p.kind(i).in(";="); i = p.nextInType(i) {
		if i > h.start && startsAfterMacro(p, h.start, i) {
			break
		}
		switch p.kind(i) {
		case '{':
			initialises := h.colon >= 0 && h.function.name >= 0 && h.tag < 0 && (p.kind(i-1) == word || p.kind(i-1) == '>')
			if !initialises {
				h.end = i
				return h
			}
		case ':':
			if h.colon < 0 {
				h.colon, named = i, true
			}
		case thinArrow:
			named = true
		case '(':
			if !named {
				h.consider(p, i)
			}
		case word:
			switch p.text(i) {
			case "struct", "union", "enum", "class":
				if !named && p.text(i-1) != "enum" {
					h.tag, h.function = i, cFunctionName{name: -1}
				}
			case "typedef":
				h.typedef = true
			case "extern", "friend":
				h.elsewhere = true
			case "const", "constexpr":
				h.constant = true
			case "operator":
				if name, ok := cppOperator(p, i); ok && !named {
					h.function, named, i = name, true, name.parameters
				}
			}
		}
	}
	h.end = i
	return h
}

// startsAfterMacro reports whether the tokens from start up to i are a macro that needs no semicolon.
func startsAfterMacro(p *parser, start, i int) bool {
	if !p.first(i) || p.kind(i) != word {
		return false
	}
	isCall := p.kind(start+1) == '(' && p.link(start+1) == i-1
	switch {
	case words("namespace using typedef public private protected").has(p.text(i)):
		return p.kind(i-1) != '>' && !p.kind(i-1).in(":,")
	case isCall:
		return isAllCaps(p.text(start)) && p.kind(i+1) != '(' || p.token(i).line > p.token(i-1).line+1
	}
	return i == start+1 && isAllCaps(p.text(start)) && (p.token(i).line > p.token(start).line+1 || p.text(i) == "template")
}

// likelyFunction is the likelihood from which a name is not taken for a macro.
const likelyFunction = 3

// consider weighs the name before the parenthesis at i.
func (h *cHead) consider(p *parser, i int) {
	const notNames words = "__attribute__ __attribute __declspec alignas _Alignas decltype typeof __typeof__ noexcept throw " +
		"requires explicit asm __asm __asm__ sizeof void int char if for while switch catch return"
	name := p.beforeAngles(i - 1)
	switch {
	case p.kind(name) == ')' && p.link(name) == name-2: // int (f)(int)
		name--
	case p.kind(i+1) == '*' && p.kind(i+2) == word && p.kind(i+3) == '(': // int (*f(void))(int)
		name, i = i+2, i+3
	case p.kind(i+1).in("*^&") && p.kind(p.next(i)).in("(["):
		return
	}
	if name < h.start || p.kind(name) != word || notNames.has(p.text(name)) {
		return
	}
	f := cFunctionName{name: name, nameEnd: name, parameters: i, likelihood: 1}
	if spelling := p.text(name); !isAllCaps(spelling) {
		f.likelihood++
		if !strings.HasPrefix(spelling, "__") {
			f.likelihood++
		}
	}
	if declaresParameters(p, i) {
		f.likelihood += 2
	}
	if p.kind(name-1) == '~' {
		f.name--
	}
	startsLine := p.first(f.name) && h.function.name == h.start
	if f.likelihood > h.function.likelihood || f.likelihood == h.function.likelihood && (startsLine || p.kind(name-1) != ')' && p.text(name-1) != "const") {
		h.function = f
	}
}

// declaresParameters tells the parameters that open at i from the arguments of a macro.
func declaresParameters(p *parser, i int) bool {
	if p.kind(i+1) == ')' || p.text(i+1) == "void" {
		return true
	}
	for j := i + 1; !p.ended(j); j = p.next(j) {
		if (p.kind(j) == word || p.kind(j) == '>') && (p.kind(j+1) == word || p.kind(j+1).in("*&")) {
			return true
		}
	}
	return false
}

// oldStyleBody returns the body of a function in the style of K&R, which declares its parameters after their list, or -1.
func oldStyleBody(p *parser, h cHead) int {
	list := h.function.parameters
	if p.kind(h.end) != ';' || h.function.name < 0 || p.next(list) == h.end || declaresParameters(p, list) {
		return -1
	}
	end := h.end
	for range (p.link(list) - list) / 2 {
		if p.kind(end+1) == '{' {
			return end + 1
		}
		end = p.seek(end+1, "{")
		if p.kind(end) != ';' {
			break
		}
	}
	return -1
}

func cFunction(p *parser, h cHead, d definition) int {
	d.kind, d.name, d.nameEnd = Function, h.function.name, h.function.nameEnd
	if p.kind(d.name-1) == colons {
		if owner := p.beforeAngles(d.name - 2); p.kind(owner) == word {
			d.parent = p.text(owner)
		}
	}
	if h.colon > d.name {
		d.headEnd = h.colon
	}
	for p.text(d.last+1) == "catch" && p.kind(d.last+2) == '(' && p.kind(p.next(d.last+2)) == '{' {
		d.last = p.link(p.next(d.last + 2))
	}
	p.add(d)
	p.eachWord(h.end, d.last, cLocalType)
	return d.last
}

func cLocalType(p *parser, i int) int {
	if !p.tokens[i].first || p.kind(i+1) != word {
		return i
	}
	switch p.text(i) {
	case "typedef", "using":
		return cDeclaration(p, i)
	case "struct", "class", "union", "enum":
		if p.kind(i+2).in("{:") || p.text(i+1) == "class" {
			return cDeclaration(p, i)
		}
	}
	return i
}

// cType adds a struct, union, enum or class with its members, and the names that follow its body.
func cType(p *parser, h cHead, d definition) int {
	d.kind, d.name = Type, -1
	for j := h.tag + 1; j < h.end && j != h.colon; j = p.nextInType(j) {
		isAttribute := p.kind(j+1) == '(' || d.name >= 0 && p.kind(j-1) != colons && (p.text(j) == "final" || strings.HasPrefix(p.text(j), "__"))
		if p.kind(j) == word && !isAttribute && !words("class struct").has(p.text(j)) {
			d.name = j
		}
	}
	after := d.last + 1
	whole := d
	if !p.first(after) || p.kind(after) == ';' || h.typedef {
		whole.last = p.statementEnd(after)
	}
	others := after // the names that are not the type's own
	if h.typedef && (d.name < 0 || p.text(d.name) == p.text(after)) {
		others, d.last = p.seek(after, ",")+1, whole.last
	}
	if whole.last > others {
		whole.suffix = " {…} " + p.join(after, p.seek(after, "="))
		cDeclarators(p, h, whole, others)
	}
	if h.typedef && d.name < 0 {
		d.name = cDeclaredName(p, after, others-1)
		d.suffix = " {…} " + p.join(after, d.name+1)
	}
	p.add(d)
	if p.text(h.tag) == "enum" {
		p.addEnumerators(h.end, nil)
	} else {
		p.eachMember(h.end, cDeclaration)
	}
	return whole.last
}

// cDeclarators adds the variables, or the types of a typedef, that are named from token i to d.last. Fields are left out.
func cDeclarators(p *parser, h cHead, d definition, i int) {
	d.kind, d.sibling = dataKind(h.constant), true
	if h.typedef {
		d.kind = Type
	} else if outer := p.enclosing(h.start); outer != nil && outer.Kind != Module {
		return
	}
	for i <= d.last {
		end := i
		for !p.ended(end) && !p.kind(end).in(",;=") {
			end = p.nextInType(end)
		}
		d.name = cDeclaredName(p, i, end)
		switch {
		case d.name < 0:
		case p.kind(h.end) == '{':
			p.add(d)
		default:
			p.addValue(d)
		}
		if p.kind(end) == '=' {
			end = p.seek(end, ",")
		}
		if p.kind(end) != ',' {
			return
		}
		i = end + 1
	}
}

// cDeclaredName returns the name that the tokens from i up to end declare, or -1.
func cDeclaredName(p *parser, i, end int) int {
	name := -1
	for ; i < end; i = p.nextInType(i) {
		switch {
		case p.kind(i) == '[' && name >= 0:
			return name
		case p.kind(i) == '(' && p.kind(p.next(i)).in("(["): // (*name)(…)
			inner := p.link(i) - 1
			for p.kind(inner).closes() {
				inner = p.before(inner)
			}
			if p.kind(inner) == word {
				return inner
			}
		case p.kind(i) == word && !p.lang.keywordSet[p.text(i)]:
			spelling := p.text(i)
			followsType := p.kind(i-1).in("*&") || words("struct union enum").has(p.text(name-1))
			isAttribute := strings.HasPrefix(spelling, "__") && (p.kind(i+1) == '(' || !followsType) || p.kind(i+1) == '(' && isAllCaps(spelling) && p.kind(p.next(i+1)) != '('
			if name < 0 || !isAttribute {
				name = i
			}
		}
	}
	return name
}
