package shell

import (
	"os/exec"
	"strings"
	"testing"

	"adze/internal/base/testenv"
)

func TestJoin(t *testing.T) {
	for want, operands := range map[string][]string{
		"a | b; c":                     {"a | b; c"},
		"rm 'my file' '' '*' '~' '$x'": {"rm", "my file", "", "*", "~", "$x"},
		"a && b 2>&1 | c >> log &":     {"a", "&&", "b", "2>&1", "|", "c", ">>", "log", "&"},
		"a '>log' 'b;' '10>' '>&x'":    {"a", ">log", "b;", "10>", ">&x"},
		`V='a b' a --x='it'\''s'`:      {"V=a b", "a", "--x=it's"},
	} {
		if got := Join(operands); got != want {
			t.Errorf("%q gave %s, want %s", operands, got, want)
		}
	}
}

func FuzzJoin(f *testing.F) {
	f.Add("it's $(a) `b`\n\\")
	f.Add("a=~/b:~")
	if _, err := exec.LookPath("bash"); err != nil {
		testenv.Lacks(f, "bash")
	}
	f.Fuzz(func(t *testing.T, word string) {
		if isOperator(word) || strings.Contains(word, "\x00") {
			return
		}
		bash := exec.Command("bash", "-c", Join([]string{"printf", "[%s]", word}))
		bash.Dir = t.TempDir()
		if got, err := bash.Output(); err != nil || string(got) != "["+word+"]" {
			t.Errorf("%q reached the command as %q: %v", word, got, err)
		}
	})
}

func TestKeys(t *testing.T) {
	for text, want := range map[string]string{
		"y": "y\r", "": "\r", "\n": "\r", "a\nb\r\n": "a\rb\r", "if x:\n\ty\n\n": "if x:\r\ty\r\r",
		"\x03": "\x03", "Ctrl-C": "\x03", "^d": "\x04", "C-[": "\x1b", "\x1b[B": "\x1b[B", "^cd": "^cd\r",
	} {
		if got := keysFor(text, IsKeys(text)); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}
