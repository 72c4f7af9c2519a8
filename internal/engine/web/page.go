package web

import (
	"bytes"
	"context"
	"fmt"
	"mime"
	"net/url"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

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
	declared, params, _ := mime.ParseMediaType(contentType) // what can be read of a bad header is returned
	page := &Page{URL: source.Redacted(), MIME: declared}
	if media := mediaType(declared, body); media != "" {
		page.MIME, page.Data = media, body
		return page, nil
	}
	text, ok := decode(body, declared, params["charset"])
	if !ok {
		return nil, fault.New(fault.Binary, "%s is binary (%d bytes, type %q), and is not an image or a PDF; download it with a program such as curl", page.URL, len(body), declared)
	}
	page.Text = text
	if format == HTML || !isHTML(declared, text) {
		return page, nil
	}
	doc := markup.Parse(text, source)
	page.Title = doc.Title
	if format == Text {
		page.Text = doc.Text()
		return page, nil
	}
	var err error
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

// decode returns body as UTF-8, unless it is not text. A byte-order mark beats any declared charset.
func decode(body []byte, declared, charset string) (string, bool) {
	text, _, err := transform.Bytes(unicode.BOMOverride(encodingOf(body, declared, charset).NewDecoder()), body)
	return strings.ToValidUTF8(string(text), "\uFFFD"), err == nil && (bytes.IndexByte(text, 0) < 0 || declared == "text/html")
}

func encodingOf(body []byte, declared, charset string) encoding.Encoding {
	if named := textfile.Charset(charset); named != nil {
		return named
	}
	if head := string(body[:min(len(body), 64<<10)]); strings.HasSuffix(declared, "xml") || isHTML(declared, head) {
		// A declaration that could be read as ASCII cannot be in UTF-16.
		if label := strings.ToLower(markup.Charset(head)); !strings.HasPrefix(label, "utf-16") && textfile.Charset(label) != nil {
			return textfile.Charset(label)
		}
	}
	if mostlyUTF8(body) {
		return unicode.UTF8
	}
	return charmap.Windows1252
}

// mostlyUTF8 keeps one stray byte from garbling every other accent of a page.
func mostlyUTF8(b []byte) bool {
	balance := 0
	for len(b) > 0 {
		r, size := utf8.DecodeRune(b)
		b = b[size:]
		if size > 1 {
			balance++
		} else if r == utf8.RuneError {
			balance--
		}
	}
	return balance >= 0
}
