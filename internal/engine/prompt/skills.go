package prompt

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"adze/internal/base/workspace"
)

// A Skill is a file of instructions for one kind of task: DIR/NAME/SKILL.md or DIR/NAME.md.
type Skill struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Path        string `json:"path"`
	Content     string `json:"content,omitempty"`
	PeopleOnly  bool   `json:"disable_model_invocation,omitempty"` // a model is not told of it
}

// Skills returns, by name, the skills in dirs, or else in the repository and then the user's own. The first of a name wins.
func (f *Finder) Skills(dirs []string) []Skill {
	var skills []Skill
	for _, dir := range dirs {
		skills = append(skills, f.skillsIn(f.forOwn(dir), dir)...)
	}
	if len(dirs) == 0 {
		for _, base := range slices.Backward(f.folders()) {
			for _, dir := range skillDirs(base) {
				skills = append(skills, f.skillsIn(f.Tree, dir)...)
			}
		}
		if home, err := os.UserHomeDir(); err == nil {
			for _, dir := range skillDirs(home) {
				skills = append(skills, f.skillsIn(f.forOwn(dir), dir)...)
			}
		}
	}
	slices.SortStableFunc(skills, func(a, b Skill) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(skills, func(a, b Skill) bool { return a.Name == b.Name })
}

func skillDirs(base string) []string {
	return []string{filepath.Join(base, ".claude", "skills"), filepath.Join(base, ".agents", "skills")}
}

func (f *Finder) skillsIn(ws *workspace.Workspace, dir string) []Skill {
	entries, err := entryNames(ws, dir)
	f.skip(dir, err)
	var skills []Skill
	for _, name := range entries {
		path := filepath.Join(dir, name, "SKILL.md")
		if stem, ok := strings.CutSuffix(name, ".md"); ok && stem != "" && !strings.EqualFold(stem, "README") && !exists(path) {
			name, path = stem, filepath.Join(dir, name)
		}
		if text, ok := f.optional(ws, path); ok {
			skills = append(skills, Skill{name, cmp.Or(describe(text), name), path, text, peopleOnly(text)})
		}
	}
	return skills
}

func entryNames(ws *workspace.Workspace, dir string) ([]string, error) {
	p, err := ws.Resolve(dir)
	if err != nil {
		return nil, err
	}
	folder, err := ws.Open(p)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	names, err := folder.Readdirnames(0)
	slices.Sort(names)
	return names, err
}
