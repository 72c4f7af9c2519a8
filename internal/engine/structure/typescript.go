package structure

const typescriptKeywords = javascriptKeywords + " abstract as declare enum implements interface keyof namespace " +
	"private protected public readonly satisfies type"

var typescript = Language{
	Name:          "typescript",
	extensions:    "ts mts cts",
	interpreters:  "deno ts-node tsx",
	keywords:      typescriptKeywords,
	wordBytes:     "$",
	lineComment:   "//",
	blockComments: true,
	quotes:        javascriptQuotes,
	scan:          scanJavaScript,
	scanAt:        "#/", // without JSX, <T>x is a cast
	continues:     javascriptContinues,
	define:        defineJavaScript,
}

var tsx = Language{
	Name:          "typescript",
	extensions:    "tsx",
	keywords:      typescriptKeywords,
	wordBytes:     "$",
	lineComment:   "//",
	blockComments: true,
	quotes:        javascriptQuotes,
	scan:          scanJavaScript,
	scanAt:        "#/<",
	continues:     javascriptContinues,
	define:        defineJavaScript,
}

// typescriptDeclaration adds the interface, alias, enum or namespace whose keyword is at i.
func typescriptDeclaration(p *parser, i int) int {
	d := p.javascriptDeclaration(Type, i)
	if d.name != i+1 {
		return i
	}
	keyword := p.text(i)
	after := p.afterAngles(d.name + 1)
	if keyword == "type" {
		if p.kind(after) != '=' || p.text(i-1) == "import" {
			return i
		}
		d.last = p.afterType(after+1, false) - 1
		p.addValue(d)
		return d.last
	}
	for keyword != "interface" && p.kind(after) == '.' {
		d.nameEnd = after + 1
		after += 2
	}
	if keyword == "interface" && p.text(after) == "extends" {
		for !p.ended(after) && !p.kind(after).in("{;") {
			after = p.nextInType(after)
		}
	}
	if p.kind(after) != '{' {
		return i
	}
	d.headEnd, d.last = after, p.link(after)
	if keyword == "namespace" || keyword == "module" {
		d.kind = Module
		p.add(d)
		return after
	}
	p.add(d)
	if keyword == "enum" {
		p.addEnumerators(after, nil)
	}
	return d.last
}

// afterResultType returns the token after the parameters that open at i and the type of the result, if one is given.
func (p *parser) afterResultType(i int) int {
	i = p.next(i)
	if p.kind(i) == ':' {
		return p.afterType(i+1, false)
	}
	return i
}

// afterType returns the token after the type that starts at i. If beforeArrow, a => ends it unless it follows parameters.
func (p *parser) afterType(i int, beforeArrow bool) int {
	const prefixes words = "is extends keyof readonly"
	for start := i; !p.ended(i) && !p.kind(i).in(",;="); i = p.nextInType(i) {
		complete := i > start && (p.kind(i-1).endsOperand() || p.kind(i-1) == '>') && !prefixes.has(p.text(i-1))
		inTemplate := p.kind(i-1) == text && p.touches(i)
		switch {
		case complete && p.kind(i) == '{' && !inTemplate, i > start && p.breaksAt(i):
			return i
		case beforeArrow && p.kind(i) == fatArrow && !p.isParameterList(i-1):
			return i
		}
	}
	return i
}

// isParameterList tells the parameters of a function type, which close at i, from a type in parentheses.
func (p *parser) isParameterList(i int) bool {
	inside := p.link(i) + 1
	return p.kind(i) == ')' && (inside == i || p.kind(inside) == '.' || p.kind(p.next(inside)).in(":,?"))
}
