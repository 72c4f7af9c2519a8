package find

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

// everywhere tries old at each offset. A match that starts with a CRLF is not counted again from its LF.
func everywhere(body, old []byte) (matches []Match) {
	for i := range body {
		if size, ok := prefixSize(body[i:], old); ok && (old[0] != '\n' || body[i] != '\n' || i == 0 || body[i-1] != '\r') {
			matches = append(matches, Match{i, i + size})
		}
	}
	return matches
}

func checkExact(t *testing.T, body, old []byte) {
	t.Helper()
	if len(old) == 0 || bytes.Contains(body, []byte("\r\r\n")) && bytes.Contains(old, []byte("\r\n")) {
		return // there, which CR is old's own is a matter of taste
	}
	if got, want := slices.Collect(Exact(body, old)), everywhere(body, old); !slices.Equal(got, want) {
		t.Fatalf("%q in %q: got %v, want %v", old, body, got, want)
	}
}

func TestExactFindsEveryOccurrence(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	random := func(most int) (b []byte) {
		for range 1 + r.IntN(most) {
			b = append(b, []string{"a", "a", "a", "b", "\n", "\n", "\r\n", "\r"}[r.IntN(8)]...)
		}
		return b
	}
	for range 100000 {
		checkExact(t, random(30), random(4))
	}
}

func FuzzExact(f *testing.F) {
	f.Add([]byte("aa\r\naa\naa"), []byte("a\na"))
	f.Fuzz(checkExact)
}

func FuzzLooseMatch(f *testing.F) {
	f.Add([]byte("\tif a {\n\t\tb\n\t}"), []byte("if a {\n  b\n}\n"), []byte("if a {\n  if c {\n    b\n  }\n}\n"))
	f.Fuzz(func(t *testing.T, body, old, new []byte) {
		matches, _ := Lines(body, old, 3)
		for _, m := range matches {
			matched := body[m.Start:m.End]
			if !slices.EqualFunc(bytes.Fields(matched), bytes.Fields(old), bytes.Equal) {
				t.Fatalf("%q matched %q", old, matched)
			}
			if got, ok := Reindent(new, old, matched); ok && !bytes.Equal(trimLines(got), trimLines(new)) {
				t.Fatalf("more than white space changed in %q: %q", new, got)
			}
		}
	})
}

func TestReindent(t *testing.T) {
	for name, c := range map[string]struct{ matched, old, new, want string }{
		"deeper":                   {"    a\n        b", "a\n    b", "a\n    b\n\n        c", "    a\n        b\n\n            c"},
		"shallower":                {"a\n  b", "    a\n      b", "    a\n      c", "a\n  c"},
		"spaces for tabs":          {"\ta\n\t\tb", "  a\n    b", "  a\n    b\n      c", "\ta\n\t\tb\n\t\t\tc"},
		"one depth, tabs":          {"\t\ta", "        a", "        if x {\n            a\n        }", "\t\tif x {\n\t\t\ta\n\t\t}"},
		"one depth, spaces":        {"    a", "\t\ta", "\t\tif x:\n\t\t\ta", "    if x:\n      a"},
		"two for four":             {"    a\n        b", "  a\n    b", "  a\n    c\n      d", ""},
		"ends further out":         {"        b\n    }", "    b\n}", "    c\n}\nd", "        c\n    }\n    d"},
		"out past the quote":       {"        b", "    b", "    b\nc", "        b\n    c"},
		"new is at the depth":      {"    a\n        b", "a\n    b", "    x\n        y", "    x\n        y"},
		"new starts further out":   {"        a", "    a", "x\n    y", "    x\n        y"},
		"quoted flat":              {"  a\n    b\n  c", "a\nb\nc", "a\nb\nb2\nc", ""},
		"out of its loop":          {"    a\n    b", "    a\n  b", "    a\n  c", ""},
		"left of the margin":       {"a", "    a", "    a\n  b", ""},
		"trailing space only":      {"  a  ", "  a", "      b", "      b"},
		"blank lines stay blank":   {"  a\n\n  b", "a\n\nb", "a\n\n\nb", "  a\n\n\n  b"},
		"alignment within a level": {"\t/*\n\t * a", "/*\n * a", "/*\n * a\n * b", "\t/*\n\t * a\n\t * b"},
	} {
		if got, _ := Reindent([]byte(c.new), []byte(c.old), []byte(c.matched)); string(got) != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAfterIndent(t *testing.T) {
	const refused, same = "refused", "same"
	for name, c := range map[string]struct{ old, new, want string }{
		"at the quoted depth":      {"    a", "    b\n    c", "    b\n        c"},
		"a block, as quoted":       {"    a", "    if x:\n        a", "    if x:\n            a"},
		"at the file's depth":      {"    a", "    b\n        c", same},
		"further out than quoted":  {"    a", "    b\nc", refused},
		"a new method or not":      {"    a", "    b\n\n    def f():\n        c", refused},
		"old shows the depth":      {"    a\n    b", "    c\n    d", same},
		"from its first word":      {"a", "b\n    c", same},
		"flat from its first word": {"a", "b\nc", refused},
		"a flat block":             {"a", "if x:\n    a", refused},
		"closes its block":         {"a", "b\n}\n\nfunc f() {\n    c", same},
		"a new function":           {"a", "b\n\ndef f():\n    c", same},
	} {
		got, ok := AfterIndent("    ", []byte(c.old), []byte(c.new))
		if !ok {
			got = []byte(refused)
		} else if string(got) == c.new {
			got = []byte(same)
		}
		if string(got) != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// The match stands at a depth of eight.
func TestAfterIndentTellsAStepOutFromASlip(t *testing.T) {
	for _, c := range []struct {
		old, new string
		ok       bool
	}{
		{"return 20", "base = 20\n    return base", false},
		{"print(x)", "y = x\n\nprint(y)", false},
		{"print(x)", "y = x\n\n# Show it.\nprint(y)", false},
		{"start = 1", "start = 1\nend = 2", false},
		{"start = 1", "start = 1\ndone(start)", false},
		{"start: 1", "start: 1\nend: 2", false},
		{"- x", "- x\n- y", false},
		{"b: []", "b:\n- y", false},
		{"    return 20", "    x = f(a,\n          b)\n    return x", false},
		{"    return 20\n\nx = 1", "    base = 20\n    return base\n\nx = 1", false},
		{"    return 20\n\n    def g():", "    base = 20\n    return base\n\n    def g():", false},
		{"a()\n}", "a()\nb()\n}", false},

		{"a()", "a()\n\n    def g(self):\n        b()", true},
		{"a()", "a()\n\n    @cache(1)\n    def g(self):\n        b()", true},
		{"a()", "a()\n    if b:\n        c()", true},
		{"a()", "a()\n\n\nmain()", true},
		{"a()", "a()\n        b()\n    c()", true},
		{"a()", "a()\n    end\n", true},
		{"a()", "a()\n    done <list\n", true},
		{"a()", "x = f(a,\n      b)\n        c()", true},
		{"a()", "x = \"\"\"\n            a\nb = 1\n\"\"\"", true},
		{"b)", "b, c)\n    d()", true},
		{"return 1", "return 1\n    return 0", true},
		{"run: a", "run: a\n      - run: b", true},
		{"a: 1", "a: 1\n    b: 2", true},
		{"b: []", "b:\n        - y", true},
		{"- x", "- x\n\nA new paragraph.", true},
		{"a()\n    b()", "c()\n    d()\n    b()", true},
		{"a()\n\nx = 1", "a()\n\ny = 2\nx = 1", true},
		{"a()\n\nx = 1", "b()\nx = 1", true},
		{"a()\n        b()", "a()\n    b()", true},
	} {
		skipped := "        "[len(indentOf([]byte(c.old))):]
		if got, ok := AfterIndent(skipped, []byte(c.old), []byte(c.new)); ok != c.ok || ok && string(got) != c.new {
			t.Errorf("%q to %q: got %q, %v", c.old, c.new, got, ok)
		}
	}
}
