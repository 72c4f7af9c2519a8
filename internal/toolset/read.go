package toolset

import (
	"cmp"
	"context"
	"net/url"
	"path/filepath"

	"adze/internal/base/config"
	"adze/internal/base/fault"
	"adze/internal/tool"
	"adze/internal/tools/find"
	"adze/internal/tools/outline"
	"adze/internal/tools/read"
)

const readDescription = "Read a text file, a notebook, an image or a PDF, or list a folder. Gives up to {lines} lines or {bytes} bytes; a note says how to get more. " +
	"In code, prefer symbol and outline to reading it all."

const numbersAreNotText = " The line numbers and the bar are not part of the file."

// readOptions are the parameters that follow the offset, which the sets count in different ways.
type readOptions struct {
	Limit    int    `param:"limit,min=0" doc:"Lines to read."`
	Symbol   string `param:"symbol" doc:"Read just this definition: Name or Parent.Name. With no file, it is found in the tree."`
	Outline  bool   `param:"outline" doc:"List the definitions and their lines instead."`
	Tail     int    `param:"tail,min=0" doc:"Read this many last lines."`
	Column   int    `param:"column,min=0" doc:"Start a long line at this character."`
	Pages    string `param:"pages,loose" doc:"Read these pages of a PDF as text: 1-5."`
	Encoding string `param:"encoding" doc:"If not UTF-8, such as gbk."`
}

func (a readOptions) request(path string, skip int) read.Request {
	req := read.Request{
		Symbol: a.Symbol, Offset: skip, Limit: positive(a.Limit), Tail: a.Tail, Column: a.Column, Pages: a.Pages, Encoding: a.Encoding,
	}
	if path != "" {
		req.Path = tool.Strings{path}
	}
	return req
}

// readPath is filePath, which a call that names a symbol may leave out.
type readPath struct {
	Path string `param:"file_path" flag:"path" alias:"path,absolute_path" doc:"The file: absolute, or relative to the working directory."`
}

// answer reads what req names, or outlines it.
func (a readOptions) answer(ctx context.Context, env *tool.Env, req read.Request) (Result, error) {
	switch {
	case req.Symbol != "":
	case req.Path == nil:
		return Result{}, invalid("Parameter `%s` is required: a string.", env.Names.Option("path"))
	case a.Outline:
		r, err := outline.Tool.Call(ctx, env, outline.Request{Path: req.Path, Offset: req.Offset})
		if err != nil {
			return Result{}, err
		}
		result := printed(env, r)
		result.Truncated, result.NextOffset = r.Truncated, r.NextOffset()
		return result, nil
	}
	return readFile(ctx, env, req)
}

type readArgs struct {
	readPath
	Offset int `param:"offset,min=0" doc:"How many lines to skip: 0 starts at line 1."`
	readOptions
}

func opencodeRead() entry {
	t := entry{name: "read", tool: read.Tool.Info, description: readDescription + numbersAreNotText, spelling: camelCase}
	return define(t, func(ctx context.Context, env *tool.Env, a readArgs) (Result, error) {
		return a.answer(ctx, env, a.request(a.Path, a.Offset))
	})
}

func claudeRead() entry {
	type args struct {
		readPath
		Offset int `param:"offset,min=0" doc:"The first line to read, counted from 1."`
		readOptions
	}
	t := entry{name: "read", tool: read.Tool.Info, description: readDescription + numbersAreNotText}
	return define(t, func(ctx context.Context, env *tool.Env, a args) (Result, error) {
		req := a.request(a.Path, max(0, a.Offset-1))
		result, err := a.answer(ctx, env, req)
		if result.NextOffset > 0 {
			result.NextOffset++
		}
		return result, err
	})
}

func geminiRead() entry {
	type args struct {
		readArgs
		StartLine int `param:"start_line,min=0"`
		EndLine   int `param:"end_line,min=-1"`
	}
	t := entry{name: "read_file", tool: read.Tool.Info, description: readDescription}
	return define(t, func(ctx context.Context, env *tool.Env, a args) (Result, error) {
		req := a.request(a.Path, a.Offset)
		if a.StartLine != 0 || a.EndLine != 0 {
			req.Range = (read.LineRange{First: max(1, a.StartLine), Last: a.EndLine})
			if a.EndLine == 0 {
				req.Range.Last = -1
			} else if a.EndLine > 0 && a.EndLine < a.StartLine {
				return Result{}, invalid("Parameter `end_line` (%d) must not be less than `start_line` (%d).", a.EndLine, a.StartLine)
			}
		}
		return a.answer(ctx, env, req)
	})
}

func readFile(ctx context.Context, env *tool.Env, req read.Request) (Result, error) {
	r, err := read.Tool.Call(ctx, env, req)
	if fault.CodeOf(err) == fault.IsDirectory && req.Symbol == "" {
		return listFolder(ctx, env, req)
	}
	if err != nil {
		return Result{}, err
	}
	result := printed(env, r)
	if len(r.Files) == 1 { // as it is, unless a hook has changed that
		result.describeFile(env, &r.Files[0])
	}
	return result, nil
}

// listFolder answers a read of a folder with all that is directly in it.
func listFolder(ctx context.Context, env *tool.Env, req read.Request) (Result, error) {
	style := env.Style
	style.ListSkips = nil
	r, err := find.Ls.Call(ctx, env.WithStyle(style), find.LsRequest{
		Path: req.Path[0], MaxDepth: new(1), Offset: &req.Offset, Limit: cmp.Or(req.Limit, new(0)), Hidden: true, NoIgnore: true,
	})
	if err != nil {
		return Result{}, err
	}
	result := printed(env, r)
	if r.Truncated {
		result.Truncated, result.NextOffset = true, req.Offset+len(r.Entries)
	}
	return result, nil
}

// describeFile sets the fields that say what part of a file the text is, or that it is an image or a PDF.
func (r *Result) describeFile(env *tool.Env, f *read.File) {
	r.Truncated, r.NextOffset = f.Truncated || len(f.CutLines) > 0, f.NextOffset
	if f.MIME != "" {
		r.Media = &Media{URI: fileURI(env.Workspace.Dir(), f.Path), MIME: f.MIME, Data: f.Data}
		for _, note := range f.Notes {
			r.Media.Note += "(" + note + ")\n"
		}
	}
}

func fileURI(dir, path string) string {
	path = config.ExpandHome(path)
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
}
