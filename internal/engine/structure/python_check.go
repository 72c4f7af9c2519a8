package structure

import "fmt"

// A pythonBlock is a level of indentation.
type pythonBlock struct {
	indent  uint16
	keyword string // the first word of its latest statement
}

// checkPython finds faults of indentation, clauses out of place, and operands or operators that are missing.
func checkPython(p *parser) *SyntaxError {
	blocks := []pythonBlock{{}}
	opensBlock := false
	for i := 0; i < len(p.tokens); {
		end := i
		for end == i || end < len(p.tokens) && !p.first(end) {
			end = p.next(end)
		}
		indent := p.tokens[i].column
		if p.byteAt(int(p.tokens[i].start)-int(indent)) == '\f' {
			indent--
		}
		switch deeper := indent > blocks[len(blocks)-1].indent; {
		case deeper && !opensBlock:
			return p.faultAt(i, "unexpected indentation")
		case !deeper && opensBlock:
			return p.faultAt(i, "an indented block is expected")
		case deeper:
			blocks = append(blocks, pythonBlock{indent: indent})
		}
		for ; indent < blocks[len(blocks)-1].indent; blocks = blocks[:len(blocks)-1] {
			if reason := pythonOrder(blocks[len(blocks)-1].keyword, ""); reason != "" {
				return p.faultAt(i, reason)
			}
		}
		block := &blocks[len(blocks)-1]
		if indent != block.indent {
			return p.faultAt(i, "the indentation matches no outer block")
		}
		keyword := p.text(i)
		if keyword == "async" {
			keyword = p.text(i + 1)
		}
		if reason := pythonOrder(block.keyword, keyword); reason != "" {
			return p.faultAt(i, reason)
		}
		if err := checkPythonStatement(p, i, end, keyword); err != nil {
			return err
		}
		block.keyword, opensBlock, i = keyword, p.kind(end-1) == ':', end
	}
	last := len(p.tokens) - 1
	if opensBlock {
		return p.faultAt(last, "an indented block is expected")
	}
	for _, block := range blocks {
		if reason := pythonOrder(block.keyword, ""); reason != "" {
			return p.faultAt(last, reason)
		}
	}
	return nil
}

// pythonOrder says why a statement cannot follow another in a block, given their first words. It returns "" if it can.
func pythonOrder(previous, keyword string) string {
	var mayFollow words
	switch keyword {
	case "elif":
		mayFollow = "if elif"
	case "else":
		mayFollow = "if elif for while except"
	case "except":
		mayFollow = "try except"
	case "finally":
		mayFollow = "try except else"
	}
	switch {
	case mayFollow != "" && !mayFollow.has(previous):
		return fmt.Sprintf("`%s` continues no statement", keyword)
	case previous == "try" && mayFollow == "":
		return "`except` or `finally` is expected"
	case previous == "@" && !words("@ def class").has(keyword):
		return "a definition is expected after the decorator"
	}
	return ""
}

func checkPythonStatement(p *parser, start, end int, keyword string) *SyntaxError {
	const compound words = "if elif else for while try except finally with def class"
	const operands words = "None True False"
	isSoft := words("match case type print exec").has(keyword)
	switch last := p.kind(end - 1); {
	case compound.has(keyword) && p.kind(p.seek(start, ":")) != ':':
		return p.faultAt(end-1, "`:` is expected")
	case last == ':' && !compound.has(keyword) && !isSoft:
		return p.faultAt(end-1, "`:` starts no block here")
	case last == operator || last.in("=+-/%&|^<>~@"):
		return p.faultAt(end-1, "the statement is not finished")
	}
	isOperand := func(i int) bool {
		return p.kind(i) == number || p.kind(i) == word && (!p.lang.keywordSet[p.text(i)] || operands.has(p.text(i)))
	}
	for i := start + 1; i < end; i++ {
		previous := p.kind(i - 1)
		followsOperand := isOperand(i-1) || previous.closes() || previous == text
		switch {
		case isSoft && i == start+1, previous == number && p.touches(i):
		case isOperand(i) && followsOperand, p.kind(i) == text && isOperand(i-1):
			return p.faultAt(i, "an operator or a comma is missing")
		case p.kind(i) == ',' && previous.in(",([{="), p.kind(i).in(")]") && previous.in("=+-%&|<>"):
			return p.faultAt(i, "a value is missing")
		case p.kind(i) == word && !previous.in(":;") && words("def class return try while pass raise del assert elif except").has(p.text(i)) && p.text(i-1) != "async":
			return p.faultAt(i, fmt.Sprintf("`%s` must start a statement", p.text(i)))
		}
	}
	return nil
}
