package toolset

import (
	"cmp"
	"io"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"adze/internal/tool/hook"
)

// A Result is what a model gets for a call.
type Result struct {
	Text       string // valid UTF-8; for media, its data: URL
	Media      *Media
	IsError    bool
	Truncated  bool
	NextOffset int // in the tool's own counting; 0 if there is no more
}

// Media is an image or a PDF.
type Media struct {
	URI  string
	MIME string
	Data []byte
}

// worded returns the result that render words.
func worded[R any](render func(io.Writer, R), result R) Result {
	var text strings.Builder
	render(&text, result)
	return Result{Text: text.String()}
}

// Failure returns the result that tells a model of err.
func Failure(err error) Result { return Result{Text: err.Error(), IsError: true}.tidy() }

func (r Result) tidy() Result {
	r.Text = cmp.Or(endLine(strings.ToValidUTF8(r.Text, "\uFFFD")), "\n")
	return r
}

func (r *Result) addNote(note string) { r.Text = endLine(r.Text) + note + "\n" }

// endLine ends the last line of text, if it has one.
func endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

// content returns the result as MCP blocks.
func (r Result) content() []mcp.Content {
	switch m := r.Media; {
	case m == nil:
		return []mcp.Content{&mcp.TextContent{Text: r.Text}}
	case strings.HasPrefix(m.MIME, "image/"):
		return []mcp.Content{&mcp.ImageContent{MIMEType: m.MIME, Data: m.Data}}
	default:
		return []mcp.Content{&mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: m.URI, MIMEType: m.MIME, Blob: m.Data}}}
	}
}

// MarshalJSON writes what 'call --json' prints.
func (r Result) MarshalJSON() ([]byte, error) {
	type textBlock struct { // the SDK's would spell < as \u003c
		Type string `json:"type"`
		Text string `json:"text"`
	}
	var block any = textBlock{"text", r.Text}
	if r.Media != nil {
		block = r.content()[0]
	}
	return hook.Encode(struct {
		Content    []any `json:"content"`
		IsError    bool  `json:"is_error"`
		Truncated  bool  `json:"truncated"`
		NextOffset int   `json:"next_offset,omitempty"`
	}{[]any{block}, r.IsError, r.Truncated, r.NextOffset})
}
