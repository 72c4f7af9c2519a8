package toolset

import (
	"context"
	"net/url"
	"path/filepath"

	"adze/internal/base/config"
	"adze/internal/tool"
	"adze/internal/tools/read"
)

const readDescription = "Read a text file, an image or a PDF. Text comes up to {lines} lines or {bytes} bytes at a time; a note says how to get more. " +
	"To find a place in a large file, search first and read around it. Read several files in parallel calls."

const numbersAreNotText = " The line numbers and the bar are not part of the file."

type readArgs struct {
	filePath
	Offset int `param:"offset,min=0" doc:"How many lines to skip."`
	Limit  int `param:"limit,min=0" doc:"How many lines to read."`
}

func (a readArgs) request() read.Request {
	return read.Request{Path: tool.Strings{a.Path}, Offset: a.Offset, Limit: positive(a.Limit)}
}

func opencodeRead() entry {
	t := entry{name: "read", tool: read.Tool.Info, description: readDescription + numbersAreNotText, spelling: camelCase}
	return define(t, func(ctx context.Context, env *tool.Env, a readArgs) (Result, error) {
		return readFile(ctx, env, a.request())
	})
}

func claudeRead() entry {
	type args struct {
		filePath
		Offset int `param:"offset,min=0" doc:"The first line to read, counted from 1."`
		Limit  int `param:"limit,min=0" doc:"How many lines to read."`
	}
	t := entry{name: "read", tool: read.Tool.Info, description: readDescription + numbersAreNotText}
	return define(t, func(ctx context.Context, env *tool.Env, a args) (Result, error) {
		req := readArgs{a.filePath, max(0, a.Offset-1), a.Limit}.request()
		result, err := readFile(ctx, env, req)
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
		req := a.request()
		if a.StartLine != 0 || a.EndLine != 0 {
			req.Range = (read.LineRange{First: max(1, a.StartLine), Last: a.EndLine})
			if a.EndLine == 0 {
				req.Range.Last = -1
			} else if a.EndLine > 0 && a.EndLine < a.StartLine {
				return Result{}, invalid("Parameter `end_line` (%d) must not be less than `start_line` (%d).", a.EndLine, a.StartLine)
			}
		}
		return readFile(ctx, env, req)
	})
}

func readFile(ctx context.Context, env *tool.Env, req read.Request) (Result, error) {
	r, err := read.Tool.Call(ctx, env, req)
	if err != nil {
		return Result{}, err
	}
	result := printed(env, r)
	if len(r.Files) == 1 { // as it is, unless a hook has changed that
		result.describeFile(env, &r.Files[0])
	}
	return result, nil
}

// describeFile sets the fields that say what part of a file the text is, or that it is an image or a PDF.
func (r *Result) describeFile(env *tool.Env, f *read.File) {
	r.Truncated, r.NextOffset = f.Truncated || len(f.CutLines) > 0, f.NextOffset
	if f.MIME != "" {
		r.Media = &Media{URI: fileURI(env.Workspace.Dir(), f.Path), MIME: f.MIME, Data: f.Data}
	}
}

func fileURI(dir, path string) string {
	path = config.ExpandHome(path)
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
}
