package toolset

import (
	"slices"

	"adze/internal/engine/host"
	"adze/internal/tool"
	"adze/internal/tools/find"
	"adze/internal/tools/grep"
	"adze/internal/tools/prompt"
	"adze/internal/tools/setup"
)

// ForHost returns the tools of a set that are worth adding to an agent. It has its own for skills, the web and sub-agents.
func ForHost(set string) []setup.Offer {
	entries, _ := choose(tool.Choice{Toolset: set})
	var offers []setup.Offer
	for _, e := range entries {
		if effect := e.tool.Effect; effect != tool.Network && effect != tool.Delegates && e.tool != prompt.Skill.Info {
			offers = append(offers, setup.Offer{Name: e.name, Effect: effect})
		}
	}
	return offers
}

// Withhold takes the tools that a host forbids out of the set. Call it before the set is used.
func (s *Set) Withhold(rules host.Rules) {
	effects := map[tool.Effect]bool{tool.Reads: rules.NoReading, tool.Writes: rules.NoEditing, tool.Runs: rules.NoShell}
	tools := map[tool.Info]bool{grep.Tool.Info: rules.NoGrep, find.Glob.Info: rules.NoGlob, find.Ls.Info: rules.NoList}
	s.entries = slices.DeleteFunc(s.entries, func(e entry) bool { return effects[e.tool.Effect] || tools[e.tool] })
	rights := s.env.Rights
	rights.Held = toolsOf(s.entries)
	s.env = s.env.WithCaller(s.env.Names, rights)
}
