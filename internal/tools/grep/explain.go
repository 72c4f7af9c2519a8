package grep

import (
	"context"
	"regexp"
	"strings"
	"sync/atomic"

	"adze/internal/base/lookalike"
	"adze/internal/engine/index"
	"adze/internal/tool/files"
	"adze/matcher"
)

// noteLinks names the links that the search passed over. One that leads back into
// what was searched is named only if nothing was found, or if filters may have left its target out.
func (g *run) noteLinks() {
	covered := g.operands
	if !g.result.Matched || g.req.FiltersPaths() {
		covered = nil
	}
	g.result.Links = g.links.Sample(g.env, covered)
}

// An ignoredSample is the first ignored paths that a search met. It spares one that finds nothing a second walk.
type ignoredSample struct {
	files.Sample
	whole bool        // the walk met all that are ignored
	full  atomic.Bool // workers need send no more
}

func (s *ignoredSample) add(path string) {
	s.Add(path)
	s.full.Store(s.More)
}

func (g *run) ignoredPaths(ctx context.Context) files.Sample {
	if g.ignored.whole {
		return g.ignored.Sample
	}
	opts := g.walk
	opts.Links = g.notesLinks()
	if !g.req.NoIndex {
		defer index.Attach(&opts, index.Search{}).Close()
	}
	return files.IgnoredPaths(ctx, g.env, g.operands, opts)
}

// explainNothing looks for the usual reasons why a search finds nothing.
func (g *run) explainNothing(ctx context.Context) {
	g.result.Ignored = g.ignoredPaths(ctx)
	g.noteEncodings(ctx)
	if g.req.any() { // the other hints are about one pattern, which may well match
		return
	}
	if g.result.Elsewhere = g.countOutsideRegion(ctx); g.result.Elsewhere > 0 {
		return
	}
	g.result.NearNames = g.nearNames(ctx)
	pattern := strings.Join(g.patterns, " ")
	isRegex := !g.req.Fixed && g.literal == "" && !g.req.Invert && regexp.QuoteMeta(pattern) != pattern
	g.result.Alternation = !g.req.Fixed && !g.req.Invert && strings.Contains(pattern, `\|`)
	if g.readsStdin() || g.env.Withheld { // a count would tell of lines that no hook has seen
		return
	}
	other := g.matching
	other.Fixed = isRegex
	if isRegex {
		g.result.AsText = g.count(ctx, g.patterns, other)
	} else if alike := lookalike.Pattern(pattern); alike != "" && len(g.patterns) == 1 && !g.req.Invert && !other.NoUnicode {
		g.result.Alike = Alike{Pattern: alike, Lines: g.count(ctx, []string{alike}, other)}
	}
}

// count returns how many lines other patterns would match.
func (g *plan) count(ctx context.Context, patterns []string, opts matcher.Options) int {
	other := g.again()
	other.matching = opts
	var err error
	if other.search.Pattern, err = matcher.Compile(patterns, opts); err != nil {
		return 0
	}
	other.search.CountOnly, other.multiline = true, false
	count := &ranking{run: newRun(other), need: 1}
	if count.each(ctx, count.newSink, count.emit) != nil {
		return 0
	}
	return count.total
}

// countOutsideRegion returns how many lines the search would match without --in.
func (g *plan) countOutsideRegion(ctx context.Context) int {
	if g.req.In == "" || g.req.Invert || g.readsStdin() || g.env.Withheld {
		return 0
	}
	anywhere := g.again()
	anywhere.req.Structure = Structure{}
	return anywhere.count(ctx, g.patterns, g.matching)
}
