package grep

import (
	"context"
	"regexp"
	"strings"
	"sync/atomic"

	"adze/internal/engine/index"
	"adze/internal/tool/files"
	"adze/matcher"
)

// noteLinks names the links that the search passed over. One that leads back into
// what was searched is named only if nothing was found, since filters may have left its target out.
func (g *run) noteLinks() {
	covered := g.operands
	if !g.result.Matched {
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
	g.result.NearNames = g.nearNames(ctx)
	pattern := strings.Join(g.patterns, " ")
	isRegex := !g.req.Fixed && g.literal == "" && !g.req.Invert && regexp.QuoteMeta(pattern) != pattern
	g.result.Alternation = !g.req.Fixed && !g.req.Invert && strings.Contains(pattern, `\|`)
	if isRegex && !g.readsStdin() && !g.env.Withheld { // a count would tell of lines that no hook has seen
		g.result.AsText = g.countAsText(ctx)
	}
}

// countAsText returns how many lines hold the pattern as plain text.
func (g *plan) countAsText(ctx context.Context) int {
	literal := g.again()
	literal.matching.Fixed = true
	var err error
	if literal.search.Pattern, err = matcher.Compile(g.patterns, literal.matching); err != nil {
		return 0
	}
	literal.search.CountOnly, literal.multiline = true, false
	count := &ranking{run: newRun(literal), need: 1}
	if count.each(ctx, count.newSink, count.emit) != nil {
		return 0
	}
	return count.total
}
