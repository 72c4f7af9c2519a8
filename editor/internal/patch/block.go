package patch

import (
	"bytes"
	"slices"
	"unicode"
)

// This file knows, by indents alone, where the block that an anchor starts comes to its end.

const maxBlockScan = 1000 // lines, which keeps many chunks in one big block linear

// checkBlock looks at a chunk that fits past the end of its anchor's block. The anchor may be a mere landmark, so
// that is only noted, unless the chunk lies in another function or section and has no context to show that it is meant.
func (l *locator) checkBlock(fit *Fit, from int) *Miss {
	h := &fit.hunk
	if h.Anchors == nil || h.AtEnd || fit.Line <= from {
		return nil
	}
	head, next := l.line(l.anchorLine), l.nextCode(l.anchorLine+1)
	section := isSection(head)
	if !section && depth(next) <= depth(head) && !bytes.HasPrefix(bytes.TrimSpace(next), []byte("{")) {
		return nil
	}
	hasContext := slices.ContainsFunc(h.Lines, func(l Line) bool { return l.Sign == ' ' && !blank(l.Text) })
	first := l.nextCode(fit.Line)
	nested := depth(first) > depth(head) || section && !isSection(first)
	for i := fit.Line - 1; i >= max(from, fit.Line-maxBlockScan); i-- {
		line := l.line(i)
		if depth(line) > depth(head) || !showsDepth(line) || isBracket(line) || section && !isSection(line) {
			continue
		}
		fit.Beyond = true
		if hasContext || !nested {
			break
		}
		if section || declaresAlike(head, line) {
			return miss(OtherBlock, fit.Line)
		}
	}
	return nil
}

// nextCode returns the first line from line from on that shows its depth, or nil.
func (l *locator) nextCode(from int) []byte {
	for i := from; i < min(l.lineCount(), from+maxBlockScan); i++ {
		if line := l.line(i); showsDepth(line) {
			return line
		}
	}
	return nil
}

// isSection reports whether a line is the header of a section, as in INI and TOML.
func isSection(line []byte) bool {
	return bytes.HasPrefix(line, []byte("[")) && bytes.HasSuffix(bytes.TrimSpace(line), []byte("]"))
}

// isBracket reports whether a line, which is not blank, starts with a bracket that belongs to a line above it.
func isBracket(line []byte) bool { return bytes.ContainsAny(bytes.TrimSpace(line)[:1], "{}])") }

// declaresAlike reports whether two lines start with one word, such as def or func, that starts no statement.
func declaresAlike(a, b []byte) bool {
	word := firstWord(a)
	return word != "" && word == firstWord(b) && !slices.Contains([]string{"if", "elif", "else", "for", "while", "with", "try", "switch", "case"}, word)
}

func firstWord(line []byte) string {
	line = bytes.TrimSpace(line)
	return string(line[:len(line)-len(bytes.TrimLeftFunc(line, unicode.IsLetter))])
}

// leavesBlock reports whether a line from from up to to is no deeper than the line head.
func (l *locator) leavesBlock(head, from, to int) bool {
	headDepth := depth(l.line(head))
	for i := from; i < to; i++ {
		if line := l.line(i); !blank(line) && depth(line) <= headDepth {
			return true
		}
	}
	return false
}
