package prompt

import (
	"slices"
	"strconv"
	"strings"
)

// describe returns, on one line, the description in a skill's front matter, or else its first heading.
//
// It reads YAML's scalars by itself. A library would add its
// start-up to every call, and would refuse the whole of a front matter for the
// common slip of a bare "Use when: ...".
func describe(text string) string {
	front, body := splitFrontMatter(text)
	if description := oneLine(field(front, "description")); description != "" {
		return description
	}
	fenced := false
	for _, line := range body {
		fenced = fenced != strings.HasPrefix(line, "```")
		if heading, ok := strings.CutPrefix(line, "# "); ok && !fenced {
			return oneLine(heading)
		}
	}
	return ""
}

func peopleOnly(text string) bool {
	front, _ := splitFrontMatter(text)
	return slices.Contains([]string{"true", "yes", "on"}, strings.ToLower(field(front, "disable-model-invocation")))
}

// field returns the scalar under a key of the front matter, or "".
func field(front []string, name string) string {
	for i, line := range front {
		key, value, _ := strings.Cut(line, ":")
		if strings.Trim(key, `"' `) != name || indented(line) {
			continue
		}
		rest := front[i+1:]
		if end := slices.IndexFunc(rest, func(l string) bool { return l != "" && !indented(l) }); end >= 0 {
			rest = rest[:end]
		}
		return scalar(strings.TrimSpace(value), rest)
	}
	return ""
}

func indented(line string) bool { return strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t") }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func splitFrontMatter(text string) (front, body []string) {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	isRule := func(line string) bool { return strings.TrimRight(line, " \t") == "---" }
	if end := slices.IndexFunc(lines[1:], isRule); isRule(lines[0]) && end >= 0 {
		return lines[1 : end+1], lines[end+2:]
	}
	return nil, lines
}

// scalar returns the value of a YAML scalar that starts with first and goes on in rest.
func scalar(first string, rest []string) string {
	if strings.HasPrefix(first, ">") || strings.HasPrefix(first, "|") {
		return strings.Join(rest, "\n")
	}
	whole := strings.TrimSpace(first + "\n" + strings.Join(rest, "\n"))
	if value, after, ok := unquote(whole); ok && strings.TrimSpace(withoutComments(after)) == "" {
		return value
	}
	whole = withoutComments(whole)
	if whole == "~" || whole == "null" {
		return ""
	}
	return whole
}

func withoutComments(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(" "+line, " #")
		kept.WriteString(line)
	}
	return strings.TrimSpace(kept.String())
}

// unquote reads the quoted scalar that text starts with, if it does.
func unquote(text string) (value, after string, ok bool) {
	if text == "" || text[0] != '"' && text[0] != '\'' {
		return "", "", false
	}
	var b strings.Builder
	quote, rest := text[0], text[1:]
	for rest != "" {
		switch {
		case quote == '\'' && strings.HasPrefix(rest, "''"):
			b.WriteByte('\'')
			rest = rest[2:]
		case rest[0] == quote:
			return b.String(), rest[1:], true
		case quote == '"' && strings.HasPrefix(rest, "\\\n"):
			rest = strings.TrimLeft(rest[2:], " \t")
		case quote == '"' && rest[0] == '\\':
			char, _, tail, err := strconv.UnquoteChar(rest, '"')
			rest = rest[1:]
			if err == nil { // else, as in \/, what follows stands for itself
				b.WriteRune(char)
				rest = tail
			}
		default:
			b.WriteByte(rest[0])
			rest = rest[1:]
		}
	}
	return "", "", false
}
