package find

import (
	"bytes"

	"adze/editor/internal/slab"
	"adze/editor/internal/text"
)

// Lines returns the first few runs of whole lines that differ from old only in
// white space at the ends of lines, and how many there are. A match takes in its
// last line's ending if old has one.
func Lines(body, old []byte, most int) (matches []Match, found int) {
	if len(bytes.TrimSpace(old)) == 0 {
		return nil, 0
	}
	bareBody, bareOld := trimLines(body), trimLines(old)
	height := bytes.Count(bareOld, []byte(text.LF)) - 1
	offset, counted := 0, 0
	for start := range offsets(bareBody, bareOld) {
		found++
		if found > most {
			continue
		}
		offset, counted = text.SkipLines(body, offset, bytes.Count(bareBody[counted:start], []byte(text.LF))), start
		m := Match{offset, text.SkipLines(body, offset, height)}
		if !text.Ended(old) {
			m.End = len(text.Chomp(body[:m.End]))
		}
		matches = append(matches, m)
	}
	return matches, found
}

// trimLines returns the lines of b trimmed, each between two newlines.
func trimLines(b []byte) []byte {
	trimmed := append(slab.Make(len(b)+2), '\n')
	for line := range bytes.Lines(b) {
		trimmed = append(append(trimmed, bytes.TrimSpace(line)...), '\n')
	}
	return trimmed
}
