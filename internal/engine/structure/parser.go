package structure

// stepsPerToken bounds how often the rules may look at a token, on average. Real code needs fewer than five.
const stepsPerToken = 64

// maxTypeTokens is how far the partner of an angle bracket is looked for, as it may be a comparison that has none.
const maxTypeTokens = 400

// A parser is what the rules of a language work with. Tokens are named by their index, and any index may be asked about.
type parser struct {
	*lexer
	symbols []Symbol
	scopes  []scope // the definitions around the last one, and that one
	steps   int     // left to take; once they are spent, every walk is at its end, which keeps the time linear
	depth   int     // of recursion
}

func newParser(l *lexer) *parser {
	return &parser{lexer: l, steps: stepsPerToken*(len(l.tokens)+16) + len(l.src)}
}

func (p *parser) token(i int) token {
	if uint(i) < uint(len(p.tokens)) {
		return p.tokens[i]
	}
	return token{link: topLevel}
}

func (p *parser) kind(i int) tokenKind {
	if uint(i) < uint(len(p.tokens)) {
		return p.tokens[i].kind
	}
	return none
}

func (p *parser) text(i int) string { return p.textOf(p.token(i)) }
func (p *parser) first(i int) bool  { return p.token(i).first }

// link returns the partner of a bracket, or the bracket that encloses any other token.
func (p *parser) link(i int) int { return int(p.token(i).link) }

// touches reports whether nothing separates token i from the one before.
func (p *parser) touches(i int) bool { return p.token(i-1).end == p.token(i).start }

// next returns the token after i, or after the group that i opens.
func (p *parser) next(i int) int {
	p.steps--
	switch {
	case p.steps < 0:
		return max(i+1, len(p.tokens))
	case p.kind(i).opens():
		return max(i, p.link(i)) + 1
	}
	return i + 1
}

// before returns the token before i, or before the group that i closes.
func (p *parser) before(i int) int {
	p.steps--
	switch {
	case p.steps < 0:
		return -1
	case p.kind(i).closes():
		return min(i, p.link(i)) - 1
	}
	return i - 1
}

// ended reports whether a walk forward has reached the end of its group or of the file.
func (p *parser) ended(i int) bool { return p.kind(i) == none || p.kind(i).closes() }

// breaksAt reports whether a line break before token i ends the statement.
func (p *parser) breaksAt(i int) bool {
	return p.first(i) && p.lang.continues != nil && !p.lang.continues(p, i)
}

// seek returns the first token from i on that is one of the given bytes, or else the one after the statement.
func (p *parser) seek(i int, kinds string) int {
	for start := i; !p.ended(i) && p.kind(i) != ';' && !p.kind(i).in(kinds); i = p.next(i) {
		if i > start && p.breaksAt(i) {
			break
		}
	}
	return i
}

// statementEnd returns the last token of the statement that i is in.
func (p *parser) statementEnd(i int) int {
	end := p.seek(i, "")
	if p.kind(end) == ';' {
		return end
	}
	return end - 1
}

// afterAngles returns the token after the type arguments that open at i, or i if none do.
func (p *parser) afterAngles(i int) int {
	if p.kind(i) != '<' {
		return i
	}
	depth := 0
	for j, n := i, 0; n < maxTypeTokens && !p.ended(j) && p.kind(j) != ';'; j, n = p.next(j), n+1 {
		switch p.kind(j) {
		case '<':
			depth++
		case '>':
			depth--
		}
		if depth == 0 {
			return j + 1
		}
	}
	return i
}

// nextInType is next, but it also passes over type arguments.
func (p *parser) nextInType(i int) int { return max(p.next(i), p.afterAngles(i)) }

// beforeAngles returns the token before the type arguments that close at i, or i if none do.
func (p *parser) beforeAngles(i int) int {
	if p.kind(i) != '>' {
		return i
	}
	depth := 0
	for j, n := i, 0; n < maxTypeTokens && p.kind(j) != none && !p.kind(j).opens() && p.kind(j) != ';'; j, n = p.before(j), n+1 {
		switch p.kind(j) {
		case '>':
			depth++
		case '<':
			depth--
		}
		if depth == 0 {
			return j - 1
		}
	}
	return i
}

// isMember reports whether the word at i is selected from something, and so is no keyword.
func (p *parser) isMember(i int) bool {
	before := p.kind(i - 1)
	return before == '.' && p.kind(i-2) != '.' || before == colons
}

// modifiersBefore returns the first of the modifiers that lead up to token i. One may have an argument, as pub(crate) has.
func (p *parser) modifiersBefore(i int, modifiers words) int {
	for {
		j := p.before(i)
		if p.kind(j) == ')' {
			j = p.before(j)
		}
		if p.kind(j) != word || !modifiers.has(p.text(j)) || p.isMember(j) || p.kind(j-1) == '@' {
			return i
		}
		i = j
	}
}

// decoratorsBefore returns the first token of the decorators, such as @a.b(c), that lead up to token i.
func (p *parser) decoratorsBefore(i int) int {
	for {
		j := p.before(i)
		if p.kind(j).in(")]") {
			j = p.beforeAngles(p.before(j))
		}
		for p.kind(j) == word && p.kind(j-1).in(".:") {
			j = p.before(j - 1)
		}
		if p.kind(j) == word {
			j--
		}
		if p.kind(j) != '@' {
			return i
		}
		i = j
	}
}

// attributesBefore returns the first token of the attributes, such as #[a], that lead up to token i.
func (p *parser) attributesBefore(i int) int {
	for p.kind(i-1) == ']' && p.kind(p.before(i-1)) == '#' {
		i = p.link(i-1) - 1
	}
	return i
}

// afterDecorators returns the first token from i on that is no part of a decorator.
func (p *parser) afterDecorators(i int) int {
	for p.kind(i) == '@' && p.text(i+1) != "interface" {
		i = p.next(i + 1)
		for p.kind(i) == '.' {
			i = p.next(i + 1)
		}
		if p.kind(i) == '(' {
			i = p.next(i)
		}
	}
	return i
}

// eachWord calls rule for each word from one token up to another. The rule returns the last token that it has dealt with.
func (p *parser) eachWord(from, to int, rule func(p *parser, i int) int) {
	if p.depth >= maxNesting {
		return
	}
	p.depth++
	for i := from; i < min(to, len(p.tokens)) && p.steps > 0; i++ {
		p.steps--
		if p.tokens[i].kind == word {
			i = max(i, rule(p, i))
		}
	}
	p.depth--
}

// eachDeclaration calls rule at the start of each declaration from token i to the end of its group.
// The rule returns the declaration's last token.
func (p *parser) eachDeclaration(i, to int, rule func(p *parser, i int) int) {
	if p.depth >= maxNesting {
		return
	}
	p.depth++
	for i < to && p.kind(i) != none && p.steps > 0 {
		p.steps--
		i = max(i, rule(p, i)) + 1
	}
	p.depth--
}

// eachMember calls eachDeclaration for what the bracket at body holds.
func (p *parser) eachMember(body int, rule func(p *parser, i int) int) {
	p.eachDeclaration(body+1, p.link(body), rule)
}
