package outline

import (
	"fmt"
	"slices"
	"strings"

	"adze/internal/base/textfile"
	"adze/internal/engine/structure"
	"adze/internal/tool"
)

// Symbols returns those of a file, or nil if it has none or cannot be read.
func Symbols(env *tool.Env, path string) []structure.Symbol {
	if !structure.MayKnow(path) {
		return nil
	}
	content, err := env.Workspace.ReadInput(path, structure.MaxSize)
	if err != nil {
		return nil
	}
	text, _ := textfile.Decode(content)
	if lang := structure.Detect(path, text); lang != nil {
		return lang.Symbols(textfile.SplitAtCR(text))
	}
	return nil
}

// Rest returns a note of at most so many bytes on the definitions after a line, or "" if there are none.
// It gives up detail before it gives up reach: first the constants and variables, then the signatures, then what is nested.
func Rest(symbols []structure.Symbol, line, bytes int) string {
	rest := slices.DeleteFunc(slices.Clone(symbols), func(s structure.Symbol) bool { return s.Line <= line })
	if len(rest) == 0 {
		return ""
	}
	if note, n := list(rest, true, bytes); n == len(rest) {
		return note
	}
	if kept := withoutData(rest); len(kept) > 0 {
		rest = kept
	}
	if note, n := list(rest, true, bytes); n == len(rest) {
		return note
	}
	for {
		note, n := list(rest, false, bytes)
		deepest := slices.MaxFunc(rest, func(a, b structure.Symbol) int { return a.Depth - b.Depth }).Depth
		outer := slices.DeleteFunc(slices.Clone(rest), func(s structure.Symbol) bool { return s.Depth == deepest })
		switch {
		case n == 0:
			return ""
		case n == len(rest):
			return note
		case len(outer) < n/10+1: // too little would be left
			return fmt.Sprintf("%s; and %d more", note, len(rest)-n)
		}
		rest = outer
	}
}

// list returns a note on the first symbols, and how many of them fit in it.
func list(symbols []structure.Symbol, signatures bool, bytes int) (note string, n int) {
	const lastWords = 20
	text := []byte("The rest of the file, by line: ")
	for i := range symbols {
		s, end := &symbols[i], len(text)
		label := s.Name
		if signatures {
			label = s.Signature
		} else if s.Depth == 0 {
			label = s.QualifiedName()
		}
		text = append(append(append(AppendLines(text, s), ' '), label...), "; "...)
		if len(text) > bytes-lastWords {
			text = text[:end]
			break
		}
		n++
	}
	return strings.TrimSuffix(string(text), "; "), n
}
