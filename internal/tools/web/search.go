package web

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"adze/internal/base/config"
	"adze/internal/base/fault"
	engine "adze/internal/engine/web"
	"adze/internal/tool"
)

// The defaults of a search.
const (
	SearchTimeout = 25 * time.Second
	SearchHits    = 5

	searchURL = "https://api.exa.ai/search"
)

// SearchRequest asks for pages about a subject.
type SearchRequest struct {
	Query   string          `json:"query"`
	Limit   int             `json:"limit,omitempty"`
	Timeout config.Duration `json:"timeout,omitempty"`
}

// SearchResult is the pages that were found, the best first.
type SearchResult struct {
	Results []engine.Hit `json:"results"`
	Omitted int          `json:"omitted,omitempty"` // hits for which the budget has no room
}

// Search searches with Exa.
var Search = tool.Def[SearchRequest, *SearchResult]{Info: tool.Info{Name: "websearch", Effect: tool.Network}, Run: search}

// CanSearch reports whether there is a key for Search.
func CanSearch(env *tool.Env) bool { return env.SearchKey().Value() != "" }

func search(ctx context.Context, env *tool.Env, req SearchRequest) (*SearchResult, error) {
	switch {
	case strings.TrimSpace(req.Query) == "":
		return nil, fault.New(fault.Invalid, "the query is empty; say what to search for")
	case req.Limit < 0 || req.Limit > engine.MaxHits:
		return nil, fault.New(fault.Invalid, "cannot ask for %d results; ask for 1 to %d", req.Limit, engine.MaxHits)
	}
	hits, err := engine.Search{
		URL:     cmp.Or(env.Config.Web.SearchURL, searchURL),
		Key:     env.SearchKey(),
		Timeout: req.Timeout.Or(SearchTimeout),
		Query:   req.Query,
		Hits:    cmp.Or(req.Limit, SearchHits),
	}.Do(ctx)
	if err != nil {
		return nil, err
	}
	return &SearchResult{Results: hits}, nil
}

// Cut keeps the hits that fit. The first always does.
func (r *SearchResult) Cut(_ context.Context, b *tool.Budget) {
	const linesPerHit = 4
	all := r.Results
	least := min(len(all), 1)
	most := max(least, min(len(all), b.Results, b.Lines/linesPerHit))
	b.Fit(least, most, func(n int) { r.Results, r.Omitted = all[:n], len(all)-n })
}

// WriteText prints each hit's title, address and excerpt.
func (r *SearchResult) WriteText(w *tool.Writer) {
	if len(r.Results) == 0 {
		io.WriteString(w, "No results found.\n")
	}
	for i, hit := range r.Results {
		if i > 0 {
			io.WriteString(w, "\n")
		}
		fmt.Fprintf(w, "%s\n  %s\n  %s\n", hit.Title, hit.URL, hit.Excerpt)
	}
	if r.Omitted > 0 {
		w.Notes([]string{fmt.Sprintf("Showing %d of %d results. Use a more specific query for the rest.", len(r.Results), len(r.Results)+r.Omitted)})
	}
}
