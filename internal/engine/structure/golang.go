package structure

var golang = Language{
	Name:       "go",
	extensions: "go",
	keywords: "break case chan const continue default defer else fallthrough for func go goto if import interface " +
		"map package range return select struct switch type var nil true false iota",
	lineComment:   "//",
	blockComments: true,
	quotes: []quote{
		{open: `"`, close: `"`},
		{open: "'", close: "'"},
		{open: "`", close: "`", raw: true, multiline: true},
	},
	continues: func(p *parser, i int) bool { return !p.kind(i - 1).endsOperand() },
	define:    func(p *parser) { p.eachDeclaration(0, len(p.tokens), goDeclaration) },
}

func goDeclaration(p *parser, i int) int {
	switch p.text(i) {
	case "func":
		return goFunction(p, i)
	case "type":
		return goSpecs(p, i, Type)
	case "const":
		return goSpecs(p, i, Constant)
	case "var":
		return goSpecs(p, i, Variable)
	}
	return p.next(i) - 1
}

func goFunction(p *parser, i int) int {
	d := definition{kind: Function, start: i, head: i, name: i + 1}
	if p.kind(d.name) == '(' {
		for j := d.name + 1; !p.ended(j); j = p.next(j) {
			if p.kind(j) == word {
				d.parent = p.text(j)
			}
		}
		d.name = p.next(d.name)
	}
	if p.kind(d.name) != word {
		return i
	}
	// The body is the first braces that do not belong to the type of the result.
	d.headEnd = p.seek(d.name, "")
	for j := d.name; j < d.headEnd; j = p.next(j) {
		if p.kind(j) == '{' && !words("struct interface").has(p.text(j-1)) {
			d.headEnd = j
		}
	}
	d.last = p.lastOf(d.headEnd)
	p.add(d)
	p.eachWord(d.headEnd, d.last, goLocalType)
	return d.last
}

func goLocalType(p *parser, i int) int {
	if p.tokens[i].first && p.text(i) == "type" {
		return goSpecs(p, i, Type)
	}
	return i
}

// goSpecs adds what the keyword at i declares, alone or in a group.
func goSpecs(p *parser, i int, kind Kind) int {
	if p.kind(i+1) != '(' {
		return goSpec(p, i, i+1, kind)
	}
	p.eachMember(i+1, func(p *parser, name int) int { return goSpec(p, name, name, kind) })
	return p.link(i + 1)
}

func goSpec(p *parser, start, name int, kind Kind) int {
	d := definition{kind: kind, start: start, head: start, name: name, last: p.statementEnd(name), sibling: true}
	if kind == Type && p.kind(name) == word {
		d.headEnd = p.seek(name, "{")
		p.add(d)
		return d.last
	}
	for ; p.kind(d.name) == word; d.name += 2 {
		if p.text(d.name) != "_" {
			p.addValue(d)
		}
		if p.kind(d.name+1) != ',' {
			break
		}
	}
	return d.last
}
