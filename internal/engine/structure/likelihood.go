package structure

import (
	"bytes"
	"path/filepath"
	"strings"
)

// A Likelihood is how much a line, seen alone, looks like a definition. It only says which files to lex first.
type Likelihood uint8

// The likelihoods.
const (
	Unlikely Likelihood = iota
	Possible
	Likely
)

// MayDefine judges whether a line defines a name, from what surrounds the name's first occurrence as a whole word.
func (lang *Language) MayDefine(line, name []byte) Likelihood {
	const longLine = 1000
	if (lang == &golang || lang == &clang) && bytes.HasPrefix(line, []byte("\t\t")) {
		return Unlikely
	}
	start := indexName(line[:min(len(line), longLine)], name)
	if start < 0 || lang == &markdown {
		return Unlikely
	}
	before, after := bytes.TrimSpace(line[:start]), bytes.TrimSpace(line[start+len(name):])
	indented := isSpace(line[0])
	next, previous := tokenKind(0), tokenKind(0)
	if len(after) > 0 {
		next = tokenKind(after[0])
	}
	if len(before) > 0 {
		previous = tokenKind(before[len(before)-1])
		if before[0] == '/' || before[0] == '*' && len(before) > 1 {
			return Unlikely // a comment
		}
	}
	wordStart := len(before)
	for wordStart > 0 && isLetter(before[wordStart-1]) {
		wordStart--
	}
	isC := lang == &clang || lang == &cpp
	switch string(before[wordStart:]) {
	case "func", "fn", "fun", "def", "function", "type", "typealias", "define", "interface", "trait", "protocol",
		"object", "record", "module", "mod", "namespace", "actor", "using":
		return Likely
	case "struct", "union", "enum", "class":
		if !isC || next == none || next.in("{:/") || bytes.HasSuffix(after, []byte("{")) && !bytes.ContainsAny(after, "()=") {
			return Likely
		}
		return Unlikely
	case "const", "let", "var", "val":
		if !indented {
			return Likely
		}
		return Possible
	case "return", "await", "new", "else", "if", "case", "yield", "throw", "in", "and", "or", "not", "defer", "go":
		return Unlikely
	}
	isCall := next.in("(<")
	switch {
	case lang == &golang && bytes.HasPrefix(before, []byte("func (")):
		if previous == ')' && isCall {
			return Likely
		}
	case isC && (previous == '}' || previous == ')' && next == '{' || bytes.HasPrefix(before, []byte("typedef "))):
		return Likely
	case isC && !indented && !bytes.ContainsAny(before, "=#") && (isCall || next.in("=[")):
		if isCall && bytes.HasSuffix(after, []byte(";")) {
			return Unlikely
		}
		return Likely
	case next.in("=:") && (bytes.Contains(after, []byte("=>")) || bytes.Contains(after, []byte("function"))):
		return Likely
	case bytes.ContainsAny(before, `=("`) || previous.in("!&|+") && !isC || previous == '>' && bytes.HasSuffix(before, []byte("->")):
	case next == '=' && !indented:
		return Likely
	case previous == '.':
		if bytes.HasPrefix(before, []byte("def ")) || bytes.Contains(before, []byte("fun ")) {
			return Likely
		}
	case isCall:
		return lang.mayDefineMethod(before, after)
	case lang == &golang && len(before) == 0 && (bytes.HasPrefix(after, []byte("struct")) || bytes.HasPrefix(after, []byte("interface"))):
		return Likely
	case next.in("=,;{:") || next == none || lang == &golang && len(before) == 0:
		return Possible
	}
	return Unlikely
}

// mayDefineMethod judges a name before parentheses that no keyword announces.
func (lang *Language) mayDefineMethod(before, after []byte) Likelihood {
	endsStatement := after[len(after)-1] == ';'
	switch lang {
	case &java, &csharp:
		if len(before) > 0 {
			return Likely
		}
	case &clang, &cpp, &javascript, &typescript, &tsx, &shell:
		if tokenKind(after[len(after)-1]).in("{}") && !bytes.Contains(after, []byte("=>")) || len(before) > 0 && !endsStatement {
			return Likely
		}
	default:
		return Unlikely
	}
	if endsStatement {
		return Unlikely
	}
	return Possible
}

// indexName returns where name first occurs in line as a whole word, or -1.
func indexName(line, name []byte) int {
	for from := 0; ; {
		i := bytes.Index(line[from:], name)
		if i < 0 {
			return -1
		}
		start, end := from+i, from+i+len(name)
		if (start == 0 || !isNameByte(line[start-1])) && (end == len(line) || !isNameByte(line[end])) {
			return start
		}
		from = end
	}
}

func isNameByte(c byte) bool { return isLetter(c) || isDigit(c) }

// IsName reports whether s is an identifier.
func IsName(s string) bool {
	for _, c := range []byte(s) {
		if !isNameByte(c) {
			return false
		}
	}
	return s != "" && !isDigit(s[0])
}

// IsSecondary reports whether a file is a test, is generated or is another project's, and so is seldom the one meant.
// It goes by the path, and by the start of src, which may be nil.
func IsSecondary(path string, src []byte) bool {
	const folders words = "test tests testing testdata __tests__ spec selftests fixtures mocks generated vendor third_party node_modules"
	folder, name := filepath.Split(filepath.ToSlash(path))
	for part := range strings.SplitSeq(folder, "/") {
		if folders.has(strings.ToLower(part)) {
			return true
		}
	}
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	for _, suffix := range []string{"_test", "-test", ".test", "_tests", "_spec", ".spec", "Test", "Tests", ".pb", "_pb2", ".min", "_gen", ".gen", ".generated", "_generated"} {
		if strings.HasSuffix(stem, suffix) {
			return true
		}
	}
	head := bytes.ToLower(src[:min(len(src), 500)])
	isGenerated := bytes.Contains(head, []byte("do not edit")) || bytes.Contains(head, []byte("@generated")) || bytes.Contains(head, []byte("auto-generated"))
	return isGenerated || strings.HasPrefix(stem, "test_") || stem == "conftest"
}
