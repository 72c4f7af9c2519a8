package toolset

import (
	"context"
	"io"
	"net/url"
	"path/filepath"

	"adze/internal/base/config"
	"adze/internal/ops"
	"adze/render/gemini"
	"adze/render/opencode"
)

const readDescription = "Read a text file, an image or a PDF. Text comes 2000 lines at a time; a note says how to get more. " +
	"To find a place in a large file, search first and read around it. Read several files in parallel calls."

const numbersAreNotText = " The line numbers and the bar are not part of the file."

type readArgs struct {
	filePath
	Offset int `param:"offset,min=0" doc:"How many lines to skip."`
	Limit  int `param:"limit,min=0" doc:"How many lines to read."`
}

func (a readArgs) request() ops.ReadRequest {
	return ops.ReadRequest{Path: ops.Strings{a.Path}, Offset: a.Offset, Limit: positive(a.Limit)}
}

func opencodeRead() tool {
	t := tool{name: "read", description: readDescription + numbersAreNotText, spelling: camelCase}
	return define(t, func(ctx context.Context, o *ops.Ops, a readArgs) (Result, error) {
		return read(ctx, o, a.request(), opencode.ReadView(), opencode.Read)
	})
}

func claudeRead() tool {
	type args struct {
		filePath
		Offset int `param:"offset,min=0" doc:"The first line to read, counted from 1."`
		Limit  int `param:"limit,min=0" doc:"How many lines to read."`
	}
	t := tool{name: "read", description: readDescription + numbersAreNotText}
	return define(t, func(ctx context.Context, o *ops.Ops, a args) (Result, error) {
		req := readArgs{a.filePath, max(0, a.Offset-1), a.Limit}.request()
		result, err := read(ctx, o, req, opencode.ReadView(), agentlayerRead)
		if result.NextOffset > 0 {
			result.NextOffset++
		}
		return result, err
	})
}

func geminiRead() tool {
	type args struct {
		readArgs
		StartLine int `param:"start_line,min=0"`
		EndLine   int `param:"end_line,min=-1"`
	}
	t := tool{name: "read_file", description: readDescription}
	return define(t, func(ctx context.Context, o *ops.Ops, a args) (Result, error) {
		req := a.request()
		if a.StartLine != 0 || a.EndLine != 0 {
			req.Range = (ops.LineRange{First: max(1, a.StartLine), Last: a.EndLine})
			if a.EndLine == 0 {
				req.Range.Last = -1
			} else if a.EndLine > 0 && a.EndLine < a.StartLine {
				return Result{}, invalid("Parameter `end_line` (%d) must not be less than `start_line` (%d).", a.EndLine, a.StartLine)
			}
		}
		return read(ctx, o, req, gemini.ReadView(), gemini.Read)
	})
}

func read(ctx context.Context, o *ops.Ops, req ops.ReadRequest, view ops.ReadView, render func(io.Writer, *ops.ReadResult)) (Result, error) {
	r, err := o.Read(ctx, req, view)
	if err != nil {
		return Result{}, err
	}
	result := worded(render, r)
	for _, note := range opencode.ReadNotes(r) {
		result.addNote(note)
	}
	if len(r.Files) == 1 { // as it is, unless a hook has changed that
		result.describeFile(o, &r.Files[0])
	}
	return result, nil
}

// describeFile sets the fields that say what part of a file the text is, or that it is an image or a PDF.
func (r *Result) describeFile(o *ops.Ops, f *ops.FileRead) {
	r.Truncated, r.NextOffset = f.Truncated || len(f.CutLines) > 0, f.NextOffset
	if f.MIME != "" {
		r.Media = &Media{URI: fileURI(o.Dir(), f.Path), MIME: f.MIME, Data: f.Data}
	}
}

func fileURI(dir, path string) string {
	path = config.ExpandHome(path)
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
}
