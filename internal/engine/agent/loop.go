package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"adze/internal/base/fault"
	"adze/internal/engine/web"
)

// Tools are what an agent can call.
type Tools interface {
	Functions() []Function
	Call(ctx context.Context, name string, args []byte) ToolResult
}

// A ToolResult is what the model is told of a call.
type ToolResult struct {
	Text    string
	MIME    string // of an image or a PDF
	DataURL string // of the same
	IsError bool
}

// maxFumbles is how many turns in a row may bring no call that can be made.
const maxFumbles = 3

// A Loop lets a model call tools until it has an answer.
type Loop struct {
	Model    *Model
	Tools    Tools
	System   string
	MaxTurns int
	Images   bool              // the model can see them
	Keys     []web.Key         // are kept from the model, should a tool come across them
	Progress func(line string) // hears of each step

	masked bool // a key has been kept from the model
}

// A Report is how far a run got.
type Report struct {
	Answer string // the model's last text
	Turns  int
	Usage  Usage
}

// Run adds task to c, and goes on until the model answers without a call. The report holds with an error too.
func (l *Loop) Run(ctx context.Context, c *Conversation, task string) (Report, error) {
	var report Report
	functions := l.Tools.Functions()
	c.add(say(user, task))
	for fumbles := 0; fumbles < maxFumbles; {
		if report.Turns == l.MaxTurns {
			return report, fault.New(fault.TooLarge, "stopped at the limit of %d turns, with the task unfinished; resume it, or raise max_turns", l.MaxTurns)
		}
		next, err := l.Model.complete(ctx, append([]message{say(system, l.System)}, c.messages...), functions, &report.Usage)
		text := strings.TrimSpace(next.Content.text)
		if text != "" {
			report.Answer = text
		}
		if err != nil {
			return report, err
		}
		report.Turns++
		if text != "" || len(next.ToolCalls) > 0 { // providers refuse a conversation with an empty message
			c.add(next)
		}
		if len(next.ToolCalls) == 0 {
			return report, nil
		}
		if text != "" {
			l.Progress(text)
		}
		fumbles++
		if l.callAll(ctx, c, next.ToolCalls, functions) {
			fumbles = 0
		}
		if ctx.Err() != nil {
			return report, ctx.Err()
		}
	}
	return report, fault.New(fault.Invalid, "the model made only malformed tool calls for %d turns in a row; use a model that is trained to call tools", maxFumbles)
}

// callAll makes the calls in their order, since one may build on another. It reports whether any was well formed.
func (l *Loop) callAll(ctx context.Context, c *Conversation, calls []toolCall, functions []Function) (sound bool) {
	var images []string
	for _, call := range calls {
		if ctx.Err() != nil {
			c.add(answer(call, "The agent was interrupted before this call was made."))
			continue
		}
		result := l.call(ctx, call)
		known := slices.ContainsFunc(functions, func(f Function) bool { return f.Name == call.Function.Name })
		sound = sound || !result.IsError || known && call.unreadable == ""
		switch {
		case l.Images && slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, result.MIME):
			images, result.Text = append(images, result.DataURL), result.Text+"The image follows."
		case result.MIME != "":
			result.Text = fmt.Sprintf("This is a file of type %s, which cannot be shown to you.", result.MIME)
		}
		c.add(answer(call, result.Text))
	}
	if images != nil { // a tool's message can hold only text
		c.add(message{Role: user, Content: content{"The images that the tools returned, in order.", images}})
	}
	return sound
}

func (l *Loop) call(ctx context.Context, call toolCall) ToolResult {
	name, args := call.Function.Name, string(call.Function.Arguments)
	var result ToolResult
	switch {
	case call.unreadable != "":
		l.Progress(name + " " + call.unreadable)
		result = ToolResult{IsError: true, Text: "The call was not made: its arguments are not a valid JSON object. Send it again. They were: " + web.Line(call.unreadable, 500)}
	case l.masked && web.HoldsMask(args): // a command could write it over the key, where no check of the editor's would see that
		result = ToolResult{IsError: true, Text: "The call was not made: " + web.Mask + " is a mask for a secret that you were not shown, and writing it would destroy the secret. Leave the line that holds it as it is."}
	default:
		l.Progress(name + " " + args)
		result = l.Tools.Call(ctx, name, []byte(args))
	}
	for _, key := range l.Keys {
		hidden := key.Hide(result.Text)
		result.Text, l.masked = hidden, l.masked || hidden != result.Text
	}
	if result.IsError {
		l.Progress(name + " failed: " + result.Text)
	}
	return result
}
