package gemini

import (
	"fmt"

	"adze/internal/tool"
	"adze/internal/tools/find"
	"adze/internal/tools/grep"
)

func grepHeader(page *grep.Page) string {
	switch {
	case page == nil:
		return ""
	case page.Total == 0:
		return "No matches found for pattern: " + tool.OneLine(tool.Short(page.Pattern))
	}
	return fmt.Sprintf("Found %d matches in %d files", page.Total, page.TotalFiles)
}

func lsLine(e find.Entry) string {
	if e.Type == find.TypeFolder {
		return "DIR  " + tool.OneLine(e.Path)
	}
	return "     " + tool.OneLine(e.Path)
}
