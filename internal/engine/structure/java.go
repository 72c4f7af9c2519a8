package structure

var java = Language{
	Name:       "java",
	extensions: "java",
	keywords: "abstract assert boolean break byte case catch char class continue default do double else enum extends " +
		"false final finally float for if implements import instanceof int interface long native new null package " +
		"private protected public record return short static super switch synchronized this throw throws transient " +
		"true try var void volatile while",
	wordBytes:     "$",
	lineComment:   "//",
	blockComments: true,
	quotes: []quote{
		{open: `"""`, close: `"""`, multiline: true},
		{open: `"`, close: `"`},
		{open: "'", close: "'"},
	},
	define: func(p *parser) { p.eachDeclaration(0, len(p.tokens), javaMember) },
}

// javaMember deals with the declaration that starts at i, in a file or in a type.
func javaMember(p *parser, i int) int {
	d := definition{start: i, head: p.afterDecorators(i)}
	static, final := false, false
	for i = d.head; !p.ended(i) && !p.kind(i).in("({=;,"); i = p.afterDecorators(p.nextInType(i)) {
		switch p.text(i) {
		case "package", "import":
			return p.statementEnd(i)
		case "class", "interface", "enum", "record":
			if p.kind(i+1) == word {
				return javaType(p, d, i)
			}
		case "static":
			static = true
		case "final":
			final = true
		}
	}
	d.name = i - 1
	for p.kind(d.name) == ']' {
		d.name = p.before(d.name)
	}
	outer := p.enclosing(i)
	switch {
	case p.kind(i) == '(' || p.kind(i) == '{' && outer != nil && outer.Name == p.text(d.name):
		d.kind = Method
		d.last = p.lastOf(p.addBlock(d))
	case p.kind(i) == '{':
		d.last = p.link(i)
	default:
		d.kind, d.last = dataKind(static && final), p.statementEnd(i)
		p.addFields(d)
	}
	p.eachWord(i, d.last, javaLocal)
	return d.last
}

// addFields adds d, and the names after it in a declaration such as int a = 1, b.
func (p *parser) addFields(d definition) {
	for p.kind(d.name) == word && d.name > d.head {
		comma := p.seek(d.name, ",")
		d.sibling = p.kind(comma) == ',' && p.kind(comma+2).in("=,;")
		p.addValue(d)
		if !d.sibling {
			return
		}
		d.name = comma + 1
	}
}

// javaType adds the type whose keyword is at i, and its members.
func javaType(p *parser, d definition, i int) int {
	d.kind, d.name = Type, i+1
	body := p.addBlock(d)
	if p.kind(body) != '{' {
		return body
	}
	members := body + 1
	if p.text(i) == "enum" {
		members = p.addEnumerators(body, func(name, end int) {
			p.eachWord(name, p.seek(name, "{,"), javaLocal)
			if p.kind(end-1) == '}' {
				p.eachMember(p.link(end-1), javaMember)
			}
		})
	}
	p.eachDeclaration(members, p.link(body), javaMember)
	return p.link(body)
}

// javaLocal finds the local and anonymous classes in code.
func javaLocal(p *parser, i int) int {
	switch p.text(i) {
	case "class", "interface", "enum", "record":
		if p.kind(i+1) == word && !p.isMember(i) && (p.text(i) != "record" || p.kind(i+2).in("(<")) {
			head := p.modifiersBefore(i, "final abstract static")
			return javaType(p, definition{start: p.decoratorsBefore(head), head: head}, i)
		}
	case "new":
		arguments := i + 1
		for p.kind(arguments) == word || p.kind(arguments).in(".<@") {
			arguments = p.nextInType(arguments)
		}
		if body := p.next(arguments); p.kind(arguments) == '(' && p.kind(body) == '{' {
			p.eachWord(arguments, body, javaLocal)
			p.eachMember(body, javaMember)
			return p.link(body)
		}
	}
	return i
}
