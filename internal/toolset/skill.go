package toolset

import (
	"context"

	"adze/internal/tool"
	"adze/internal/tools/prompt"
)

func skillTool() entry {
	type args struct {
		Name string `param:"name,required" alias:"skill" doc:"-"`
		Args string `param:"args" doc:"-"`
	}
	t := entry{
		name:        "skill",
		tool:        prompt.Skill.Info,
		description: "Load a skill: instructions for one kind of task. When a task fits a skill below, load it first and follow it.\n\nSkills:\n",
		useful:      func(env *tool.Env) bool { return len(prompt.Skills(env)) > 0 },
		describe:    func(env *tool.Env) string { return prompt.Skills(env).String() },
	}
	return define(t, func(ctx context.Context, env *tool.Env, a args) (Result, error) {
		r, err := prompt.Skill.Call(ctx, env, prompt.SkillRequest{Name: a.Name, Args: a.Args, ForModel: true})
		if err != nil {
			return Result{}, saidAs("Error: "+err.Error(), err)
		}
		return printed(env, r), nil
	})
}
