package ops

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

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

// lineage is what a sub-agent's operations know of the agents above.
type lineage struct {
	depth    int // 0 outside any
	progress io.Writer
}

// MayDelegate reports whether the limit on depth leaves room for a sub-agent.
func (o *Ops) MayDelegate() bool {
	return o.lineage.depth < cmp.Or(o.cfg.Model.MaxDepth, defaultMaxDepth)
}

// Agent lets the model work at a task with tools. A run that has begun has a result, with an error too.
func (o *Ops) Agent(ctx context.Context, req AgentRequest, view AgentView) (*AgentResult, error) {
	if o.lineage.depth > 0 {
		view.Progress = o.lineage.progress
	}
	if view.Progress == nil || !o.streams("agent") {
		view.Progress = io.Discard
	}
	result, err := run(ctx, o, "agent", req, func(ctx context.Context, req AgentRequest) (*AgentResult, error) {
		d := &delegation{o: o, req: req, view: view}
		defer d.close()
		if err := d.prepare(ctx); err != nil {
			return nil, err
		}
		return d.run(ctx)
	})
	if result != nil && view.Capped {
		result.Answer, result.Truncated = o.clip("agent", result.Answer)
	}
	return result, err
}

// A delegation is one call of Agent.
type delegation struct {
	o    *Ops
	req  AgentRequest
	view AgentView

	kind         config.Agent
	child        *Ops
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
	o := d.o
	if err := d.check(); err != nil {
		return err
	}
	if d.kind, err = o.agentType(d.req.Type); err != nil {
		return err
	}
	if d.req.Resume != "" {
		if err := d.resume(); err != nil {
			return err
		}
	}
	d.loop = agent.Loop{
		MaxTurns: cmp.Or(d.req.MaxTurns, d.kind.MaxTurns, o.cfg.Model.MaxTurns, defaultMaxTurns),
		Images:   config.IsTrue(o.cfg.Model.Images),
		Keys:     []web.Key{o.modelKey(), o.searchKey()},
		Progress: d.progress,
	}
	d.loop.Model, err = o.model(d.kind.Model, func(reason error, wait time.Duration) {
		d.progress(fmt.Sprintf("trying again in %s: %v", wait.Round(100*time.Millisecond), reason))
	})
	if err != nil {
		return err
	}
	d.child = o.child(d.kind.ReadOnly, d.view.Progress)
	if d.loop.Tools, err = d.view.Open(d.child, d.req.choice(d.kind, d.view.Inherited)); err != nil {
		return err
	}
	system, err := d.child.Prompt(ctx, PromptRequest{Model: cmp.Or(d.kind.Model, o.cfg.Model.Name), Append: Strings{subAgentPrompt, d.kind.Prompt}})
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
	case !d.o.MayDelegate():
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
	stored, now := d.conversation.Header, d.o.scope()
	switch {
	case d.req.Type != "" && d.req.Type != stored.Type:
		return fault.New(fault.Invalid, "the agent %s is of type %q, not %q; resume it as that", id, stored.Type, d.req.Type)
	case stored.Scope.Dir != now.Dir || stored.Scope.Rooted != now.Rooted || !slices.Equal(stored.Scope.DenyPaths, now.DenyPaths):
		return fault.New(fault.Denied, "the agent %s ran in %s, and remembers files from there; resume it with the same folder, root and deny_paths, or start a new one", id, stored.Scope.Dir)
	}
	if d.req.Toolset == "" && len(d.req.Tools) == 0 {
		d.req.Toolset, d.req.Tools = stored.Toolset, stored.Tools
	}
	if d.kind, err = d.o.agentType(stored.Type); err == nil && !resumable(d.kind) {
		return cannot()
	}
	return err
}

func (o *Ops) scope() agent.Scope {
	dir := string([]rune(o.ws.Dir())) // as it comes back from JSON, if it is not UTF-8
	return agent.Scope{Dir: dir, Rooted: o.ws.Rooted(), DenyPaths: o.cfg.Guard.DenyPaths}
}

// child returns the operations of a sub-agent: under every guard and hook of o, but with a
// session of its own, since it has not seen what o has read, and must not move o's shell.
func (o *Ops) child(readOnly bool, progress io.Writer) *Ops {
	cfg := *o.cfg
	cfg.Session = ""
	cfg.Guard.ReadOnly = cfg.Guard.ReadOnly || readOnly
	cfg.Guard.Sandbox = cfg.Guard.Sandbox || o.sessionSandboxed()
	child := &Ops{cfg: &cfg, ws: o.ws, guardSession: o.guardSession, lineage: lineage{o.lineage.depth + 1, progress}}
	child.OwnSession()
	return child
}

func (o *Ops) sessionSandboxed() bool {
	if o.cfg.Session == "" {
		return false
	}
	shells, err := listShells()
	return err == nil && slices.ContainsFunc(shells.Sessions, func(s ShSession) bool { return s.Name == o.cfg.Session && s.Sandbox != "" })
}

func (d *delegation) run(ctx context.Context) (*AgentResult, error) {
	switch {
	case d.conversation != nil:
	case resumable(d.kind):
		d.conversation = agent.Begin(agent.Header{Type: d.kind.Name, Toolset: d.req.Toolset, Tools: d.req.Tools, Scope: d.o.scope()})
	default:
		d.conversation = new(agent.Conversation)
	}
	d.progress("started")
	report, err := d.loop.Run(ctx, d.conversation, d.req.Task)
	result := &AgentResult{ID: d.conversation.ID, Type: d.kind.Name, Outcome: AgentComplete, Turns: report.Turns, Answer: report.Answer, Usage: report.Usage}
	if d.conversation.Err != nil {
		result.ID, result.Unstored = "", d.conversation.Err.Error()
	}
	if err == nil {
		return result, nil
	}
	result.Outcome = AgentFailed
	if ctx.Err() != nil {
		result.Outcome, err = AgentInterrupted, fault.New(fault.IO, "the agent was interrupted, with the task unfinished")
	}
	result.Error = &Failure{fault.CodeOf(err), err.Error()}
	return result, err
}

func (d *delegation) progress(step string) {
	fmt.Fprintf(d.view.Progress, "%s[agent %s] %s\n", strings.Repeat("  ", d.o.lineage.depth), cmp.Or(d.conversation.ID, d.kind.Name), web.Line(step, 160))
}
