package prompt

import (
	"strconv"
	"strings"
	"testing"
)

func TestDescribe(t *testing.T) {
	for text, want := range map[string]string{
		"---\ndescription: Plain words # a comment\n---\n":           "Plain words",
		"---\r\ndescription: Windows\r\n---\r\n":                     "Windows",
		"---\ndescription: Use when: it is red\n---\n":               "Use when: it is red",
		"---\ndescription: >-\n  Folded,\n\n  twice.\nother: x\n---": "Folded, twice.",
		"---\ndescription: |\n  # Literal\n  lines\n---\n":           "# Literal lines",
		"---\ndescription:\n  On the\n  next lines\n---\n":           "On the next lines",
		"---\ndescription: 'It''s #1'\n---\n":                        "It's #1",
		"---\ndescription: \"Say \\\"caf\\u00e9\\\"\n  now\"\n---\n": `Say "café" now`,
		"---\ndescription: \"a\" or \"b\"\n---\n":                    `"a" or "b"`,
		"---\nmeta:\n  description: nested\n---\n# Heading\n":        "Heading",
		"---\n# comment\ndescription:\n---\n# Heading\n":             "Heading",
		"```\n# code\n```\n# Heading\ndescription: body\n":           "Heading",
		"": "",
	} {
		if got := describe(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzDescribe(f *testing.F) {
	f.Add("---\ndescription: \"a\\")
	f.Add("it's: \"quoted\" # \t\\ é")
	f.Fuzz(func(t *testing.T, text string) {
		if got := describe("---\ndescription: " + text + "\n---\n"); strings.ContainsAny(got, "\r\n") {
			t.Errorf("%q is not one line", got)
		}
		text = strings.ToValidUTF8(text, "")
		if got := describe("---\ndescription: " + strconv.Quote(text) + "\n---\n"); got != oneLine(text) {
			t.Errorf("quoted %q came back as %q", text, got)
		}
	})
}
