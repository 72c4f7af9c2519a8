// Package denylist finds forbidden words in a shell command. It is a seat belt:
// it reads the text, and cannot know what a variable or a script will run.
package denylist

import (
	"path"
	"slices"
	"strings"
)

// Match returns the first rule whose words stand in a row in command.
func Match(rules []string, command string) (rule string, found bool) {
	if len(rules) == 0 {
		return "", false
	}
	words := split(command)
	for _, rule := range rules {
		if wanted := split(strings.TrimSpace(rule)); len(wanted) > 0 && holds(words, wanted) {
			return rule, true
		}
	}
	return "", false
}

func holds(words, wanted []string) bool {
	for start := 0; start+len(wanted) <= len(words); start++ {
		n := 0
		for n < len(wanted) && is(words, start+n, wanted[n]) {
			n++
		}
		if n == len(wanted) {
			return true
		}
	}
	return false
}

// is reports whether the word at i is name, or a path by which a program of that name is run.
func is(words []string, i int, name string) bool {
	dir, base := path.Split(words[i])
	if dir == "" || base != name {
		return words[i] == name
	}
	return i == 0 || slices.Contains([]string{";", "&", "|", "(", "`"}, words[i-1]) || strings.HasSuffix(dir, "bin/")
}

// split returns the words and operators of a command. Quotes and backslashes are
// dropped and do not group, so the text given to bash -c, eval or ssh is seen too.
func split(command string) []string {
	var words []string
	var word []byte
	flush := func() {
		if len(word) > 0 {
			words, word = append(words, string(word)), word[:0]
		}
	}
	for i := 0; i < len(command); i++ {
		switch c, rest := command[i], command[i:]; {
		case strings.HasPrefix(rest, "\\\n"), strings.HasPrefix(rest, "$'"), strings.HasPrefix(rest, `$"`):
			i++
		case c == '\\' || c == '\'' || c == '"':
		case c == ' ' || c == '\t' || c == '\r':
			flush()
		case c == '\n':
			flush()
			words = append(words, ";")
		case strings.IndexByte(";&|()<>`", c) >= 0:
			flush()
			words = append(words, rest[:1])
		default:
			word = append(word, c)
		}
	}
	flush()
	return words
}
