package cmd

import (
	"github.com/spf13/cobra"

	"adze/internal/tools/prompt"
)

func init() { register("skill", serving, newSkill) }

func newSkill(a *app) *cobra.Command {
	var req prompt.SkillRequest
	c := &cobra.Command{
		Use:   "skill [NAME]",
		Short: "List the skills, or load one",
		Long: `List the skills, or load one.

A skill is NAME/SKILL.md or NAME.md in one of the config file's skill_dirs, or
else in .claude/skills or .agents/skills, from here up to the git root, and in
the home folder.`,
		Example: `  adze skill
  adze skill release --args v2 --style opencode`,
		Args: operands(0, 1),
		RunE: func(c *cobra.Command, args []string) error {
			if len(args) > 0 {
				req.Name = args[0]
			}
			result, err := call(c.Context(), a, &prompt.Skill, req)
			if err == nil {
				a.warnSkipped(result.Skipped)
			}
			return err
		},
	}
	c.Flags().StringVar(&req.Args, "args", "", "`TEXT` that the agent styles pass along with the skill")
	return c
}
