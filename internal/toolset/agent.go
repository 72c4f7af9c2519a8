package toolset

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"adze/internal/engine/agent"
	"adze/internal/tool"
	"adze/internal/tools/subagent"
)

func agentTool() entry {
	type args struct {
		Description string `param:"description" doc:"A label for the task, in a few words."`
		Prompt      string `param:"prompt,required" alias:"task" doc:"The whole task, and what to report back."`
		Type        string `param:"subagent_type" doc:"The type of agent, from the list; general by default."`
		ID          string `param:"agent_id" doc:"The id of an earlier agent, to go on with its conversation."`
		Fork        string `param:"fork_turns" enum:"none"` // the caller's conversation never reaches adze
	}
	t := entry{
		name:    "agent",
		aliases: []string{"subagent"},
		description: "Hand a task to a sub-agent, and wait for its answer. It sees nothing of this conversation, so give it all that it needs. " +
			"Use it for work of many steps whose details you need not see.\n\nTypes:",
		tool:     subagent.Tool.Info,
		ready:    (*tool.Env).HasModel,
		describe: describeAgents,
	}
	return define(t, func(ctx context.Context, env *tool.Env, a args) (Result, error) {
		rights := env.Rights
		if rights.Held == nil {
			own, err := choose(rights.Choice)
			if err != nil {
				return Result{}, err
			}
			rights.Held = toolsOf(own)
		}
		r, err := subagent.Tool.Call(ctx, env.WithCaller(env.Names, rights), subagent.Request{
			Task: a.Prompt, Type: strings.TrimSpace(a.Type), Resume: strings.TrimSpace(a.ID), Open: ForAgent, Progress: os.Stderr,
		})
		if r == nil {
			return Result{}, saidAs("Error: "+err.Error(), err)
		}
		result := printed(env, r)
		result.IsError, result.Truncated = err != nil, r.Truncated != nil
		return result, nil
	})
}

func describeAgents(env *tool.Env) string {
	var list strings.Builder
	for _, kind := range subagent.Types(env) {
		fmt.Fprintf(&list, "\n- %s: %s", kind.Name, kind.Description)
	}
	return list.String()
}

// ForAgent opens the tools of a sub-agent: those of the choice that its caller has the right to.
func ForAgent(child *tool.Env, choice tool.Choice) (agent.Tools, error) {
	s, err := Open(child, choice)
	if err != nil {
		return nil, err
	}
	s.entries = slices.DeleteFunc(s.entries, func(e entry) bool {
		return !child.Rights.Allow(e.tool) || e.tool.Effect == tool.Delegates && !subagent.MayDelegate(child)
	})
	rights := s.env.Rights
	rights.Held = toolsOf(s.entries)
	s.env = s.env.WithCaller(s.env.Names, rights)
	return loopTools{s}, nil
}

func toolsOf(entries []entry) []tool.Info {
	tools := make([]tool.Info, len(entries))
	for i, e := range entries {
		tools[i] = e.tool
	}
	return tools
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
		result.Text, result.MIME, result.DataURL = r.Media.Note, r.Media.MIME, tool.DataURL(r.Media.MIME, r.Media.Data)
	}
	return result
}
