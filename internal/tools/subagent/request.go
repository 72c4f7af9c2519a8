package subagent

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"adze/internal/base/config"
	"adze/internal/base/fault"
	"adze/internal/engine/agent"
	"adze/internal/tool"
)

// Request gives a task to a sub-agent.
type Request struct {
	Task     string   `json:"task"`
	Type     string   `json:"type,omitempty"`
	Resume   string   `json:"resume,omitempty"`
	Toolset  string   `json:"toolset,omitempty"`
	Tools    []string `json:"tools,omitempty"`
	MaxTurns int      `json:"max-turns,omitempty"`

	// Open returns the chosen tools, working under child, less any that its rights lack.
	Open func(child *tool.Env, choice tool.Choice) (agent.Tools, error) `json:"-"`
	// RootHere confines the agent to the working directory, if there is no root.
	RootHere bool `json:"-"`
	// Progress is where the steps go. An agent within an agent writes where that one does.
	Progress io.Writer `json:"-"`
}

const generalAgent = "general"

// Types returns the configured types of sub-agent, and the general one, which the config may redefine.
func Types(env *tool.Env) []config.Agent {
	if slices.ContainsFunc(env.Config.Agents, func(a config.Agent) bool { return a.Name == generalAgent }) {
		return env.Config.Agents
	}
	return append(slices.Clip(env.Config.Agents), config.Agent{Name: generalAgent, Description: "Any task of several steps, with the same tools as you."})
}

func agentType(env *tool.Env, name string) (config.Agent, error) {
	var names []string
	for _, kind := range Types(env) {
		if kind.Name == cmp.Or(name, generalAgent) {
			return kind, nil
		}
		names = append(names, kind.Name)
	}
	return config.Agent{}, fault.New(fault.NotFound, "Unknown agent type %q. Available types: %s", name, strings.Join(names, ", "))
}

func resumable(kind config.Agent) bool { return kind.Resumable == nil || *kind.Resumable }

// choice settles a sub-agent's tools: the request's, else its type's, else its caller's.
func (req Request) choice(kind config.Agent, inherited tool.Choice) tool.Choice {
	choice := tool.Choice{Toolset: cmp.Or(req.Toolset, kind.Toolset, inherited.Toolset), Tools: inherited.Tools}
	switch {
	case len(req.Tools) > 0:
		choice.Tools = req.Tools
	case len(kind.Tools) > 0 || kind.Toolset != "":
		choice.Tools = kind.Tools
	}
	return choice
}
