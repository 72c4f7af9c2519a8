package vet

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
)

const maxPlaceholder = 120 // bytes

// remark returns what a line says if it is all a comment, or stands in brackets, or starts with an ellipsis and a space.
func remark(line []byte) (words string, isComment, ok bool) {
	if len(line) == 0 || len(line) > maxPlaceholder || !bytes.ContainsAny(line[:1], "/#<{-;%([.") && !bytes.HasPrefix(line, []byte("…")) {
		return "", false, false
	}
	s := strings.ReplaceAll(string(line), "…", "...")
	for _, marks := range [...][2]string{{"{/*", "*/}"}, {"/*", "*/"}, {"<!--", "-->"}, {"(*", "*)"}, {"//", ""}, {"#", ""}, {"--", ""}, {";", ""}, {"%", ""}} {
		if strings.HasPrefix(s, marks[0]) && strings.HasSuffix(s[len(marks[0]):], marks[1]) {
			// A comment within a comment is a part of an example, and keeps its mark.
			return strings.Trim(strings.TrimLeft(s[len(marks[0]):len(s)-len(marks[1])], "/#;*"), " \t()[]"), true, true
		}
	}
	bracketed := s[0] == '(' && s[len(s)-1] == ')' || s[0] == '[' && s[len(s)-1] == ']'
	return strings.Trim(s, " ()[]"), false, strings.HasPrefix(s, "... ") || bracketed && strings.Count(s, " ") > 1 && !strings.ContainsAny(s, ",=")
}

// isBareEllipsis reports whether a line is a comment of three dots and no more.
func isBareEllipsis(line []byte) bool {
	s, isComment, _ := remark(line)
	return isComment && s == "..."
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

// isPlaceholder reports whether a line is a remark such as "// ... rest of the code unchanged ...".
// Real comments use the same words, but among others, so it allows few that are foreign to a placeholder.
func isPlaceholder(line []byte) bool {
	s, _, ok := remark(line)
	if !ok || strings.HasPrefix(s, "//") || strings.HasPrefix(s, "#") {
		return false
	}
	words := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && r != '_' })
	var count [state + 1]int
	for _, word := range words {
		count[roleOf(word)]++
	}
	opens, closes := strings.HasPrefix(s, "..."), strings.HasSuffix(s, "...")
	pointsAtCode := count[which] > 0 && count[subject] > 0
	leftOut := slices.ContainsFunc(words, func(word string) bool { return word == "unchanged" || word == "omitted" || word == "brevity" })
	switch {
	case opens && count[foreign] <= 1 && len(words) > 1 && isRest(words[0]) && (words[0] != "rest" || words[1] == "of"):
		return true
	case opens && count[foreign] <= 2 && count[state] > 0 && count[which]+count[subject] > 0 && (closes || leftOut):
		return true
	case count[foreign] > 0:
		return count[foreign] == 1 && pointsAtCode && (opens && closes || leftOut && slices.ContainsFunc(words, isRest))
	case opens || closes:
		return pointsAtCode || count[state] > 0 && (opens || count[which]+count[subject] > 0)
	}
	return count[state] > 0 && (pointsAtCode || count[which]+count[subject] > 0 && leftOut && !strings.HasSuffix(s, ".")) ||
		pointsAtCode && (slices.Contains(words, "here") || slices.Contains(words, "keep"))
}
