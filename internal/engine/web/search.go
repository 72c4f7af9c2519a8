package web

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"time"
)

const (
	// MaxHits is the most that Exa returns for one search.
	MaxHits = 100

	excerptChars = 500
)

// A Search is a query for Exa's search API.
type Search struct {
	URL     string
	Key     Key
	Timeout time.Duration
	Query   string
	Hits    int
}

// A Hit is one page that was found. Each field is one line, and may be empty.
type Hit struct {
	Title   string `json:"title"`
	URL     string `json:"url"`
	Excerpt string `json:"excerpt"`
}

type exaRequest struct {
	Query      string `json:"query"`
	NumResults int    `json:"numResults"`
	Contents   struct {
		Text struct {
			MaxCharacters int `json:"maxCharacters"`
		} `json:"text"`
	} `json:"contents"`
}

type exaReply struct {
	Results []struct{ Title, URL, Text, Snippet string }
	Error   json.RawMessage
}

// Do returns the hits, the best first.
func (s Search) Do(ctx context.Context) ([]Hit, error) {
	const setting = "web.search_url"
	endpoint, err := ServiceURL(setting, s.URL)
	if err = cmp.Or(err, s.Key.Check()); err != nil {
		return nil, err
	}
	service := &Service{Name: "Search", URL: endpoint, Setting: setting, Header: http.Header{"X-Api-Key": {s.Key.Value()}}, Key: s.Key, Timeout: s.Timeout}
	request := exaRequest{Query: s.Query, NumResults: s.Hits}
	request.Contents.Text.MaxCharacters = excerptChars

	hits := []Hit{}
	line := func(text string) string { return Line(s.Key.Hide(text), 4*excerptChars) }
	err = service.Post(ctx, request, func(body []byte) error {
		var reply exaReply
		if json.Unmarshal(body, &reply) != nil || reply.Results == nil && reply.Error != nil {
			return service.Garbled(body)
		}
		for _, r := range reply.Results[:min(len(reply.Results), s.Hits)] {
			hits = append(hits, Hit{line(r.Title), line(r.URL), line(cmp.Or(r.Text, r.Snippet))})
		}
		return nil
	})
	return hits, err
}
