package ops

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"adze/internal/base/fault"
	"adze/internal/engine/prompt"
)

// SkillRequest loads the skill Name, or with none lists them all.
type SkillRequest struct {
	Name string `json:"name,omitempty"`
	Args string `json:"args,omitempty"`
}

// SkillResult is one skill with its content, or the list without.
type SkillResult struct {
	Skill   *prompt.Skill `json:"skill,omitempty"`
	Args    string        `json:"args,omitempty"`
	Skills  SkillList     `json:"skills,omitzero"`
	Skipped []string      `json:"skipped,omitempty"` // why a file was left out
}

// A SkillList is the skills that can be loaded, by name.
type SkillList []prompt.Skill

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
func (o *Ops) Skill(ctx context.Context, req SkillRequest) (*SkillResult, error) {
	return run(ctx, o, "skill", req, func(_ context.Context, req SkillRequest) (*SkillResult, error) {
		finder, err := o.finder()
		if err != nil {
			return nil, err
		}
		skills := finder.Skills(o.cfg.SkillDirs)
		if req.Name == "" {
			return &SkillResult{Skills: withoutContent(skills), Skipped: finder.Skipped}, nil
		}
		if i := slices.IndexFunc(skills, func(s prompt.Skill) bool { return s.Name == req.Name }); i >= 0 {
			return &SkillResult{Skill: &skills[i], Args: req.Args}, nil
		}
		list := SkillList(skills).String()
		for _, reason := range finder.Skipped {
			list += "\n(Skipped: " + reason + ")"
		}
		return nil, fault.New(fault.NotFound, "Skill %q not found. Available skills:\n%s", req.Name, list)
	})
}

// Skills lists the skills for a tool's description. That is no call, so no hook sees it.
func (o *Ops) Skills() SkillList {
	finder, err := o.finder()
	if err != nil {
		return nil
	}
	return withoutContent(finder.Skills(o.cfg.SkillDirs))
}

func withoutContent(skills []prompt.Skill) SkillList {
	list := make(SkillList, len(skills))
	for i, skill := range skills {
		skill.Content = ""
		list[i] = skill
	}
	return list
}
