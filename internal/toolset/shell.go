package toolset

import (
	"cmp"
	"context"
	"strings"
	"time"

	"adze/internal/base/config"
	"adze/internal/tool"
	"adze/internal/tools/shell"
)

const shellAdvice = " Without tty there is no stdin. Long output keeps its head, tail and errors, and names a file with all of it. " +
	"To search, read or edit files, prefer the tools made for that."

const (
	bashPurpose = "Run a command in bash. In a session, the folder, variables and background jobs last between calls."
	// plainBashDescription is for a tool that declares no parameters for jobs.
	plainBashDescription = bashPurpose + " There is no stdin, so choose flags that avoid prompts. Start a server with &. " +
		"Long output keeps its head, tail and errors, and names a file with all of it."
)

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

// bashTool is the bash of OpenCode or of agentlayer, with the command apply_patch or without.
func bashTool(patches bool) entry {
	type args struct {
		Command string `param:"command,expected" doc:"-"`
		bashOptions
		Background bool `param:"run_in_background" flag:"background" doc:"Return at once with a job's id; for servers and long work."`
		jobOptions
		Restart bool `param:"restart"`
	}
	t := entry{name: "bash", description: bashPurpose + shellAdvice, tool: shell.Tool.Info, role: shellRole}
	return define(t, func(ctx context.Context, env *tool.Env, a args) (Result, error) {
		return bash(ctx, env, a.Command, a.bashOptions, shell.Request{
			Restart: a.Restart, Background: a.Background, Terminal: a.Terminal, Until: a.Until, Patches: patches,
		})
	})
}

func anthropicBash() entry {
	type args struct {
		Command string `param:"command" doc:"The command; it may have several lines. Required, but for a restart."`
		Restart bool   `param:"restart" doc:"End the shell and its jobs, and start a new one."`
		bashOptions
		Background bool   `param:"run_in_background"`
		Terminal   bool   `param:"tty"`
		Until      string `param:"until"`
	}
	t := entry{name: "bash", description: plainBashDescription, tool: shell.Tool.Info, role: shellRole, native: &native{"anthropic", "bash_20250124", "bash"}}
	return define(t, func(ctx context.Context, env *tool.Env, a args) (Result, error) {
		return bash(ctx, env, a.Command, a.bashOptions, shell.Request{Restart: a.Restart, Background: a.Background, Terminal: a.Terminal, Until: a.Until})
	})
}

func codexShellCommand() entry {
	type args struct {
		Command string  `param:"command,expected" doc:"-"`
		Workdir string  `param:"workdir" doc:"The folder to run this one command in."`
		Timeout float64 `param:"timeout_ms,min=0" doc:"Milliseconds until the command is killed; 10000 if absent."`
	}
	t := entry{name: "shell_command", description: plainBashDescription, tool: shell.Tool.Info, role: shellRole, unlisted: true}
	return define(t, func(ctx context.Context, env *tool.Env, a args) (Result, error) {
		return bash(ctx, env, a.Command, bashOptions{Timeout: cmp.Or(a.Timeout, 10_000), Workdir: a.Workdir}, shell.Request{Patches: true})
	})
}

// bash completes req with a command and its options, and runs it.
func bash(ctx context.Context, env *tool.Env, command string, options bashOptions, req shell.Request) (Result, error) {
	if req.Restart {
		return sh(ctx, env, shell.Request{Restart: true, Patches: req.Patches})
	}
	if strings.TrimSpace(command) == "" {
		return Result{}, invalid("No command provided. Parameter `command` is required: a string.")
	}
	req.Command, req.Cwd, req.Timeout = tool.Strings{command}, options.Workdir, timeout(options.Timeout, time.Millisecond)
	return sh(ctx, env, req)
}

func geminiShell() entry {
	type args struct {
		Command     string  `param:"command,expected" doc:"-"`
		Description string  `param:"description"`
		Dir         string  `param:"dir_path" alias:"directory" doc:"The folder to run in."`
		Timeout     float64 `param:"timeout_ms,min=0" doc:"Milliseconds until the command is killed; 120000 if absent."`
		Seconds     float64 `param:"timeout,min=0"`
		Background  bool    `param:"is_background" alias:"run_in_background" flag:"background" doc:"Return at once with a job's id; for servers and long work."`
		Delay       float64 `param:"delay_ms,min=0"`
		jobOptions
	}
	t := entry{
		name: "run_shell_command", tool: shell.Tool.Info, role: shellRole,
		description: "Run a command in a new bash. Nothing lasts between calls: pass dir_path in place of cd." + shellAdvice,
	}
	return define(t, func(ctx context.Context, env *tool.Env, a args) (Result, error) {
		if strings.TrimSpace(a.Command) == "" {
			return Result{}, invalid("Command cannot be empty. Parameter `command` is required: a string.")
		}
		req := shell.Request{Command: tool.Strings{a.Command}, Cwd: a.Dir, Timeout: cmp.Or(timeout(a.Timeout, time.Millisecond), timeout(a.Seconds, time.Second))}
		req.Background, req.Terminal, req.Until, req.NoSession = a.Background, a.Terminal, a.Until, true
		if a.Background && a.Until == "" {
			req.Wait = timeout(cmp.Or(a.Delay, 200), time.Millisecond)
		}
		return sh(ctx, env, req)
	})
}

func sh(ctx context.Context, env *tool.Env, req shell.Request) (Result, error) {
	r, err := shell.Tool.Call(ctx, env, req)
	return shellResult(env, r, err)
}

func shellResult(env *tool.Env, r *shell.Result, err error) (Result, error) {
	if r == nil {
		return Result{}, err
	}
	result := printed(env, r)
	for _, out := range r.Output {
		result.Truncated = result.Truncated || out.Truncated != nil
		if out.Notice != "" {
			result.addLine("(" + out.Notice + ")")
		}
	}
	return result, err
}
