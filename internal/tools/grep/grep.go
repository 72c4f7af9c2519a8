// Package grep searches the contents of files. A request becomes a plan, which does not change, and a
// run of the plan feeds one sink: ripgrep's printer, an agent style's page, or the recorder for after hooks.
package grep

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"adze/internal/base/fault"
	"adze/internal/tool"
	"adze/internal/tool/files"
	"adze/internal/tools/grep/printer"
)

// Tool searches files. An error beside a result says why the result is incomplete.
var Tool = tool.Def[Args, *Result]{Info: tool.Info{Name: "grep", Effect: tool.Reads}, Run: grep, Release: release}

// A run is one pass of a plan over the files.
type run struct {
	*plan
	started time.Time
	workers []*worker
	result  *Result
	links   files.PassedLinks
	ignored ignoredSample

	modified map[string]int64 // of the files that a hook is shown
	cutShort error            // why the records that a hook is shown are incomplete
}

func newRun(p *plan) *run {
	g := &run{plan: p, started: time.Now(), result: &Result{Forbid: p.req.Forbid}}
	g.result.run, g.result.Literal = g, p.literal
	return g
}

func grep(ctx context.Context, env *tool.Env, args Args) (*Result, error) {
	p, err := newPlan(ctx, env, args.request())
	if err != nil {
		return nil, err
	}
	g := newRun(p)
	for _, warning := range p.warnings {
		g.reportError(warning)
	}
	ctx, cancel := p.within(ctx)
	defer cancel()
	if env.Withheld {
		return g.record(ctx)
	}
	return g.show(ctx, nil)
}

// release shows what has come back from the hooks.
func release(ctx context.Context, r *Result) (*Result, error) { return r.run.show(ctx, r.records) }

// show feeds the plan's sink, from a search or else from records.
func (g *run) show(ctx context.Context, from *records) (*Result, error) {
	defer func() { g.result.Unstructured = g.unstructured() }()
	var err error
	switch g.output {
	case streamed:
		err = g.stream(ctx, from, g.console.Out, g.req.Range)
		g.noteLinks()
		return g.result, err
	case linePage:
		err = g.rank(ctx, from)
	case listPage:
		err = g.list(ctx, from)
	}
	g.noteLinks()
	r := g.result
	switch {
	case r.Errors != nil && (r.NoFile || g.oneFile && r.Page.Total == 0): // not a result with a gap, but none at all
		return nil, joinFailures(r.Errors)
	case err != nil:
		r.Add(err)
		r.incomplete = true
	case r.Page.Total == 0 && !g.listsMisses():
		g.explainNothing(ctx)
	}
	return r, err
}

func joinFailures(failures []tool.Failure) error {
	var errs []error
	for _, f := range failures {
		errs = append(errs, fault.New(f.Code, "%s", f.Message))
	}
	return errors.Join(errs...)
}

// reportError tells of a file that could not be searched, or of a fault in an ignore file.
func (g *run) reportError(err error) {
	minor := files.IsRuleError(err)
	g.result.Failed = g.result.Failed || !minor
	switch {
	case g.req.NoMessages || minor && g.req.NoIgnoreMessages:
	case g.output != streamed:
		g.result.Add(err)
	default:
		g.console.Warn(err)
	}
}

// conclude explains the error that ended the walk, and makes one of a search that met no file.
func (g *run) conclude(ctx context.Context, err error) error {
	switch {
	case errors.Is(err, files.ErrEnough):
		return nil
	case errors.Is(err, context.DeadlineExceeded):
		return fault.New(fault.Timeout, "the search timed out after %v, so its results are incomplete; narrow it, or raise --timeout", g.req.Timeout)
	case err != nil || g.cutShort != nil || g.result.Matched:
		return cmp.Or(err, g.cutShort)
	case g.req.Forbid && g.result.Binary.Paths != nil: // a stray NUL must not let a check pass
		g.result.Matched = true
		return nil
	case g.req.Forbid && g.cannotMatch():
		return fault.New(fault.Invalid, "no file was searched, so --forbid proves nothing; there is no pattern, or -m is 0")
	case g.req.Forbid && g.pipedUnasked && g.searchedBytes() == 0:
		return fault.New(fault.NotFound, "only an empty stdin was searched, so --forbid proves nothing; name a path, such as . or - for stdin")
	case g.req.Forbid && g.req.In != "" && g.unstructured().Any && !files.SelectsSource(ctx, g.env, g.operands, g.walk):
		return fault.New(fault.Invalid, "no file is in a language whose structure is known, so --forbid with --in proves nothing; drop --in")
	case g.cannotMatch() || g.searchedAny(ctx):
		return nil
	case g.req.Forbid:
		return fault.New(fault.NotFound, "no file was searched, so --forbid proves nothing; check the paths and filters")
	case g.implicit && !g.env.Agent() && g.req.Mode != printer.ModeFiles:
		if g.req.NoMessages {
			g.result.Failed = true
			return nil
		}
		return fault.New(fault.NotFound, "no file was searched: the filters and ignore rules left none; --debug names what is ignored")
	}
	g.result.NoFile = true
	return nil
}

// searchedBytes returns how much was searched of the only file.
func (g *run) searchedBytes() (n int64) {
	for _, w := range g.workers {
		n += w.file.Bytes
	}
	return n
}

// searchedAny reports whether any file was selected. An index may have spared all of them the visit.
func (g *run) searchedAny(ctx context.Context) bool {
	return slices.ContainsFunc(g.workers, func(w *worker) bool { return w.visited }) || files.SelectsAny(ctx, g.env, g.operands, g.walk)
}
