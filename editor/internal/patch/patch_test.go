package patch

import (
	"bytes"
	"crypto/sha1"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"adze/internal/base/diff"
)

const names = "--- a/f\n+++ b/f\n"

const dated = "--- a/f\t2024-05-05 10:00:00.5 +0000\n+++ b/f\t2024-05-05 10:00:01.5 +0000\n"

// byGit returns git's header for a change of old into new.
func byGit(old, new string) string {
	id := func(content string) []byte {
		sum := sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content))
		return sum[:4]
	}
	return fmt.Sprintf("diff --git a/f b/f\nindex %x..%x 100644\n%s", id(old), id(new), names)
}

func envelope(body string) string {
	return beginMark + "\n" + updateMark + " f\n" + body + endMark + "\n"
}

// outcome applies a patch for one file, and returns the result or why there is none.
func outcome(content, patch string) string {
	p, err := Parse([]byte(patch), Options{Stream: true})
	files := p.Files
	if err != nil {
		return "malformed"
	} else if len(files) != 1 {
		return fmt.Sprintf("%d files", len(files))
	}
	result, _, err := Apply(Target{Content: []byte(content), Limit: 1 << 20}, &files[0])
	if m, ok := errors.AsType[*Miss](err); ok {
		return [...]string{NoFit: "no fit", NoAnchor: "no anchor", ManyFits: "many fits", Applied: "applied", Overlap: "overlap", OtherContent: "other",
			OtherNesting: "nesting", CutShort: "cut", NotEmpty: "not empty", OtherBlock: "other block", UnknownDepth: "depth"}[m.Why]
	} else if err != nil {
		return err.Error()
	}
	return string(result)
}

var cases = map[string]struct{ content, patch, want string }{
	"prose around":             {"a\nb\n", "Here:\n\n```diff\n" + names + "@@ -1,9 +1,9 @@\n a\n-b\n+B\n```\n\n- changed b\n", "a\nB\n"},
	"prose after, no fence":    {"a\nb\n", names + "@@ -1,2 +1,2 @@\n a\n-b\n+B\n\nThis does:\n- change b\n", "a\nB\n"},
	"indented in a list":       {"a\nb\n", "1. Apply:\n   --- a/f\n   +++ b/f\n   @@\n    a\n   -b\n   +B\n", "a\nB\n"},
	"here-document":            {"a\n", "patch -p1 <<'EOF'\n" + names + "@@\n-a\n+A\nEOF\n", "A\n"},
	"no last newline":          {"a\n", names + "@@ -1 +1 @@\n-a\n+A", "A\n"},
	"saved with CRLF":          {"a\nb\n", strings.ReplaceAll(names+"@@ -1,2 +1,2 @@\n a\n-b\n+B\n", "\n", "\r\n"), "a\nB\n"},
	"saved with a BOM":         {"a\n", "\uFEFF" + names + "@@\n-a\n+A\n", "A\n"},
	"saved with CRs":           {"a\n", strings.ReplaceAll(names+"@@\n-a\n+A\n", "\n", "\r"), "A\n"},
	"every line padded":        {"a\nb\n", strings.ReplaceAll(names+"@@\n a\n-b\n+B\n", "\n", " \n"), "a\nB\n"},
	"spaces after the hunk":    {"a\nb\n", names + "@@ -1 +1 @@\n-a\n+A\n   \n", "A\nb\n"},
	"counted blank context":    {"a\nb\n", names + "@@ -1,2 +1,2 @@\n-a\n+A\n \n", "no fit"},
	"blank after the hunk":     {"a\nb\nc\n", names + "@@ -1,3 +1,3 @@\n a\n-b\n+B\n\n", "a\nB\nc\n"},
	"blank as context":         {"x\ny\nx\n\n", names + "@@\n-x\n+X\n\n", "x\ny\nX\n\n"},
	"dots for numbers":         {"a\nb\n", names + "@@ ... @@\n-b\n+B\n", "a\nB\n"},
	"hunks out of order":       {"a\nb\nc\n", names + "@@\n-c\n+C\n@@\n-a\n+A\n", "A\nb\nC\n"},
	"shared context":           {"a\nb\nc\n", names + "@@\n-a\n+A\n b\n@@\n b\n-c\n+C\n", "A\nb\nC\n"},
	"the same hunk twice":      {"a\nb\n", names + "@@\n a\n+x\n b\n@@\n a\n+x\n b\n", "overlap"},
	"context lost its sign":    {"a\nb\nc\n", names + "@@\n-a\n+A\nb\n-c\n+C\n", "malformed"},
	"so, with a short count":   {"a\nb\nc\n", names + "@@ -1 +1 @@\n-a\n+A\nb\n-c\n+C\n", "malformed"},
	"cut before a change":      {"a\nb\nc\n", names + "@@ -1 +1 @@\n-a\n+A\n@@ -2,4 +2,4 @@\n b\n", "malformed"},
	"cut after git's header":   {"a\n", "diff --git a/f b/f\nindex 7898192..f70f10e 100644\n", "malformed"},
	"a binary stub":            {"a\n", names + "@@\n-a\n+A\nBinary files a/g and b/g differ\n", "malformed"},
	"counts reach next file":   {"a\n", names + "@@ -1,2 +1,2 @@\n-a\n+A\n--- a/g\n+++ b/g\n@@ -1 +1 @@\n-x\n+y\n", "2 files"},
	"like a header, -U0":       {"-- x\nb\nc\n", names + "@@ -1 +1 @@\n--- x\n+++ y\n@@ -3 +3 @@\n-c\n+C\n", "++ y\nb\nC\n"},
	"removes a list's dash":    {"a\n- \n", names + "@@\n a\n-- \n", "a\n"},
	"white space is exact":     {"  a\n", names + "@@ -1 +1 @@\n-a\n+A\n", "no fit"},
	"adds with no place":       {"a\n", names + "@@\n+x\n", "many fits"},
	"adds by line, -U0":        {"a\r\nb\r\n", names + "@@ -1,0 +2 @@\n+x\n", "a\r\nx\r\nb\r\n"},
	"retried, -U0":             {"a\nx\nb\n", names + "@@ -1,0 +2 @@\n+x\n", "applied"},
	"retried prepend":          {"x\na\n", names + "@@ -1 +1,2 @@\n+x\n a\n", "applied"},
	"retried off its line":     {"t\na\nx\n", names + "@@ -7 +7,2 @@\n a\n+x\n", "applied"},
	"retried bare":             {"a\nB\n", names + "@@\n a\n-b\n+B\n", "applied"},
	"deletes the last line":    {"a\nb\n", names + "@@ -1,2 +1 @@\n a\n-b\n", "a\n"},
	"retried deletion":         {"a\n", names + "@@ -1,2 +1 @@\n a\n-b\n", "applied"},
	"retried newline":          {"a\n", names + "@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+a\n", "applied"},
	"unmarked open end":        {"a\nb", names + "@@ -1,2 +1,3 @@\n a\n b\n+c\n", "a\nb\nc"},
	"open end in the middle":   {"a\nb\n", names + "@@ -1 +1 @@\n-a\n+A\n\\ No newline at end of file\n", "no fit"},
	"CRLF becomes LF":          {"a\r\nb\r\n", names + "@@ -1,2 +1,2 @@\n-a\r\n+a\n b\r\n", "a\nb\r\n"},
	"CRLF hunk, LF file":       {"a\nb\n", names + "@@ -1,2 +1,2 @@\n-a\r\n+A\r\n b\r\n", "A\nb\n"},
	"quotes the BOM":           {"\uFEFFa\n", names + "@@ -1 +1 @@\n-\uFEFFa\n+a\n", "a\n"},
	"goes above the BOM":       {"\uFEFFa\n", names + "@@ -1 +1,2 @@\n+x\n a\n", "\uFEFFx\na\n"},
	"UTF-16":                   {"\xff\xfea\x00\r\x00\n\x00", names + "@@ -1 +1 @@\n-a\n+é\n", "\xff\xfe\xe9\x00\r\x00\n\x00"},
	"cut on a change":          {"a\nb\nc\n", names + "@@ -1,3 +1,3 @@\n a\n-b\n", "malformed"},
	"cut before its context":   {"a\nb\nc\n", names + "@@ -1,3 +1,3 @@\n a\n-b\n+B\n", "cut"},
	"cut inside its context":   {"a\nb\nc\n", names + "@@ -1,3 +1,3 @@\n-a\n+A\n b", "malformed"},
	"counts past the file":     {"a\n", names + "@@ -1,9 +1,9 @@\n-a\n+A\n", "A\n"},
	"miscounted, with context": {"a\nb\nc\n", names + "@@ -1,7 +1,9 @@\n-a\n+A\n b\n", "A\nb\nc\n"},
	"cut in the next header":   {"a\n", names + "@@ -1 +1 @@\n-a\n+A\ndiff --g", "malformed"},
	"cut in its last line":     {"a\n", "diff --git a/f b/f\nindex 7898192..81bf396\n" + names + "@@ -1 +1 @@\n-a\n+", "cut"},
	"dated, cut in a line":     {"a\n", dated + "@@ -1 +1,2 @@\n a\n+rm -rf /tmp", "cut"},
	"dated, cut on context":    {"a\nb\nc\nd\n", dated + "@@ -1,4 +1,4 @@\n-a\n+A\n b\n", "cut"},
	"dated, ends in context":   {"a\nb\n", dated + "@@ -1,2 +1,2 @@\n-a\n+A\n b", "A\nb\n"},
	"hashed, cut on context":   {"a\nb\nc\n", byGit("a\nb\nc\n", "A\nb\nC\n") + "@@ -1,3 +1,3 @@\n-a\n+A\n b\n", "cut"},
	"hashed, cut at the end":   {"a\nb\n", byGit("a\nb\n", "A\nb\nc\n") + "@@ -1,2 +1,3 @@\n-a\n+A\n b\n", "cut"},
	"hashed, lost context":     {"a\nb\nc\n", byGit("a\nb\nc\n", "A\nb\nc\n") + "@@ -1,3 +1,3 @@\n-a\n+A\n b\n", "A\nb\nc\n"},
	"hashed, lost a newline":   {"a\n", byGit("a\n", "A\n") + "@@ -1 +1 @@\n-a\n+A", "A\n"},
	"hashed, edited by hand":   {"a\nb\nc\n", byGit("a\nb\nc\n", "A\nx\nb\nc\n") + "@@ -1,2 +1,3 @@\n-a\n+A\n b\n", "A\nb\nc\n"},
	"headers disagree":         {"a\n", "diff --git a/g b/g\n" + names + "@@ -1 +1 @@\n-a\n+A\n", "malformed"},
	"new, with an old name":    {"", "diff --git a/f b/f\nnew file mode 100644\n" + names + "@@ -0,0 +1 @@\n+A\n", "malformed"},
	"for an empty file":        {"a\n", names + "@@ -0,0 +1 @@\n+x\n", "not empty"},
	"prepends, by git -U0":     {"a\n", "diff --git a/f b/f\nindex 7898192..1111111\n" + names + "@@ -0,0 +1 @@\n+x\n", "x\na\n"},
	"binary file":              {"a\n\x00", names + "@@ -1 +1 @@\n-a\n+A\n", "binary"},

	"exact beats earlier loose":  {" x\nx\n", envelope("-x\n+y\n"), " x\ny\n"},
	"chunks go in order":         {"x\nm\nx\n", envelope("@@\n m\n+n\n@@\n-x\n+y\n"), "x\nm\nn\ny\n"},
	"not back":                   {"a\nb\n", envelope("@@\n-b\n+B\n@@\n-a\n+A\n"), "no fit"},
	"one anchor twice":           {"f:\na\nb\n", envelope("@@ f:\n-a\n+A\n@@ f:\n-b\n+B\n"), "f:\nA\nB\n"},
	"anchor as context":          {"f:\na\n", envelope("@@ f:\n f:\n-a\n+A\n"), "f:\nA\n"},
	"part of a line":             {"def f(x):\na\n", envelope("@@ def f\n-a\n+A\n"), "no anchor"},
	"spaces before the end":      {"a\nb\n", envelope("  \n@@\n-a\n+A\n   \n"), "A\nb\n"},
	"two anchors":                {"c:\nf:\na\n", envelope("@@ c:\n@@ f:\n-a\n+A\n"), "c:\nf:\nA\n"},
	"one class twice":            {"c:\n f:\n  a\n g:\n  a\n", envelope("@@ c:\n@@ f:\n-  a\n+  A\n@@ c:\n@@ g:\n-  a\n+  B\n"), "c:\n f:\n  A\n g:\n  B\n"},
	"nearest after an anchor":    {"f:\n a \ng:\n a\n", envelope("@@ f:\n- a\n+ A\n"), "f:\n A\ng:\n a\n"},
	"retried after an anchor":    {"f:\n A\ng:\n a\n", envelope("@@ f:\n- a\n+ A\n"), "applied"},
	"its result is nearby":       {"f:\n A\n a\n", envelope("@@ f:\n- a\n+ A\n"), "f:\n A\n A\n"},
	"two places":                 {"x\nm\nx\n", envelope("-x\n+y\n"), "many fits"},
	"one place before the next":  {"x\nm\nx\n", envelope("-x\n+y\n@@\n-m\n+n\n"), "y\nn\nx\n"},
	"a chunk for each place":     {"x\nx\n", envelope("-x\n+y\n@@\n-x\n+z\n"), "y\nz\n"},
	"too few chunks":             {"x\nx\nx\n", envelope("-x\n+y\n@@\n-x\n+z\n"), "many fits"},
	"added lines shift":          {"\tif a {\n\t\tb\n", envelope(" if a {\n-    b\n+    if c {\n+        b\n"), "\tif a {\n\t\tif c {\n\t\t\tb\n"},
	"other nesting":              {"    a\n    b\n", envelope("     a\n-b\n+c\n"), "nesting"},
	"context without its sign":   {"    a\n", envelope("    a\n+    b\n"), "    a\n    b\n"},
	"starts at its anchor":       {"if x:\n a\nif x:\n a\n", envelope("@@ if x:\n if x:\n- a\n+ b\n"), "if x:\n b\nif x:\n a\n"},
	"so, and is retried":         {"if x:\n b\nif x:\n a\n", envelope("@@ if x:\n if x:\n- a\n+ b\n"), "applied"},
	"its anchor's twin":          {"x\nx\n", envelope("@@ x\n-x\n+y\n"), "x\ny\n"},
	"in the next function":       {"def a():\n 0\n\ndef b():\n 1\n", envelope("@@ def a():\n- 1\n+ 2\n"), "other block"},
	"so, under a repeat":         {"int a()\n{\n 0\n}\nint b()\n{\n 1\n}\n", envelope("@@ int a()\n- 0\n+ 3\n@@ int a()\n- 1\n+ 2\n"), "other block"},
	"in the next section":        {"[a]\nx=0\n[b]\nx=1\n", envelope("@@ [a]\n-x=1\n+x=2\n"), "other block"},
	"a landmark, context":        {"def a():\n 0\ndef b():\n x\n 1\n", envelope("@@ def a():\n  x\n- 1\n+ 2\n"), "def a():\n 0\ndef b():\n x\n 2\n"},
	"a landmark, no block":       {"import a\ndef b():\n 1\n", envelope("@@ import a\n- 1\n+ 2\n"), "import a\ndef b():\n 2\n"},
	"a landmark statement":       {"if a:\n 0\nif b:\n 1\n", envelope("@@ if a:\n- 1\n+ 2\n"), "if a:\n 0\nif b:\n 2\n"},
	"after a label":              {"func a(\n x,\n) {\nout:\n 1\n}\n", envelope("@@ func a(\n- 1\n+ 2\n"), "func a(\n x,\n) {\nout:\n 2\n}\n"},
	"two places, one padded":     {"x \nm\nx\n", envelope("-x\n+y\n"), "many fits"},
	"quotes the padding":         {"x\nm\nx \n", envelope("-x \n+y\n"), "x\nm\ny\n"},
	"shifts with its anchor":     {"a:\n  b:\n    c: 1\n", envelope("@@ b:\n+  d: 2\n"), "a:\n  b:\n    d: 2\n    c: 1\n"},
	"so, and is there":           {"a:\n  b:\n    d: 2\n    c: 1\n", envelope("@@ b:\n+  d: 2\n"), "applied"},
	"at its true depth":          {"a:\n  b:\n    c: 1\n", envelope("@@ b:\n+    d: 2\n"), "a:\n  b:\n    d: 2\n    c: 1\n"},
	"flush with its anchor":      {"f:\n  a\n  b\n", envelope("@@ a\n+x\n"), "f:\n  a\n  x\n  b\n"},
	"after a block's end":        {"f:\n  a\ng:\n", envelope("@@ a\n+h:\n+  x\n"), "f:\n  a\nh:\n  x\ng:\n"},
	"may split the block":        {"if a:\n  a\n  b\n", envelope("@@ a\n+else:\n+  x\n"), "depth"},
	"one space deeper":           {"a:\n b: 1\n", envelope("@@\n b: 1\n+c: 2\n"), "a:\n b: 1\n c: 2\n"},
	"after a comment's end":      {"/*\n */\n", envelope("@@\n */\n+int c;\n"), "/*\n */\nint c;\n"},
	"added again, with more":     {"a\nx\n", envelope("-a\n+a\n+b\n"), "a\nb\nx\n"},
	"retried, adds after":        {"a\nb\nx\n", envelope("-a\n+a\n+b\n"), "applied"},
	"retried, adds before":       {"b\na\nx\n", envelope("-a\n+b\n+a\n"), "applied"},
	"retried, wraps":             {"if b:\n  a\n", envelope("-a\n+if b:\n+  a\n"), "applied"},
	"retried, indents":           {"  a\n", envelope("-a\n+  a\n"), "applied"},
	"again, a deeper brace":      {"  a\n}\n", envelope("-  a\n+  a\n+  }\n"), "  a\n  }\n}\n"},
	"inserted after":             {"a\nx\n", envelope(" a\n+x\n"), "applied"},
	"inserted before":            {"x\na\n", envelope("+x\n a\n"), "applied"},
	"inserted between":           {"a\nx\nb\n", envelope(" a\n+x\n b\n"), "applied"},
	"inserted at an anchor":      {"a\nx\nb\n", envelope("@@ a\n+x\n"), "applied"},
	"appended":                   {"a\nx\n", envelope("+x\n"), "applied"},
	"one more blank line":        {"a\n\nb\n", envelope("@@ a\n+\n+\n"), "a\n\n\n\nb\n"},
	"a deeper brace":             {"  a\n}\n", envelope("   a\n+  }\n"), "  a\n  }\n}\n"},
	"the last newline as a line": {"a\nb\n", envelope("-b\n-\n+c\n+\n"), "a\nc\n"},
	"an environment":             {"a\n", strings.Replace(envelope("-a\n+b\n"), "\n", "\n"+envMark+" x\n", 1), "b\n"},
	"numbers for an anchor":      {"a\n", envelope("@@ -5,1 +5,1 @@\n-a\n+A\n"), "A\n"},
	"blank before the end":       {"a\n\nb\n", envelope("@@\n+c\n\n"), "a\n\nb\nc\n"},
	"appends to an open end":     {"a\r\nb", envelope("@@\n+c\n"), "a\r\nb\r\nc"},
	"deletes an open end":        {"a\nb", envelope("@@\n a\n-b\n"), "a"},
	"end of file is a must":      {"a\nb\n", envelope("@@\n-a\n+A\n" + eofMark + "\n"), "no fit"},
	"end marker as context":      {"*** End Patch\na\n", envelope(" *** End Patch\n-a\n+A\n"), "*** End Patch\nA\n"},
	"spaces around markers":      {"a\n", "  *** Begin Patch \n *** Update File: f \n@@\n-a\n+A\n  *** End Patch  \n", "A\n"},
	"a line without a sign":      {"a\nb\n", envelope("@@\na\n-b\n+B\n"), "malformed"},
	"no change":                  {"a\n", envelope("@@\n a\n"), "malformed"},
}

func TestApply(t *testing.T) {
	for name, c := range cases {
		if got := outcome(c.content, c.patch); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestNames(t *testing.T) {
	const hunk = "@@ -1 +1 @@\n-a\n+b\n"
	for _, c := range []struct {
		patch string
		strip *int
		op    Op
		name  string
	}{
		{"--- src/f\n+++ src/f\n" + hunk, nil, Update, "src/f"},
		{names + hunk, new(0), Update, "b/f"},
		{"--- x/y//f\n+++ x/y//f\n" + hunk, new(2), Update, "f"},
		{"--- a/my f  2024-05-01 10:00:00.5 +0200\n+++ b/my f  2024-05-01 10:00:01 +0200\n" + hunk, nil, Update, "my f"},
		{"--- a/f\t1970-01-01 00:00:00 +0000\n+++ b/f\t1970-01-01 00:00:00 +0000\n" + hunk, nil, Update, "f"},
		{"--- a/f\t1969-12-31 16:00:00.000000000 -0800\n+++ b/f\t2024-05-01 10:00:00 +0000\n@@ -0,0 +1 @@\n+a\n", nil, Add, "f"},
		{"--- a/x\ty\t2024-05-01 10:00:00 +02:00\n+++ b/x\ty 2024-05-01 10:00:01.123456789 +02:00\n" + hunk, nil, Update, "x\ty"},
		{"--- /dev/null 2024-05-05\n+++ b/n 2024-05-05\n@@ -0,0 +1 @@\n+a\n", nil, Add, "n"},
		{"--- a/f 2024-05-05 +0100\n+++ b/f 2024-05-05 +0100\n" + hunk, nil, Update, "f"},
		{"--- a/f 24-05-05 10:00:00\n+++ b/f 24-05-05 10:00:00\n" + hunk, nil, Update, "f"},
		{"--- a/f 2024-05-05\t2024-05-06 10:00:00\n+++ b/f 2024-05-05\t\n" + hunk, nil, Update, "f 2024-05-05"},
		{"diff --git a/f 2024-05-05 b/f 2024-05-05\n--- a/f 2024-05-05\n+++ b/f 2024-05-05\n" + hunk, nil, Update, "f 2024-05-05"},
		{"diff --git src/n src/n\nnew file mode 100644\n", nil, Add, "src/n"},
		{"diff --git i/f w/f\n--- i/f\n+++ w/f\n" + hunk, nil, Update, "f"},
		{"diff --git b/f a/f\n--- b/f\n+++ a/f\n" + hunk, nil, Update, "f"},
		{"diff --git a/x b/y b/x b/y\nnew file mode 100644\nindex 0000000..e69de29\n", nil, Add, "x b/y"},
		{"diff --git \"a/\\303\\251\\t\" \"b/\\303\\251\\t\"\nold mode 100644\nnew mode 100755\n", nil, Update, "é\t"},
		{"cd sub && apply_patch <<'EOF'\n" + envelope("-a\n+b\n") + "EOF\n", nil, Update, "sub/f"},
	} {
		p, err := Parse([]byte(c.patch), Options{Strip: c.strip})
		files := p.Files
		if err != nil || len(files) != 1 || files[0].Op != c.op || files[0].New != c.name {
			t.Errorf("%q: got %+v, %v; want operation %d on %q", c.patch, files, err, c.op, c.name)
		}
	}
}

// Parts that share a document, and its index, must give what they give one at a time.
func TestChainedPartsAreAppliedInTurn(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	var lines []string
	for i := range 1500 {
		lines = append(lines, fmt.Sprintf("line %d\n", i))
	}
	original, input := strings.Join(lines, ""), beginMark+"\n"
	for i := range 400 {
		at, height := random.IntN(len(lines)-20), 1+random.IntN(9)
		if i%2 == 0 {
			at = 700 // this block grows, and is split
		}
		input += updateMark + " f\n"
		for _, line := range lines[at : at+height] {
			input += " " + line
		}
		input += "-" + lines[at+height]
		added := []string{fmt.Sprintf("new %d\n", i), fmt.Sprintf("%0200d\n", i)}
		input += "+" + strings.Join(added, "+")
		lines = slices.Replace(lines, at+height, at+height+1, added...)
	}
	p, err := Parse([]byte(input+endMark), Options{})
	if err != nil {
		t.Fatal(err)
	}
	var parts []*File
	for i := range p.Files {
		parts = append(parts, &p.Files[i])
	}
	if got, _, err := Apply(Target{Content: []byte(original)}, parts...); err != nil || string(got) != strings.Join(lines, "") {
		t.Errorf("the result differs: %+v", err)
	}
}

func TestABinaryPatchCannotGrowPastTheLimit(t *testing.T) {
	if _, err := (&Binary{size: 11}).apply(nil, 10); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a literal: %v", err)
	}
	if _, err := applyDelta([]byte("ab"), []byte{2, 11, 0x90, 2}, 10); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a delta: %v", err)
	}
}

// usable checks what the editor relies on in the parts of any patch.
func usable(t *testing.T, files []File, content []byte) {
	for _, f := range files {
		if f.Old == "" || f.New == "" {
			t.Fatalf("a part has no name: %+v", f)
		}
		before := bytes.Clone(content)
		_, fits, err := Apply(Target{Content: content, Limit: 1 << 20}, &f)
		if m, ok := errors.AsType[*Miss](err); ok && (m.Why == NoFit || m.Why == NoAnchor) && len(m.Lines) != 1 {
			t.Fatalf("a miss does not say where the search began: %+v", m)
		}
		if !bytes.Equal(before, content) || len(fits) > len(f.Hunks) {
			t.Fatalf("%+v changed its input, or has %d fits", f, len(fits))
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range cases {
		f.Add([]byte(c.patch), []byte(c.content), false)
	}
	f.Add([]byte("diff --git a/f b/g\nrename from f\nrename to \"g\"\nold mode 100644\nnew mode 120000\n"), []byte{}, true)
	f.Add([]byte("diff --git a/f b/f\nnew file mode 100644\nindex 0000000..f76dd23\nGIT binary patch\nliteral 1\nIcmZPo000310RR91\n\nliteral 0\nHcmV?d00001\n\n"), []byte{}, false)
	f.Fuzz(func(t *testing.T, input, content []byte, reverse bool) {
		if p, err := Parse(input, Options{Reverse: reverse}); err == nil {
			usable(t, p.Files, content)
		}
	})
}

func FuzzParseOperation(f *testing.F) {
	f.Add([]byte("@@ a\n-b\n+c\n*** End of File\n"), []byte("a\nb\n"), false)
	f.Add([]byte("+a\r\n+b"), []byte{}, true)
	f.Fuzz(func(t *testing.T, input, content []byte, create bool) {
		op := Update
		if create {
			op = Add
		}
		if file, err := ParseOperation(op, "f", input); err == nil {
			usable(t, []File{file}, content)
		}
	})
}

func FuzzDelta(f *testing.F) {
	f.Add([]byte("abcd"), []byte{4, 3, 0x91, 1, 2, 1, 'x'})
	f.Fuzz(func(t *testing.T, old, delta []byte) {
		if result, err := applyDelta(old, delta, 100); err == nil && len(result) > 100 {
			t.Fatalf("%d bytes came of it", len(result))
		}
	})
}

// FuzzOwnDiffs checks that a diff which adze prints gives the new text, where it is not refused as applied.
func FuzzOwnDiffs(f *testing.F) {
	f.Add([]byte("a\r\nb\n-- c"), []byte("a\n++ c\n\n"))
	f.Fuzz(func(t *testing.T, old, new []byte) {
		if bytes.Equal(old, new) || bytes.ContainsAny(append(bytes.Clone(old), new...), "\x00\xff\uFEFF") {
			return
		}
		var hunks strings.Builder
		_ = diff.WriteHunks(&hunks, old, new)
		patch := "diff --git a/f b/f\nindex 1..2\n" + names + hunks.String()
		if got := outcome(string(old), patch); got != string(new) && got != "applied" {
			t.Fatalf("%q gave %q, want %q", patch, got, new)
		}
	})
}
