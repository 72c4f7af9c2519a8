package patch

import (
	"bytes"
	"slices"

	"adze/editor/internal/text"
)

// A pass is one way to compare lines. None looks at their endings, and each accepts all that those before it do.
type pass int

const (
	exact pass = iota
	trailing
	trimmed
	folded
	passes
)

// key returns the part of a line that the pass compares.
func (p pass) key(line []byte) []byte {
	switch p {
	case exact:
		return text.Chomp(line)
	case trailing:
		return bytes.TrimRight(line, " \t\r\n")
	case trimmed:
		return bytes.TrimSpace(line)
	}
	line = bytes.TrimSpace(line)
	if !slices.ContainsFunc(line, func(c byte) bool { return c >= 0x80 }) {
		return line
	}
	key := make([]byte, 0, len(line))
	for i, r := range string(line) {
		if plain := text.Fold(r); plain != r {
			key = append(key, byte(plain))
		} else if r == '\uFFFD' { // bytes that are not UTF-8 stay distinct
			key = append(key, line[i])
		} else {
			key = append(key, string(r)...)
		}
	}
	return key
}

// strictest returns the first pass by which two lines are equal, or passes if there is none.
func strictest(a, b []byte) pass {
	if bytes.Equal(exact.key(a), exact.key(b)) {
		return exact
	}
	if !bytes.Equal(folded.key(a), folded.key(b)) {
		return passes
	}
	p := trailing
	for !bytes.Equal(p.key(a), p.key(b)) {
		p++
	}
	return p
}
