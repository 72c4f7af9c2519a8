package structure

import (
	"bytes"
	"strings"
)

// C++ shares the rules of C, as a header may be either. This file holds what only C++ has.
var cpp = Language{
	Name:       "cpp",
	extensions: "cc cpp cxx c++ hh hpp hxx h++ ipp tpp inl cppm cu cuh ino",
	keywords: cKeywords + " catch class concept constexpr decltype delete explicit final friend mutable namespace new " +
		"noexcept nullptr operator override private protected public requires template this throw try typename using virtual",
	wordBytes:     "$",
	lineComment:   "//",
	blockComments: true,
	quotes:        cQuotes,
	scan:          scanC,
	scanAt:        "#'\"",
	define:        defineC,
}

// looksLikeCPP tells the language of a .h file.
func looksLikeCPP(src []byte) bool {
	for _, sign := range []string{"\nnamespace ", "\nclass ", "\ntemplate", "public:"} {
		if bytes.Contains(src, []byte(sign)) {
			return true
		}
	}
	return bytes.HasPrefix(src, []byte("namespace ")) || bytes.HasPrefix(src, []byte("class "))
}

// rawCPPString reads R"label(…)label" from its first quote.
func (l *lexer) rawCPPString() bool {
	if l.peek(-1) != 'R' || isUpper(l.peek(-2)) && !tokenKind(l.peek(-2)).in("LU") || isLetter(l.peek(-3)) && isUpper(l.peek(-2)) {
		return false
	}
	const maxLabel = 16
	label, _, found := strings.Cut(l.src[l.pos+1:min(l.pos+2+maxLabel, len(l.src))], "(")
	if !found || strings.ContainsAny(label, " \\\n\"") {
		return false
	}
	l.quoted(&quote{close: ")" + label + `"`, raw: true, multiline: true}, l.pos+len(label)+2)
	return true
}

// cppDeclaration deals with a namespace, an alias or a label of access at i, and reports whether there is one.
func cppDeclaration(p *parser, i int) (last int, ok bool) {
	d := definition{start: i, head: i}
	for p.text(i) == "template" && p.afterAngles(i+1) > i+1 {
		i = p.afterAngles(i + 1)
	}
	if p.text(i) == "inline" || p.text(i) == "export" {
		i++
	}
	switch p.text(i) {
	case "public", "private", "protected", "signals", "Q_SIGNALS":
		colon := p.seek(i, ":")
		return colon, p.kind(colon) == ':' && colon <= i+2
	case "namespace":
		d.kind, d.name, d.nameEnd = Module, i+1, i+1
		for p.kind(d.nameEnd+1) == colons {
			d.nameEnd += 2
		}
		d.headEnd = p.seek(i, "{")
		d.last = p.lastOf(d.headEnd)
		if p.kind(d.headEnd) == '{' {
			if p.kind(d.name) == word {
				p.add(d)
			}
			p.eachMember(d.headEnd, cDeclaration)
		}
		return d.last, true
	case "using", "concept":
		d.kind, d.name, d.last = Type, i+1, p.statementEnd(i)
		if p.kind(i+2) == '=' {
			p.addValue(d)
		}
		return d.last, true
	}
	return 0, false
}

// cppOperator reads the name of a function that starts with the word operator at i.
func cppOperator(p *parser, i int) (cFunctionName, bool) {
	parameters := p.seek(p.next(i+1), "({")
	if p.kind(parameters) != '(' || p.kind(i+1).in(";)") {
		return cFunctionName{}, false
	}
	return cFunctionName{name: i, nameEnd: parameters - 1, parameters: parameters, likelihood: likelyFunction}, true
}
