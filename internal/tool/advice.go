package tool

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// Reword turns a message that was written for the command line into one that a caller with these names can follow.
// A flag becomes its parameter, and a command its tool. Advice for which the caller has neither is left out.
// A later line that starts with a space or a digit quotes a file or a pattern, and stays as it is.
func Reword(names Names, message string) string {
	if _, same := names.(CommandLine); same || !mentions().MatchString(message) {
		return message
	}
	var out strings.Builder
	for line := range strings.Lines(message) {
		text := strings.TrimRight(line, ".\n")
		end := line[len(text):]
		if out.Len() == 0 || text != "" && !unicode.IsSpace(rune(text[0])) && !unicode.IsDigit(rune(text[0])) {
			text = rewordLine(names, text)
		}
		out.WriteString(text + end)
	}
	return out.String()
}

// mentions matches a long flag, with its letter if that follows in brackets, or a command after a word that leads to one.
var mentions = sync.OnceValue(func() *regexp.Regexp {
	const commands = `ls|glob|read|grep|undo|redo`
	return regexp.MustCompile(`(?:^| )--[a-z][a-z0-9-]*[a-z0-9](?: \(-\w\))?|(?:\bwith|(?:\bthe command )?\badze) (?:` + commands + `)\b(?: or (?:` + commands + `)\b)?`)
})

// separators part a message into its cause and its pieces of advice.
var separators = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`; |, or |\. `) })

func rewordLine(names Names, line string) string {
	parts, between := separators().Split(line, -1), separators().FindAllString(line, -1)
	out, _ := rewordPart(names, parts[0]) // the cause is never left out
	dropped := ""
	for i, part := range parts[1:] {
		separator := between[i]
		if separator == ", or " && dropped != "" { // it is now the first of its alternatives
			separator = dropped
		}
		dropped = ""
		if text, ok := rewordPart(names, part); ok {
			out += separator + text
		} else if separator != ", or " {
			dropped = separator
		}
	}
	return out
}

// rewordPart also reports whether the caller has all that the part names.
func rewordPart(names Names, part string) (text string, ok bool) {
	if strings.Contains(part, "git ") || strings.Contains(part, "--color=") { // another program's flags
		return part, true
	}
	ok = true
	text = mentions().ReplaceAllStringFunc(part, func(mention string) string {
		reworded := rewordMention(names, mention)
		ok = ok && reworded != ""
		return cmp.Or(reworded, mention)
	})
	return text, ok
}

func rewordMention(names Names, mention string) string {
	if lead, flag, isFlag := strings.Cut(mention, "--"); isFlag {
		flag, _, _ = strings.Cut(flag, " ")
		if name := names.Option(flag); name != "" {
			return lead + name
		}
		return ""
	}
	_, commands, isCommand := strings.Cut(mention, "adze ")
	lead := ""
	if !isCommand {
		lead, commands = "with ", strings.TrimPrefix(mention, "with ")
	}
	var known []string
	for command := range strings.SplitSeq(commands, " or ") {
		if name := names.Tool(command); name != "" {
			known = append(known, name)
		}
	}
	if known == nil {
		return ""
	}
	return lead + strings.Join(known, " or ")
}
