package shell

import (
	"slices"
	"strings"
)

// Join makes a command of operands. One alone is a script. Of several, each is one word, unless it is wholly a shell operator.
func Join(operands []string) string {
	if len(operands) == 1 {
		return operands[0]
	}
	words := make([]string, len(operands))
	for i, operand := range operands {
		name, value, assigns := strings.Cut(operand, "=")
		switch {
		case isOperator(operand):
			words[i] = operand
		case assigns && isPlain(name): // quoted whole, it would no longer set a variable
			words[i] = name + "=" + quote(value)
		default:
			words[i] = quote(operand)
		}
	}
	return strings.Join(words, " ")
}

const digits = "0123456789"

func isOperator(word string) bool {
	if slices.Contains([]string{"|", "||", "|&", "&", "&&", ";", "(", ")", "&>", "&>>"}, word) {
		return true
	}
	redirection := strings.TrimLeft(word, digits)
	if len(word)-len(redirection) > 1 {
		return false
	}
	if target, copies := strings.CutPrefix(strings.Replace(redirection, "<&", ">&", 1), ">&"); copies {
		return target == "-" || strings.Trim(target, digits) == ""
	}
	return slices.Contains([]string{"<", ">", ">>", ">|", "<>", "<<<"}, redirection)
}

// isPlain reports whether bash takes word as it stands.
func isPlain(word string) bool {
	return word != "" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"+digits+"_-+./:,@%=") == ""
}

// quote returns word as bash must see it to take it literally.
func quote(word string) string {
	if isPlain(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
