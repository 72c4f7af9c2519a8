package grep

import (
	"bytes"
	"context"
	"strings"
	"unicode/utf8"

	"adze/internal/tool"
)

// list searches for a page of what ripgrep would print, a line for each name, count or match.
func (g *run) list(ctx context.Context, records *records) error {
	limits, bare := g.env.Limits(), g.req.Console != nil
	usual := limits.Results
	if bare { // a script gets all that the budget holds
		usual = 0
	}
	lines := &lineRange{from: g.req.Offset, to: min(g.req.End(usual), min(g.req.Offset, tool.Unlimited)+limits.Lines)}
	err := g.stream(ctx, records, lines, tool.Range{})
	g.result.Page = &Page{IsList: true, Bare: bare, List: lines.kept, Page: tool.NewPage(g.req.Offset, 0, lines.total)}
	return err
}

// A lineRange counts the lines that are written to it, and keeps those in a range.
type lineRange struct {
	from, to int
	total    int
	kept     []string
	partial  []byte
}

func (r *lineRange) Write(text []byte) (int, error) {
	const mostBytes = utf8.UTFMax * (tool.MaxLineChars + 1)
	for line := range bytes.Lines(text) {
		wanted := r.total >= r.from && r.total < r.to
		if wanted {
			r.partial = append(r.partial, line[:min(len(line), mostBytes-len(r.partial))]...)
		}
		if line[len(line)-1] != '\n' {
			break
		}
		if wanted {
			r.kept = append(r.kept, tool.Short(strings.TrimSuffix(string(r.partial), "\n")))
		}
		r.total, r.partial = r.total+1, r.partial[:0]
	}
	return len(text), nil
}
