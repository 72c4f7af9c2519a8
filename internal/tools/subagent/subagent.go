// Package subagent lets the configured model work at a task with tools.
package subagent

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"adze/internal/tool"
	"adze/internal/tools/prompt"
	"adze/internal/tools/shell"

	"adze/internal/base/config"
	"adze/internal/base/fault"
	"adze/internal/engine/agent"
	"adze/internal/engine/web"
)

const (
	defaultMaxTurns = 50
	defaultMaxDepth = 2

	subAgentPrompt = "You are working on a task for a caller who cannot answer questions, and who sees only your last message. " +
		"Carry the task through, and then answer, without a tool call, with what you found or changed and what is left undone."
)

// Tool runs an agent. A run that has begun has a result, with an error too.
var Tool = tool.Def[Request, *Result]{Info: tool.Info{Name: "agent", Effect: tool.Delegates}, Run: run}

// MayDelegate reports whether the limit on depth leaves room for a sub-agent.
func MayDelegate(env *tool.Env) bool {
	return env.Rights.Depth < cmp.Or(env.Config.Model.MaxDepth, defaultMaxDepth)
}

func run(ctx context.Context, env *tool.Env, req Request) (*Result, error) {
	if env.Rights.Depth > 0 {
		req.Progress = env.Rights.Progress
	}
	if req.Progress == nil || env.Withheld {
		req.Progress = io.Discard
	}
	d := &delegation{env: env, caller: env, req: req}
	if req.RootHere && !env.Workspace.Rooted() {
		var err error
		if d.env, err = env.WithRoot(env.Workspace.Dir()); err != nil {
			return nil, err
		}
	}
	defer d.close()
	if err := d.prepare(ctx); err != nil {
		return nil, err
	}
	return d.run(ctx)
}

// A delegation is one call.
type delegation struct {
	env    *tool.Env // with the agent's root
	caller *tool.Env
	req    Request

	kind         config.Agent
	child        *tool.Env
	conversation *agent.Conversation
	loop         agent.Loop
}

func (d *delegation) close() {
	if d.child != nil {
		d.child.Close()
	}
	if d.conversation != nil {
		d.conversation.Close()
	}
}

func (d *delegation) prepare(ctx context.Context) (err error) {
	env := d.env
	if err := d.check(); err != nil {
		return err
	}
	if d.kind, err = agentType(env, d.req.Type); err != nil {
		return err
	}
	if d.req.Resume != "" {
		if err := d.resume(); err != nil {
			return err
		}
	}
	d.loop = agent.Loop{
		MaxTurns: cmp.Or(d.req.MaxTurns, d.kind.MaxTurns, env.Config.Model.MaxTurns, defaultMaxTurns),
		Images:   config.IsTrue(env.Config.Model.Images),
		Keys:     []web.Key{env.ModelKey(), env.SearchKey()},
		Progress: d.progress,
	}
	d.loop.Model, err = env.Model(d.kind.Model, func(reason error, wait time.Duration) {
		d.progress(fmt.Sprintf("trying again in %s: %v", wait.Round(100*time.Millisecond), reason))
	})
	if err != nil {
		return err
	}
	d.child = d.childEnv()
	if d.loop.Tools, err = d.req.Open(d.child, d.req.choice(d.kind, env.Rights.Choice)); err != nil {
		return err
	}
	// The instructions may be above the working directory, and so outside a root that nobody asked for.
	system, err := prompt.Tool.Call(ctx, d.caller, prompt.Request{
		Model: cmp.Or(d.kind.Model, env.Config.Model.Name), Append: tool.Strings{subAgentPrompt, d.kind.Prompt}, Confined: d.env != d.caller,
	})
	if err == nil {
		d.loop.System = system.Prompt
	}
	return err
}

func (d *delegation) check() error {
	switch {
	case strings.TrimSpace(d.req.Task) == "":
		return fault.New(fault.Invalid, "the task is empty; say what the agent is to do")
	case d.req.MaxTurns < 0:
		return fault.New(fault.Invalid, "the limit on turns is negative; give 1 or more")
	case !MayDelegate(d.env):
		return fault.New(fault.Denied, "agents are already nested as deep as model.max_depth allows; do the task yourself")
	}
	return nil
}

// resume opens the stored conversation, and takes on its type and its tools.
func (d *delegation) resume() (err error) {
	id := d.req.Resume
	cannot := func() error {
		return fault.New(fault.Invalid, "an agent of type %q cannot be resumed; leave out the id, to start a new one", d.kind.Name)
	}
	if d.req.Type != "" && !resumable(d.kind) {
		return cannot()
	}
	if d.conversation, err = agent.Resume(id); err != nil {
		return err
	}
	stored, now := d.conversation.Header, scope(d.env)
	sameRoot := stored.Scope.Rooted == now.Rooted || !stored.Scope.Rooted && d.env != d.caller // nobody asked for a root, then or now
	switch {
	case d.req.Type != "" && d.req.Type != stored.Type:
		return fault.New(fault.Invalid, "the agent %s is of type %q, not %q; resume it as that", id, stored.Type, d.req.Type)
	case stored.Scope.Dir != now.Dir || !sameRoot || !slices.Equal(stored.Scope.DenyPaths, now.DenyPaths):
		return fault.New(fault.Denied, "the agent %s ran in %s, and remembers files from there; resume it with the same folder, root and deny_paths, or start a new one", id, stored.Scope.Dir)
	}
	if d.req.Toolset == "" && len(d.req.Tools) == 0 {
		d.req.Toolset, d.req.Tools = stored.Toolset, stored.Tools
	}
	if d.kind, err = agentType(d.env, stored.Type); err == nil && !resumable(d.kind) {
		return cannot()
	}
	return err
}

func scope(env *tool.Env) agent.Scope {
	dir := string([]rune(env.Workspace.Dir())) // as it comes back from JSON, if it is not UTF-8
	return agent.Scope{Dir: dir, Rooted: env.Workspace.Rooted(), DenyPaths: env.Config.Guard.DenyPaths}
}

// childEnv returns what a sub-agent works under: every guard and hook of its caller, but a
// session of its own, since it has not seen what the caller has read, and must not move its shell.
func (d *delegation) childEnv() *tool.Env {
	cfg, child := *d.env.Config, *d.env
	cfg.Session, cfg.Guard = "", shell.SessionGuard(d.env)
	cfg.Guard.ReadOnly = cfg.Guard.ReadOnly || d.kind.ReadOnly
	child.Config = &cfg
	child.Rights.Depth++
	child.Rights.Progress = d.req.Progress
	return child.WithOwnSession()
}

func (d *delegation) run(ctx context.Context) (*Result, error) {
	switch {
	case d.conversation != nil:
	case resumable(d.kind):
		d.conversation = agent.Begin(agent.Header{Type: d.kind.Name, Toolset: d.req.Toolset, Tools: d.req.Tools, Scope: scope(d.env)})
	default:
		d.conversation = new(agent.Conversation)
	}
	d.progress("started")
	report, err := d.loop.Run(ctx, d.conversation, d.req.Task)
	result := &Result{ID: d.conversation.ID, Type: d.kind.Name, Outcome: Complete, Turns: report.Turns, Answer: report.Answer, Usage: report.Usage}
	if d.conversation.Err != nil {
		result.ID, result.Unstored = "", d.conversation.Err.Error()
	}
	if err == nil {
		return result, nil
	}
	result.Outcome = Failed
	if ctx.Err() != nil {
		result.Outcome, err = Interrupted, fault.New(fault.IO, "the agent was interrupted, with the task unfinished")
	}
	result.Error = new(tool.FailureOf(err))
	return result, err
}

func (d *delegation) progress(step string) {
	fmt.Fprintf(d.req.Progress, "%s[agent %s] %s\n", strings.Repeat("  ", d.env.Rights.Depth), cmp.Or(d.conversation.ID, d.kind.Name), web.Line(step, 160))
}
