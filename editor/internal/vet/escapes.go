package vet

import (
	"bytes"
	"iter"

	"adze/editor/internal/text"
)

// escapedNewlines reports whether a document that replaces old is one line, in which \n stands for the ends of lines.
// Within quotes it is an ordinary escape, and before a small letter it may start a word, as in C:\new or \newpage.
func escapedNewlines(b, old []byte) bool {
	b = bytes.TrimRight(b, text.CRLF)
	if bytes.Contains(b, []byte(text.LF)) {
		return false
	}
	var escapes, clear, phrases, lineStart int
	for at := range unquotedEscapes(b) {
		next := at + len(`\n`)
		if next == len(b) || b[next] < 'a' || b[next] > 'z' || at > 0 && bytes.ContainsAny(b[at-1:at], ";)") {
			clear++
		}
		if escapes > 0 && isPhrase(b[lineStart:at]) {
			phrases++
		}
		escapes, lineStart = escapes+1, next
	}
	switch {
	case escapes < 2:
		return false
	case phrases > 0 && !bytes.HasPrefix(b, []byte(`\`)):
		return true
	case escapes == 2:
		return bytes.HasSuffix(b, []byte(`\n`))
	}
	return clear > 0 || bytes.Count(b, []byte(`\`)) == escapes && !hasDrive(b) && b[0] != '\\' && text.Count(old) > 2
}

// isPhrase reports whether what stands between two escapes is words, as a line is, and not a part of a path or a pattern.
func isPhrase(b []byte) bool {
	return bytes.Contains(b, []byte(" ")) && !bytes.Contains(b, []byte(`\`)) && isLetter(b[0]) && !bytes.ContainsAny(b[len(b)-1:], " /") && !endsInDrive(b)
}

func endsInDrive(b []byte) bool {
	n := len(b)
	return n >= 2 && b[n-1] == ':' && b[n-2] >= 'A' && b[n-2] <= 'Z' && (n == 2 || !isLetter(b[n-3]))
}

func hasDrive(b []byte) bool {
	before, _, _ := bytes.Cut(b, []byte(`\`))
	return endsInDrive(before)
}

// unquotedEscapes yields the offset of each \n outside quotes. A quote that is never closed is none.
func unquotedEscapes(b []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		var unclosed [256]bool // so that the rest is searched once for each kind
		for i := 0; i+1 < len(b); i++ {
			switch c := b[i]; {
			case c == '\\':
				if b[i+1] == 'n' && !yield(i) {
					return
				}
				i++
			case opensQuote(b, i) && !unclosed[c]:
				end := closingQuote(b, i)
				unclosed[c] = end < 0
				i = max(i, end)
			}
		}
	}
}

// opensQuote tells a quote from the marks in 5" and don't. At most one letter leads a single quote, as in b'x'.
func opensQuote(b []byte, i int) bool {
	letter := func(at int) bool { return at >= 0 && isLetter(b[at]) }
	switch b[i] {
	case '"':
		return i == 0 || b[i-1] < '0' || b[i-1] > '9' || b[i+1] != ' '
	case '\'':
		return !letter(i-1) || !letter(i-2) && b[i-1] != 'I'
	}
	return b[i] == '`'
}

func closingQuote(b []byte, open int) int {
	for i := open + 1; i < len(b); i++ {
		switch b[i] {
		case '\\':
			i++
		case b[open]:
			return i
		}
	}
	return -1
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }
