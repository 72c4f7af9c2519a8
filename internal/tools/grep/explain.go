package grep

import (
	"context"
	"regexp"
	"strings"

	"adze/internal/engine/index"
	"adze/internal/tool/files"
	"adze/matcher"
)

// explainNothing looks for the usual reasons why a search finds nothing.
func (g *run) explainNothing(ctx context.Context) {
	opts := g.walk
	if !g.req.NoIndex {
		defer index.Attach(&opts, index.Search{}).Close()
	}
	g.result.Ignored = files.IgnoredPaths(ctx, g.env, g.operands, opts)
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
