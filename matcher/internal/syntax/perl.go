package syntax

// This file holds the spellings that only Perl syntax has.

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"adze/matcher/internal/charset"
)

// A reference is a Backref whose group may not have been parsed yet.
type reference struct {
	node       *Node
	name       string
	start, end int
}

// backref returns a reference to a group, by name, by number, or by a negative
// number that counts back from here.
func (p *parser) backref(name string, start int) *Node {
	n := &Node{Op: Backref, Fold: p.flags.Fold()}
	n.Index, _ = strconv.Atoi(name)
	if n.Index < 0 {
		n.Index += len(p.Groups)
	}
	p.refs = append(p.refs, reference{n, name, start, p.pos})
	return n
}

func (p *parser) resolve() {
	for _, ref := range p.refs {
		if ref.node.Index == 0 {
			ref.node.Index = p.named[ref.name]
		}
		if ref.node.Index <= 0 || ref.node.Index >= len(p.Groups) {
			p.pos = ref.end
			p.fail(ref.start, Respell, "no such group")
		}
	}
}

func (p *parser) lookAround(start int) *Node {
	n := &Node{Op: LookAround, Behind: p.eat("<"), Negate: p.next() == '!'}
	if !p.has(Perl) {
		p.fail(start, UsePerl, "look-around is not supported")
	}
	return n
}

// perlGroup parses the head of an atomic, quote-named or conditional group.
func (p *parser) perlGroup(start int) *Node {
	if p.eat(">") {
		return &Node{Op: Atomic}
	}
	if p.eat("'") {
		return p.capture(p.groupName("'"), start)
	}
	open := p.pos
	p.next()
	var test *Node
	if p.sees("?") {
		p.depth++
		p.checkDepth(p.depth, start)
		test = p.group(open)
		p.depth--
	} else {
		name := p.takeWhile(func(c rune) bool { return c != ')' })
		p.next()
		test = p.backref(strings.Trim(name, "<>'"), open)
	}
	if test == nil || test.Op != LookAround && test.Op != Backref {
		p.fail(start, Respell, "a condition is a group's name or number, or a look-around")
	}
	return &Node{Op: Conditional, Subs: []*Node{test}}
}

// perlQuote parses \Q...\E, or something that stands for no text: a stray \E or a comment.
func (p *parser) perlQuote() (text string, ok bool) {
	switch {
	case !p.has(Perl):
		return "", false
	case p.eat(`\Q`):
		text, _, _ = strings.Cut(p.rest(), `\E`)
		p.pos += len(text)
		p.eat(`\E`)
		return text, true
	case p.eat("(?#"):
		p.takeWhile(func(c rune) bool { return c != ')' })
		p.next()
		return "", true
	}
	return "", p.eat(`\E`)
}

// perlEnd is \Z: the end of the text, or just before a newline that ends it.
func perlEnd() *Node {
	newline := NewRepeat(NewLiteral("\n", FoldNone), 0, 1, false)
	return &Node{Op: LookAround, Subs: []*Node{NewConcat(newline, NewAssert(EndText))}}
}

func verticalSpace() charset.Set { return charset.Pairs("\n\r\u0085\u0085\u2028\u2029") }

// perlEscape parses an escape that is neither a character nor a class, or returns nil.
func (p *parser) perlEscape(start int) *Node {
	switch c := p.next(); c {
	case 'K':
		return &Node{Op: Keep}
	case 'G':
		return &Node{Op: Resume}
	case 'X':
		return &Node{Op: Grapheme}
	case 'Z':
		return perlEnd()
	case 'R':
		single := p.class(p.negate(nil).Intersect(verticalSpace()))
		return &Node{Op: Atomic, Subs: []*Node{NewAlternate(NewLiteral("\r\n", FoldNone), single)}}
	case 'N':
		if !p.sees("{U+") {
			return p.dot(false)
		}
	case 'g', 'k':
		return p.backref(p.referenceName(c, start), start)
	case '1', '2', '3', '4', '5', '6', '7', '8', '9':
		digits := string(c) + p.takeWhile(isDigit)
		if n, _ := strconv.Atoi(digits); n < 10 || n < len(p.Groups) || c >= '8' {
			return p.backref(digits, start)
		}
	}
	p.pos = start + 1
	return nil
}

func (p *parser) referenceName(escape rune, start int) string {
	switch {
	case p.eat("{"):
		return p.braced(start)
	case escape == 'k' && p.eat("<"):
		return p.groupName(">")
	case escape == 'k' && p.eat("'"):
		return p.groupName("'")
	case p.sees("<") || p.sees("'"):
		p.fail(start, Respell, "calls of groups are not supported")
	case p.eat("-"):
		return "-" + p.takeWhile(isDigit)
	}
	return p.takeWhile(isDigit)
}

// perlChar parses the escapes for a character that differ from ripgrep's.
func (p *parser) perlChar(start int) (rune, bool) {
	digits := func(valid string, most int) string {
		return p.takeWhile(func(c rune) bool { most--; return most >= 0 && strings.ContainsRune(valid, c) })
	}
	var c rune
	switch {
	case p.eat("e"):
		return 0x1B, true
	case p.eat("b"): // only reached between brackets
		return '\b', true
	case p.eat("c"):
		c = p.next()
		if c < ' ' || c > '~' {
			p.fail(start, Respell, `\c takes a printable ASCII character`)
		}
		return rune(strings.ToUpper(string(c))[0] ^ 0x40), true
	case p.eat("o{"):
		c = p.codePoint(start, p.braced(start), 8)
	case p.eat("x{") || p.eat("N{U+"):
		c = p.codePoint(start, p.braced(start), 16)
	case p.eat("x"):
		c = p.codePoint(start, digits("0123456789abcdefABCDEF", 2), 16)
	case '0' <= p.peek() && p.peek() <= '7':
		c = p.codePoint(start, digits("01234567", 3), 8)
	default:
		return 0, false
	}
	if c > 0xFF && !p.has(Unicode) {
		p.fail(start, Respell, "outside Unicode mode an escape names at most a byte")
	}
	return c, true
}

// perlProperty is charset.Named with PCRE2's additions, where a bare script
// name also covers the characters that the script shares with others.
func perlProperty(name string) (charset.Set, bool) {
	switch charset.Loose(name) {
	case "l&":
		name = "LC"
	case "xan":
		return namedUnion("L N"), true
	case "xsp", "xps":
		return charset.PerlSpace.Set(), true
	case "xwd":
		return charset.PerlWord.Set(), true
	}
	set, ok := charset.Named(name)
	if shared, isScript := charset.Valued("scx", name); isScript && utf8.RuneCountInString(name) > 2 {
		set = set.Union(shared)
	}
	return set, ok
}
