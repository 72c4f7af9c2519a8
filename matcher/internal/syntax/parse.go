package syntax

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"adze/matcher/internal/charset"
)

// Flags are the switches that (?flags) sets.
type Flags uint16

// The flags.
const (
	IgnoreCase Flags = 1 << iota // i
	MultiLine                    // m
	DotAll                       // s
	SwapGreed                    // U
	Unicode                      // u
	CRLF                         // R
	Verbose                      // x
	NoCapture                    // n, in Perl syntax
	Perl                         // PCRE2's syntax in place of ripgrep's
)

// Fold returns the way that literals compare under f.
func (f Flags) Fold() Fold {
	switch {
	case f&IgnoreCase == 0:
		return FoldNone
	case f&Unicode == 0:
		return FoldASCII
	}
	return FoldUnicode
}

// Anchor returns the look of ^, or of $ if end is set.
func (f Flags) Anchor(end bool) Look {
	look := StartLine
	if f&MultiLine == 0 {
		look = StartText
	} else if f&CRLF != 0 {
		look = StartCRLF
	}
	if end {
		look++
	}
	return look
}

// Word returns a look about words in the form that f asks for.
func (f Flags) Word(look Look) Look {
	if f&Unicode == 0 {
		return look | ASCII
	}
	return look
}

// maxDepth bounds the height of a tree, and so all recursion over it.
const maxDepth = 250

// A Tree is a parsed pattern.
type Tree struct {
	Root       *Node
	Groups     []string // each group's name or "", from group 0 on
	HasLiteral bool     // some character stands for itself
	HasUpper   bool     // and one of those is upper case
}

// NoteLiteral records that the characters of text stand for themselves.
func (t *Tree) NoteLiteral(text string) {
	t.HasLiteral = t.HasLiteral || text != ""
	t.HasUpper = t.HasUpper || strings.ContainsFunc(text, func(c rune) bool {
		return unicode.IsUpper(c) || c >= utf8.RuneSelf && unicode.Is(unicode.Other_Uppercase, c)
	})
}

// An Error is a fault in the bytes of a pattern from Start to End.
type Error struct {
	Reason     string
	Start, End int
	Remedy     Remedy
}

func (e *Error) Error() string { return e.Reason }

// A Remedy is the likely way out of an Error.
type Remedy int

// The remedies.
const (
	Escape   Remedy = iota // the text may be meant literally
	UsePerl                // only Perl syntax has this
	Simplify               // a limit was passed
	Shrink                 // the size limit was passed
	Respell                // the intent is clear, the spelling wrong
)

type parser struct {
	Tree
	src    string
	pos    int
	flags  Flags
	depth  int // of open groups and classes
	height int // of the tree last parsed
	budget int // of ranges in classes
	named  map[string]int
	refs   []reference
}

// Parse parses src, which is valid UTF-8. It gives up once the classes alone are far beyond sizeLimit.
func Parse(src string, flags Flags, sizeLimit int) (tree *Tree, fault *Error) {
	p := &parser{src: src, flags: flags, budget: max(sizeLimit/perWideRange, 1<<20), Tree: Tree{Groups: []string{""}}}
	defer func() {
		if r := recover(); r != nil {
			fault, _ = r.(*Error)
			if fault == nil {
				panic(r)
			}
		}
	}()
	p.Root = NewAlternate(p.branches()...)
	if p.eat(")") {
		p.fail(p.pos-1, Escape, "unopened group")
	}
	p.resolve()
	return &p.Tree, nil
}

// operators are the characters that need a backslash to stand for themselves.
const operators = `\.+*?()|[{^$`

// HasOperators reports whether pattern is more than plain text.
func HasOperators(pattern string) bool { return strings.ContainsAny(pattern, operators) }

// Literals returns the tree that matches any of texts.
func Literals(texts []string, flags Flags) *Tree {
	tree := &Tree{Groups: []string{""}}
	nodes, subs := make([]Node, len(texts)), make([]*Node, len(texts))
	for i, text := range texts {
		tree.NoteLiteral(text)
		nodes[i] = *NewLiteral(text, flags.Fold())
		subs[i] = &nodes[i]
	}
	tree.Root = NewAlternate(subs...)
	return tree
}

// fail ends the parse, blaming the text from start up to the cursor.
func (p *parser) fail(start int, remedy Remedy, reason string) {
	panic(&Error{Reason: reason, Start: start, End: max(p.pos, start+1), Remedy: remedy})
}

func (p *parser) has(f Flags) bool { return p.flags&f != 0 }

func (p *parser) rest() string { return p.src[p.pos:] }

func (p *parser) sees(s string) bool { return strings.HasPrefix(p.rest(), s) }

func (p *parser) eat(s string) bool {
	if !p.sees(s) {
		return false
	}
	p.pos += len(s)
	return true
}

const eof = -1

func (p *parser) peek() rune {
	if p.pos == len(p.src) {
		return eof
	}
	c, _ := utf8.DecodeRuneInString(p.rest())
	return c
}

func (p *parser) next() rune {
	c := p.peek()
	if c != eof {
		p.pos += utf8.RuneLen(c)
	}
	return c
}

func (p *parser) takeWhile(ok func(rune) bool) string {
	start := p.pos
	for c := p.peek(); c != eof && ok(c); c = p.peek() {
		p.next()
	}
	return p.src[start:p.pos]
}

func isDigit(c rune) bool { return '0' <= c && c <= '9' }

// skipSpace passes white space and comments in verbose mode.
func (p *parser) skipSpace() {
	for p.has(Verbose) {
		p.takeWhile(unicode.IsSpace)
		if !p.eat("#") {
			return
		}
		p.takeWhile(func(c rune) bool { return c != '\n' })
	}
}

// charge returns set, having taken it from the budget.
func (p *parser) charge(set charset.Set) charset.Set {
	p.budget -= len(set)
	if p.budget < 0 {
		p.fail(0, Shrink, "too many large classes")
	}
	return set
}

func (p *parser) checkDepth(depth, start int) {
	if depth > maxDepth {
		p.fail(start, Simplify, "more than "+strconv.Itoa(maxDepth)+" levels of nesting")
	}
}

// branches parses alternatives up to a closing parenthesis or the end.
func (p *parser) branches() []*Node {
	subs := []*Node{p.concat()}
	height := p.height
	for p.eat("|") {
		subs = append(subs, p.concat())
		height = max(height, p.height)
	}
	p.height = height + min(len(subs)-1, 1)
	return subs
}

func (p *parser) concat() *Node {
	items := make([]*Node, 0, 8)
	height, repeatable := 0, false
	for {
		p.skipSpace()
		start := p.pos
		if c := p.peek(); c == eof || c == '|' || c == ')' {
			p.height = height + min(max(len(items)-1, 0), 1)
			return NewConcat(items...)
		}
		if least, most, ok := p.quantifier(); ok {
			if !repeatable {
				p.fail(start, Escape, "nothing to repeat")
			}
			items[len(items)-1] = p.repeat(items[len(items)-1], least, most)
			p.height++
			repeatable = !p.has(Perl)
		} else if quoted, ok := p.perlQuote(); ok {
			for _, c := range quoted {
				items, repeatable = append(items, p.literal(string(c))), true
			}
		} else {
			p.height = 0
			item := p.atom()
			repeatable = item != nil
			if repeatable {
				items = append(items, item)
			}
		}
		height = max(height, p.height)
		p.checkDepth(height, start)
	}
}

func (p *parser) repeat(sub *Node, least, most int) *Node {
	if p.has(Perl) && p.eat("+") {
		return &Node{Op: Atomic, Subs: []*Node{NewRepeat(sub, least, most, false)}}
	}
	return NewRepeat(sub, least, most, p.eat("?") != p.has(SwapGreed))
}

func (p *parser) quantifier() (least, most int, ok bool) {
	start := p.pos
	switch p.next() {
	case '*':
		return 0, Unbounded, true
	case '+':
		return 1, Unbounded, true
	case '?':
		return 0, 1, true
	case '{':
		if least, most, ok = p.counts(start); ok {
			return least, most, true
		}
		if !p.has(Perl) {
			p.fail(start, Escape, "a repetition count must read {N}, {N,} or {N,M}")
		}
	}
	p.pos = start
	return 0, 0, false
}

func (p *parser) counts(start int) (least, most int, ok bool) {
	least, hasLeast := p.decimal()
	most, hasMost := least, hasLeast
	if p.eat(",") {
		most, hasMost = p.decimal()
		if !hasMost {
			most = Unbounded
		}
	}
	if ok = hasLeast || hasMost && p.has(Perl); !ok || !p.eat("}") {
		return 0, 0, false
	}
	if least > most {
		p.fail(start, Respell, "the least repetition count is above the greatest")
	}
	p.skipSpace()
	return least, most, true
}

func (p *parser) decimal() (int, bool) {
	p.takeWhile(unicode.IsSpace)
	start := p.pos
	n, err := strconv.ParseInt(p.takeWhile(isDigit), 10, 31)
	if errors.Is(err, strconv.ErrRange) {
		p.fail(start, Simplify, "number too large")
	}
	p.takeWhile(unicode.IsSpace)
	p.skipSpace()
	return int(n), err == nil
}

// atom parses one item, or returns nil after a group that only sets flags.
func (p *parser) atom() *Node {
	start := p.pos
	switch p.next() {
	case '(':
		return p.group(start)
	case '[':
		return p.class(p.bracket(start))
	case '\\':
		return p.escape(start)
	case '.':
		return p.dot(p.has(DotAll))
	case '^':
		return NewAssert(p.flags.Anchor(false))
	case '$':
		if p.has(Perl) && !p.has(MultiLine) {
			return perlEnd()
		}
		return NewAssert(p.flags.Anchor(true))
	}
	if !p.has(Verbose) {
		p.extendLiteral()
	}
	return p.literal(p.src[start:p.pos])
}

// extendLiteral passes the plain characters ahead, but for one that a
// quantifier may follow.
func (p *parser) extendLiteral() {
	rest := p.rest()
	n := strings.IndexAny(rest, operators)
	if n < 0 {
		n = len(rest)
	} else if strings.IndexByte("+*?{", rest[n]) >= 0 || p.has(Perl) {
		_, size := utf8.DecodeLastRuneInString(rest[:n])
		n -= size
	}
	p.pos += n
}

func (p *parser) literal(text string) *Node {
	p.NoteLiteral(text)
	return NewLiteral(text, p.flags.Fold())
}

func (p *parser) class(set charset.Set) *Node { return NewClass(set, !p.has(Unicode)) }

func (p *parser) dot(all bool) *Node {
	switch {
	case all:
		return p.class(p.negate(nil))
	case p.has(CRLF):
		return p.class(p.negate(charset.Pairs("\n\n\r\r")))
	}
	return p.class(p.negate(charset.Pairs("\n\n")))
}

func (p *parser) group(start int) *Node {
	outer := p.flags
	p.skipSpace()
	var wrap *Node
	switch {
	case p.eat("?:"):
	case p.has(Perl) && p.eat("*"):
		p.fail(start, Respell, "verbs such as (*SKIP) are not supported")
	case !p.eat("?"):
		if !p.has(NoCapture) {
			wrap = p.capture("", start)
		}
	case p.sees("=") || p.sees("!") || p.sees("<=") || p.sees("<!"):
		wrap = p.lookAround(start)
	case p.eat("P<") || p.eat("<"):
		wrap = p.capture(p.groupName(">"), start)
	case p.has(Perl) && p.eat("P="):
		return p.backref(p.groupName(")"), start)
	case p.has(Perl) && strings.ContainsRune(">'(", p.peek()):
		wrap = p.perlGroup(start)
	default:
		if p.setFlags(start) {
			return nil
		}
	}
	p.depth++
	p.checkDepth(p.depth, start)
	subs := p.branches()
	if !p.eat(")") {
		p.pos = start + 1
		p.fail(start, Escape, "unclosed group")
	}
	p.depth--
	p.height++
	p.flags = outer
	switch {
	case wrap == nil:
		return NewAlternate(subs...)
	case wrap.Op != Conditional:
		wrap.Subs = []*Node{NewAlternate(subs...)}
	case len(subs) > 2:
		p.fail(start, Respell, "a conditional group has at most two branches")
	default:
		wrap.Subs = slices.Concat(wrap.Subs, subs, []*Node{{}})[:3]
	}
	return wrap
}

func (p *parser) capture(name string, start int) *Node {
	index := len(p.Groups)
	p.Groups = append(p.Groups, name)
	if name != "" {
		if p.named[name] != 0 {
			p.fail(start, Respell, "two groups have this name")
		}
		if p.named == nil {
			p.named = map[string]int{}
		}
		p.named[name] = index
	}
	return &Node{Op: Capture, Index: index}
}

func (p *parser) groupName(closer string) string {
	start := p.pos
	first := p.peek()
	name := p.takeWhile(func(c rune) bool {
		return unicode.IsLetter(c) || unicode.IsNumber(c) || strings.ContainsRune("_.[]", c)
	})
	if first != '_' && !unicode.IsLetter(first) || !p.eat(closer) {
		p.fail(start, Respell, "a group name is a letter or _, then letters, digits or _, then "+closer)
	}
	return name
}

// setFlags parses what follows "(?", and reports whether the group ended there.
func (p *parser) setFlags(start int) (closed bool) {
	letters := "imsUuRx"
	if p.has(Perl) {
		letters = "imsU\x00\x00xn"
	}
	var seen, seenBeforeMinus Flags
	minus := false
	for {
		c := p.next()
		i := strings.IndexRune(letters, c)
		switch {
		case c == '-' && !minus:
			minus, seenBeforeMinus = true, seen
		case c > 0 && i >= 0 && seen&(1<<i) == 0:
			seen |= 1 << i
			p.flags |= 1 << i
			if minus {
				p.flags &^= 1 << i
			}
		case (c == ':' || c == ')') && seen != seenBeforeMinus:
			return c == ')'
		case p.has(Perl):
			p.fail(start, Respell, "unknown flag or unsupported kind of group")
		case strings.ContainsRune(">#('P", c):
			p.fail(start, UsePerl, "unknown kind of group")
		default:
			p.fail(start, Escape, "unknown, repeated or missing flag (the flags are i, m, s, U, u, R and x)")
		}
	}
}
