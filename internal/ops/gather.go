package ops

import (
	"context"
	"errors"

	"adze/internal/base/fault"
	"adze/walker"
)

// errEnough ends a walk that has found all that is wanted.
var errEnough = errors.New("enough")

// A gathering is a walk that makes a value of some of its entries.
type gathering[T any] struct {
	newPick func() func(*walker.Entry) (T, bool) // called once for each worker
	trouble func(error)                          // gets what could not be read, in order; may be nil
	most    int                                  // the walk may end once it has this many; 0 is no limit
	reads   bool                                 // picking reads the file
}

type gathered[T any] struct {
	values []T
	errs   []error
}

func (g *gathered[T]) Size() int { return 64 * (len(g.values) + len(g.errs)) }
func (g *gathered[T]) Reset()    { g.values, g.errs = g.values[:0], g.errs[:0] }

// picking is a newPick for a function without state.
func picking[T any](pick func(*walker.Entry) (T, bool)) func() func(*walker.Entry) (T, bool) {
	return func() func(*walker.Entry) (T, bool) { return pick }
}

// gather returns the values in path order.
func gather[T any](ctx context.Context, o *Ops, operands []walker.Operand, opts walker.Options, g gathering[T]) ([]T, error) {
	delayFirstCollection()
	var all []T
	err := walker.Walk(ctx, o.ws, operands, opts, walker.Job[*gathered[T]]{
		Cheap:    !g.reads,
		NewBatch: func() *gathered[T] { return new(gathered[T]) },
		NewVisitor: func(out *walker.Output[*gathered[T]]) func(*walker.Entry) {
			pick := g.newPick()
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
				if g.trouble != nil {
					g.trouble(err)
				}
			}
			all = append(all, b.values...)
			if g.most > 0 && len(all) >= g.most {
				return errEnough
			}
			return nil
		},
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return all, err
}

// selectsAny reports whether a walk would visit any file.
func (o *Ops) selectsAny(ctx context.Context, operands []walker.Operand, opts walker.Options) bool {
	found, _ := gather(ctx, o, operands, opts, gathering[bool]{
		most: 1, newPick: picking(func(*walker.Entry) (bool, bool) { return true, true }),
	})
	return len(found) > 0
}

// namedInNote is how many paths a note names.
const namedInNote = 5

// A Sample is the first few of some paths.
type Sample struct {
	Paths []string `json:"paths"`
	More  bool     `json:"more,omitempty"`
}

func (s *Sample) add(path string) {
	s.More = len(s.Paths) == namedInNote
	if !s.More {
		s.Paths = append(s.Paths, path)
	}
}

// ignoredPaths returns the first paths that ignore rules keep from a walk. A guide in opts must be one that gives every name.
func (o *Ops) ignoredPaths(ctx context.Context, operands []walker.Operand, opts walker.Options) Sample {
	opts.Ignored = true
	paths, _ := gather(ctx, o, operands, opts, gathering[string]{
		most: namedInNote + 1,
		newPick: picking(func(e *walker.Entry) (string, bool) {
			switch {
			case !e.Ignored:
				return "", false
			case e.Kind == walker.Folder:
				return e.Path() + "/", true
			}
			return e.Path(), true
		}),
	})
	var sample Sample
	for _, path := range paths {
		sample.add(path)
	}
	return sample
}

// Troubles are what a walk could not read. The result is complete but for them.
type Troubles struct {
	Errors   []Failure `json:"errors,omitempty"`
	Warnings []string  `json:"warnings,omitempty"` // faults in ignore files
}

func (t *Troubles) add(err error) {
	if isRuleError(err) {
		t.Warnings = append(t.Warnings, err.Error())
	} else {
		t.Errors = append(t.Errors, Failure{fault.CodeOf(err), err.Error()})
	}
}

func isRuleError(err error) bool { return errors.As(err, new(*walker.RuleError)) }
