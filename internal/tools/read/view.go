package read

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"adze/editor"
	"adze/internal/base/fault"
	"adze/internal/base/textfile"
	"adze/internal/tool"
	"adze/internal/tool/session"
)

// ViewRequest asks for the numbered lines of a file, or for a folder two levels deep.
type ViewRequest struct {
	tool.Subcommand
	Path     string    `json:"path"`
	Range    LineRange `json:"range,omitzero"`
	Encoding string    `json:"encoding,omitempty"`
}

// ViewResult is some lines of a file, or the paths in a folder.
type ViewResult struct {
	File
	Folder       bool     `json:"folder,omitempty"`
	Entries      []string `json:"entries,omitempty"` // folders end in a slash
	TotalEntries int      `json:"total_entries,omitempty"`

	env    *tool.Env
	source source
}

// A RangeError is a range that a file does not have, or any range of a folder.
type RangeError struct {
	Path   string
	Range  LineRange
	Lines  int
	Folder bool
}

// Code implements fault.Coded.
func (*RangeError) Code() fault.Code { return fault.Invalid }

func (e *RangeError) Error() string {
	if e.Folder {
		return e.Path + " is a folder, which has no lines; leave out the range"
	}
	return fmt.Sprintf("%s does not have the lines %s: its last is line %d; give a range within that, or -1 for its end", e.Path, e.Range, e.Lines)
}

// View is edit view. In an agent style it refuses a range that ends past the file.
var View = tool.Def[ViewRequest, *ViewResult]{Info: tool.Info{Name: "edit", Effect: tool.Reads}, Action: "view", Twin: "read", Run: view}

func view(ctx context.Context, env *tool.Env, req ViewRequest) (*ViewResult, error) {
	p, err := env.Workspace.ResolveInput(req.Path)
	if err != nil {
		return nil, err
	}
	file, info, err := env.Workspace.OpenRegular(p)
	switch {
	case fault.CodeOf(err) == fault.IsDirectory && req.Range != LineRange{}:
		return nil, &RangeError{Path: req.Path, Range: req.Range, Folder: true}
	case fault.CodeOf(err) == fault.IsDirectory:
		return viewFolder(ctx, env, req.Path)
	case errors.Is(err, fs.ErrNotExist):
		return nil, &editor.PathError{Path: req.Path, Kind: fault.NotFound, Near: env.NearPaths(req.Path)}
	case err != nil:
		return nil, err
	}
	defer file.Close()
	digest, err := env.Digest(file, info)
	if err != nil {
		return nil, fault.Path(req.Path, err)
	}
	result, err := viewFile(ctx, env, file, info.Size(), req)
	if err != nil {
		return nil, err
	}
	result.env, result.source = env, source{real: p.Real, digest: digest}
	return result, nil
}

// Cut keeps the lines or the entries that fit, and tells the session of the file.
func (r *ViewResult) Cut(_ context.Context, b *tool.Budget) {
	if r.Folder {
		r.cutEntries(b)
		return
	}
	fit := func(whole File) { b.Fit(1, max(whole.lines(), 1), func(n int) { r.File = whole.keep(n, b.Bytes) }) }
	fit(r.File)
	if b.Capped() && r.prepareOutline(r.env, true, b.Bytes/outlineShare) {
		fit(r.File)
	}
	if digest := r.source.digest; digest != "" {
		r.env.UpdateRecord(r.source.real, func(record *session.Record) {
			record.Know(digest)
			seen := session.Span{First: r.StartLine, Last: r.EndLine}
			if r.EndLine >= r.TotalLines {
				seen.Last = session.End
			}
			if r.CutLines == nil {
				record.See(seen)
			}
		})
	}
}

func viewFile(ctx context.Context, env *tool.Env, file *os.File, size int64, req ViewRequest) (*ViewResult, error) {
	skip, take, err := (&Request{Path: tool.Strings{req.Path}, Range: req.Range}).window(env)
	if err != nil {
		return nil, err
	}
	result := &ViewResult{File: File{Path: req.Path, StartLine: skip + 1}}
	f, r, in := &result.File, &reading{env: env, skip: skip, take: take}, bufio.NewReaderSize(file, textfile.BlockSize)
	if mime := mediaType(req.Path, in); mime != "" {
		return result, r.media(f, mime, in, size)
	}
	named, err := textfile.ParseEncoding(req.Encoding)
	if err != nil {
		return nil, err
	}
	s := textfile.NewScannerAs(ctx, in, named)
	if err = s.Copy(io.Discard, skip); err == nil && s.Line() > skip {
		err = r.takeLines(f, s)
	}
	if err == nil {
		err = s.Copy(io.Discard, tool.Unlimited)
	}
	if err != nil {
		return nil, explain(req.Path, file, err)
	}
	// The empty line after a last newline is not shown or counted, but a range may name it.
	f.TotalLines = countedLines(s)
	if skip >= s.Line() || env.Agent() && req.Range.Last > s.Line() {
		return nil, &RangeError{Path: req.Path, Range: req.Range, Lines: f.TotalLines}
	}
	f.EndLine = min(f.EndLine, f.TotalLines)
	f.Truncated = f.Truncated && f.EndLine != req.Range.Last
	if f.Truncated {
		f.NextOffset = f.EndLine
	}
	return result, nil
}
