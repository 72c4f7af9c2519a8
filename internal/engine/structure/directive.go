package structure

import "strings"

// A conditional is an #if that is not yet ended.
type conditional struct {
	line      int32
	depth     int  // how many brackets were open at its start
	wasHidden bool // it lies in code that is left out
	settled   bool // one of its branches left the brackets unbalanced, so the later ones are left out
}

// directive reads a line of the preprocessor, whose tokens are no part of the code around it.
//
// All branches of a conditional are read as code, with two exceptions: #if 0, and those after a branch that opens or
// closes a bracket, which would do so a second time.
func (l *lexer) directive() {
	hash := token{start: int32(l.pos), line: l.line, first: true}
	nameStart := l.skip(l.pos+1, " \t")
	nameEnd := l.wordEnd(nameStart)
	name, argument := l.src[nameStart:nameEnd], l.skip(nameEnd, " \t")
	l.mark(Keyword, l.pos, nameEnd)
	l.pos = argument

	hidden := l.hidden
	l.hidden, l.newLine = true, false
	switch {
	case name == "include" && l.at("<"):
		line := l.src[l.pos:l.lineEnd()]
		l.emitLines(text, l.pos+strings.IndexByte(line, '>')+1)
	case name == "region" || name == "endregion":
		l.comment(l.lineEnd())
	}
	if l.nesting < maxNesting {
		l.nesting++
		l.code('\n')
		l.nesting--
	}
	l.hidden = hidden

	switch name {
	case "define":
		l.addMacro(hash, argument)
	case "if", "ifdef", "ifndef":
		l.conditionals = append(l.conditionals, conditional{line: hash.line, depth: len(l.open), wasHidden: hidden})
		l.hidden = hidden || l.src[argument:l.wordEnd(argument)] == "0"
	case "else", "elif", "elseif", "elifdef", "elifndef", "endif":
		l.endBranch(name == "endif")
	}
}

func (l *lexer) endBranch(last bool) {
	n := len(l.conditionals) - 1
	if n < 0 {
		l.fail(l.line, "no #if is open")
		return
	}
	c := &l.conditionals[n]
	c.settled = c.settled || len(l.open) != c.depth
	l.hidden = c.wasHidden || c.settled && !last
	if last {
		l.conditionals = l.conditionals[:n]
	}
}

// addMacro records the #define that has just been read.
func (l *lexer) addMacro(hash token, name int) {
	nameEnd := l.wordEnd(name)
	if nameEnd == name || l.hidden || l.classify {
		return
	}
	const shortMacro = 100
	signature := l.src[hash.start:l.pos]
	if slash := strings.IndexByte(signature, '/'); slash >= 0 && tokenKind(l.byteAt(int(hash.start)+slash+1)).in("/*") && !strings.Contains(signature[:slash], `"`) {
		signature = signature[:slash]
	}
	if l.line > hash.line || len(signature) > shortMacro {
		size := nameEnd - int(hash.start)
		if l.byteAt(nameEnd) == '(' {
			size = max(size, strings.IndexByte(signature, ')')+1)
		}
		signature = strings.ReplaceAll(signature[:size], "\\", "")
	}
	l.found = append(l.found, Symbol{
		Name: l.src[name:nameEnd], Kind: Macro, Signature: oneLine(strings.TrimSpace(signature)),
		Line: int(hash.line), StartLine: l.commentStart(hash), EndLine: int(l.line), NameStart: name, NameEnd: nameEnd,
	})
}
