package find

import (
	"bytes"
	"slices"
	"strings"

	"adze/editor/internal/text"
)

func blank(line []byte) bool { return len(bytes.TrimSpace(line)) == 0 }

func indentOf(line []byte) string { return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))]) }

// indents returns the indent of each line that is not blank.
func indents(lines [][]byte) (all []string) {
	for _, line := range lines {
		if !blank(line) {
			all = append(all, indentOf(line))
		}
	}
	return all
}

// A Shift takes lines from the depth at which a caller wrote them to the file's.
// The zero Shift leaves them as they are.
type Shift struct {
	level, fileLevel string // one level of indent, where one side has tabs and the other spaces
	drop, add        string // at the start of each line
}

// NewShift returns the one shift that turns the indents of quoted into those of actual, the file's
// lines that they stand for. If there is none, their nesting differs. written is the caller's new text.
func NewShift(quoted, actual, written [][]byte) (Shift, bool) {
	from, to, fresh := indents(quoted), indents(actual), indents(written)
	if slices.Equal(from, to) {
		return Shift{}, true
	}
	if len(from) != len(to) {
		return Shift{}, false
	}
	for _, s := range conversions(from, to, fresh) {
		first := s.convert(from[0])
		if add, deeper := strings.CutSuffix(to[0], first); deeper {
			s.add = add
		} else {
			s.drop = strings.TrimSuffix(first, to[0])
		}
		if slices.EqualFunc(from, to, s.turns) {
			return s, true
		}
	}
	return Shift{}, false
}

// conversions returns the ways to turn the caller's kind of indent into the file's, the likeliest first.
func conversions(from, to, fresh []string) (all []Shift) {
	uses := func(indents []string, start string) bool {
		return slices.ContainsFunc(indents, func(indent string) bool { return strings.HasPrefix(indent, start) })
	}
	switch callers := slices.Concat(from, fresh); {
	case uses(to, "\t") && uses(callers, "  "):
		for _, width := range [...]int{smallestStep(fresh), tabWidth(to[0], from[0]), 4, 2, 8, 3} {
			if width > 1 {
				all = append(all, Shift{level: strings.Repeat(" ", width), fileLevel: "\t"})
			}
		}
	case uses(to, " ") && uses(callers, "\t"):
		for _, width := range [...]int{min(tabWidth(from[0], to[0]), 4), 4, 2, 8, 3} {
			if width > 1 {
				all = append(all, Shift{level: "\t", fileLevel: strings.Repeat(" ", width)})
			}
		}
	}
	return append(all, Shift{})
}

// tabWidth returns the width at which an indent of tabs is as deep as one of spaces, or 0.
func tabWidth(tabs, spaces string) int {
	if tabs == "" || len(spaces)%len(tabs) != 0 {
		return 0
	}
	return len(spaces) / len(tabs)
}

// smallestStep returns the least change of depth from one line to the next, or 0. A step of one is alignment.
func smallestStep(indents []string) (least int) {
	for i := 1; i < len(indents); i++ {
		a, b := len(indents[i-1]), len(indents[i])
		if step := max(a-b, b-a); step > 1 && (least == 0 || step < least) {
			least = step
		}
	}
	return least
}

func (s Shift) convert(indent string) string {
	if s.level == "" {
		return indent
	}
	return strings.ReplaceAll(indent, s.level, s.fileLevel)
}

func (s Shift) indent(from string) (string, bool) {
	rest, ok := strings.CutPrefix(s.convert(from), s.drop)
	return s.add + rest, ok
}

func (s Shift) turns(from, to string) bool {
	got, ok := s.indent(from)
	return ok && got == to
}

// OneSpaceDeeper reports whether all that the shift does is to add one space.
func (s Shift) OneSpaceDeeper() bool { return s == Shift{add: " "} }

// Apply shifts a line. It fails for one that would end up left of the margin.
func (s Shift) Apply(line []byte) ([]byte, bool) {
	if s == (Shift{}) || blank(line) {
		return line, true
	}
	from := indentOf(line)
	to, ok := s.indent(from)
	return append([]byte(to), line[len(from):]...), ok
}

func (s Shift) applyAll(lines [][]byte) (result []byte, ok bool) {
	for _, line := range lines {
		shifted, ok := s.Apply(line)
		if !ok {
			return nil, false
		}
		result = append(result, shifted...)
	}
	return result, true
}

func split(b []byte) [][]byte { return slices.Collect(bytes.Lines(b)) }

// Reindent moves new, which was written to fit old, to the depth of matched, the
// file's lines that old stands for. It fails unless all of them shift alike.
func Reindent(new, old, matched []byte) ([]byte, bool) {
	quoted, actual, written := split(old), split(matched), split(new)
	s, ok := NewShift(quoted, actual, written)
	if !ok {
		return nil, false
	}
	from, to, fresh := indents(quoted), indents(actual), indents(written)
	if len(fresh) > 0 && fresh[0] == to[0] && fresh[0] != from[0] && !bytes.Contains(old, written[0]) {
		return new, true // it was written at the file's depth
	}
	return s.applyAll(written)
}

// SkippedIndent returns the white space between the start of a line and offset, or "" if anything else stands there.
func SkippedIndent(body []byte, offset int) string {
	const deepest = 256 // keeps many matches in one run of spaces linear
	start := offset
	for start > 0 && offset-start < deepest && (body[start-1] == ' ' || body[start-1] == '\t') {
		start--
	}
	if start > 0 && body[start-1] != '\n' {
		return ""
	}
	return string(body[start:offset])
}

// AfterIndent returns the new text for an exact match that starts after skipped, a part of
// its line's indent. The first new line gains that part, and the later ones do not. They are
// shifted too if they were plainly written at the first one's depth, and left if they were
// written at the file's. It fails where they look too shallow and the text does not say.
func AfterIndent(skipped string, old, new []byte) ([]byte, bool) {
	first, rest, _ := bytes.Cut(new, []byte(text.LF))
	_, oldRest, _ := bytes.Cut(old, []byte(text.LF))
	if skipped == "" || blank(rest) || blank(first) || blank(old) || !blank(oldRest) { // later old lines show the file's depth
		return new, true
	}
	later := split(rest)
	at := slices.IndexFunc(later, func(line []byte) bool { return !blank(line) })
	own, next := indentOf(first), indentOf(later[at])
	full := skipped + own
	tooShallow := len(next) < len(full)
	if opensBlock(first) && !continuesBlock(later[at]) {
		tooShallow = len(next) <= len(full)
	}
	switch {
	case !tooShallow:
		return new, true
	case indentOf(old) == "":
		// Quoted from its first word, the old text says nothing of depth, and a later line may really step out.
		stepsOut := at > 0 || continuesBlock(later[at]) || next != ""
		return new, stepsOut && (!opensBlock(first) || continuesBlock(later[at]))
	case slices.ContainsFunc(indents(later), func(indent string) bool { return !strings.HasPrefix(indent, indentOf(old)) }):
		return nil, false
	case next == own || opensBlock(first) && len(next) > len(own):
		shifted, _ := Shift{add: skipped}.applyAll(later)
		return slices.Concat(first, []byte(text.LF), shifted), at == 0 || opensBlock(first)
	}
	return nil, false
}

// opensBlock reports whether a line of code is one that deeper lines follow. A label or a comment that ends in a colon is not.
func opensBlock(line []byte) bool {
	line = bytes.TrimSpace(line)
	if bytes.HasSuffix(line, []byte(":")) {
		return startsWithWord(line, "if", "elif", "else", "for", "while", "with", "try", "except", "finally", "def", "class", "async") || !bytes.Contains(line, []byte(" "))
	}
	return bytes.ContainsAny(line[len(line)-1:], "{[(")
}

// continuesBlock reports whether a line is one that stands at the depth of its block's first line, or at the margin.
func continuesBlock(line []byte) bool {
	line = bytes.TrimSpace(line)
	return bytes.ContainsAny(line[:1], "}])") || bytes.HasPrefix(line, []byte("</")) || bytes.HasPrefix(line, []byte("- ")) ||
		startsWithWord(line, "else", "elif", "except", "finally", "case", "default", "end", "fi", "done", "esac", "#if", "#ifdef", "#ifndef", "#else", "#endif")
}

func startsWithWord(line []byte, words ...string) bool {
	end := bytes.IndexAny(line, " \t:(")
	if end < 0 {
		end = len(line)
	}
	return slices.Contains(words, string(line[:end]))
}
