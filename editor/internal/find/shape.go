package find

import (
	"bytes"
	"slices"
)

// These tell a line's part in the nesting of code, in no language in particular. The line is not blank.

// opensBlock reports whether a line of code is one that deeper lines follow. A label or a comment that ends in a colon is not.
func opensBlock(line []byte) bool {
	line = bytes.TrimSpace(line)
	if bytes.HasSuffix(line, []byte(":")) {
		return startsWithKeyword(line, "if", "elif", "else", "for", "while", "with", "try", "except", "finally", "def", "class", "async") || !bytes.Contains(line, []byte(" "))
	}
	return bytes.ContainsAny(line[len(line)-1:], "{[(")
}

// continuesBlock reports whether code stands at the depth of its block's first line, or at the margin.
func continuesBlock(code []byte) bool {
	if startsWithKeyword(code, "end", "fi", "done", "esac") {
		return !bytes.HasPrefix(code[len(firstWord(code)):], []byte(":")) && !isStatement(code)
	}
	return isCloser(code) || bytes.HasPrefix(code, []byte("</")) ||
		startsWithKeyword(code, "else", "elif", "except", "finally", "case", "default", "#if", "#ifdef", "#ifndef", "#else", "#endif")
}

// endsBlock reports whether code is the last at its depth: it jumps away, or it ends a statement that began further out.
func endsBlock(code []byte) bool {
	return startsWithKeyword(code, "return", "raise", "throw", "pass", "break", "continue") || openBrackets(code) < 0 && !isCloser(code)
}

// isStatement reports whether code is a call, an assignment or the like, and opens no block.
func isStatement(code []byte) bool {
	if bytes.HasSuffix(code, []byte("{")) || bytes.HasSuffix(code, []byte(":")) {
		return false
	}
	if startsWithKeyword(code, "return", "raise", "throw", "yield", "await", "assert", "del", "pass", "break", "continue", "const", "let", "var") {
		return true
	}
	name := firstWord(code)
	rest := code[len(name):]
	return !bytes.ContainsAny(code[:1], "@<[(") && (bytes.HasPrefix(rest, []byte("(")) || assigns(rest))
}

// assigns reports whether what follows a name makes it the target of an assignment.
func assigns(rest []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(rest, " \t+-*/|&:"), []byte("="))
}

func isCloser(code []byte) bool { return bytes.ContainsAny(code[:1], "}])") }

func isItem(code []byte) bool { return bytes.HasPrefix(code, []byte("- ")) }

// openBrackets returns how many more brackets a line opens than it closes.
func openBrackets(line []byte) (n int) {
	for _, c := range line {
		switch c {
		case '(', '[', '{':
			n++
		case ')', ']', '}':
			n--
		}
	}
	return n
}

// longQuotes counts the quotes between which a string may run over several lines.
func longQuotes(line []byte) int {
	return bytes.Count(line, []byte(`"""`)) + bytes.Count(line, []byte("'''")) + bytes.Count(line, []byte("`"))
}

func firstWord(code []byte) []byte {
	if end := bytes.IndexAny(code, " \t:(=;"); end >= 0 {
		return code[:end]
	}
	return code
}

// startsWithKeyword reports whether code starts with one of words, other than as the name of a variable.
func startsWithKeyword(code []byte, words ...string) bool {
	word := firstWord(code)
	return slices.Contains(words, string(word)) && !assigns(code[len(word):])
}
