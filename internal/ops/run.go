package ops

import (
	"context"
	"reflect"
	"slices"

	"adze/internal/base/config"
	"adze/internal/base/fault"
	"adze/internal/tool/hook"
)

// run is the one way into an operation: before hooks, the work, after hooks and
// the audit log. tool is the command's name; the hooks of its twins see the call too.
func run[Req, Res any](ctx context.Context, o *Ops, tool string, req Req, do work[Req, Res], twins ...string) (result Res, err error) {
	if len(o.cfg.Hooks)+len(o.cfg.AuditLogs) == 0 {
		return do(ctx, req)
	}
	var none Res
	entry, err := o.beginAudit(tool, req)
	if err != nil {
		return none, err
	}
	defer func() {
		if detailed, ok := any(result).(auditDetailer); ok && !isZero(result) {
			entry.Detail = detailed.AuditDetail()
		}
		if logErr := entry.finish(err); logErr != nil {
			result, err = none, logErr
		}
	}()

	for _, h := range o.hooks(config.Before, tool, twins...) {
		if req, err = hook.Before(ctx, h, tool, req); err != nil {
			return none, fault.New(fault.CodeOf(err), "%s was refused: %w", tool, err)
		}
		entry.setArgs(req)
	}
	result, err = do(ctx, req)
	if err != nil && isZero(result) {
		return none, err
	}
	for _, h := range o.hooks(config.After, tool, twins...) { // a partial result is theirs to see too
		var hookErr error
		result, hookErr = hook.After(ctx, h, tool, req, result)
		if hookErr != nil {
			return none, fault.New(fault.CodeOf(hookErr), "the work of %s was done, but its result is withheld: %w", tool, hookErr)
		}
	}
	return result, err
}

func isZero[T any](value T) bool { return reflect.ValueOf(&value).Elem().IsZero() }

// hooks returns the hooks that see tool or one of its twins at this point, in their order.
func (o *Ops) hooks(when, tool string, twins ...string) []config.Hook {
	named := func(name string) bool { return name == tool || slices.Contains(twins, name) }
	return slices.DeleteFunc(slices.Clone(o.cfg.Hooks), func(h config.Hook) bool {
		return h.When != when || len(h.Tools) > 0 && !slices.ContainsFunc(h.Tools, named)
	})
}

// streams reports whether tool may print as it works, which it may not if a hook must see its result first.
func (o *Ops) streams(tool string) bool { return len(o.hooks(config.After, tool)) == 0 }
