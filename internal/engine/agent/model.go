// Package agent talks to a model behind an OpenAI-compatible chat endpoint: it runs
// the model in a loop over tools, stores the conversation, and asks it for edits.
package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"adze/internal/base/fault"
	"adze/internal/engine/web"
)

// An Endpoint says where a model is.
type Endpoint struct {
	BaseURL string
	Name    string
	Key     web.Key
	Timeout time.Duration   // for one reply
	Extra   json.RawMessage // an object, whose members go into each request; may be nil
}

// A Model answers conversations.
type Model struct {
	name    string
	extra   json.RawMessage
	service *web.Service
}

// Connect checks the endpoint, without yet calling it. retrying, which may be nil, hears of each failure that is tried again.
func Connect(e Endpoint, retrying func(error, time.Duration)) (*Model, error) {
	const setting = "model.base_url"
	target, err := web.ServiceURL(setting, e.BaseURL)
	if err != nil {
		return nil, err
	}
	target.Path = strings.TrimRight(target.Path, "/")
	if !strings.HasSuffix(target.Path, "/chat/completions") {
		target.Path += "/chat/completions"
	}
	header := http.Header{}
	// A server on this machine seldom wants a key, and says so if it does.
	if key := e.Key.Value(); key != "" || e.Key.Variable != "" && !isLocal(target.Hostname()) {
		if err := e.Key.Check(); err != nil {
			return nil, err
		}
		header.Set("Authorization", "Bearer "+key)
	}
	return &Model{e.Name, e.Extra, &web.Service{Name: "Model", URL: target, Setting: setting, Header: header, Key: e.Key, Timeout: e.Timeout, Retrying: retrying}}, nil
}

func isLocal(host string) bool {
	addr, _ := netip.ParseAddr(host)
	return addr.IsLoopback() || strings.EqualFold(host, "localhost")
}

// A Function is a tool as the model is told of it.
type Function struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"` // a JSON schema
}

type chatRequest struct {
	Model    string        `json:"model"`
	Messages []message     `json:"messages"`
	Tools    []declaration `json:"tools,omitempty"`
}

// withExtra returns the request as JSON, with the configured members beside its own.
func (m *Model) withExtra(request chatRequest) (json.RawMessage, error) {
	body, err := json.Marshal(request)
	if err != nil || len(m.extra) <= len("{}") {
		return body, err
	}
	return slices.Concat(body[:len(body)-1], []byte(","), m.extra[1:]), nil
}

type declaration struct {
	Type     string   `json:"type"`
	Function Function `json:"function"`
}

type chatReply struct {
	Choices []choice `json:"choices"`
	Usage   Usage    `json:"usage"`
}

type choice struct {
	FinishReason string `json:"finish_reason"`
	Message      struct {
		message
		Refusal string `json:"refusal"`
	} `json:"message"`
}

// complete returns the model's next message, and adds what it cost to usage.
// With an error, the message may hold the start of a text, but never a call.
func (m *Model) complete(ctx context.Context, messages []message, functions []Function, usage *Usage) (next message, err error) {
	request := chatRequest{Model: m.name, Messages: messages}
	for _, f := range functions {
		request.Tools = append(request.Tools, declaration{"function", f})
	}
	sent, err := m.withExtra(request)
	if err != nil {
		return next, err
	}
	err = m.service.Post(ctx, sent, func(body []byte) error {
		var reply chatReply
		if json.Unmarshal([]byte(m.service.Key.Hide(string(body))), &reply) != nil || reply.Choices == nil {
			return m.service.Garbled(body)
		}
		usage.Prompt += reply.Usage.Prompt
		usage.Completion += reply.Usage.Completion
		var c choice
		if len(reply.Choices) > 0 {
			c = reply.Choices[0]
		}
		next = c.Message.message
		if err := m.flaw(c, followsTools(messages)); err != nil {
			return err
		}
		return usage.checkGrowth(len(sent), reply.Usage.Prompt)
	})
	if err != nil {
		return say(assistant, next.Content.text), err
	}
	next.Role, next.Content.images = assistant, nil
	repair(next.ToolCalls)
	return next, nil
}

// followsTools reports whether the model's last message made calls, and nothing but their results has come since.
func followsTools(messages []message) bool {
	last := messages[len(messages)-1]
	return last.Role == tool || last.Content.images != nil
}

// flaw says why a choice cannot be acted on. After tools, a model may end its turn with nothing more to say.
func (m *Model) flaw(c choice, afterTools bool) error {
	switch {
	case c.FinishReason == "length":
		return fault.New(fault.TooLarge, "the model's reply was cut off at its token limit, so nothing in it was carried out; ask for a smaller step, or raise the server's limit")
	case c.FinishReason == "content_filter":
		return fault.New(fault.Denied, "the provider's content filter stopped the model's reply; reword the request")
	case c.Message.Refusal != "":
		return fault.New(fault.Denied, "the model refused: %s", m.service.Quote(c.Message.Refusal))
	case c.FinishReason == "error":
		return &web.Transient{Err: errors.New("the provider failed in the middle of the model's reply")}
	case afterTools && (c.FinishReason == "stop" || c.FinishReason == "end_turn"):
	case strings.TrimSpace(c.Message.Content.text) == "" && len(c.Message.ToolCalls) == 0:
		return &web.Transient{Err: errors.New("the model's reply is empty (finish reason: " + m.service.Quote(cmp.Or(c.FinishReason, "none")) + ")")}
	}
	return nil
}
