// Package tool is the pipeline that runs every call, be it a command, a JSON call or an MCP call:
// before hooks, the guard that follows from the tool's effect, the work, after hooks, one cut to
// one budget, and the audit log.
//
// A request's JSON keys are its command's flag names, with path, pattern and command for
// operands; a hook may replace it. What is not for hooks, such as a stream to print to,
// is in fields tagged `json:"-"`. A result's JSON is what --json prints.
package tool

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"

	"adze/internal/base/config"
	"adze/internal/base/fault"
	"adze/internal/tool/hook"
)

// An Effect is the most that a tool can do.
type Effect int

// The effects.
const (
	Reads     Effect = iota // looks at files
	Network                 // looks at the web
	Writes                  // changes files
	Runs                    // runs commands
	Delegates               // whatever the tools that it is given can do
)

// Changes reports whether read-only mode refuses the effect.
func (e Effect) Changes() bool { return e == Writes || e == Runs }

// Info is what hooks, guards and toolsets know of a tool.
type Info struct {
	Name   string // of its command, and so for hooks and the audit log
	Effect Effect
}

// A Def defines a tool.
type Def[Req any, Res Result] struct {
	Info
	Action string // the subcommand, if it is one; the request then embeds Subcommand
	Twin   string // another tool, whose hooks see this one's calls too
	// ResultTwin is another tool whose after hooks alone see them, since it has results of the same kind.
	ResultTwin string

	// Normalize, if set, rewrites a request before anything sees it, so that hooks and the log get the paths that are opened.
	Normalize func(*Env, Req) Req
	// Run does the work. A result beside an error is what was done before the failure.
	Run func(context.Context, *Env, Req) (Res, error)
	// Release, if set, finishes a call whose result was withheld for after hooks.
	Release func(context.Context, Res) (Res, error)
}

// A Result is what a tool found or did.
type Result interface {
	// WriteText prints the default form, which a style may override.
	WriteText(*Writer)
}

// A Cutter is a result that can be shortened.
type Cutter interface {
	// Cut is called once, after the hooks, so that what they take out is neither counted nor saved.
	Cut(context.Context, *Budget)
}

// A harmless request may ask a tool that could change things for no change, as a dry run does.
type harmless interface{ ReadsOnly() bool }

// Subcommand is the part of a request that tells hooks which subcommand is called. The pipeline fills it in.
type Subcommand struct {
	Action string `json:"action,omitempty"`
}

func (s *Subcommand) subcommand() *Subcommand { return s }

func subcommandOf[Req any](req *Req) *Subcommand {
	if s, ok := any(req).(interface{ subcommand() *Subcommand }); ok {
		return s.subcommand()
	}
	return new(Subcommand)
}

// Call runs a request through the pipeline.
func (d *Def[Req, Res]) Call(ctx context.Context, env *Env, req Req) (Res, error) {
	var none Res
	subcommandOf(&req).Action = d.Action
	if d.Normalize != nil {
		req = d.Normalize(env, req)
	}
	entry, err := env.beginAudit(d.Name, req)
	if err != nil {
		return none, err
	}
	result, err := d.call(ctx, env, req, entry)
	if detailed, ok := any(result).(auditDetailer); ok && !isZero(result) {
		entry.Detail = detailed.AuditDetail()
	}
	if logErr := entry.finish(err); logErr != nil {
		return none, logErr
	}
	return result, err
}

func (d *Def[Req, Res]) call(ctx context.Context, env *Env, req Req, entry *auditEntry) (none Res, err error) {
	for _, h := range d.hooks(env, config.Before) {
		if req, err = hook.Before(ctx, h, d.Name, req); err != nil {
			return none, fault.New(fault.CodeOf(err), "%s was refused: %w", d.Name, err)
		}
		entry.setArgs(req)
	}
	if err := d.guard(env, req); err != nil {
		return none, err
	}
	if err := meetInterrupted(ctx, env, d.Effect, req); err != nil {
		return none, err
	}

	after := d.hooks(env, config.After)
	own := *env
	own.Withheld = len(after) > 0
	result, runErr := d.Run(ctx, &own, req)
	if isZero(result) {
		return none, runErr
	}
	for _, h := range after { // a partial result is theirs to see too
		if result, err = hook.After(ctx, h, d.Name, req, result); err != nil {
			return none, fault.New(fault.CodeOf(err), "the work of %s was done, but its result is withheld: %w", d.Name, err)
		}
	}
	if own.Withheld && d.Release != nil {
		if result, runErr = d.Release(ctx, result); isZero(result) {
			return none, runErr
		}
	}
	if cutter, ok := any(result).(Cutter); ok {
		cutter.Cut(ctx, env.budgetOf(result))
	}
	return result, runErr
}

// guard checks a request as the hooks have left it. Paths are the workspace's to check.
func (d *Def[Req, Res]) guard(env *Env, req Req) error {
	if action := subcommandOf(&req).Action; action != d.Action {
		return fault.New(fault.Invalid, "a hook cannot turn %s into %s", cmp.Or(d.Action, d.Name), action)
	}
	if !env.Config.Guard.ReadOnly || !d.Effect.Changes() {
		return nil
	}
	if r, ok := any(req).(harmless); ok && r.ReadsOnly() {
		return nil
	}
	return fault.New(fault.Denied, "%s is refused, because adze is running read-only", strings.TrimSpace(d.Name+" "+d.Action))
}

// hooks returns the hooks that see the tool at this point, in their order.
func (d *Def[Req, Res]) hooks(env *Env, when string) []config.Hook {
	var hooks []config.Hook
	for _, h := range env.Config.Hooks {
		named := len(h.Tools) == 0 || slices.Contains(h.Tools, d.Name) || slices.Contains(h.Tools, d.Twin)
		named = named || when == config.After && slices.Contains(h.Tools, d.ResultTwin)
		if h.When == when && named {
			hooks = append(hooks, h)
		}
	}
	return hooks
}

func isZero[T any](value T) bool { return reflect.ValueOf(&value).Elem().IsZero() }
