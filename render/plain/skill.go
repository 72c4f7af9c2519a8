package plain

import (
	"fmt"
	"io"

	"adze/internal/tools/prompt"

	"github.com/charmbracelet/lipgloss"
)

// skill prints a skill's file, or a table of the skills.
func (p printer) skill(r *prompt.SkillResult) {
	w := p.Writer
	if r.Skill != nil {
		io.WriteString(w, r.Skill.Content)
		return
	}
	widest := 0
	for _, skill := range r.Skills {
		widest = max(widest, lipgloss.Width(skill.Name))
	}
	for _, skill := range r.Skills {
		fmt.Fprintf(w, "%s%*s  %s\n", p.paint(style().Foreground(cyan).Bold(true), skill.Name), widest-lipgloss.Width(skill.Name), "", skill.Description)
	}
	if len(r.Skills) == 0 && p.Terminal {
		fmt.Fprintln(w, r.Skills)
	}
}
