package vet

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWhole(t *testing.T) {
	long := strings.Repeat("0123456789é", 300)
	shown := string([]rune(long)[:CutAt])
	file := "a\nb\nc\nd\ne\nf\n" + long + "\n// ... existing code ...\n"
	for new, want := range map[string]string{
		"00001| a\n00002| b\n00003|\n":               "line numbers",
		"     7\ta\n     8\tb\n":                     "line numbers",
		"a\n\n(End of file - total 2 lines)\n":       "note of read",
		shown + "...\n":                              "cut short",
		"edited" + shown[3:] + "...\n":               "cut short",
		shown + "\n":                                 "cut short",
		"a\x00":                                      "NUL",
		`# Don't\n\n- a\n`:                           "one line",
		`import os\nos.exit("\n")\n`:                 "one line",
		"a\n  // ... rest of the code unchanged\n":   "left out",
		"# ... existing imports ...\n":               "left out",
		"{/* … other components … */}\n":             "left out",
		"<!-- rest of the file remains the same -->": "left out",
		"// (remaining methods omitted for brevity)": "left out",
		"// ... rest of parseArgs ...":               "left out",
		"[rest of the document unchanged]":           "left out",
		"a\n// ...\n":                                "left out",

		long + "\n":                                  "",
		"// ... existing code ...\n":                 "",
		"a\nb\nc\nd\n// ...\n":                       "",
		"1\ta\n2\tb\n":                               "",
		"10001| NY\n10002| NY\n":                     "",
		`{"a":"x\ny\n\nz\n"}`:                        "",
		`printf 'a\nb\n\n'`:                          "",
		`C:\new\notes\next`:                          "",
		"def f():\n    ...\n":                        "",
		"  ...rest,\n  ...otherProps\n":              "",
		"// ... and the rest is sorted.":             "",
		"/* Leave previous methods unchanged */":     "",
		"//\t// ... rest of the program ...":         "",
		"# The rest of the file is parsed lazily.\n": "",
	} {
		got := ""
		if found := NewFile([]byte(file)).Whole([]byte(new)); found != nil {
			got = found.What
		}
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%.60q: got %q, want %q", new, got, want)
		}
	}
}

func TestDoubtfulPlaceholdersCountWhereCodeIsLost(t *testing.T) {
	const function = "function f() {\n  return 1;\n}\n"
	old := strings.Repeat(function, 6)
	for line, refusals := range map[string]int{ // 1: only in place of code; 2: even beside all of it
		"// rest of the code": 1, "// rest of file": 1, "// unchanged": 1, "// (unchanged)": 1, "// Same as before.": 1, "...": 1, "// ... (truncated)": 1,
		"// Functions f2 through f6 remain unchanged": 1, " * ... rest of the code unchanged ...": 1, "// Original file unchanged.": 1, "[rest unchanged]": 1,

		"...existing code...": 2, "// ... keep existing code (f2 to f6)": 2, "<!-- rest of the page unchanged -->": 2, "<rest of file unchanged>": 2,
		"foo(); // ... rest of the code unchanged ...": 2, "' ... rest of the code unchanged ...": 2, "REM ... rest of the code unchanged ...": 2,
		`""" ... rest of the code unchanged ... """`: 2,

		"// Other imports": 0, "x = 1 // unchanged": 0, `s = "a // ... rest of the code ..."`: 0, "class E:\n    ...": 0, "<script defer>": 0, "f(...rest)": 0,
		"// The input is returned unchanged.": 0, "[remaining]": 0,
	} {
		for i, new := range []string{function + line + "\n", old + line + "\n"} {
			if found := NewFile([]byte(old)).Whole([]byte(new)); (found != nil) != (i < refusals) {
				t.Errorf("%q in %d bytes: got %v", line, len(new), found)
			}
		}
		if found := NewFile([]byte(old + line)).Whole([]byte(function + line)); found != nil {
			t.Errorf("%q, which the file holds: got %v", line, found)
		}
	}
}

func TestPart(t *testing.T) {
	long := strings.Repeat("x\n", 12000)
	for _, c := range []struct{ file, old, new, want string }{
		{"a\nb\nc\n", "b", "b = 2\n00003| c = 3", "line numbers"},
		{"a\nb\nc\n", "b", "b = 2\n     3\tc = 3", "line numbers"},
		{long, "x", "10501| x\n10502| y", "line numbers"},
		{"a\n", "a\n", "<file>\na\n</file>\n", "<file>"},
		{"a\n", "a\n", "a\n</file>\n", "<file>"},
		{"a\n", "a", "a\n(Showing lines 1-3. Use offset=4 to continue.)", "note of read"},
		{"a\n", "a", "a\n(End of f - lines 1-3)", "note of read"},
		{"a\r\nb\r\n", "a\nb", `a\n\nb\n`, "one line"},
		{"", "", `name: x\nversion: one\ndeps: none\nkind: lib`, "one line"},
		{"", "", `"""Doc."""\nimport os\nprint(1)`, "one line"},
		{"", "", `# 5" disk\nfoo\nbar\n`, "one line"},
		{"a\nb\nc\n", "a\nb\nc\n", `a\nb\nc\nd`, "one line"},

		{"a\nb\n", "a", `a\n\nb\n`, ""},
		{"", "", `copy C:\new files D:\next`, ""},
		{"", "", `s/\n/ /;s/\n/x/`, ""},
		{"", "", `Use \n for a newline, and \n again.`, ""},
		{"", "", `\newpage Some text\noindent more text\newline`, ""},
		{"a\n", "a", "It prints:\n\n```\n     1\ta\n```", ""},
		{"a\n", "a", "10501| x", ""},
		{"1| x\n" + long, "x", "10501| x", ""},
		{"00001| x\n", "x", "x\n00002| y", ""},
		{"", "", "<file>\n  <name>a</name>\n</file>\n", ""},
		{"", "", "Review this:\n<file>\n{text}\n</file>\n", ""},
		{`s = "// ... existing code ..." + a`, "// ... existing code ...", "// ... existing code ...\nb", ""},
	} {
		got := ""
		if found := NewFile([]byte(c.file)).Part([]byte(c.old), []byte(c.new)); found != nil {
			got = found.What
		}
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%q: got %q, want %q", c.new, got, c.want)
		}
	}
}

// BenchmarkFalseAlarms takes each text file under $VET_TREE for a new one, and reports how many would be refused.
func BenchmarkFalseAlarms(b *testing.B) {
	var files, refused float64
	err := filepath.WalkDir(os.Getenv("VET_TREE"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		if err != nil || bytes.Contains(content, []byte{0}) {
			return err
		}
		files++
		if found := NewFile(nil).Whole(content); found != nil {
			refused++
			b.Log(path, found.What)
		}
		return nil
	})
	if err != nil {
		b.Fatal("set VET_TREE to a tree of real code: ", err)
	}
	b.ReportMetric(files, "files")
	b.ReportMetric(refused, "refused")
}

func FuzzATextPassesInItsOwnFile(f *testing.F) {
	f.Add([]byte("00001| a\n// ... rest of the code\n(*)\n"))
	f.Fuzz(func(t *testing.T, content []byte) {
		if found := NewFile(content).Whole(content); found != nil {
			t.Fatalf("%q: %s", content, found.What)
		}
	})
}
