package files

import (
	"context"
	"errors"

	"adze/internal/tool"
	"adze/walker"
)

// ErrEnough ends a walk that has found all that is wanted.
var ErrEnough = errors.New("enough")

// A Gathering is a walk that makes a value of some of its entries.
type Gathering[T any] struct {
	NewPick func() func(*walker.Entry) (T, bool) // called once for each worker
	OnError func(error)                          // gets what could not be read, in order; may be nil
	Most    int                                  // the walk may end once it has this many; 0 is no limit
	Reads   bool                                 // picking reads the file
}

type gathered[T any] struct {
	values []T
	errs   []error
}

func (g *gathered[T]) Size() int { return 64 * (len(g.values) + len(g.errs)) }
func (g *gathered[T]) Reset()    { g.values, g.errs = g.values[:0], g.errs[:0] }

// Picking is a NewPick for a function without state.
func Picking[T any](pick func(*walker.Entry) (T, bool)) func() func(*walker.Entry) (T, bool) {
	return func() func(*walker.Entry) (T, bool) { return pick }
}

// Gather returns the values in path order.
func Gather[T any](ctx context.Context, env *tool.Env, operands []walker.Operand, opts walker.Options, g Gathering[T]) ([]T, error) {
	DelayFirstCollection()
	var all []T
	err := walker.Walk(ctx, env.Workspace, operands, opts, walker.Job[*gathered[T]]{
		Cheap:    !g.Reads,
		NewBatch: func() *gathered[T] { return new(gathered[T]) },
		NewVisitor: func(out *walker.Output[*gathered[T]]) func(*walker.Entry) {
			pick := g.NewPick()
			return func(e *walker.Entry) {
				if e.Err != nil {
					out.Batch.errs = append(out.Batch.errs, e.Err)
				} else if value, ok := pick(e); ok {
					out.Batch.values = append(out.Batch.values, value)
				}
			}
		},
		Emit: func(b *gathered[T]) error {
			for _, err := range b.errs {
				if g.OnError != nil {
					g.OnError(err)
				}
			}
			all = append(all, b.values...)
			if g.Most > 0 && len(all) >= g.Most {
				return ErrEnough
			}
			return nil
		},
	})
	if errors.Is(err, ErrEnough) {
		err = nil
	}
	return all, err
}

// SelectsAny reports whether a walk would visit any file.
func SelectsAny(ctx context.Context, env *tool.Env, operands []walker.Operand, opts walker.Options) bool {
	found, _ := Gather(ctx, env, operands, opts, Gathering[bool]{
		Most: 1, NewPick: Picking(func(*walker.Entry) (bool, bool) { return true, true }),
	})
	return len(found) > 0
}
