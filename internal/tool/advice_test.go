package tool

import "testing"

// geminiNames know two options and two tools.
type geminiNames struct{}

func (geminiNames) Option(flag string) string {
	return map[string]string{"all": "allow_multiple", "multiline": "multiline"}[flag]
}

func (geminiNames) Tool(command string) string {
	return map[string]string{"ls": "list_directory", "undo": "undo"}[command]
}

func TestReword(t *testing.T) {
	for message, want := range map[string]string{
		"it occurs twice; add text, or pass --all":              "it occurs twice; add text, or pass allow_multiple",
		"a newline; pass --multiline (-U) to match across":      "a newline; pass multiline to match across",
		"it timed out; narrow it, or raise --timeout":           "it timed out; narrow it",
		"bad; pass --pcre2 (-P), or put a backslash before it.": "bad; put a backslash before it.",
		"there is no type; --type-list shows them\n":            "there is no type\n",
		"no such file; look for it with glob or ls":             "no such file; look for it with list_directory",
		"it is a file; name its folder, or show it with read":   "it is a file; name its folder",
		"changed; the command adze undo takes it back":          "changed; undo takes it back",
		"damaged; make it again with git diff --binary":         "damaged; make it again with git diff --binary",
		"--odd: no such file":                                   "--odd: no such file",
		"not found. Nearest:\n  12 x; pass --all, or use --y\n": "not found. Nearest:\n  12 x; pass --all, or use --y\n",
	} {
		if got := Reword(geminiNames{}, message); got != want {
			t.Errorf("%q became %q, want %q", message, got, want)
		}
		if got := Reword(CommandLine{}, message); got != message {
			t.Errorf("on the command line, %q became %q", message, got)
		}
	}
}
