package structure

import (
	"slices"
	"strings"
)

// A Kind is what a symbol defines.
type Kind string

// The kinds of symbol.
const (
	Function Kind = "function"
	Method   Kind = "method"
	Type     Kind = "type"
	Constant Kind = "constant"
	Variable Kind = "variable"
	Macro    Kind = "macro"
	Module   Kind = "module"
	Heading  Kind = "heading"
)

// A Symbol is a definition. Lines count from 1.
type Symbol struct {
	Name      string `json:"name"`
	Kind      Kind   `json:"kind"`
	Parent    string `json:"parent,omitempty"` // what encloses it, or the type that a method is declared for
	Signature string `json:"signature"`        // on one line
	Line      int    `json:"line"`             // of the name
	StartLine int    `json:"start_line"`       // of its comment or decorators
	EndLine   int    `json:"end_line"`

	Depth              int  `json:"-"` // how many symbols enclose it
	NameStart, NameEnd int  `json:"-"` // offsets in the source
	Extension          bool `json:"-"` // it adds to a type that is defined elsewhere, as Rust's impl does
}

// QualifiedName returns Parent.Name, or the name alone if there is no parent or it is a heading.
func (s Symbol) QualifiedName() string {
	if s.Parent == "" || s.Kind == Heading {
		return s.Name
	}
	return s.Parent + "." + s.Name
}

// IsCallable reports whether the symbol is a function or a method.
func (s Symbol) IsCallable() bool { return s.Kind == Function || s.Kind == Method }

// Encloses reports whether a later symbol lies within s.
func (s Symbol) Encloses(later *Symbol) bool {
	if later.NameEnd == 0 { // it has been through JSON, which leaves only the lines
		return later.EndLine <= s.EndLine && (later.Line > s.Line || later.Parent == s.Name)
	}
	return later.Depth > s.Depth && later.EndLine <= s.EndLine
}

// IsData reports whether the symbol is a constant or a variable.
func (s Symbol) IsData() bool { return s.Kind == Constant || s.Kind == Variable }

// Symbols returns the definitions in src in their order, each before those that it encloses.
func (lang *Language) Symbols(src []byte) []Symbol {
	l := lex(lang, src, false)
	defer l.release()
	p := newParser(l)
	lang.define(p)
	symbols := mergeMacros(p.symbols, l.found)
	detach(symbols)
	return symbols
}

// mergeMacros sorts in the symbols that the lexer found, which are no part of the code around them.
func mergeMacros(symbols, macros []Symbol) []Symbol {
	if len(symbols) == 0 {
		return macros
	}
	if len(macros) == 0 {
		return symbols
	}
	merged := make([]Symbol, 0, len(symbols)+len(macros))
	var around []Symbol
	for _, macro := range macros {
		for len(symbols) > 0 && symbols[0].StartLine <= macro.Line {
			around = append(around[:min(symbols[0].Depth, len(around))], symbols[0])
			merged, symbols = append(merged, symbols[0]), symbols[1:]
		}
		for len(around) > 0 && around[len(around)-1].EndLine < macro.Line {
			around = around[:len(around)-1]
		}
		macro.Depth = len(around)
		merged = append(merged, macro)
	}
	return slices.Concat(merged, symbols)
}

// detach copies the symbols' strings out of the source, into one allocation.
func detach(symbols []Symbol) {
	size := 0
	for i := range symbols {
		size += len(symbols[i].Name) + len(symbols[i].Parent) + len(symbols[i].Signature)
	}
	var all strings.Builder
	all.Grow(size)
	clone := func(s string) string {
		all.WriteString(s)
		return all.String()[all.Len()-len(s):]
	}
	for i := range symbols {
		s := &symbols[i]
		s.Name, s.Parent, s.Signature = clone(s.Name), clone(s.Parent), clone(s.Signature)
	}
}
