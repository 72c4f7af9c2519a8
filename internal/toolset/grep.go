package toolset

import (
	"cmp"
	"context"

	"adze/internal/engine/structure"
	"adze/internal/tool"
	"adze/internal/tool/files"
	"adze/internal/tools/grep"
	"adze/internal/tools/grep/printer"
)

const grepDescription = "Search the contents of files with a regular expression, in ripgrep's syntax. Gives the matching lines by file, {results} at a time, " +
	"and the true total. Ignored files and packages are skipped. Narrow a broad search with a path or include before you page through it."

type grepPattern struct {
	Pattern string `param:"pattern,required" doc:"The regular expression."`
}

type grepOptions struct {
	Include         string `param:"include" alias:"include_pattern,glob" doc:"Only files whose names match this glob, such as *.{ts,tsx}."`
	Context         int    `param:"context,min=0" doc:"Lines to show on either side of a match."`
	IgnoreCase      bool   `param:"ignore_case" doc:"Match without regard to case."`
	Fixed           bool   `param:"fixed_strings" doc:"Take the pattern as plain text."`
	NamesOnly       bool   `param:"names_only" doc:"Show only the paths of the files that match."`
	In              string `param:"in" enum:"definitions,code,comments,strings" doc:"Match only there."`
	ShowFunction    bool   `param:"show_function" doc:"Name the function of each match, as for finding callers."`
	FunctionContext bool   `param:"function_context" doc:"Show each match's whole function."`
	ignoring
	paging

	CaseSensitive *bool  `param:"case_sensitive"`
	Before        int    `param:"before,min=0"`
	After         int    `param:"after,min=0"`
	PerFile       int    `param:"max_matches_per_file,min=0"`
	SkipLines     string `param:"exclude_pattern"`
	Text          bool   `param:"text"`
}

func (a *grepOptions) request(pattern, path string, spill bool) grep.Request {
	req := grep.Request{
		Matching:  grep.Matching{Pattern: tool.Strings{pattern}, IgnoreCase: a.IgnoreCase || isFalse(a.CaseSensitive), Fixed: a.Fixed},
		Selection: files.Selection{NoIgnore: a.NoIgnore, NoIgnoreVCS: isFalse(a.GitIgnore)},
		Reading:   grep.Reading{Text: a.Text},
		Structure: grep.Structure{In: structure.Region(a.In), ShowFunction: a.ShowFunction, FunctionContext: a.FunctionContext},
		Range:     a.window(spill),
		Before:    cmp.Or(a.Before, a.Context), After: cmp.Or(a.After, a.Context), MaxCount: positive(int64(a.PerFile)), SkipLines: a.SkipLines,
	}
	if path != "" && path != "." {
		req.Path = tool.Strings{path}
	}
	if a.Include != "" {
		req.Include = []string{a.Include}
	}
	return req
}

func opencodeGrep(spill bool) entry {
	type args struct {
		grepPattern
		Path string `param:"path" alias:"dir_path" doc:"The folder or file to search; the working directory if absent."`
		grepOptions
	}
	return define(entry{name: "grep", tool: grep.Tool.Info, description: grepDescription}, func(ctx context.Context, env *tool.Env, a args) (Result, error) {
		return a.grep(ctx, env, a.request(a.Pattern, a.Path, spill))
	})
}

func geminiGrep() entry {
	type args struct {
		grepPattern
		Path string `param:"dir_path" alias:"path" doc:"The folder or file to search; the working directory if absent."`
		grepOptions
	}
	t := entry{name: "search_file_content", aliases: []string{"grep_search"}, tool: grep.Tool.Info, description: grepDescription}
	return define(t, func(ctx context.Context, env *tool.Env, a args) (Result, error) {
		return a.grep(ctx, env, a.request(a.Pattern, a.Path, false))
	})
}

func (a *grepOptions) grep(ctx context.Context, env *tool.Env, req grep.Request) (Result, error) {
	env = a.narrow(env)
	if a.NamesOnly {
		req.Mode = printer.ModeWithMatches
	}
	r, err := grep.Tool.Call(ctx, env, grep.NewArgs(req))
	if r == nil {
		return Result{}, err
	}
	result := printed(env, r) // an error is one of its notes
	result.IsError, result.Truncated, result.NextOffset = err != nil, r.Page.Truncated, r.Page.NextOffset
	return result, nil
}
