package gemini

import (
	"fmt"
	"strings"

	"adze/internal/tool"
	"adze/internal/tools/read"
)

// readText prints a whole file bare, and a part under a heading that says where it stands.
func readText(w *tool.Writer, f *read.File) {
	if f.Truncated || f.StartLine > 1 && f.Symbol == "" {
		action := "None. This is the last page of the file."
		if f.Truncated {
			action = fmt.Sprintf("To read more, use 'offset' and 'limit' parameters. Example: offset: %d.", f.EndLine)
		}
		fmt.Fprintf(w, `IMPORTANT: The file content has been truncated.
Status: Showing lines %d-%d of %d total lines.
Action: %s

--- FILE CONTENT (truncated) ---
`, f.StartLine, f.EndLine, f.TotalLines, action)
	}
	fmt.Fprintln(w, strings.TrimSuffix(f.Text, "\n"))
	if f.Symbol != "" && !f.Truncated {
		fmt.Fprintf(w, "(%s - lines %d-%d)\n", f.Symbol, f.StartLine, f.EndLine)
	}
}
