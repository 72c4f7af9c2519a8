// Package structure finds the definitions, comments and strings of source code.
//
// It builds no syntax tree. One lexer, driven by a table for each language, splits a file into tokens and pairs
// its brackets. A few rules for each language then pick the definitions out of the tokens. Both steps take
// linear time on any input, and code that does not compile still gives what can be told from it.
package structure

import (
	"bytes"
	"path/filepath"
	"strings"
	"sync"
)

// MaxSize is the size in bytes of the largest file that has a structure.
const MaxSize = 32 << 20

// A Language is the table that drives the lexer, and the rules for definitions.
type Language struct {
	Name string

	extensions   string
	fileNames    string
	interpreters words // as named on a #! line

	keywords       string
	wordBytes      string // what names may hold besides letters, digits and _
	lineComment    string
	blockComments  bool // /* */
	nestedComments bool
	quotes         []quote // tried in order

	// scan reads what the table cannot describe. It is tried first at each byte of scanAt, and reports whether it read anything.
	scan   func(*lexer) bool
	scanAt string
	// preamble reads what precedes the code of a file.
	preamble func(*lexer)

	// continues reports whether the statement goes on at a token that starts a line. If nil, only a semicolon ends one.
	continues func(p *parser, i int) bool
	define    func(*parser)
	// check finds faults of syntax in a file whose brackets and quotes are sound.
	check func(*parser) *SyntaxError

	prepare    sync.Once
	classes    [256]byteClass
	keywordSet map[string]bool
}

func languages() []*Language {
	return []*Language{
		&golang, &python, &javascript, &typescript, &tsx, &rust, &clang, &cpp,
		&java, &csharp, &kotlin, &swift, &ruby, &php, &shell, &markdown,
	}
}

// byName is built at its first use. Its keys are file names, and extensions with their dot.
var byName struct {
	sync.Once
	languages map[string]*Language
}

// ByName returns the language that a file's name implies, or nil.
func ByName(path string) *Language {
	byName.Do(func() {
		byName.languages = make(map[string]*Language)
		for _, lang := range languages() {
			for extension := range strings.FieldsSeq(lang.extensions) {
				byName.languages["."+extension] = lang
			}
			for name := range strings.FieldsSeq(lang.fileNames) {
				byName.languages[name] = lang
			}
		}
	})
	if lang := byName.languages[strings.ToLower(filepath.Ext(path))]; lang != nil {
		return lang
	}
	return byName.languages[filepath.Base(path)]
}

// MayKnow reports whether Detect could find a language for a file of this name.
func MayKnow(path string) bool {
	return filepath.Ext(path) == "" || ByName(path) != nil
}

// Detect returns the language of a file, or nil if it is in none that is known or is larger than MaxSize.
func Detect(path string, src []byte) *Language {
	if len(src) > MaxSize {
		return nil
	}
	lang := ByName(path)
	switch extension := filepath.Ext(path); {
	case lang == nil && extension == "":
		return byInterpreter(src)
	case extension == ".h" && looksLikeCPP(src):
		return &cpp
	}
	return lang
}

func byInterpreter(src []byte) *Language {
	line, _, _ := bytes.Cut(src[:min(len(src), shebangBytes)], []byte("\n"))
	command, ok := strings.CutPrefix(string(line), "#!")
	if !ok {
		return nil
	}
	for field := range strings.FieldsSeq(command) {
		program := strings.TrimRight(filepath.Base(field), "0123456789.")
		for _, lang := range languages() {
			if lang.interpreters.has(program) {
				return lang
			}
		}
	}
	return nil
}

// buildTables runs at a language's first use, so that start-up pays nothing.
func (lang *Language) buildTables() {
	set := func(members string, class byteClass) {
		for _, c := range []byte(members) {
			lang.classes[c] = class
		}
	}
	for c := 0x80; c < len(lang.classes); c++ {
		lang.classes[c] = letter
	}
	set(letters+lang.wordBytes, letter)
	set(digits, digit)
	set(" \t\r\f\v", blank)
	set("\n", newline)
	set("([{", opener)
	set(")]}", closer)
	for _, q := range lang.quotes {
		set(q.open[:1], literalStart)
	}
	if lang.lineComment != "" {
		set(lang.lineComment[:1], literalStart)
	}
	for _, c := range []byte(lang.scanAt) {
		lang.classes[c] |= scanned
	}
	lang.keywordSet = make(map[string]bool)
	for keyword := range strings.FieldsSeq(lang.keywords) {
		lang.keywordSet[keyword] = true
	}
}

// words is a set written as its members with spaces between them. Unlike a map, it needs no building.
type words string

func (w words) has(word string) bool {
	for rest := string(w); word != "" && rest != ""; {
		i := strings.Index(rest, word)
		if i < 0 {
			break
		}
		start := len(w) - len(rest) + i
		end := start + len(word)
		if (start == 0 || w[start-1] == ' ') && (end == len(w) || w[end] == ' ') {
			return true
		}
		rest = rest[i+1:]
	}
	return false
}
