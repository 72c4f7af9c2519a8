package prompt

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"adze/internal/base/fault"
	engine "adze/internal/engine/prompt"
	"adze/internal/tool"
)

// SkillRequest loads the skill Name, or with none lists them all.
type SkillRequest struct {
	Name string `json:"name,omitempty"`
	Args string `json:"args,omitempty"`

	ForModel bool `json:"-"` // leave out the skills that are for people alone
}

// SkillResult is one skill with its content, or the list without.
type SkillResult struct {
	Skill     *engine.Skill `json:"skill,omitempty"`
	Args      string        `json:"args,omitempty"`
	Skills    SkillList     `json:"skills,omitzero"`
	Skipped   []string      `json:"skipped,omitempty"` // why a file was left out
	Truncated *tool.Clip    `json:"truncated,omitempty"`
}

// A SkillList is the skills that can be loaded, by name.
type SkillList []engine.Skill

// String lists the skills as a model is shown them, a line each.
func (l SkillList) String() string {
	if len(l) == 0 {
		return "(none: a skill is NAME/SKILL.md or NAME.md in .claude/skills, .agents/skills or the config file's skill_dirs)"
	}
	lines := make([]string, len(l))
	for i, skill := range l {
		lines[i] = fmt.Sprintf("- %s: %s", skill.Name, skill.Description)
	}
	return strings.ToValidUTF8(strings.Join(lines, "\n"), "\uFFFD")
}

// Skill lists the skills, or loads one.
var Skill = tool.Def[SkillRequest, *SkillResult]{Info: tool.Info{Name: "skill", Effect: tool.Reads}, Run: loadSkill}

func loadSkill(_ context.Context, env *tool.Env, req SkillRequest) (*SkillResult, error) {
	finder, err := newFinder(env)
	if err != nil {
		return nil, err
	}
	skills := finder.Skills(env.Config.SkillDirs)
	if req.ForModel {
		skills = forModels(skills)
	}
	if req.Name == "" {
		return &SkillResult{Skills: withoutContent(skills), Skipped: finder.Skipped}, nil
	}
	if i := slices.IndexFunc(skills, func(s engine.Skill) bool { return s.Name == req.Name }); i >= 0 {
		return &SkillResult{Skill: &skills[i], Args: req.Args}, nil
	}
	list := SkillList(skills).String()
	for _, reason := range finder.Skipped {
		list += "\n(Skipped: " + reason + ")"
	}
	return nil, fault.New(fault.NotFound, "Skill %q not found. Available skills:\n%s", req.Name, list)
}

// Skills lists the skills for a tool's description. That is no call, so no hook sees it.
func Skills(env *tool.Env) SkillList {
	finder, err := newFinder(env)
	if err != nil {
		return nil
	}
	return withoutContent(forModels(finder.Skills(env.Config.SkillDirs)))
}

func forModels(skills []engine.Skill) []engine.Skill {
	return slices.DeleteFunc(skills, func(s engine.Skill) bool { return s.PeopleOnly })
}

func withoutContent(skills []engine.Skill) SkillList {
	list := make(SkillList, len(skills))
	for i, skill := range skills {
		skill.Content = ""
		list[i] = skill
	}
	return list
}

// Cut keeps the start of a long skill, and saves all of it.
func (r *SkillResult) Cut(_ context.Context, b *tool.Budget) {
	if r.Skill != nil {
		b.Clip("skill", r.Skill.Content, func(text string, clip *tool.Clip) { r.Skill.Content, r.Truncated = text, clip })
	}
}

// WriteText prints a skill in a block that says where its other files are, or the list of skills.
func (r *SkillResult) WriteText(w *tool.Writer) {
	if r.Skill == nil {
		fmt.Fprintln(w, r.Skills)
		return
	}
	attributes := attribute("name", r.Skill.Name) + attribute("baseDir", filepath.Dir(r.Skill.Path)) + attribute("args", r.Args)
	fmt.Fprintf(w, "<skill%s>\n%s\n</skill>\n", attributes, r.Skill.Content)
	r.Truncated.WriteNotes(w)
}

func attribute(name, value string) string {
	if value == "" {
		return ""
	}
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "\n", "&#10;", "\r", "&#13;")
	return " " + name + `="` + escape.Replace(strings.ToValidUTF8(value, "\uFFFD")) + `"`
}
