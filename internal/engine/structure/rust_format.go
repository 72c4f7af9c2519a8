package structure

import "strings"

// rustString is quoted, but takes the names that a format string captures for code.
func (l *lexer) rustString(q *quote, i int) {
	isFormat := l.classify && l.atRustFormat()
	start, spans := l.pos, len(l.spans)
	l.quoted(q, i)
	if !isFormat {
		return
	}
	l.spans = l.spans[:spans]
	for i < l.pos {
		switch rest := l.src[i:l.pos]; {
		case strings.HasPrefix(rest, `\u{`) && !q.raw:
			i += 3
		case strings.HasPrefix(rest, "{{"), rest[0] == '\\' && !q.raw:
			i += 2
		case rest[0] == '{':
			start, i = l.rustPlaceholder(start, i+1)
		default:
			i++
		}
	}
	l.mark(String, start, l.pos)
}

// rustPlaceholder passes over the name, and any width$ or precision$, that follow a brace at i.
// It marks the string from start up to each, and returns where the unmarked string starts and where the placeholder ends.
func (l *lexer) rustPlaceholder(start, i int) (rest, end int) {
	for first := i; i < l.pos && l.src[i] != '}'; {
		if !isLetter(l.src[i]) {
			i++
			continue
		}
		nameEnd := min(l.wordEnd(i), l.pos)
		if i == first || l.byteAt(nameEnd) == '$' {
			l.mark(String, start, i)
			start = nameEnd
		}
		i = nameEnd
	}
	return start, i
}

// atRustFormat reports whether a string at the current position is the format of a macro:
// the first string among its arguments, not counting those that the macro takes before a format.
func (l *lexer) atRustFormat() bool {
	const reach = 200 // in tokens, to stay linear
	p := parser{lexer: l}
	last := len(l.tokens) - 1
	if len(l.open) == 0 || !p.kind(last).in(",([{") {
		return false
	}
	open := int(l.open[len(l.open)-1])
	before, takesFormat := argumentsBeforeFormat(&p, open)
	if !takesFormat || last-open > reach {
		return false
	}
	argument := 0
	for i := open + 1; i <= last; i++ {
		switch {
		case int(l.tokens[i].link) != open:
		case p.kind(i) == ',':
			argument++
		case p.kind(i) == text && argument >= before && p.kind(i-1).in(",([{"):
			return false
		}
	}
	return argument >= before
}

// argumentsBeforeFormat knows the macros of the standard library, and of the usual crates for logs and errors, by their opening bracket.
func argumentsBeforeFormat(p *parser, open int) (n int, takesFormat bool) {
	const leading words = "format format_args print println eprint eprintln panic todo unimplemented unreachable " +
		"trace debug info warn error log event anyhow bail eyre format_err format_ident"
	if p.kind(open-1) != '!' {
		return 0, p.text(open-1) == "error" && p.kind(open-2) == '[' // #[error("…")]
	}
	switch name := strings.TrimPrefix(p.text(open-2), "debug_"); name {
	case "write", "writeln", "assert", "ensure":
		return 1, true
	case "assert_eq", "assert_ne":
		return 2, true
	default:
		return 0, leading.has(name)
	}
}
