package toolset

import (
	"cmp"
	"context"
	"strings"

	"adze/internal/engine/structure"
	"adze/internal/tool"
	"adze/internal/tool/files"
	"adze/internal/tools/grep"
	"adze/internal/tools/grep/printer"
)

const grepDescription = "Search file contents with a regular expression, in ripgrep's syntax. Gives matching lines by file, {results} at a time, " +
	"and the true total. Ignored files are skipped."

type grepPattern struct {
	Pattern string `param:"pattern,required" doc:"-"`
}

// searchSwitches say which files are searched, and what matches. grep and replace_in_files share them, so that both find the same.
type searchSwitches struct {
	Include    string `param:"include" alias:"include_pattern" doc:"A glob for files: *.{ts,tsx}."`
	IgnoreCase bool   `param:"ignore_case" alias:"-i" doc:"-"`
	Fixed      bool   `param:"fixed_strings" alias:"-F" doc:"-"`
	Multiline  bool   `param:"multiline" alias:"-U" doc:"Let a match, and ., span lines."`
	In         string `param:"in" enum:"definitions,code,comments,strings" doc:"Match only there."`
	ignoring

	Globs         string `param:"glob"`
	Type          string `param:"type"`
	Word          bool   `param:"word" alias:"-w,word_regexp"`
	CaseSensitive *bool  `param:"case_sensitive"`
	Encoding      string `param:"encoding"`
	Text          bool   `param:"text" alias:"-a"`
}

func (s *searchSwitches) matching(pattern string) grep.Matching {
	return grep.Matching{
		Pattern: tool.Strings{pattern}, IgnoreCase: s.IgnoreCase || isFalse(s.CaseSensitive),
		Fixed: s.Fixed, Word: s.Word, Multiline: s.Multiline, DotAll: s.Multiline,
	}
}

func (s *searchSwitches) selection() files.Selection {
	selection := files.Selection{NoIgnore: s.NoIgnore, NoIgnoreVCS: isFalse(s.GitIgnore), Include: splitGlobs(s.Globs)}
	if s.Include != "" {
		selection.Include = append(selection.Include, s.Include)
	}
	if s.Type != "" {
		selection.Type = []string{s.Type}
	}
	return selection
}

// splitGlobs parts a list at its spaces and commas, as Claude's Grep does, but not within braces or brackets.
func splitGlobs(list string) []string {
	var globs []string
	depth, start := 0, 0
	for i, c := range list + " " {
		switch {
		case strings.ContainsRune("{([", c):
			depth++
		case strings.ContainsRune("})]", c):
			depth--
		case (c == ' ' || c == ',') && (depth <= 0 || i == len(list)):
			if i > start {
				globs = append(globs, list[start:i])
			}
			start = i + 1
		}
	}
	return globs
}

// searchedPaths returns a path as a request has it, which is none for the working directory.
func searchedPaths(path string) tool.Strings {
	if path == "" || path == "." {
		return nil
	}
	return tool.Strings{path}
}

type grepOptions struct {
	searchSwitches
	Context         int  `param:"context,min=0" alias:"-C" doc:"Lines to show around a match."`
	NamesOnly       bool `param:"names_only" alias:"-l" doc:"Show only the files' paths."`
	ShowFunction    bool `param:"show_function" doc:"Name the function of each match, as for finding callers."`
	FunctionContext bool `param:"function_context" doc:"Show each match's whole function."`
	paging

	Before       int    `param:"before,min=0" alias:"-B"`
	After        int    `param:"after,min=0" alias:"-A"`
	PerFile      int    `param:"max_matches_per_file,min=0"`
	SkipLines    string `param:"exclude_pattern"`
	OnlyMatching bool   `param:"only_matching" alias:"-o"`
	LineNumbers  *bool  `param:"line_numbers" alias:"-n"` // a page of lines always has them
	Mode         string `param:"output_mode" enum:"content,files_with_matches,count"`
}

func (a *grepOptions) request(pattern, path string, spill bool) grep.Request {
	req := grep.Request{
		Path: searchedPaths(path), Matching: a.matching(pattern), Selection: a.selection(),
		Reading:   grep.Reading{Text: a.Text, Encoding: a.Encoding},
		Structure: grep.Structure{In: structure.Region(a.In), ShowFunction: a.ShowFunction, FunctionContext: a.FunctionContext},
		Range:     a.window(spill),
		Before:    cmp.Or(a.Before, a.Context), After: cmp.Or(a.After, a.Context), MaxCount: positive(int64(a.PerFile)), SkipLines: a.SkipLines,
	}
	switch {
	case a.NamesOnly || a.Mode == "files_with_matches":
		req.Mode = printer.ModeWithMatches
	case a.Mode == "count":
		req.Mode, req.WithFilename = printer.ModeCount, new(true)
	case a.OnlyMatching:
		req.OnlyMatching, req.WithFilename, req.LineNumber = true, new(true), cmp.Or(a.LineNumbers, new(true))
	}
	return req
}

func opencodeGrep(spill bool) entry {
	type args struct {
		grepPattern
		Path string `param:"path" alias:"dir_path" doc:"A folder or file; . if absent."`
		grepOptions
	}
	return define(entry{name: "grep", tool: grep.Tool.Info, description: grepDescription}, func(ctx context.Context, env *tool.Env, a args) (Result, error) {
		return a.grep(ctx, env, a.request(a.Pattern, a.Path, spill))
	})
}

func geminiGrep() entry {
	type args struct {
		grepPattern
		Path string `param:"dir_path" alias:"path" doc:"A folder or file; . if absent."`
		grepOptions
	}
	search := func(name string, current bool) entry {
		return define(entry{name: name, tool: grep.Tool.Info, description: grepDescription}, func(ctx context.Context, env *tool.Env, a args) (Result, error) {
			a.IgnoreCase = a.IgnoreCase || current && a.CaseSensitive == nil
			req := a.request(a.Pattern, a.Path, false)
			req.KeepIndent = current
			return a.grep(ctx, env, req)
		})
	}
	e := search("search_file_content", false)
	e.variants = []entry{search("grep_search", true)} // Gemini CLI's current one ignores case, and keeps indents
	return e
}

func (a *grepOptions) grep(ctx context.Context, env *tool.Env, req grep.Request) (Result, error) {
	env = a.narrow(env)
	r, err := grep.Tool.Call(ctx, env, grep.NewArgs(req))
	if r == nil {
		return Result{}, err
	}
	result := printed(env, r) // an error is one of its notes
	result.IsError, result.Truncated, result.NextOffset = err != nil, r.Page.Truncated, r.Page.NextOffset
	return result, nil
}
