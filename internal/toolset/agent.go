package toolset

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"adze/internal/engine/agent"
	"adze/internal/ops"
	"adze/render/opencode"
)

func agentTool() tool {
	type args struct {
		Description string `param:"description" doc:"A label for the task, in a few words."`
		Prompt      string `param:"prompt,required" alias:"task" doc:"The whole task, and what to report back."`
		Type        string `param:"subagent_type" doc:"The type of agent, from the list; general by default."`
		ID          string `param:"agent_id" doc:"The id of an earlier agent, to go on with its conversation."`
		Fork        string `param:"fork_turns" enum:"none"` // the caller's conversation never reaches adze
	}
	t := tool{
		name:    "agent",
		aliases: []string{"subagent"},
		description: "Hand a task to a sub-agent, and wait for its answer. It sees nothing of this conversation, so give it all that it needs. " +
			"Use it for work of many steps whose details you need not see.\n\nTypes:",
		effect:   delegates,
		ready:    (*ops.Ops).HasModel,
		describe: describeAgents,
	}
	return define(t, func(ctx context.Context, o *ops.Ops, a args) (Result, error) {
		caller := ctx.Value(grantKey{}).(grant)
		req := ops.AgentRequest{Task: a.Prompt, Type: strings.TrimSpace(a.Type), Resume: strings.TrimSpace(a.ID)}
		r, err := o.Agent(ctx, req, ops.AgentView{Open: caller.open, Inherited: ops.ToolChoice(caller.choice), Progress: os.Stderr, Capped: true})
		if r == nil {
			return Result{}, saidAs("Error: "+err.Error(), err)
		}
		result := worded(opencode.Agent, r)
		result.IsError, result.Truncated = err != nil, r.Truncated != nil
		return result, nil
	})
}

func describeAgents(o *ops.Ops) string {
	var list strings.Builder
	for _, kind := range o.AgentTypes() {
		fmt.Fprintf(&list, "\n- %s: %s", kind.Name, kind.Description)
	}
	return list.String()
}

// ForAgent opens the tools of an agent that a person has started, and so may have any.
func ForAgent(child *ops.Ops, choice ops.ToolChoice) (agent.Tools, error) {
	return agentTools(child, choice, func(tool) bool { return true })
}

func agentTools(child *ops.Ops, choice ops.ToolChoice, allowed func(tool) bool) (agent.Tools, error) {
	s, err := Open(child, Choice(choice))
	if err != nil {
		return nil, err
	}
	s.tools = slices.DeleteFunc(s.tools, func(t tool) bool { return !allowed(t) || t.effect == delegates && !child.MayDelegate() })
	s.grant.held = s.tools
	return loopTools{s}, nil
}

// A grant is the tools of a caller, beyond which its sub-agent gets none. A call's context carries it.
type grant struct {
	choice Choice
	held   []tool // if not all of the choice
}

type grantKey struct{}

func (g grant) open(child *ops.Ops, choice ops.ToolChoice) (_ agent.Tools, err error) {
	if g.held == nil {
		if g.held, err = g.choice.tools(); err != nil {
			return nil, err
		}
	}
	return agentTools(child, choice, func(t tool) bool {
		return slices.ContainsFunc(g.held, func(held tool) bool { return held.right() == t.right() })
	})
}

// right names what a tool allows, in the same way for the like tools of all sets.
func (t tool) right() string {
	switch t.effect {
	case runs:
		return "sh"
	case writes, views:
		return "edit"
	}
	switch t.name {
	case "read_file":
		return "read"
	case "search_file_content":
		return "grep"
	case "list_directory":
		return "list"
	case "activate_skill":
		return "skill"
	case "web_fetch":
		return "webfetch"
	}
	return t.name
}

// loopTools is a Set as the agent's loop wants it.
type loopTools struct{ set *Set }

func (l loopTools) Functions() []agent.Function {
	var functions []agent.Function
	for _, f := range l.set.Functions() {
		schema, _ := json.Marshal(f.Parameters) // schemas are made to be encoded
		functions = append(functions, agent.Function{Name: f.Name, Description: f.Description, Parameters: schema})
	}
	return functions
}

func (l loopTools) Call(ctx context.Context, name string, args []byte) agent.ToolResult {
	r := l.set.Call(ctx, name, args)
	result := agent.ToolResult{Text: r.Text, IsError: r.IsError}
	if r.Media != nil {
		result.MIME = r.Media.MIME
	}
	return result
}
