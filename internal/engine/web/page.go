package web

import (
	"bytes"
	"context"
	"fmt"
	"mime"
	"net/url"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"golang.org/x/text/encoding/unicode"

	"adze/internal/base/fault"
	"adze/internal/base/textfile"
	"adze/internal/engine/web/internal/markup"
)

// A Format is what HTML is turned into.
type Format string

// The formats.
const (
	Markdown Format = "markdown"
	Text     Format = "text"
	HTML     Format = "html"
)

// accept lets a site that has the format at hand send it.
func (f Format) accept() string {
	if f == Markdown {
		return "text/markdown, text/html;q=0.9, */*;q=0.8"
	}
	return "text/html, */*;q=0.8"
}

// A Page is text, or else an image or a PDF.
type Page struct {
	URL   string `json:"url"` // after redirects
	MIME  string `json:"mime"`
	Title string `json:"title,omitempty"`
	Text  string `json:"text"`
	Data  []byte `json:"data,omitempty"`
}

// interpret makes a page of the body that came from source.
func interpret(ctx context.Context, source *url.URL, contentType string, body []byte, format Format) (*Page, error) {
	declared, _, _ := mime.ParseMediaType(contentType) // what can be read of a bad header is returned
	page := &Page{URL: source.Redacted(), MIME: declared}
	if media := mediaType(declared, body); media != "" {
		page.MIME, page.Data = media, body
		return page, nil
	}
	text, ok := decode(body, contentType, declared)
	if !ok {
		return nil, fault.New(fault.Binary, "%s is binary (%d bytes, type %q), and is not an image or a PDF; download it with a program such as curl", page.URL, len(body), declared)
	}
	page.Text = text
	if format == HTML || !isHTML(declared, text) {
		return page, nil
	}
	doc, err := markup.Parse(text, source)
	if err != nil {
		return nil, fault.New(fault.TooLarge, "%s cannot be read as HTML: %w; ask for the format html", page.URL, err)
	}
	page.Title = doc.Title
	if format == Text {
		page.Text = doc.Text()
		return page, nil
	}
	if page.Text, err = doc.Markdown(ctx); err != nil {
		return nil, fmt.Errorf("cannot turn %s into Markdown: %w; ask for the format text", page.URL, err)
	}
	return page, nil
}

// mediaType trusts the content first: a model's provider refuses an image whose stated type is wrong.
func mediaType(declared string, body []byte) string {
	if found := textfile.MediaType(body[:min(len(body), textfile.HeadSize)]); found != "" {
		return found
	}
	if strings.HasPrefix(declared, "image/") && len(body) > 0 && !bytes.HasPrefix(bytes.TrimSpace(body), []byte("<")) && declared != "image/svg+xml" {
		return declared
	}
	return ""
}

func isHTML(declared, text string) bool {
	if declared == "text/html" || declared == "application/xhtml+xml" {
		return true
	}
	text = strings.TrimSpace(text)
	if declared == "" && strings.HasPrefix(text, "<!") {
		return true
	}
	for strings.HasPrefix(text, "<!--") { // Markdown and XML may start with a comment too
		_, text, _ = strings.Cut(text, "-->")
		text = strings.TrimSpace(text)
	}
	start := strings.ToLower(text[:min(len(text), 16)])
	return strings.HasPrefix(start, "<!doctype html") || strings.HasPrefix(start, "<html")
}

// decode returns body as UTF-8, unless it is not text.
func decode(body []byte, contentType, declared string) (string, bool) {
	named, _, certain := charset.DetermineEncoding(body, contentType)
	xml := regexp.MustCompile(`^<\?xml[^>]*encoding=["']([\w-]+)`).FindSubmatch(body)
	switch {
	case certain:
	case utf8.Valid(body): // the library judges by the first kilobyte alone
		named = unicode.UTF8
	case xml != nil: // it knows only HTML's declaration
		named, _, _ = charset.DetermineEncoding(body, "text/xml; charset="+string(xml[1]))
	}
	text, err := named.NewDecoder().Bytes(body)
	return strings.ToValidUTF8(textfile.TrimBOM(string(text)), "\uFFFD"), err == nil && (bytes.IndexByte(text, 0) < 0 || declared == "text/html")
}
