package agent

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"strings"
)

// The roles of messages.
const (
	system    = "system"
	user      = "user"
	assistant = "assistant"
	tool      = "tool"
)

// A message is in the form of the Chat Completions API, on the wire and on disk.
type message struct {
	Role       string     `json:"role"`
	Content    content    `json:"content"`
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`

	// Providers want these back just as they sent them, even if empty.
	ReasoningContent json.RawMessage `json:"reasoning_content,omitempty"`
	Reasoning        json.RawMessage `json:"reasoning,omitempty"`
	ReasoningDetails json.RawMessage `json:"reasoning_details,omitempty"`
	ExtraContent     json.RawMessage `json:"extra_content,omitempty"`
}

func say(role, text string) message { return message{Role: role, Content: content{text: text}} }

// answer is the result of call.
func answer(call toolCall, text string) message {
	return message{Role: tool, ToolCallID: call.ID, Content: content{text: text}}
}

// content is a string, or with images a list of parts.
type content struct {
	text   string
	images []string // data: URLs
}

type part struct {
	Type  string `json:"type"`
	Text  string `json:"text,omitempty"`
	Image struct {
		URL string `json:"url"`
	} `json:"image_url,omitzero"`
}

func (c content) MarshalJSON() ([]byte, error) {
	if len(c.images) == 0 {
		return json.Marshal(c.text)
	}
	parts := []part{{Type: "text", Text: c.text}}
	for _, url := range c.images {
		p := part{Type: "image_url"}
		p.Image.URL = url
		parts = append(parts, p)
	}
	return json.Marshal(parts)
}

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, &c.text)
	}
	var parts []part
	err := json.Unmarshal(data, &parts)
	var text strings.Builder
	for _, p := range parts {
		switch p.Type {
		case "text":
			text.WriteString(p.Text)
		case "image_url":
			c.images = append(c.images, p.Image.URL)
		}
	}
	c.text = text.String()
	return err
}

type toolCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string    `json:"name"`
		Arguments arguments `json:"arguments"`
	} `json:"function"`
	ExtraContent json.RawMessage `json:"extra_content,omitempty"` // Gemini's signature, which it wants back

	unreadable string // the arguments as they came, if they were not a JSON object
}

// arguments is JSON within a string. Some servers send the JSON itself.
type arguments string

func (a *arguments) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || data[0] == 'n' {
		return json.Unmarshal(data, (*string)(a))
	}
	*a = arguments(data)
	return nil
}

// repair makes a model's calls fit to be sent back: servers refuse a conversation
// with a call that lacks an id of its own or a name, or whose arguments do not parse.
func repair(calls []toolCall) {
	seen := map[string]bool{"": true}
	for i := range calls {
		c := &calls[i]
		if seen[c.ID] {
			c.ID = "call_" + rand.Text()
		}
		c.Type, seen[c.ID] = "function", true
		if c.Function.Name == "" {
			c.Function.Name = "unnamed"
		}
		if args := bytes.TrimSpace([]byte(c.Function.Arguments)); !json.Valid(args) || args[0] != '{' {
			c.unreadable, c.Function.Arguments = string(args), "{}"
		}
	}
}
