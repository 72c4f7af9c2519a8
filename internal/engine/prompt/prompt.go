package prompt

import (
	_ "embed" // for the personas
	"fmt"
	"os"
	"path/filepath"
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

// Instructions are the text of one file that tells agents how to work.
type Instructions struct {
	Level string // "User", "Repository" or "Directory"
	Path  string
	Text  string
}

// Section returns the instructions as a part of a prompt.
func (in Instructions) Section() string {
	return fmt.Sprintf("# %s instructions\n\nFrom %s:\n\n%s", in.Level, in.Path, strings.ReplaceAll(in.Text, "\r\n", "\n"))
}

// Named returns the instructions in a file that must exist.
func (f *Finder) Named(path string) ([]Instructions, error) {
	text, err := readText(f.Tree, path)
	return []Instructions{{"Repository", path, text}}, err
}

// Single returns the nearest instructions, if there are any: the working directory's, or else the git root's.
func (f *Finder) Single() []Instructions {
	names := []string{"CLAUDE.md", "AGENTS.md", "CONTEXT.md"}
	dir := f.Tree.Dir()
	found := f.first("Repository", dir, names)
	if top := gitRoot(dir); found == nil && top != dir {
		return f.first("Repository", top, names)
	}
	return found
}

// Layered returns the instructions of the user, the git root and the working directory, in that order.
func (f *Finder) Layered() []Instructions {
	names := []string{"AGENTS.md", "CLAUDE.md"}
	home, _ := os.UserHomeDir()
	found := f.first("User", home, []string{".codex/AGENTS.md", ".agents/AGENTS.md", ".claude/CLAUDE.md"})
	dir := f.Tree.Dir()
	top := gitRoot(dir)
	found = append(found, f.first("Repository", top, names)...)
	if top != dir {
		found = append(found, f.first("Directory", dir, names)...)
	}
	return found
}

// first returns the first of the files names in dir that is not blank.
func (f *Finder) first(level, dir string, names []string) []Instructions {
	if dir == "" {
		return nil
	}
	for _, name := range names {
		path := filepath.Join(dir, name)
		ws := f.Tree
		if level == "User" {
			ws = f.forOwn(path)
		}
		if text, _ := f.optional(ws, path); strings.TrimSpace(text) != "" {
			return []Instructions{{level, path, text}}
		}
	}
	return nil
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
