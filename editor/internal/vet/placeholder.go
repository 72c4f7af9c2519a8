package vet

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
)

// A doubt is how much a line that may be a placeholder also looks like an honest remark.
type doubt int

const (
	none     doubt = iota
	some           // as "// unchanged" does
	much           // as a bare ellipsis does
	innocent       // it is no placeholder
)

// dispelled returns the doubt that is overcome when a text of so many lines gives way to another.
func dispelled(oldLines, newLines int) doubt {
	switch {
	case oldLines >= 6 && 2*newLines < oldLines:
		return much
	case oldLines-newLines >= 3:
		return some
	}
	return none
}

const (
	maxPlaceholder = 120 // bytes
	ellipsis       = "..."
)

// placeholder returns the words of a line that may be a remark such as "// ... rest of the code unchanged ...".
func placeholder(line []byte) (string, doubt) {
	words, least := remark(line)
	switch {
	case least == innocent, strings.HasPrefix(words, "//"), strings.HasPrefix(words, "#"): // a comment within a comment is a part of an example
		return "", innocent
	case words == ellipsis:
		return words, much
	}
	return words, max(least, judge(words))
}

// A mark is a way to set a remark off from code.
type mark struct {
	open, close string
	least       doubt // some for those that also lead the lines of examples and of strings
}

var marks = [...]mark{
	{"{/*", "*/}", none}, {"/*", "*/", none}, {"<!--", "-->", none}, {"(*", "*)", none}, {"//", "", none}, {"#", "", none}, {"--", "", none}, {";", "", none}, {"%", "", none},
	{`"""`, `"""`, none}, {"'''", "'''", none}, {"REM ", "", none}, {"rem ", "", none}, {":: ", "", none}, {"' ", "", none}, {"! ", "", none},
	{"* ", "", some}, {`"""`, "", some},
}

// remark returns what a line says if it is all a comment, stands in brackets or starts with an ellipsis,
// or else what a comment at its end says that starts with one. With it comes the least doubt that such a line leaves.
func remark(line []byte) (string, doubt) {
	if len(line) > maxPlaceholder || !bytes.ContainsAny(line[:1], `/#<{-;%([.*'"Rr:!`) && !bytes.Contains(line, []byte(ellipsis)) && !bytes.Contains(line, []byte("…")) {
		return "", innocent
	}
	s := strings.ReplaceAll(string(line), "…", ellipsis)
	if words, least := comment(s); least != innocent {
		return words, least
	}
	words, spaces := strings.Trim(s, " ()[]<>"), strings.Count(s, " ")
	bracketed := slices.Contains([]string{"()", "[]", "<>"}, s[:1]+s[len(s)-1:]) && !strings.ContainsAny(words, ",=<>")
	switch {
	case s == ellipsis, strings.HasPrefix(s, "... "), bracketed && spaces > 1, spaces > 0 && strings.HasPrefix(s, ellipsis) && strings.HasSuffix(s, ellipsis):
		return words, none
	case bracketed && spaces > 0:
		return words, some
	}
	for _, open := range [...]string{" // ...", " # ...", " /* ...", " -- ...", " <!-- ..."} {
		if at := strings.Index(s, open); at > 0 && !strings.ContainsAny(s[at:], "\"'`") && len(s) > at+len(open) {
			return comment(s[at+1:])
		}
	}
	return "", innocent
}

func comment(s string) (string, doubt) {
	for _, m := range marks {
		if rest, ok := strings.CutPrefix(s, m.open); ok && strings.HasSuffix(rest, m.close) {
			return strings.Trim(strings.TrimLeft(strings.TrimSuffix(rest, m.close), "/#;*"), " \t()[]"), m.least
		}
	}
	return "", innocent
}

// isSyntax reports whether a line of the text all is an ellipsis of its language: a stub's body in Python,
// a line of its interactive prompt, or a document's end in YAML. previous is the line before it that is not blank.
func isSyntax(line, previous, all []byte) bool {
	if string(line) != ellipsis {
		return false
	}
	return bytes.HasSuffix(previous, []byte(":")) || bytes.HasSuffix(previous, []byte(`"""`)) || string(bytes.TrimSpace(all)) == ellipsis ||
		bytes.HasPrefix(previous, []byte(">>>")) || bytes.HasPrefix(previous, []byte("... ")) ||
		bytes.HasPrefix(all, []byte("---")) || bytes.HasPrefix(all, []byte("%YAML"))
}

// A role is what a word can mean in a placeholder.
type role int

const (
	foreign role = iota
	filler
	which   // part of the file is meant
	subject // the kind of thing that it is
	state   // that it is as before, or is not shown
)

func roleOf(word string) role {
	switch word {
	case "rest", "existing", "remaining", "remainder", "previous", "other", "more":
		return which
	case "code", "file", "function", "functions", "method", "methods", "class", "classes", "implementation", "implementations", "content", "contents",
		"logic", "imports", "tests", "component", "components", "module", "script", "body", "lines", "styles", "config", "configuration",
		"routes", "handlers", "document", "sections", "props", "everything":
		return subject
	case "unchanged", "same", "omitted", "brevity", "unmodified", "before", "elided", "untouched":
		return state
	case "the", "of", "is", "are", "as", "and", "all", "your", "my", "this", "here", "goes", "go", "remains", "remain", "stays", "stay",
		"keep", "kept", "for", "left", "else", "above", "below", "continues", "exactly", "was", "it", "in", "original":
		return filler
	}
	return foreign
}

// isRest reports whether a word is one with which placeholders, far more than comments, say which code they mean.
func isRest(word string) bool { return word == "rest" || word == "existing" || word == "remaining" }

// maxForeign is the most words that a placeholder has besides its own, such as the names of what it stands for.
const maxForeign = 4

// A wording is the words of a remark, in small letters.
type wording struct {
	words         []string
	count         [state + 1]int
	opens, closes bool // with an ellipsis
	sentence      bool // it ends in a full stop
}

func (w *wording) has(words ...string) bool {
	return slices.ContainsFunc(w.words, func(word string) bool { return slices.Contains(words, word) })
}

func (w *wording) pointsAtCode() bool { return w.count[which] > 0 && w.count[subject] > 0 }

// judge says how much a remark is worded as a placeholder is.
// Real comments use the same words, but among others, so it allows few that are foreign to a placeholder.
func judge(remark string) doubt {
	w := wording{words: make([]string, 0, 16), opens: strings.HasPrefix(remark, ellipsis), closes: strings.HasSuffix(remark, ellipsis)}
	w.sentence = strings.HasSuffix(remark, ".")
	for word := range strings.FieldsFuncSeq(strings.ToLower(remark), func(r rune) bool { return !unicode.IsLetter(r) && r != '_' }) {
		w.words = append(w.words, word)
		w.count[roleOf(word)]++
		if w.count[foreign] > maxForeign {
			return innocent
		}
	}
	switch {
	case w.isCertain():
		return none
	case w.isLikely():
		return some
	}
	return innocent
}

func (w *wording) isCertain() bool {
	words, count := w.words, w.count
	leftOut, namesPart := w.has("unchanged", "omitted", "brevity"), count[which]+count[subject] > 0
	switch {
	case w.opens && count[foreign] <= 1 && len(words) > 1 && isRest(words[0]) && (words[0] != "rest" || words[1] == "of"):
		return true
	case w.opens && len(words) > 2 && words[0] == "keep" && isRest(words[1]) && roleOf(words[2]) == subject:
		return true
	case w.opens && count[foreign] <= 2 && count[state] > 0 && namesPart && (w.closes || leftOut):
		return true
	case count[foreign] == 1 && leftOut && words[0] == "rest" && words[1] == "of":
		return true
	case count[foreign] > 0:
		return count[foreign] == 1 && w.pointsAtCode() && (w.opens && w.closes || leftOut && slices.ContainsFunc(words, isRest))
	case w.opens || w.closes:
		return w.pointsAtCode() || count[state] > 0 && (w.opens || namesPart)
	}
	return count[state] > 0 && (w.pointsAtCode() || namesPart && leftOut && !w.sentence) || w.pointsAtCode() && w.has("here", "keep")
}

func (w *wording) isLikely() bool {
	count := w.count
	switch {
	case count[foreign] == 0:
		return count[state] > 0 || slices.ContainsFunc(w.words, isRest) && (count[subject] > 0 || w.opens || w.closes)
	case len(w.words) == 1:
		return w.has("truncated", "snip")
	case w.opens:
		return w.pointsAtCode() || count[state] > 0 || w.has("truncated")
	case count[foreign] == 1 && w.words[0] == "rest":
		return true
	}
	// As in "functions a through f remain unchanged".
	return (roleOf(w.words[0]) == subject || roleOf(w.words[0]) == which) && count[subject] > 0 && w.has("unchanged", "omitted", "unmodified", "brevity")
}
