package web

import (
	"fmt"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"adze/internal/base/fault"
)

// A Key is an API key, taken from an environment variable.
type Key struct {
	Setting  string // the config key that names the variable
	Variable string // "" if it names none
}

// Value returns the key, or "". One read from a file often ends in a newline.
func (k Key) Value() string { return strings.TrimSpace(os.Getenv(k.Variable)) }

// Check refuses a key that is absent, or that cannot go into a header.
func (k Key) Check() error {
	switch value := k.Value(); {
	case value == "":
		return fault.New(fault.Invalid, "there is no API key: set the environment variable %s, or name another as %s in the config file", k.Variable, k.Setting)
	case strings.ContainsFunc(value, unicode.IsControl):
		return fault.New(fault.Invalid, "the API key in %s holds a line break or a control character; set the variable to the key alone", k.Variable)
	}
	return nil
}

func (k Key) advice() string {
	switch {
	case k.Variable == "":
		return fmt.Sprintf("No key was sent: set %s in the config file to the name of the environment variable that holds it.", k.Setting)
	case k.Value() == "":
		return fmt.Sprintf("No key was sent: set the environment variable %s.", k.Variable)
	}
	return fmt.Sprintf("Check the key in %s.", k.Variable)
}

// Mask stands for a key in what a model or a person is shown.
const Mask = "[key]"

// HoldsMask reports whether Mask stands in text as a word of its own, and not as in table[key].
func HoldsMask(text string) bool {
	for before, rest, found := strings.Cut(text, Mask); found; before, rest, found = strings.Cut(rest, Mask) {
		last, _ := utf8.DecodeLastRuneInString(before)
		if !unicode.IsLetter(last) && !unicode.IsDigit(last) && !strings.ContainsRune("_])", last) {
			return true
		}
	}
	return false
}

// Hide takes the key out of content. A short one is left: local servers take
// stand-ins such as "ollama", which are no secret and may well occur as words.
func (k Key) Hide(text string) string { return k.replace(text, 12) }

// scrub takes the key out of an error's text, where a wrong guess does no harm.
func (k Key) scrub(text string) string { return k.replace(text, 4) }

func (k Key) replace(text string, shortest int) string {
	if value := k.Value(); len(value) >= shortest {
		return strings.ReplaceAll(text, value, Mask)
	}
	return text
}
