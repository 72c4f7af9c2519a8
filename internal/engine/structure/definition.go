package structure

import (
	"cmp"
	"sort"
	"strings"
	"unicode/utf8"
)

// maxSignature is the most bytes of a signature or a name that are kept.
const maxSignature = 240

// A definition is a symbol as a rule finds it: in tokens.
type definition struct {
	kind      Kind // Function becomes Method within a type
	start     int  // its first token, decorators included
	head      int  // the first token of its signature
	name      int
	nameEnd   int // the last token of a name of several; may be left 0
	headEnd   int // the token after the signature, which is the opening bracket of the body if there is one
	last      int
	parent    string // if it is not the definition around it
	alias     string // the name to give it, if that is not what the name's tokens say
	suffix    string // what to add to the signature
	extension bool
	sibling   bool // it shares its tokens with the next definition, and does not enclose it
}

// A scope is a definition that later ones may lie in.
type scope struct {
	symbol     int
	body, last int
}

// add records a definition. Definitions must be added in the order of their starts.
func (p *parser) add(d definition) {
	d.nameEnd = max(d.name, d.nameEnd)
	if p.kind(d.name) == none || p.kind(d.nameEnd) == none || p.steps <= 0 {
		return
	}
	d.last = min(max(d.last, d.nameEnd), len(p.tokens)-1)
	d.start = max(0, min(d.start, d.head, d.name))
	name := p.tokens[d.name]
	s := Symbol{
		Name: cmp.Or(d.alias, p.join(d.name, d.nameEnd+1)), Kind: d.kind, Parent: d.parent, Extension: d.extension,
		Signature: p.join(d.head, max(d.headEnd, d.head+1)) + d.suffix,
		Line:      int(name.line), StartLine: p.commentStart(p.tokens[d.start]), EndLine: p.endLineOf(d.last),
		NameStart: int(name.start), NameEnd: int(p.tokens[d.nameEnd].end),
	}
	if len(s.Name) > 2 && tokenKind(s.Name[0]).in("`'\"") {
		s.Name = s.Name[1 : len(s.Name)-1]
	}
	outer := p.enclosing(d.name)
	s.Depth = len(p.scopes)
	if s.Depth >= maxNesting {
		return
	}
	if outer != nil {
		s.Parent = cmp.Or(s.Parent, outer.Name)
	}
	if s.Kind == Function && (d.parent != "" || outer != nil && (outer.Kind == Type || outer.Extension)) {
		s.Kind = Method
	}
	if !d.sibling {
		p.scopes = append(p.scopes, scope{len(p.symbols), d.headEnd, d.last})
	}
	p.symbols = append(p.symbols, s)
}

// enclosing returns the innermost symbol around token i, or nil. It forgets the scopes that end before i.
func (p *parser) enclosing(i int) *Symbol {
	for n := len(p.scopes); n > 0; n-- {
		if p.scopes[n-1].last >= i {
			return &p.symbols[p.scopes[n-1].symbol]
		}
		p.scopes = p.scopes[:n-1]
	}
	return nil
}

// isGlobal reports whether the word at i lies directly in the file, in a module or in a type, and so is not local.
func (p *parser) isGlobal(i int) bool {
	outer := p.enclosing(i)
	if outer == nil {
		return p.link(i) == topLevel
	}
	return (outer.Kind == Type || outer.Kind == Module) && p.scopes[len(p.scopes)-1].body == p.link(i)
}

// addBlock adds a definition that ends with a body in braces, or else with its statement. It returns the token after the signature.
func (p *parser) addBlock(d definition) int {
	d.headEnd = p.seek(max(d.name, d.nameEnd), "{")
	d.last = p.lastOf(d.headEnd)
	p.add(d)
	return d.headEnd
}

// lastOf returns the last token of a definition whose signature stops at headEnd.
func (p *parser) lastOf(headEnd int) int {
	switch p.kind(headEnd) {
	case '{':
		return p.link(headEnd)
	case ';':
		return headEnd
	}
	return headEnd - 1
}

// addValue adds a definition whose signature takes in its value, if that is short. d.last must be set.
func (p *parser) addValue(d definition) {
	const shortValue = 100
	end := d.last
	if p.kind(end) == ';' {
		end--
	}
	d.headEnd = end + 1
	if p.endLineOf(min(end, len(p.tokens)-1)) != int(p.token(d.name).line) || p.token(end).end-p.token(d.name).start > shortValue {
		d.headEnd = min(p.seek(d.name, "={"), d.headEnd)
	}
	p.add(d)
}

// addEnumerators adds the constants in the body of an enum, and returns the token at which they end.
// visit, unless nil, is called with the tokens of each.
func (p *parser) addEnumerators(body int, visit func(from, to int)) int {
	i := body + 1
	for i < p.link(body) && p.kind(i) != ';' {
		name := p.afterDecorators(i)
		for p.kind(name).in("#[") {
			name = p.next(name)
		}
		end := name
		for !p.ended(end) && !p.kind(end).in(",;") {
			end = p.next(end)
		}
		if p.kind(name) == word {
			p.addValue(definition{kind: Constant, start: i, head: name, name: name, last: end - 1})
		}
		if visit != nil {
			visit(name, end)
		}
		if p.kind(end) != ',' {
			return end
		}
		i = end + 1
	}
	return i
}

func (p *parser) endLineOf(i int) int {
	t := p.token(i)
	if t.kind == text {
		p.steps -= int(t.end-t.start) / 1024
		return int(t.line) + strings.Count(strings.TrimSuffix(p.textOf(t), "\n"), "\n")
	}
	return int(t.line)
}

// commentStart returns the first line of the comments directly above a token, or the token's own line.
func (l *lexer) commentStart(t token) int {
	if t.first {
		n := sort.Search(len(l.comments), func(i int) bool { return l.comments[i].start >= t.start })
		if n > 0 && l.comments[n-1].nextLine == t.line {
			return int(l.comments[n-1].blockLine)
		}
	}
	return int(t.line)
}

// join returns the tokens from one up to another on one line, without comments.
func (p *parser) join(from, to int) string {
	from, to = max(from, 0), min(to, len(p.tokens))
	if from >= to {
		return ""
	}
	whole := p.src[p.tokens[from].start:p.tokens[to-1].end]
	if len(whole) <= maxSignature && isPlain(whole) {
		return whole
	}
	var b strings.Builder
	for i := from; i < to && b.Len() <= maxSignature; i++ {
		t := p.tokens[i]
		if t.kind == ',' && i+1 < to && p.first(i+1) && p.kind(i+1).in(")]>") {
			continue
		}
		hugsBracket := t.first && (t.kind.in(")]>") || p.kind(i-1).in("([<"))
		if i > from && !p.touches(i) && !hugsBracket {
			b.WriteByte(' ')
		}
		b.WriteString(p.src[t.start:min(t.end, t.start+maxSignature+1)])
	}
	return oneLine(b.String())
}

// isPlain reports whether s has no comment, and no white space other than single spaces.
func isPlain(s string) bool {
	var previous byte
	for _, c := range []byte(s) {
		if c < ' ' || c == ' ' && previous == ' ' || c == '*' && previous == '/' {
			return false
		}
		previous = c
	}
	return true
}

// oneLine collapses the white space of s, and cuts it to maxSignature.
func oneLine(s string) string {
	ellipsis := ""
	if len(s) > maxSignature {
		end := maxSignature
		for end > 0 && !utf8.RuneStart(s[end]) {
			end--
		}
		s, ellipsis = s[:end], "…"
	}
	if !isPlain(s) {
		s = strings.Join(strings.Fields(s), " ")
	}
	return s + ellipsis
}

// isAllCaps reports whether a name is written as constants and macros are.
func isAllCaps(name string) bool {
	return name == strings.ToUpper(name) && strings.Trim(name, "_$"+digits) != ""
}

// dataKind returns Constant or Variable.
func dataKind(constant bool) Kind {
	if constant {
		return Constant
	}
	return Variable
}
