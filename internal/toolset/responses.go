package toolset

import (
	"cmp"
	"context"
	"io"
	"slices"
	"time"

	"adze/internal/tool"
	"adze/internal/tool/hook"
	"adze/internal/tools/shell"
	"adze/internal/toolset/internal/params"
)

// This file has the two tools of OpenAI's Responses API. Each takes either its
// bare arguments or the API's whole call item, and answers an item with an item.

// A callItem is what the API wraps around a call's arguments.
type callItem struct {
	CallID      string         `param:"call_id"`
	ID          string         `param:"id"`
	Status      string         `param:"status"`
	CreatedBy   string         `param:"created_by"`
	Environment params.Ignored `param:"environment"`
	Caller      params.Ignored `param:"caller"`
}

// An outputItem is what it wants around the result.
type outputItem struct {
	Type   string `json:"type,omitempty"`
	CallID string `json:"call_id,omitempty"`
}

func (c callItem) answer(kind string) outputItem {
	if c.CallID == "" {
		return outputItem{}
	}
	return outputItem{kind, c.CallID}
}

func encoded[T any](value T) string {
	line, _ := hook.Encode(value) // strings and numbers cannot fail
	return string(line)
}

type shellAction struct {
	Commands  []string `param:"commands,expected" doc:"The commands, run in turn. One that fails does not stop the rest."`
	Timeout   float64  `param:"timeout_ms,min=0" doc:"Milliseconds until each command is killed; 120000 if absent."`
	MaxOutput int      `param:"max_output_length,min=0" doc:"The most characters of output to return."`
}

type shellOutput struct {
	outputItem
	MaxOutput int             `json:"max_output_length,omitempty"`
	Output    []commandOutput `json:"output"`
}

type commandOutput struct {
	Stdout  string        `json:"stdout"`
	Stderr  string        `json:"stderr"`
	Outcome shell.Outcome `json:"outcome"`
}

func openaiShell() entry {
	type args struct {
		shellAction
		callItem
		Type   string       `param:"type" enum:"shell_call"`
		Action *shellAction `param:"action"`
	}
	t := entry{
		name: "shell", tool: shell.Tool.Info, role: shellRole, native: &native{"openai", "shell", ""},
		description: "Run commands in one bash, and get the output and outcome of each. In a session, the folder and variables last between calls. " +
			"There is no stdin and no terminal. Long output keeps its head and tail, and names a file that has all of it.",
	}
	return define(t, func(ctx context.Context, env *tool.Env, a args) (Result, error) {
		action := cmp.Or(a.Action, &a.shellAction)
		answer := func(r *shell.Result, more ...commandOutput) string {
			item := shellOutput{outputItem: a.answer("shell_call_output"), MaxOutput: action.MaxOutput, Output: []commandOutput{}}
			for _, out := range r.Output {
				item.Output = append(item.Output, commandOutputOf(out, env.Names))
			}
			if news := r.NewsText(); news != "" && len(item.Output) > 0 {
				last := &item.Output[len(item.Output)-1]
				last.Stderr = tool.EndLine(last.Stderr) + news
			}
			item.Output = append(item.Output, more...)
			return encoded(item)
		}
		env = printing(env, func(w *tool.Writer, r *shell.Result) { io.WriteString(w, answer(r)) })
		r, err := action.run(ctx, env)
		if err != nil { // the API has no other way to say so; the status is that of 'adze sh'
			failure := commandOutput{Stderr: tool.Reword(env.Names, env.Style.ErrorText(err)), Outcome: shell.Outcome{Type: shell.Exited, ExitCode: new(125)}}
			return Result{}, saidAs(answer(r, failure), err)
		}
		return Result{Text: answer(r), Truncated: slices.ContainsFunc(r.Output, func(out shell.Output) bool { return out.Truncated != nil })}, nil
	})
}

func (a *shellAction) run(ctx context.Context, env *tool.Env) (*shell.Result, error) {
	if len(a.Commands) == 0 {
		return new(shell.Result), invalid("No commands provided. Parameter `commands` is required: an array of strings.")
	}
	r, err := shell.Tool.Call(ctx, env, shell.Request{Command: a.Commands, Timeout: timeout(a.Timeout, time.Millisecond), MaxChars: a.MaxOutput, Patches: true})
	return cmp.Or(r, new(shell.Result)), err
}

// commandOutputOf puts adze's notes into the streams, since the API refuses fields and outcomes that it does not know.
func commandOutputOf(out shell.Output, names tool.Names) commandOutput {
	c := commandOutput{out.Stdout, out.Stderr, out.Outcome}
	if out.Truncated != nil {
		c.Stdout = tool.EndLine(c.Stdout) + out.Truncated.Notes()
	}
	if notes := out.Notes(names); notes != "" {
		c.Stderr = tool.EndLine(c.Stderr) + notes
	}
	if out.Notice != "" {
		c.Stderr = "[SYSTEM: " + out.Notice + "]\n" + c.Stderr
	}
	if out.Outcome.Type != shell.TimedOut {
		c.Outcome = shell.Outcome{Type: shell.Exited, ExitCode: new(out.Outcome.Status())}
	}
	return c
}
