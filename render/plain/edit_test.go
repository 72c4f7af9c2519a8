package plain

import (
	"strings"
	"testing"

	"adze/internal/tool"
	"adze/internal/tools/edit"
)

func TestADiffOnATerminal(t *testing.T) {
	result := &edit.Result{Files: []edit.FileChange{{Diff: "--- a/f\n+++ b/f\n@@ -1,3 +1,3 @@\n \x1b[2J\r\n-x = é\r\n-same\r\n+x = è\r\n+same\n"}}}
	for display, want := range map[tool.Display]string{
		{Terminal: true}: "--- a/f\n+++ b/f\n@@ -1,3 +1,3 @@\n ␛[2J\n-x = é\n-same␍\n+x = è\n+same\n",
		{Terminal: true, Color: true}: "<1m--- a/f<0m\n<1m+++ b/f<0m\n<36m@@ -1,3 +1,3 @@<0m\n ␛[2J\n" +
			"<31m-x = <0m<7;31mé<0m\n<31m-same␍<0m\n<32m+x = <0m<7;32mè<0m\n<32m+same<0m\n",
	} {
		var out strings.Builder
		render(&tool.Writer{Writer: &out, Display: display}, result)
		if strings.ReplaceAll(out.String(), "\x1b[", "<") != want {
			t.Errorf("%+v printed %q, want %q", display, out.String(), want)
		}
	}
}
