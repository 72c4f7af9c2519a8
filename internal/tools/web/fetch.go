// Package web has the tools that use the network: fetch and websearch.
package web

import (
	"cmp"
	"context"
	"io"
	"strings"
	"time"

	"adze/internal/base/config"
	"adze/internal/base/fault"
	"adze/internal/engine/media"
	engine "adze/internal/engine/web"
	"adze/internal/tool"
)

// FetchTimeout is the time that a request has if it gives none.
const FetchTimeout = 30 * time.Second

// FetchRequest asks for a web page.
type FetchRequest struct {
	URL     string          `json:"url"`
	Format  engine.Format   `json:"format,omitempty"`
	Timeout config.Duration `json:"timeout,omitempty"`
}

// FetchResult is a page.
type FetchResult struct {
	engine.Page
	Note      string     `json:"note,omitempty"` // what was done to an image
	Truncated *tool.Clip `json:"truncated,omitempty"`
}

// Fetch gets a page.
var Fetch = tool.Def[FetchRequest, *FetchResult]{Info: tool.Info{Name: "fetch", Effect: tool.Network}, Run: fetch}

func fetch(ctx context.Context, env *tool.Env, req FetchRequest) (*FetchResult, error) {
	format := cmp.Or(req.Format, engine.Markdown)
	if format != engine.Markdown && format != engine.Text && format != engine.HTML {
		return nil, fault.New(fault.Invalid, "there is no format %q; use markdown, text or html", format)
	}
	page, err := engine.Fetch{
		URL:          req.URL,
		Format:       format,
		Timeout:      req.Timeout.Or(FetchTimeout),
		AllowPrivate: config.IsTrue(env.Config.Web.AllowPrivate),
	}.Do(ctx)
	if err != nil {
		return nil, err
	}
	r := &FetchResult{Page: *page}
	if env.Agent() && len(page.Data) > 0 {
		sent, err := media.Prepare(page.URL, media.File{MIME: page.MIME, Data: page.Data}, media.Options{NoGIF: env.Style.NoGIF})
		if err != nil {
			return nil, err
		}
		r.MIME, r.Data, r.Note = sent.MIME, sent.Data, sent.Note
	}
	return r, nil
}

// Cut keeps the start of a long page, and saves all of it.
func (r *FetchResult) Cut(_ context.Context, b *tool.Budget) {
	b.Clip("fetch", r.Text, func(text string, clip *tool.Clip) { r.Text, r.Truncated = text, clip })
}

// WriteText prints the page, and where to find the rest of a long one.
func (r *FetchResult) WriteText(w *tool.Writer) {
	r.WritePage(w)
	if note := cmp.Or(r.Note, r.EmptyNote()); note != "" {
		w.Note(note)
	}
	r.Truncated.WriteNotes(w)
}

// WritePage prints the page's text, or an image or a PDF as one line.
func (r *FetchResult) WritePage(w *tool.Writer) {
	if len(r.Data) > 0 {
		w.Media(r.URL, r.MIME, r.Data)
	} else {
		io.WriteString(w, tool.EndLine(r.Text))
	}
}

// EmptyNote returns the note on a page with nothing to show, or "".
func (r *FetchResult) EmptyNote() string {
	if len(r.Data) > 0 || r.Truncated != nil || strings.TrimSpace(r.Text) != "" {
		return ""
	}
	return "The page has no text. Scripts are not run; if they make its content, the format html shows them."
}
