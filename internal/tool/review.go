package tool

import (
	"context"

	"adze/internal/base/config"
	"adze/internal/tool/hook"
)

// Review shows the tool's after hooks a result that no call asked for, such as the news of a job's end.
func (d *Def[Req, Res]) Review(ctx context.Context, env *Env, req Req, result Res) (_ Res, err error) {
	subcommandOf(&req).Action = d.Action
	for _, h := range d.hooks(env, config.After) {
		if result, err = hook.After(ctx, h, d.Name, req, result); err != nil {
			break
		}
	}
	return result, err
}
