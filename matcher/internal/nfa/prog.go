// Package nfa compiles a pattern to a Thompson automaton, and runs that
// directly: to find groups, and wherever the lazy DFA gives up.
//
// A Unicode class stays one instruction that decodes a character. It is never
// spelled out in UTF-8, so \w costs no more to compile than [a-z].
package nfa

import (
	"unicode/utf8"

	"adze/matcher/internal/charset"
	"adze/matcher/internal/syntax"
)

// An Op is the kind of an Inst.
type Op uint8

// The kinds of instruction. All but Match go on to Out.
const (
	Match  Op = iota
	Step      // take one member of Classes[Arg]
	Split     // try Arg if Out fails
	Assert    // the syntax.Look Arg holds
	Save      // note the position in slot Arg
)

// An Inst is a state of the automaton.
type Inst struct {
	Op       Op
	Out, Arg int32
}

// A Class is what one Step accepts.
type Class struct {
	Bytes charset.Bytes // members that are one byte long
	Wide  charset.Set   // if not nil, decides on longer characters
}

// Config says what to build from a pattern.
type Config struct {
	Context
	Reverse bool // read matches from their end
}

// A Prog is a compiled pattern.
type Prog struct {
	Config
	Insts   []Inst
	Start   int32
	Classes []Class
	Looks   uint32 // a bit for each syntax.Look in use

	// Decodes is set if some instruction needs to know which character a
	// byte beyond ASCII is part of, and Raw if one sees such bytes singly.
	Decodes, Raw bool
}

// width returns the length of the member of c that starts buf, or 0.
func (c *Class) width(buf []byte) int {
	if c.Bytes.Has(buf[0]) {
		return 1
	}
	if c.Wide != nil && buf[0] >= utf8.RuneSelf {
		if r, n := utf8.DecodeRune(buf); n > 1 && c.Wide.Has(r) {
			return n
		}
	}
	return 0
}

type compiler struct {
	*Prog
	literals map[char]int32
	nodes    map[*syntax.Node]int32
	sets     map[setKey]int32
}

// A char is one step's worth of a literal.
type char struct {
	c    rune // a byte, unless the program decodes
	fold syntax.Fold
}

// A setKey tells classes apart cheaply: wide sets count as equal only if shared.
type setKey struct {
	bytes charset.Bytes
	wide  *charset.Range
}

// Compile builds the automaton of a tree that needs no backtracking.
func Compile(root *syntax.Node, config Config) *Prog {
	p := &Prog{Config: config, Insts: make([]Inst, 1, 32), Classes: make([]Class, 0, 16)}
	p.Decodes = root.Any((*syntax.Node).IsWide)
	canBeEmpty := root.CanBeEmpty()
	p.Raw = root.Any(func(n *syntax.Node) bool {
		// An empty match by an ASCII look may lie inside a character.
		return n.Bytes || canBeEmpty && n.Op == syntax.Assert && n.Look&syntax.ASCII != 0
	})
	c := compiler{p, map[char]int32{}, map[*syntax.Node]int32{}, map[setKey]int32{}}
	p.Start = c.node(root, 0)
	return p
}

func (c *compiler) emit(op Op, out, arg int32) int32 {
	c.Insts = append(c.Insts, Inst{op, out, arg})
	return int32(len(c.Insts) - 1)
}

// node emits n, to be followed by next, and returns its entry.
func (c *compiler) node(n *syntax.Node, next int32) int32 {
	switch n.Op {
	case syntax.Literal:
		return c.literal(n.Text, n.Fold, next)
	case syntax.Class:
		class, ok := c.nodes[n]
		if !ok {
			class = c.class(n.Set, n.Bytes)
			c.nodes[n] = class
		}
		return c.emit(Step, next, class)
	case syntax.Assert:
		c.Looks |= 1 << n.Look
		return c.emit(Assert, next, int32(n.Look))
	case syntax.Capture:
		slot := int32(2 * n.Index)
		return c.emit(Save, c.node(n.Subs[0], c.emit(Save, next, slot+1)), slot)
	case syntax.Repeat:
		return c.repeat(n, next)
	case syntax.Alternate:
		return c.alternate(n.Subs, next)
	case syntax.Concat:
		return c.sequence(n.Subs, next)
	}
	return next
}

func (c *compiler) sequence(items []*syntax.Node, next int32) int32 {
	for i := range items {
		if !c.Reverse {
			i = len(items) - 1 - i
		}
		next = c.node(items[i], next)
	}
	return next
}

func (c *compiler) class(set charset.Set, bytes bool) int32 {
	class := Class{Bytes: set.Below(utf8.RuneSelf)}
	var key setKey
	if bytes {
		class.Bytes = set.Below(256)
	} else if !set.IsASCII() {
		class.Wide, key.wide = set, &set[0]
	}
	key.bytes = class.Bytes
	index, ok := c.sets[key]
	if !ok {
		index = int32(len(c.Classes))
		c.Classes, c.sets[key] = append(c.Classes, class), index
	}
	return index
}

// cut splits off the first step of text, or its last.
func (c *compiler) cut(text string, fold syntax.Fold, last bool) (first char, rest string) {
	r, size := rune(text[0]), 1
	if last {
		r = rune(text[len(text)-1])
		if c.Decodes {
			r, size = utf8.DecodeLastRuneInString(text)
		}
		rest = text[:len(text)-size]
	} else {
		if c.Decodes {
			r, size = utf8.DecodeRuneInString(text)
		}
		rest = text[size:]
	}
	// All cases of a letter get one spelling, so that a trie can group them.
	if fold != syntax.FoldNone && r < utf8.RuneSelf && charset.IsLetter(byte(r)) {
		r &^= 0x20
	} else if fold == syntax.FoldUnicode && r >= utf8.RuneSelf {
		r = fold.Cases(r)[0].Lo
	}
	return char{r, fold}, rest
}

func (c *compiler) char(ch char, next int32) int32 {
	class, ok := c.literals[ch]
	if !ok {
		class = c.class(ch.fold.Cases(ch.c), !c.Decodes)
		c.literals[ch] = class
	}
	return c.emit(Step, next, class)
}

func (c *compiler) literal(text string, fold syntax.Fold, next int32) int32 {
	for text != "" {
		var ch char
		ch, text = c.cut(text, fold, !c.Reverse)
		next = c.char(ch, next)
	}
	return next
}

func (c *compiler) repeat(n *syntax.Node, next int32) int32 {
	sub, copies, exit := n.Subs[0], n.Min, next
	choice := func(body int32) Inst {
		if n.Lazy {
			return Inst{Split, exit, body}
		}
		return Inst{Split, body, exit}
	}
	optional := func(body int32) int32 {
		split := choice(body)
		return c.emit(Split, split.Out, split.Arg)
	}
	if n.Max == syntax.Unbounded {
		loop := c.emit(Split, 0, 0)
		next = c.node(sub, loop)
		c.Insts[loop] = choice(next)
		switch {
		case copies > 0:
			copies--
		case sub.CanBeEmpty():
			next = optional(next) // as (x+)?, an empty x keeps its rank
		default:
			next = loop
		}
	} else {
		for range n.Max - n.Min {
			next = optional(c.node(sub, next))
		}
	}
	for range copies {
		next = c.node(sub, next)
	}
	return next
}
