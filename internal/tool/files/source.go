package files

import (
	"context"

	"adze/internal/engine/structure"
	"adze/internal/tool"
	"adze/walker"
)

// OnlySource keeps a walk to the files whose names allow them a structure.
func OnlySource(opts *walker.Options) {
	isSource := func(name string, isDir bool) bool { return isDir || structure.MayKnow(name) }
	Narrow(opts, func(string, string) func(string, bool) bool { return isSource })
}

// SelectsSource reports whether a walk would visit a file whose structure is known.
func SelectsSource(ctx context.Context, env *tool.Env, operands []walker.Operand, opts walker.Options) bool {
	found, _ := Gather(ctx, env, operands, opts, Gathering[bool]{Most: 1, NewPick: func() func(*walker.Entry) (bool, bool) {
		var prober Prober
		return func(e *walker.Entry) (bool, bool) {
			return true, e.Kind == walker.Regular && structure.MayKnow(e.Name) && structure.Detect(e.Name, prober.Start(e)) != nil
		}
	}})
	return len(found) > 0
}
