package find

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// Reindent moves new, which was written to fit old, to the depth of matched, the
// file's lines that old stands for. It keeps its nesting, in the file's own units.
func Reindent(new, old, matched []byte) []byte {
	s := newShift(old, matched)
	lines := slices.Collect(bytes.Lines(new))
	first := slices.IndexFunc(lines, func(line []byte) bool { return !blank(line) })
	if first < 0 || !s.moves {
		return new
	}
	s.settleUnits(lines)
	lead := indentOf(lines[first])
	_, quoted := s.quoted[string(bytes.TrimRight(lines[first], spaces))]
	if _, known := s.depths[lead]; !quoted && lead != s.first.from && (!known || lead == s.first.to) {
		if lead == s.first.to { // new is at the file's depth already
			return new
		}
		// new has a depth of its own, and its first line goes where the match starts.
		s.first.from, s.depths = lead, map[string]string{}
	}
	var result []byte
	for _, line := range lines {
		if !blank(line) {
			result = append(result, s.indent(line)...)
			line = line[len(indentOf(line)):]
		}
		result = append(result, line...)
	}
	return result
}

const spaces = " \t\r\n"

func blank(line []byte) bool { return len(bytes.TrimSpace(line)) == 0 }

func indentOf(line []byte) string { return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))]) }

// A move is an indent as the caller wrote it, and as the file has it.
type move struct{ from, to string }

// A shift is what the matched lines show of how the caller's indents differ from the file's.
type shift struct {
	moves  bool
	first  move
	unit   move                // one level
	depths map[string]string   // the file's indent for each of the caller's
	quoted map[string][]string // the file's indents for each line of old, in order
}

func newShift(old, matched []byte) *shift {
	s := &shift{depths: map[string]string{}, quoted: map[string][]string{}}
	theirs := slices.Collect(bytes.Lines(matched))
	var last move
	for i, line := range slices.Collect(bytes.Lines(old)) {
		if blank(line) {
			continue
		}
		m := move{indentOf(line), indentOf(theirs[i])}
		if len(s.depths) == 0 {
			s.first, last = m, m
		}
		if _, known := s.depths[m.from]; !known {
			s.depths[m.from] = m.to
		}
		step := cmp.Or(between(last, m), between(m, last))
		if step.from != "" && (s.unit.from == "" || len(step.from) < len(s.unit.from)) {
			s.unit = step
		}
		key := string(bytes.TrimRight(line, spaces))
		s.quoted[key] = append(s.quoted[key], m.to)
		s.moves, last = s.moves || m.from != m.to, m
	}
	return s
}

// between returns what inner has beyond outer, if it is deeper for both the caller and the file.
func between(outer, inner move) move {
	from, deeperFrom := strings.CutPrefix(inner.from, outer.from)
	to, deeperTo := strings.CutPrefix(inner.to, outer.to)
	if !deeperFrom || !deeperTo || from == "" || to == "" {
		return move{}
	}
	return move{from, to}
}

// settleUnits finds a level's size where old has only one depth. It matters only where one side uses tabs and the other spaces.
func (s *shift) settleUnits(lines [][]byte) {
	if s.unit.from != "" {
		return
	}
	step, previous := "", indentOf(lines[0])
	for _, line := range lines {
		indent := indentOf(line)
		if !blank(line) {
			deeper, shallower := max(indent, previous), min(indent, previous)
			if d, ok := strings.CutPrefix(deeper, shallower); ok && len(d) > 0 && d != " " && (step == "" || len(d) < len(step)) {
				step = d
			}
			previous = indent
		}
	}
	switch from, to := s.first.from, s.first.to; {
	case strings.HasPrefix(step, " ") && strings.HasPrefix(to, "\t"):
		s.unit = move{step, "\t"}
	case strings.HasPrefix(step, "\t") && strings.HasPrefix(to, " ") && from != "" && len(to)%len(from) == 0:
		s.unit = move{"\t", to[:len(to)/len(from)]}
	case strings.HasPrefix(step, "\t") && strings.HasPrefix(to, " "):
		s.unit = move{"\t", to[:min(len(to), 4)]}
	}
}

// indent returns the file's indent for the next line of new.
func (s *shift) indent(line []byte) string {
	from, key := indentOf(line), string(bytes.TrimRight(line, spaces))
	if tos := s.quoted[key]; len(tos) > 0 && len(s.depths) > 0 {
		// A line that stays keeps its depth, even where old was quoted flat, and new lines after it follow it.
		s.quoted[key], s.depths[from] = tos[1:], tos[0]
	}
	for n := len(from); n >= 0; n-- {
		if to, ok := s.depths[from[:n]]; ok {
			return to + s.convert(from[n:])
		}
	}
	if deeper, ok := strings.CutPrefix(from, s.first.from); ok {
		return s.first.to + s.convert(deeper)
	}
	if shallower, ok := strings.CutPrefix(s.first.from, from); ok {
		return s.first.to[:max(0, len(s.first.to)-len(s.convert(shallower)))]
	}
	return from
}

func (s *shift) convert(indent string) string {
	if s.unit.from == "" {
		return indent
	}
	return strings.ReplaceAll(indent, s.unit.from, s.unit.to)
}
