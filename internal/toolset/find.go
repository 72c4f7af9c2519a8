package toolset

import (
	"cmp"
	"context"

	"adze/internal/tool"
	"adze/internal/tools/find"
)

type paging struct {
	Offset int `param:"offset,min=0" doc:"Results to skip."`
	Limit  int `param:"limit,min=0" alias:"total_max_matches,head_limit" doc:"-"`
}

func (p paging) window(spill bool) tool.Range {
	return tool.Range{Offset: p.Offset, Limit: positive(p.Limit), Spill: spill}
}

// positive returns nil for 0, which models send for a value that they mean to leave out.
func positive[T int | int64](n T) *T {
	if n == 0 {
		return nil
	}
	return &n
}

// ignoring are the parameters that lift ignore rules.
type ignoring struct {
	NoIgnore     bool  `param:"no_ignore" doc:"-"`
	GitIgnore    *bool `param:"respect_git_ignore"`
	GeminiIgnore *bool `param:"respect_gemini_ignore"`
}

func isFalse(setting *bool) bool { return setting != nil && !*setting }

// narrow returns env without its style's own ignore files, if the call asks for that.
func (i ignoring) narrow(env *tool.Env) *tool.Env {
	style := env.Style
	if isFalse(i.GeminiIgnore) {
		style.IgnoreFile = ""
	}
	return env.WithStyle(style)
}

const globDescription = "Find files by a pattern for their paths, {results} at a time. *.ts is one folder alone, **/*.ts is any depth, and {a,b} is either. " +
	"Ignored files and packages are skipped."

type globPattern struct {
	Pattern string `param:"pattern,required" doc:"Such as src/**/*.go."`
}

type globOptions struct {
	ignoring
	paging
	IgnoreCase    bool  `param:"ignore_case"`
	CaseSensitive *bool `param:"case_sensitive"`
}

func opencodeGlob(spill bool) entry {
	type args struct {
		globPattern
		Path string `param:"path" alias:"dir_path" doc:"Where the pattern starts; . if absent."`
		globOptions
	}
	return define(entry{name: "glob", tool: find.Glob.Info, description: globDescription + " The newest come first."}, func(ctx context.Context, env *tool.Env, a args) (Result, error) {
		return a.glob(ctx, env, find.GlobRequest{Pattern: a.Pattern, Path: a.Path, Range: a.window(spill)})
	})
}

func geminiGlob() entry {
	type args struct {
		globPattern
		Path string `param:"dir_path" alias:"path" doc:"Where the pattern starts; . if absent."`
		globOptions
	}
	return define(entry{name: "glob", tool: find.Glob.Info, description: globDescription}, func(ctx context.Context, env *tool.Env, a args) (Result, error) {
		return a.glob(ctx, env, find.GlobRequest{Pattern: a.Pattern, Path: a.Path, Range: a.window(false)})
	})
}

func (a *globOptions) glob(ctx context.Context, env *tool.Env, req find.GlobRequest) (Result, error) {
	env = a.narrow(env)
	req.IgnoreCase, req.NoIgnore, req.NoIgnoreVCS = a.IgnoreCase || isFalse(a.CaseSensitive), a.NoIgnore, isFalse(a.GitIgnore)
	r, err := find.Glob.Call(ctx, env, req)
	if err != nil {
		return Result{}, err
	}
	result := printed(env, r)
	result.Truncated, result.NextOffset = r.Truncated, r.NextOffset
	return result, nil
}

type listOptions struct {
	Ignore []string `param:"ignore" doc:"Globs for names to leave out."`
	Limit  int      `param:"limit,min=0" doc:"-"`
	ignoring
	Filtering *ignoring `param:"file_filtering_options"`
}

func opencodeList(spill bool) entry {
	type args struct {
		Path string `param:"path" alias:"dir_path" doc:". if absent."`
		listOptions
	}
	t := entry{name: "list", tool: find.Ls.Info, description: "Show a folder's tree, up to {results} entries, the shallow ones first. Dot-names, ignored files and build folders are left out."}
	return define(t, func(ctx context.Context, env *tool.Env, a args) (Result, error) {
		return a.list(ctx, env, find.LsRequest{Path: a.Path, Spill: spill})
	})
}

func geminiList() entry {
	type args struct {
		Path string `param:"dir_path,expected" alias:"path" doc:"The folder."`
		listOptions
	}
	t := entry{name: "list_directory", tool: find.Ls.Info, description: "List what is directly in a folder. Dot-names and ignored files are left out."}
	return define(t, func(ctx context.Context, env *tool.Env, a args) (Result, error) {
		return a.list(ctx, env, find.LsRequest{Path: a.Path})
	})
}

func (a *listOptions) list(ctx context.Context, env *tool.Env, req find.LsRequest) (Result, error) {
	rules := cmp.Or(a.Filtering, &a.ignoring)
	env = rules.narrow(env)
	req.Ignore, req.Limit, req.NoIgnore, req.NoIgnoreVCS = a.Ignore, positive(a.Limit), a.NoIgnore, isFalse(rules.GitIgnore)
	r, err := find.Ls.Call(ctx, env, req)
	if err != nil {
		return Result{}, err
	}
	result := printed(env, r)
	result.Truncated = r.Truncated
	return result, nil
}
