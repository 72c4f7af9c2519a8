package syntax

import (
	"strings"
	"unicode/utf8"

	"adze/matcher/internal/charset"
)

// negate returns the characters, or outside Unicode mode the bytes, that set lacks.
func (p *parser) negate(set charset.Set) charset.Set {
	if p.has(Unicode) {
		return charset.Any().Minus(set)
	}
	return charset.Set{{Lo: 0, Hi: 0xFF}}.Minus(set)
}

// skipClassSpace is skipSpace between brackets, where Perl keeps white space.
func (p *parser) skipClassSpace() {
	if !p.has(Perl) {
		p.skipSpace()
	}
}

// bracket parses what follows the "[" at start. Its operators &&, -- and ~~
// bind less tightly than a list of items, and from left to right.
func (p *parser) bracket(start int) charset.Set {
	p.depth++
	p.checkDepth(p.depth, start)
	p.skipClassSpace()
	negated := p.eat("^")
	set := p.classItems(start, p.classOpening())
	for !p.eat("]") {
		operator := p.next()
		p.next()
		switch right := p.classItems(start, nil); operator {
		case '&':
			set = set.Intersect(right)
		case '-':
			set = set.Minus(right)
		case '~':
			set = set.Minus(right).Union(right.Minus(set))
		}
	}
	p.depth--
	if negated {
		return p.negate(set)
	}
	return set
}

// classOpening parses the dashes, or the one "]", that are literal at a class's start.
func (p *parser) classOpening() (ranges []charset.Range) {
	if p.has(Perl) {
		if p.sees("]") {
			return p.classRange()
		}
		return nil
	}
	for p.skipSpace(); p.eat("-"); p.skipSpace() {
		ranges = charset.Pairs("--")
	}
	if ranges == nil && p.eat("]") {
		ranges = charset.Pairs("]]")
	}
	p.HasLiteral = p.HasLiteral || ranges != nil
	return ranges
}

// classItems adds the items up to an operator or the closing bracket to ranges.
func (p *parser) classItems(start int, ranges []charset.Range) charset.Set {
	for {
		p.skipClassSpace()
		at := p.pos
		if set, ok := p.posixClass(); ok {
			ranges = append(ranges, set...)
			continue
		}
		switch {
		case p.peek() == eof:
			p.pos = start + 1
			p.fail(start, Escape, "unclosed class")
		case p.sees("]"), !p.has(Perl) && (p.sees("&&") || p.sees("--") || p.sees("~~")):
			return charset.Of(ranges...).Minus(charset.Set{{Lo: 0xD800, Hi: 0xDFFF}})
		case !p.has(Perl) && p.eat("["):
			ranges = append(ranges, p.bracket(at)...)
		case p.sees(`\Q`) && p.has(Perl):
			quoted, _ := p.perlQuote()
			for _, c := range quoted {
				ranges = append(ranges, p.flags.Fold().Cases(c)...)
			}
		default:
			ranges = append(ranges, p.classRange()...)
		}
		if len(ranges) > 1<<14 && len(ranges) > cap(ranges)/2 {
			ranges = charset.Of(ranges...) // many large items must not pile up
		}
	}
}

// classRange parses a character, a range or a class escape.
func (p *parser) classRange() charset.Set {
	start := p.pos
	lo, set := p.classAtom()
	p.skipClassSpace()
	dash, hi := p.pos, lo
	isRange := p.eat("-")
	p.skipClassSpace()
	if !isRange || p.sees("]") || p.peek() == eof || p.sees("-") && !p.has(Perl) {
		p.pos = dash
	} else if hi, _ = p.classAtom(); lo == eof || hi == eof {
		p.fail(start, Respell, "a class cannot bound a range")
	} else if lo > hi {
		p.fail(start, Escape, "the range runs backwards")
	}
	if lo == eof {
		return set
	}
	p.NoteLiteral(string(lo) + string(hi))
	return p.flags.Fold().Apply(charset.Set{{Lo: lo, Hi: hi}})
}

// classAtom parses a character, or returns eof with the set of a class escape.
func (p *parser) classAtom() (rune, charset.Set) {
	start := p.pos
	c, isByte := p.next(), false
	if c == '\\' {
		if set, ok := p.classEscape(start); ok {
			return eof, set
		}
		c, isByte = p.charEscape(start)
	}
	if c >= utf8.RuneSelf && !isByte && !p.has(Unicode) {
		p.fail(start, Respell, `outside Unicode mode a class holds only ASCII and \xNN bytes`)
	}
	return c, nil
}

// posixClass parses [:name:] or [:^name:], if one is next.
func (p *parser) posixClass() (charset.Set, bool) {
	const longest = len("[:^xdigit:]")
	rest := p.rest()
	if !strings.HasPrefix(rest, "[:") {
		return nil, false
	}
	spelled, _, closed := strings.Cut(rest[2:min(longest, len(rest))], ":]")
	name, negated := strings.CutPrefix(spelled, "^")
	ascii, properties := posixMembers(name)
	if !closed || ascii == "" {
		return nil, false
	}
	p.pos += len(spelled) + len("[::]")
	set := charset.Pairs(ascii)
	if p.has(Perl) && p.has(Unicode) {
		set = set.Union(namedUnion(properties))
	}
	set = p.flags.Fold().Apply(set)
	if negated {
		set = p.negate(set)
	}
	return p.charge(set), true
}

// posixMembers returns a POSIX class's ASCII ranges, and the properties that Perl adds.
func posixMembers(name string) (ascii, properties string) {
	switch name {
	case "alnum":
		return "09AZaz", "L N"
	case "alpha":
		return "AZaz", "L"
	case "ascii":
		return "\x00\x7F", ""
	case "blank":
		return "\t\t  ", "Zs"
	case "cntrl":
		return "\x00\x1F\x7F\x7F", "Cc"
	case "digit":
		return "09", "Nd"
	case "graph":
		return "!~", "L M N P S Cf"
	case "lower":
		return "az", "Ll"
	case "print":
		return " ~", "L M N P S Cf Zs"
	case "punct":
		return "!/:@[`{~", "P"
	case "space":
		return "\t\r  ", "White_Space"
	case "upper":
		return "AZ", "Lu"
	case "word":
		return "09AZ__az", "L N Mn Pc"
	case "xdigit":
		return "09AFaf", "Hex_Digit"
	}
	return "", ""
}

func namedUnion(names string) (union charset.Set) {
	for name := range strings.FieldsSeq(names) {
		set, _ := charset.Named(name)
		union = union.Union(set)
	}
	return union
}
