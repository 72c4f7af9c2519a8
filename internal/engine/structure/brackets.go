package structure

func (l *lexer) openBracket(kind tokenKind, end int) {
	l.emit(kind, end)
	if !l.hidden {
		i := len(l.tokens) - 1
		l.tokens[i].link = topLevel
		l.open = append(l.open, int32(i))
	}
}

func (l *lexer) closeBracket(kind tokenKind, end int) {
	inner := l.innermost()
	l.emit(kind, end)
	if l.hidden {
		return
	}
	i := len(l.tokens) - 1
	if inner.kind.partner() == kind {
		last := len(l.open) - 1
		l.tokens[l.open[last]].link = int32(i)
		l.open = l.open[:last]
		return
	}
	l.tokens[i].link, l.unbalanced = topLevel, true
	switch closing := l.textOf(l.tokens[i]); {
	case l.fault != nil:
	case inner.kind == none:
		l.fail(l.line, "`%s` closes nothing", closing)
	default:
		l.fail(l.line, "`%s` does not match the `%s` of line %d", closing, l.textOf(inner), inner.line)
	}
}

// innermost returns the bracket that was opened last and is still open. Its kind is none if there is none.
func (l *lexer) innermost() token {
	if len(l.open) <= l.floor {
		return token{}
	}
	return l.tokens[l.open[len(l.open)-1]]
}

func (l *lexer) failUnclosed(t token) { l.fail(t.line, "`%s` is not closed", l.textOf(t)) }

// An openGroup is a bracket that pairByIndentation has yet to close.
type openGroup struct {
	index   int32
	indent  uint16 // of the line on which its statement starts
	trusted bool   // its partner is where the layout leads one to expect it
}

// pairByIndentation links the tokens again in a file whose brackets do not balance, so that one missing bracket
// does not swallow the rest of the file. A bracket without a believable partner ends before the next line that
// is indented no more than its own, and is linked to the last token that it holds.
func (l *lexer) pairByIndentation() {
	var open []openGroup
	var indent uint16
	abandon := func(last int) {
		t := &l.tokens[open[len(open)-1].index]
		l.failUnclosed(*t)
		t.link, open = int32(last), open[:len(open)-1]
	}
	for i := range l.tokens {
		t := &l.tokens[i]
		if t.first && !l.keepsGroupOpen(i) {
			indent = t.column
			for len(open) > 0 && open[len(open)-1].endsBefore(*t) {
				abandon(i - 1)
			}
		}
		if t.kind.opens() {
			trusted := t.link != topLevel && (!l.tokens[t.link].first || l.tokens[t.link].column == indent)
			open = append(open, openGroup{int32(i), indent, trusted})
			continue
		}
		if t.kind.closes() {
			if n := l.partnerAmong(open, *t); n >= 0 {
				for len(open) > n+1 {
					abandon(i - 1)
				}
				t.link, l.tokens[open[n].index].link = open[n].index, int32(i)
				indent, open = open[n].indent, open[:n]
				continue
			}
			t.kind = operator
		}
		t.link = topLevel
		if len(open) > 0 {
			t.link = open[len(open)-1].index
		}
	}
	for len(open) > 0 {
		abandon(len(l.tokens) - 1)
	}
}

func (g openGroup) endsBefore(t token) bool {
	return !g.trusted && (t.column < g.indent || t.column == g.indent && !t.kind.closes())
}

// keepsGroupOpen reports whether the line that starts at token i is of a sort that is not indented within its group.
func (l *lexer) keepsGroupOpen(i int) bool {
	const clauses words = "case default else elsif elif when rescue ensure then"
	isLabel := i+1 < len(l.tokens) && l.tokens[i+1].kind == ':' && l.lang.blockComments
	return l.tokens[i].kind == word && (isLabel || clauses.has(l.textOf(l.tokens[i])))
}

// partnerAmong returns which of the innermost open groups the bracket closes, or -1.
func (l *lexer) partnerAmong(open []openGroup, closing token) int {
	const reach = 4
	for n := len(open) - 1; n >= max(0, len(open)-reach); n-- {
		if l.tokens[open[n].index].kind.partner() == closing.kind {
			return n
		}
		if open[n].trusted {
			break
		}
	}
	return -1
}
