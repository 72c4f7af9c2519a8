package toolset

import (
	"cmp"
	"strings"

	"adze/internal/tool"
	"adze/internal/tool/hook"
)

// A Result is what a model gets for a call.
type Result struct {
	Text       string // valid UTF-8; for media, its data: URL or a line that describes it
	Media      *Media
	IsError    bool
	Truncated  bool
	Landed     bool // files were changed
	NextOffset int  // in the tool's own counting; 0 if there is no more
}

// Media is an image or a PDF.
type Media struct {
	URI  string
	MIME string
	Data []byte
	Note string // lines that go with it, or ""
}

// printed returns a tool's result in the style of env, with what goes beside it at its end.
func printed(env *tool.Env, r tool.Result) Result {
	var text strings.Builder
	asides := env.Print(&text, tool.Display{}, r)
	result := Result{Text: text.String()}
	for _, line := range asides {
		result.addLine(line)
	}
	return result
}

// printing returns env with another form for one type of result, which the budget is then measured by.
func printing[R tool.Result](env *tool.Env, render func(*tool.Writer, R)) *tool.Env {
	return env.WithStyle(tool.Override(env.Style, render))
}

// Failure returns the result that tells a model of err. env is nil if the settings could not be read.
func Failure(env *tool.Env, err error) Result {
	return Result{Text: err.Error(), IsError: true}.tidy(env)
}

func (r Result) tidy(env *tool.Env) Result {
	r.Text = cmp.Or(tool.EndLine(strings.ToValidUTF8(r.Text, "\uFFFD")), "\n")
	if env != nil {
		r.Text = env.Bound(r.Text)
	}
	return r
}

func (r *Result) addLine(line string) { r.Text = tool.EndLine(r.Text) + line + "\n" }

// A Block is a part of a result, as MCP has it.
type Block struct {
	Type     string    `json:"type"` // text, image or resource
	Text     string    `json:"text,omitempty"`
	MIME     string    `json:"mimeType,omitempty"`
	Data     []byte    `json:"data,omitempty"`
	Resource *Resource `json:"resource,omitempty"`
}

// A Resource is a file within a block.
type Resource struct {
	URI  string `json:"uri"`
	MIME string `json:"mimeType"`
	Blob []byte `json:"blob"`
}

// Blocks returns the result as MCP content.
func (r Result) Blocks() []Block {
	m := r.Media
	if m == nil {
		return []Block{{Type: "text", Text: r.Text}}
	}
	blocks := []Block{{Type: "resource", Resource: &Resource{m.URI, m.MIME, m.Data}}}
	if strings.HasPrefix(m.MIME, "image/") {
		blocks[0] = Block{Type: "image", MIME: m.MIME, Data: m.Data}
	}
	if m.Note != "" {
		blocks = append(blocks, Block{Type: "text", Text: m.Note})
	}
	return blocks
}

// MarshalJSON writes what 'call --json' prints.
func (r Result) MarshalJSON() ([]byte, error) {
	return hook.Encode(struct {
		Content    []Block `json:"content"`
		IsError    bool    `json:"is_error"`
		Truncated  bool    `json:"truncated"`
		NextOffset int     `json:"next_offset,omitempty"`
	}{r.Blocks(), r.IsError, r.Truncated, r.NextOffset})
}
