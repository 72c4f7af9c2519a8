package toolset

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"adze/internal/tool"
	"adze/internal/tools/shell"
	"adze/internal/toolset/internal/params"
)

// jobOptions are the parameters by which a shell tool starts a job and waits for it.
type jobOptions struct {
	Terminal bool   `param:"tty" doc:"Run as a job on a terminal, to type into."`
	Until    string `param:"until" doc:"Run as a job; return when output matches this regex."`
}

func jobTool() entry {
	type args struct {
		ID      int     `param:"id" alias:"job_id" doc:"The job; leave it out to list them."`
		Input   string  `param:"input" doc:"A line to type first, or a key such as Enter or Ctrl-C."`
		Until   string  `param:"until" doc:"Return when new output matches this regex."`
		Timeout float64 `param:"timeout,min=0" alias:"timeout_ms" doc:"Milliseconds to wait; the job lives on."`
		Kill    bool    `param:"kill" doc:"End the job."`
	}
	t := entry{
		name: "job", tool: shell.WaitJob.Info,
		description: "Wait until a background job ends or asks for input, and get its new output. There is no need to poll.",
	}
	return define(t, func(ctx context.Context, env *tool.Env, a args) (Result, error) {
		def := &shell.WaitJob
		switch {
		case a.ID == 0 && (a.Kill || a.Input != "" || a.Until != ""):
			return Result{}, invalid("Parameter `id` is required: the job's number. Give no parameters to list the jobs.")
		case a.Kill && a.Input != "":
			return Result{}, invalid("Give `input` or `kill`, not both.")
		case a.ID == 0:
			def = &shell.ListJobs
		case a.Kill:
			def = &shell.KillJob
		case a.Input != "":
			def = &shell.SendJob
		}
		req := shell.JobRequest{ID: a.ID, Text: a.Input, Raw: shell.IsKeys(a.Input), Until: a.Until, Timeout: timeout(a.Timeout, time.Millisecond)}
		r, err := def.Call(ctx, env, req)
		return shellResult(env, r, err)
	})
}

// codexLimits are the parameters that Codex's two tools for running processes share.
type codexLimits struct {
	Yield     float64 `param:"yield_time_ms,min=0" doc:"Milliseconds to wait for output; the process lives on."`
	MaxTokens int     `param:"max_output_tokens,min=0" doc:"The most output to return."`
}

func (l codexLimits) maxChars() int {
	const charsPerToken = 4
	return min(l.MaxTokens, tool.Unlimited/charsPerToken) * charsPerToken
}

func codexExec() entry {
	type args struct {
		Command  string `param:"cmd,required" alias:"command" doc:"The command."`
		Workdir  string `param:"workdir" doc:"The folder to run in."`
		Terminal bool   `param:"tty" doc:"Run it on a terminal, so that write_stdin can type into it."`
		codexLimits
		Shell         params.Ignored `param:"shell"`
		Login         params.Ignored `param:"login"`
		Permissions   params.Ignored `param:"sandbox_permissions"`
		Justification params.Ignored `param:"justification"`
		PrefixRule    params.Ignored `param:"prefix_rule"`
	}
	t := entry{
		name: "exec_command", tool: shell.Tool.Info, role: shellRole, unlisted: true,
		description: "Run a command in bash. If it is still running after yield_time_ms, the result has a session ID for write_stdin.",
	}
	return define(t, func(ctx context.Context, env *tool.Env, a args) (Result, error) {
		return sh(ctx, printing(env, writeCodexProcess), shell.Request{
			Command: tool.Strings{a.Command}, Cwd: a.Workdir, Background: true, Terminal: a.Terminal,
			Wait: timeout(cmp.Or(a.Yield, 10_000), time.Millisecond), MaxChars: a.maxChars(), Patches: true,
		})
	})
}

func codexWriteStdin() entry {
	type args struct {
		ID    int    `param:"session_id,required" doc:"The ID that exec_command gave."`
		Chars string `param:"chars" doc:"What to type, as it is; leave it out just to wait."`
		codexLimits
	}
	t := entry{name: "write_stdin", tool: shell.WaitJob.Info, unlisted: true, description: "Type into a process of exec_command, and get its new output."}
	return define(t, func(ctx context.Context, env *tool.Env, a args) (Result, error) {
		def := &shell.SendJob
		if a.Chars == "" {
			def = &shell.WaitJob
		}
		env = printing(env, writeCodexProcess)
		req := shell.JobRequest{ID: a.ID, Text: a.Chars, Raw: true, Timeout: timeout(cmp.Or(a.Yield, 5000), time.Millisecond), MaxChars: a.maxChars()}
		r, err := def.Call(ctx, env, req)
		return shellResult(env, r, err)
	})
}

// writeCodexProcess prints a result under the headings that Codex's models know.
func writeCodexProcess(w *tool.Writer, r *shell.Result) {
	r.WriteCommands(w, func(w *tool.Writer, out *shell.Output) {
		if out.Job != nil && out.Job.Running {
			fmt.Fprintf(w, "Process running with session ID %d\n", out.Job.ID)
		} else {
			fmt.Fprintf(w, "Process exited with code %d\n", out.Status())
		}
		io.WriteString(w, "Output:\n"+tool.EndLine(out.Stdout)+out.Truncated.Notes())
	})
}

// withNews adds to the result of any tool which of the session's jobs have ended.
// A result that has no room for that, or is not free text, leaves it to the next.
func (e *entry) withNews(ctx context.Context, env *tool.Env, result Result) Result {
	fits := len(result.Text)+shell.MaxNewsBytes <= env.Limits().Bytes
	if !fits || result.Media != nil || e.tool == shell.Tool.Info || e.native != nil && e.native.format == "openai" {
		return result
	}
	result.Text = tool.EndLine(result.Text) + shell.SessionNews(ctx, env)
	return result
}
