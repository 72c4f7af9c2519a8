package toolset

import (
	"cmp"
	"context"
	"io"
	"strings"
	"time"

	"adze/internal/base/config"
	"adze/internal/ops"
	"adze/render/gemini"
	"adze/render/opencode"
)

const shellAdvice = " There is no stdin and no terminal, so choose flags that avoid prompts. Start a server in the background with &. " +
	"Long output keeps its head and tail, and names a file that has all of it. To search, read or edit files, prefer the tools made for that."

const bashDescription = "Run a command in bash. In a session, the folder, variables and background jobs last between calls." + shellAdvice

// bashOptions are the parameters that all bash tools take beside the command.
type bashOptions struct {
	Timeout     float64 `param:"timeout,min=0" alias:"timeout_ms" doc:"Milliseconds until the command is killed; 120000 if absent."`
	Workdir     string  `param:"workdir" alias:"cwd" doc:"The folder to run this one command in."`
	Description string  `param:"description"`
}

// timeout returns a count of units as a request has it. Models send 0 for a value that they mean to leave out.
func timeout(count float64, unit time.Duration) *config.Duration {
	if count == 0 {
		return nil
	}
	return new(config.Duration(max(1, count*float64(unit))))
}

// bashTool is the bash of OpenCode or of agentlayer, which differ in their words alone.
func bashTool(view ops.ShView, render func(io.Writer, *ops.ShResult)) tool {
	type args struct {
		Command string `param:"command,expected" doc:"The command; it may have several lines."`
		bashOptions
		Restart bool `param:"restart"`
	}
	t := tool{name: "bash", description: bashDescription, effect: runs, role: shellRole}
	return define(t, func(ctx context.Context, o *ops.Ops, a args) (Result, error) {
		return bash(ctx, o, a.Command, a.Restart, a.bashOptions, view, render)
	})
}

// shView is OpenCode's view of a shell, with the command apply_patch or without.
func shView(patches bool) ops.ShView {
	view := opencode.ShView()
	view.Patches = patches
	return view
}

func anthropicBash() tool {
	type args struct {
		Command string `param:"command" doc:"The command; it may have several lines. Required, but for a restart."`
		Restart bool   `param:"restart" doc:"End the shell and its jobs, and start a new one."`
		bashOptions
	}
	t := tool{name: "bash", description: bashDescription, effect: runs, role: shellRole, native: &native{"anthropic", "bash_20250124", "bash"}}
	return define(t, func(ctx context.Context, o *ops.Ops, a args) (Result, error) {
		return bash(ctx, o, a.Command, a.Restart, a.bashOptions, opencode.ShView(), opencode.Sh)
	})
}

func codexShellCommand() tool {
	type args struct {
		Command string  `param:"command,expected" doc:"The command; it may have several lines."`
		Workdir string  `param:"workdir" doc:"The folder to run this one command in."`
		Timeout float64 `param:"timeout_ms,min=0" doc:"Milliseconds until the command is killed; 10000 if absent."`
	}
	t := tool{name: "shell_command", description: bashDescription, effect: runs, role: shellRole, unlisted: true}
	return define(t, func(ctx context.Context, o *ops.Ops, a args) (Result, error) {
		return bash(ctx, o, a.Command, false, bashOptions{Timeout: cmp.Or(a.Timeout, 10_000), Workdir: a.Workdir}, shView(true), agentlayerSh)
	})
}

func bash(ctx context.Context, o *ops.Ops, command string, restart bool, options bashOptions, view ops.ShView, render func(io.Writer, *ops.ShResult)) (Result, error) {
	req := ops.ShRequest{Command: ops.Strings{command}, Cwd: options.Workdir, Timeout: timeout(options.Timeout, time.Millisecond)}
	if restart {
		req = ops.ShRequest{Restart: true}
	} else if strings.TrimSpace(command) == "" {
		return Result{}, invalid("No command provided. Parameter `command` is required: a string.")
	}
	return sh(ctx, o, req, view, render)
}

func geminiShell() tool {
	type args struct {
		Command     string  `param:"command,expected" doc:"The command; it may have several lines."`
		Description string  `param:"description"`
		Dir         string  `param:"dir_path" alias:"directory" doc:"The folder to run in."`
		Timeout     float64 `param:"timeout_ms,min=0" doc:"Milliseconds until the command is killed; 120000 if absent."`
		Seconds     float64 `param:"timeout,min=0"`
		Background  bool    `param:"is_background" doc:"Return at once with the process id, and leave the command running."`
		Delay       float64 `param:"delay_ms,min=0"`
	}
	t := tool{
		name: "run_shell_command", effect: runs, role: shellRole,
		description: "Run a command in a new bash. Nothing lasts between calls: pass dir_path in place of cd." + shellAdvice,
	}
	return define(t, func(ctx context.Context, o *ops.Ops, a args) (Result, error) {
		if strings.TrimSpace(a.Command) == "" {
			return Result{}, invalid("Command cannot be empty. Parameter `command` is required: a string.")
		}
		req := ops.ShRequest{Command: ops.Strings{a.Command}, Cwd: a.Dir, Timeout: cmp.Or(timeout(a.Timeout, time.Millisecond), timeout(a.Seconds, time.Second))}
		if a.Background {
			req.Background = *timeout(cmp.Or(a.Delay, 200), time.Millisecond)
		}
		view := gemini.ShView()
		view.NoSession = true
		return sh(ctx, o, req, view, gemini.Sh)
	})
}

func sh(ctx context.Context, o *ops.Ops, req ops.ShRequest, view ops.ShView, render func(io.Writer, *ops.ShResult)) (Result, error) {
	r, err := o.Sh(ctx, req, view)
	if r == nil {
		return Result{}, err
	}
	result := worded(render, r)
	for _, out := range r.Output {
		result.Truncated = result.Truncated || out.Truncated != nil
		if out.Notice != "" {
			result.addNote("(" + out.Notice + ")")
		}
	}
	return result, err
}
