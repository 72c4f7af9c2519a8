package ops

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"adze/internal/base/config"
	"adze/internal/base/fault"
	"adze/internal/engine/agent"
)

// AgentRequest gives a task to a sub-agent.
type AgentRequest struct {
	Task     string   `json:"task"`
	Type     string   `json:"type,omitempty"`
	Resume   string   `json:"resume,omitempty"`
	Toolset  string   `json:"toolset,omitempty"`
	Tools    []string `json:"tools,omitempty"`
	MaxTurns int      `json:"max-turns,omitempty"`
}

// A ToolChoice is a set, or if there are any, single tools.
type ToolChoice struct {
	Toolset string
	Tools   []string
}

// AgentView is what the caller brings to Agent.
type AgentView struct {
	// Open returns the chosen tools, working through child, less any that the caller itself lacks.
	Open      func(child *Ops, choice ToolChoice) (agent.Tools, error)
	Inherited ToolChoice // the caller's own
	Progress  io.Writer  // an agent within an agent writes where that one does
	Capped    bool
}

// The ways in which a run can end.
const (
	AgentComplete    = "complete"
	AgentFailed      = "error"
	AgentInterrupted = "interrupted"
)

// AgentResult is how a run ended.
type AgentResult struct {
	ID        string      `json:"id,omitempty"`       // if it can be resumed
	Unstored  string      `json:"unstored,omitempty"` // why it cannot, though its type allows it
	Type      string      `json:"type"`
	Outcome   string      `json:"outcome"`
	Turns     int         `json:"turns"`
	Answer    string      `json:"answer"`
	Usage     agent.Usage `json:"usage"`
	Error     *Failure    `json:"error,omitempty"`
	Truncated *Clip       `json:"truncated,omitempty"`
}

// AuditDetail ties the log's line to the stored conversation.
func (r *AgentResult) AuditDetail() string {
	return fmt.Sprintf("agent %s: %s after %d turns", cmp.Or(r.ID, r.Type), r.Outcome, r.Turns)
}

const generalAgent = "general"

// AgentTypes returns the configured types of sub-agent, and the general one, which the config may redefine.
func (o *Ops) AgentTypes() []config.Agent {
	if slices.ContainsFunc(o.cfg.Agents, func(a config.Agent) bool { return a.Name == generalAgent }) {
		return o.cfg.Agents
	}
	return append(slices.Clip(o.cfg.Agents), config.Agent{Name: generalAgent, Description: "Any task of several steps, with the same tools as you."})
}

func (o *Ops) agentType(name string) (config.Agent, error) {
	var names []string
	for _, kind := range o.AgentTypes() {
		if kind.Name == cmp.Or(name, generalAgent) {
			return kind, nil
		}
		names = append(names, kind.Name)
	}
	return config.Agent{}, fault.New(fault.NotFound, "Unknown agent type %q. Available types: %s", name, strings.Join(names, ", "))
}

func resumable(kind config.Agent) bool { return kind.Resumable == nil || *kind.Resumable }

// choice settles a sub-agent's tools: the request's, else its type's, else its caller's.
func (req AgentRequest) choice(kind config.Agent, inherited ToolChoice) ToolChoice {
	choice := ToolChoice{cmp.Or(req.Toolset, kind.Toolset, inherited.Toolset), inherited.Tools}
	switch {
	case len(req.Tools) > 0:
		choice.Tools = req.Tools
	case len(kind.Tools) > 0 || kind.Toolset != "":
		choice.Tools = kind.Tools
	}
	return choice
}
