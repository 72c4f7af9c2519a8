package prompt

import (
	_ "embed" // for the personas
	"fmt"
	"runtime"
	"strings"
	"time"
)

// A persona is the rules that all models get, and then what suits one family.
var (
	//go:embed personas/common.md
	commonText string
	//go:embed personas/claude.md
	claudeText string
	//go:embed personas/codex.md
	codexText string
	//go:embed personas/gemini.md
	geminiText string
	//go:embed personas/openai.md
	openaiText string
)

// Persona returns the key and the text of the persona for a model's name, which may itself be a key.
func Persona(model string) (key, text string) {
	name := strings.ToLower(model)
	switch {
	case name == "" || name == "default":
		return "default", commonText
	case strings.Contains(name, "gemini"):
		key, text = "gemini", geminiText
	case strings.Contains(name, "gpt"), strings.Contains(name, "codex"):
		key, text = "codex", codexText
	case strings.HasPrefix(name, "o1"), strings.HasPrefix(name, "o3"), strings.HasPrefix(name, "o4"), strings.Contains(name, "openai"):
		key, text = "openai", openaiText
	default:
		key, text = "claude", claudeText
	}
	return key, commonText + "\n" + text
}

// Environment returns the part of a prompt that says where and when the agent runs.
func Environment(dir string, now time.Time) string {
	inGit := "no"
	if gitRoot(dir) != "" {
		inGit = "yes"
	}
	return fmt.Sprintf("# Environment\n\n- Working directory: %s\n- In a git repository: %s\n- Platform: %s\n- Date: %s",
		dir, inGit, runtime.GOOS, now.Format(time.DateOnly))
}

// Join makes one text of the parts that are not blank.
func Join(parts []string) string {
	var kept []string
	for _, part := range parts {
		part = strings.TrimRight(part, " \t\r\n")
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.ToValidUTF8(strings.Join(kept, "\n\n"), "\uFFFD") + "\n"
}
