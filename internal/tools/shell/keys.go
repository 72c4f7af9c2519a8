package shell

import (
	"strings"
	"unicode"
)

// keysFor returns the keys that type text: as a line, or if raw as it is.
// Raw text may instead be the name of one control key: Enter, Ctrl-C, C-c or ^C.
func keysFor(text string, raw bool) string {
	if !raw {
		text = strings.NewReplacer("\r\n", "\r", "\n", "\r").Replace(text)
		return strings.TrimSuffix(text, "\r") + "\r"
	}
	if key, named := controlKey(text); named {
		return key
	}
	return text
}

func controlKey(name string) (key string, named bool) {
	if name == "Enter" {
		return "\r", true
	}
	for _, prefix := range []string{"CTRL-", "CTRL+", "C-", "^"} {
		letter, found := strings.CutPrefix(strings.ToUpper(name), prefix)
		if found && len(letter) == 1 && letter[0] >= 'A' && letter[0] <= '_' {
			return string(rune(letter[0] - '@')), true
		}
	}
	return "", false
}

// IsKeys reports whether text is meant as raw keys, by a caller who cannot say:
// it names a control key, or holds one that no line of text does.
func IsKeys(text string) bool {
	_, named := controlKey(text)
	return named || strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\r' && r != '\t' })
}
