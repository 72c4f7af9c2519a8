package prompt

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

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
	if err != nil {
		return nil, err
	}
	return []Instructions{{"Repository", path, f.withImports(f.Tree, f.top(), path, text)}}, nil
}

// Single returns the nearest instructions, if there are any: the working directory's, or else those of a folder above, up to the git root.
func (f *Finder) Single(persona string) []Instructions {
	names := withGemini(persona, "GEMINI.md", "CLAUDE.md", "AGENTS.override.md", "AGENTS.md", "CONTEXT.md")
	for _, dir := range slices.Backward(f.folders()) {
		if found := f.first("Repository", dir, names); found != nil {
			return found
		}
	}
	return nil
}

// Layered returns the instructions of the user, the git root, and the folders down to the working directory.
// A named model gets those of each such folder, as its own agent would give it; the default persona gets the nearest.
func (f *Finder) Layered(persona string) []Instructions {
	home, _ := os.UserHomeDir()
	found := f.first("User", home, withGemini(persona, ".gemini/GEMINI.md", ".codex/AGENTS.override.md", ".codex/AGENTS.md", ".agents/AGENTS.md", ".claude/CLAUDE.md"))
	names := withGemini(persona, "GEMINI.md", "AGENTS.override.md", "AGENTS.md", "CLAUDE.md")
	dirs := f.folders()
	if gitRoot(f.Tree.Dir()) != "" {
		found, dirs = append(found, f.first("Repository", dirs[0], names)...), dirs[1:]
	}
	var below []Instructions
	for _, dir := range dirs {
		below = append(below, f.first("Directory", dir, names)...)
	}
	if persona == "default" {
		below = below[max(len(below)-1, 0):]
	}
	return append(found, below...)
}

// withGemini puts Gemini's file before the others for its own persona, and behind them for the rest.
func withGemini(persona, gemini string, others ...string) []string {
	if persona == "gemini" {
		return append([]string{gemini}, others...)
	}
	return append(others, gemini)
}

// first returns the first of the files names in dir that is not blank.
func (f *Finder) first(level, dir string, names []string) []Instructions {
	if dir == "" {
		return nil
	}
	for _, name := range names {
		path := filepath.Join(dir, name)
		ws, bound := f.Tree, f.top()
		if level == "User" {
			ws, bound = f.forOwn(path), filepath.Dir(path)
		}
		if text, _ := f.optional(ws, path); strings.TrimSpace(text) != "" {
			return []Instructions{{level, path, f.withImports(ws, bound, path, text)}}
		}
	}
	return nil
}
