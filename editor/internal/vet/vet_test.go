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
		"// Original file unchanged.":                "",
		"//\t// ... rest of the program ...":         "",
		"// Same as before.\n":                       "",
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
