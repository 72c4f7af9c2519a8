package ops

import (
	"cmp"
	"context"
	"strings"
	"time"

	"adze/internal/base/config"
	"adze/internal/base/fault"
	"adze/internal/engine/web"
)

// The defaults of fetch and websearch.
const (
	FetchTimeout  = 30 * time.Second
	SearchTimeout = 25 * time.Second
	SearchHits    = 5

	searchURL    = "https://api.exa.ai/search"
	searchKeyEnv = "EXA_API_KEY"
)

// FetchRequest asks for a web page.
type FetchRequest struct {
	URL     string          `json:"url"`
	Format  web.Format      `json:"format,omitempty"`
	Timeout config.Duration `json:"timeout,omitempty"`
}

// FetchResult is a page.
type FetchResult struct {
	web.Page
	Truncated *Clip `json:"truncated,omitempty"`
}

// Fetch gets a page; with capped, only as much of it as the agent styles show.
func (o *Ops) Fetch(ctx context.Context, req FetchRequest, capped bool) (*FetchResult, error) {
	result, err := run(ctx, o, "fetch", req, o.fetch)
	if err == nil && capped {
		result.Text, result.Truncated = o.clip("fetch", result.Text)
	}
	return result, err
}

func (o *Ops) fetch(ctx context.Context, req FetchRequest) (*FetchResult, error) {
	format := cmp.Or(req.Format, web.Markdown)
	if format != web.Markdown && format != web.Text && format != web.HTML {
		return nil, fault.New(fault.Invalid, "there is no format %q; use markdown, text or html", format)
	}
	page, err := web.Fetch{
		URL:          req.URL,
		Format:       format,
		Timeout:      req.Timeout.Or(FetchTimeout),
		AllowPrivate: config.IsTrue(o.cfg.Web.AllowPrivate),
	}.Do(ctx)
	if err != nil {
		return nil, err
	}
	return &FetchResult{Page: *page}, nil
}

// WebSearchRequest asks for pages about a subject.
type WebSearchRequest struct {
	Query   string          `json:"query"`
	Limit   int             `json:"limit,omitempty"`
	Timeout config.Duration `json:"timeout,omitempty"`
}

// WebSearchResult is the pages that were found, the best first.
type WebSearchResult struct {
	Results []web.Hit `json:"results"`
	Omitted int       `json:"omitted,omitempty"` // hits that the agent styles' caps left out
}

// CanSearchWeb reports whether there is a key for WebSearch.
func (o *Ops) CanSearchWeb() bool { return o.searchKey().Value() != "" }

func (o *Ops) searchKey() web.Key {
	return web.Key{Setting: "web.search_key_env", Variable: cmp.Or(o.cfg.Web.SearchKeyEnv, searchKeyEnv)}
}

// WebSearch searches with Exa; with capped, it keeps only the hits that the agent styles have room for.
func (o *Ops) WebSearch(ctx context.Context, req WebSearchRequest, capped bool) (*WebSearchResult, error) {
	return run(ctx, o, "websearch", req, func(ctx context.Context, req WebSearchRequest) (*WebSearchResult, error) {
		switch {
		case strings.TrimSpace(req.Query) == "":
			return nil, fault.New(fault.Invalid, "the query is empty; say what to search for")
		case req.Limit < 0 || req.Limit > web.MaxHits:
			return nil, fault.New(fault.Invalid, "cannot ask for %d results; ask for 1 to %d", req.Limit, web.MaxHits)
		}
		hits, err := web.Search{
			URL:     cmp.Or(o.cfg.Web.SearchURL, searchURL),
			Key:     o.searchKey(),
			Timeout: req.Timeout.Or(SearchTimeout),
			Query:   req.Query,
			Hits:    cmp.Or(req.Limit, SearchHits),
		}.Do(ctx)
		if err != nil {
			return nil, err
		}
		shown := len(hits)
		if capped {
			shown = fittingHits(hits, o.limits())
		}
		return &WebSearchResult{Results: hits[:shown], Omitted: len(hits) - shown}, nil
	})
}

// fittingHits returns how many of hits fit the caps. The first always does.
func fittingHits(hits []web.Hit, limits config.Limits) int {
	const lines, frame = 4, len("\n  \n  \n\n") // of each hit
	size := 0
	for i, h := range hits {
		size += len(h.Title) + len(h.URL) + len(h.Excerpt) + frame
		if i > 0 && (size > limits.Bytes || i >= limits.Results || (i+1)*lines > limits.Lines) {
			return i
		}
	}
	return len(hits)
}
