package structure

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the outlines in testdata")

// A sample is a file in testdata, which has .txt after its name to keep tools off it.
type sample struct {
	name string
	src  []byte
	lang *Language
}

func samples(t testing.TB) []sample {
	paths, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(paths) != len(languages()) {
		t.Fatalf("%d samples for %d languages (%v)", len(paths), len(languages()), err)
	}
	var all []sample
	for _, path := range paths {
		src, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		name := strings.TrimSuffix(path, ".txt")
		all = append(all, sample{name, src, Detect(name, src)})
	}
	return all
}

func outline(lang *Language, src []byte) string {
	var b strings.Builder
	for _, s := range lang.Symbols(src) {
		fmt.Fprintf(&b, "%*s%s %s %d/%d-%d: %s\n", 2*s.Depth, "", s.Kind, s.QualifiedName(), s.StartLine, s.Line, s.EndLine, s.Signature)
	}
	return b.String()
}

func TestOutlines(t *testing.T) {
	for _, s := range samples(t) {
		got := outline(s.lang, s.src)
		if *update {
			if err := os.WriteFile(s.name+".outline", []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(s.name + ".outline")
		if err != nil {
			t.Fatal(err)
		}
		forms := map[string][]byte{
			"as it is":        s.src,
			"CRLF":            bytes.ReplaceAll(s.src, []byte("\n"), []byte("\r\n")),
			"BOM":             append([]byte("\ufeff"), s.src...),
			"no last newline": bytes.TrimSuffix(s.src, []byte("\n")),
		}
		for form, src := range forms {
			if got := outline(s.lang, src); got != string(want) {
				t.Errorf("%s, %s:\n%s\nwant:\n%s", s.name, form, got, want)
			}
			if fault := Check(s.name, src); fault != nil {
				t.Errorf("%s, %s: %v", s.name, form, fault)
			}
		}
	}
}

func TestHalfWrittenCodeKeepsWhatFollows(t *testing.T) {
	for name, src := range map[string]string{
		"a.go": "func a() {\n\tif x {\n\t\tg(\n}\n\nfunc b() {\n}\n",
		"a.c":  "int a(void)\n{\n\tif (x) {\n}\n\nint b(void) {\n}\n",
		"a.py": "def a():\n    g(1,\n\n\n\ndef b():\n    pass\n",
		"a.ts": "function a() {\n  g(\"x;\n}\n\n\nfunction b() {\n}\n",
		"a.rb": "def a\n  if x\n    y\nend\n\ndef b\nend\n",
	} {
		symbols := ByName(name).Symbols([]byte(src))
		if len(symbols) != 2 || symbols[0].EndLine > 4 || symbols[1].Line != 6 || symbols[1].EndLine != 7 || symbols[1].Depth != 0 {
			t.Errorf("%s:\n%s", name, outline(ByName(name), []byte(src)))
		}
	}
}

func TestDetect(t *testing.T) {
	for _, c := range []struct{ path, src, want string }{
		{"x/A.PY", "", "python"},
		{"a.h", "int f(void);", "c"},
		{"a.h", "#pragma once\nnamespace a {}", "cpp"},
		{"run", "#!/usr/bin/env -S python3.12 -u\n", "python"},
		{"Rakefile", "", "ruby"},
		{"run", "#!/usr/bin/perl\n", ""},
		{"a.txt", "#!/bin/sh\n", ""},
	} {
		got := ""
		if lang := Detect(c.path, []byte(c.src)); lang != nil {
			got = lang.Name
		}
		if got != c.want {
			t.Errorf("Detect(%q, %q) = %q, want %q", c.path, c.src, got, c.want)
		}
	}
}

func TestRegions(t *testing.T) {
	// Each digit says where the x before it is: 1 in a definition, 2 in other code, 3 in a comment, 4 in a string, 5 in prose.
	for name, src := range map[string]string{
		"a.js":  "// x3\nfunction x1() { return `x4 ${x2} x4` + /x4/ + <x2 a='x4'>x4{x2 /* x3 */}</x2> }",
		"a.py":  "def x1():\n  '''x4''' # x3\n  f'x4 {x2!r:x4} {{x4}}'",
		"a.c":   "#define x1 x2 /* x3 */\n#include <x4>\nint f(int x2) { return \"x4\"; }",
		"a.sh":  "x1() { echo x2 \"x4 $x2 $(x2 'x4')\" a#x2; } # x3",
		"a.php": "x5 <?php $x2 = \"x4 $x2\"; # x3 ?> x5",
		"a.md":  "x5 `x5`\n",
		"b.sh":  "echo \"x4 `x2 \"x4\"` \\`x4\\`\" '`x4`'\ncat <<E\nx4 `x2`\nE\n",
		"b.php": `<?php "${x2} x4 \${x4} {$x2}";`,
		"a.rb":  `"#@x2 #@@x2 #$x2 #x4 @x4 \#@x4"; '#@x4'; %q(#@x4); /#@x2/`,
		"a.rs": `println!("x4 {x2} {{x4}} {x2:>x2$.x2$?} \u{x4}", "{x4}"); write!(f("{x4}"), r#"{x2}"#); g("{x4}"); vec!["{x4}"];
			assert_eq!(h(1, 2), "{x4}", "{x2}"); log::info!(a: "{x4}", "{x2}"); #[error("{x2}")]`,
		"cr.py": "# x3\rdef x1():\r  x2('x4')\r",
	} {
		for region, marks := range map[Region]string{InDefinitions: "1", InCode: "12", InComments: "3", InStrings: "4"} {
			mask := ByName(name).Mask([]byte(src), region)
			for i := range len(src) {
				if src[i] == 'x' && mask.Holds(i, i+2) != strings.Contains(marks, src[i+1:i+2]) {
					t.Errorf("%s: wrong about %s at offset %d in %s", name, src[i:i+2], i, region)
				}
			}
		}
	}
}

func TestSpans(t *testing.T) {
	got := golang.Spans([]byte(`if a.if == 1.5 { "s" } // c`))
	want := []Span{{0, 2, Keyword}, {11, 14, Number}, {17, 20, String}, {23, 27, Comment}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCheckNamesTheLine(t *testing.T) {
	for _, c := range []struct {
		name, src string
		line      int
	}{
		{"a.go", "package a\n//line x:90\nvar = 1\n", 3},
		{"a.json", "{\n\"a\": 1,\n}\n", 3},
		{"tsconfig.json", "{ // fine\n\"a\": [1,\n}\n", 3},
		{"a.toml", "a = 1\nb = \n", 2},
		{"a.toml", "a = 1\n\na = 2\n", 3},
		{"a.rs", "fn a() {\n    if x {\n}\nfn b() {}\n", 2},
		{"a.java", "class A {\n  String s = \"x;\n}\n", 2},
		{"a.c", "int a;\n/* open\n", 2},
		{"a.c", "int a;\n#ifdef X\n", 2},
		{"a.sh", "if x; then\n  y\ndone\n", 3},
		{"a.rb", "def a\nend\nend\n", 3},
		{"a.py", "def a()\n    pass\n", 1},
		{"a.py", "def a():\npass\n", 2},
		{"a.py", "if a:\n    b\n  c\n", 3},
		{"a.py", "a = 1\nelse:\n    b\n", 2},
		{"a.py", "try:\n    a\nb\n", 3},
		{"a.py", "f(a\n  b)\n", 2},
	} {
		if fault := Check(c.name, []byte(c.src)); fault == nil || fault.Line != c.line {
			t.Errorf("%s %q: got %v, want line %d", c.name, c.src, fault, c.line)
		}
	}
	if fault := Broke("a.js", []byte("f(\n"), []byte("g(\n")); fault != nil {
		t.Errorf("a file that was broken before: %v", fault)
	}
}

// checkInvariants tests what must hold of any input.
func checkInvariants(t *testing.T, lang *Language, src []byte) {
	end := 0
	for _, s := range lang.Spans(src) {
		if s.Start < end || s.End <= s.Start || s.End > len(src) {
			t.Fatalf("%s %q: span %v after offset %d", lang.Name, src, s, end)
		}
		end = s.End
	}
	depth, lines := -1, 1+bytes.Count(src, []byte("\n"))
	for _, s := range lang.Symbols(src) {
		inOrder := 1 <= s.StartLine && s.StartLine <= s.Line && s.Line <= s.EndLine && s.EndLine <= lines
		if !inOrder || s.Depth > depth+1 || s.Line != lineAt(src, s.NameStart) || s.NameEnd > len(src) || strings.Contains(s.Signature, "\n") {
			t.Fatalf("%s %q: %+v", lang.Name, src, s)
		}
		depth = s.Depth
	}
	extension, _, _ := strings.Cut(lang.extensions, " ")
	if fault := Check("a."+extension, src); fault != nil && (fault.Line < 1 || fault.Line > lines) {
		t.Fatalf("%s %q: %v", lang.Name, src, fault)
	}
}

func TestSplicedSamples(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	all := samples(t)
	for range 20_000 {
		s := all[random.IntN(len(all))]
		var src []byte
		for range 1 + random.IntN(6) {
			start := random.IntN(len(s.src))
			src = append(src, s.src[start:min(len(s.src), start+random.IntN(60))]...)
		}
		checkInvariants(t, s.lang, src)
	}
}

func FuzzLexer(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(uint8(slices.Index(languages(), s.lang)), s.src)
	}
	f.Fuzz(func(t *testing.T, language uint8, src []byte) {
		all := languages()
		checkInvariants(t, all[int(language)%len(all)], src)
	})
}

// The short cut for renames must never hide a fault that the check would find.
func TestRenamesKeepTheSyntax(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	skipped := 0
	for _, s := range samples(t) {
		names := regexp.MustCompile(`\w+`).FindAllIndex(s.src, -1)
		for range 500 {
			old, other := names[random.IntN(len(names))], names[random.IntN(len(names))]
			after := slices.Concat(s.src[:old[0]], s.src[other[0]:other[1]], s.src[old[1]:])
			if !s.lang.onlyRenames(s.src, after) {
				continue
			}
			skipped++
			if fault := Check(s.name, after); fault != nil {
				t.Errorf("%s: %s for %s: %v", s.name, s.src[other[0]:other[1]], s.src[old[0]:old[1]], fault)
			}
		}
	}
	if skipped < 1000 {
		t.Errorf("only %d changes took the short cut", skipped)
	}
}

func TestEveryNearNameMatchesAPattern(t *testing.T) {
	for sought, names := range map[string][]string{
		"ErrAbortHandler": {"err_abort_handler", "ERR-ABORT-HANDLER", "ErrAbortHandlr", "ErrAbotrHandler", "ErrAborHtandler", "xrrAbortHandler"},
		"getuserbyid":     {"get_user_by_id", "getUserByID"},
		"flush":           {"Flush", "fulsh", "flsuh", "lush", "flushy", "_flush_"},
	} {
		near := NewNearNames(sought)
		pattern := regexp.MustCompile("(?i)" + strings.Join(near.Patterns(), "|"))
		for _, name := range names {
			line := []byte("a(" + name + ")")
			match := pattern.FindIndex(line)
			if match == nil {
				t.Errorf("%s: no pattern matches %s", sought, name)
			} else if got, _ := near.At(line, match[0], match[1]); got != name {
				t.Errorf("%s: got %q in %s", sought, got, line)
			}
		}
	}
}

// A definition that looks unlikely would be missing from the notes of a search in a large tree.
func TestDefinitionsLookLikeThem(t *testing.T) {
	for _, s := range samples(t) {
		lines := bytes.Split(s.src, []byte("\n"))
		for _, symbol := range s.lang.Symbols(s.src) {
			isTested := (symbol.IsCallable() || symbol.Kind == Type) && symbol.Depth == 0 && IsName(symbol.Name)
			if line := lines[symbol.Line-1]; isTested && s.lang.MayDefine(line, []byte(symbol.Name)) == Unlikely {
				t.Errorf("%s: %s in %q", s.name, symbol.Name, line)
			}
		}
	}
}
