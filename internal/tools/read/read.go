// Package read shows files: some of their lines, or an image or a PDF whole.
package read

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding"

	"adze/internal/base/fault"
	"adze/internal/base/textfile"
	"adze/internal/base/workspace"
	"adze/internal/engine/media"
	"adze/internal/tool"
	"adze/internal/tool/session"
)

// Tool reads files. Of several, those that can be read are: the result then comes with the others' errors.
var Tool = tool.Def[Request, *Result]{Info: tool.Info{Name: "read", Effect: tool.Reads}, Normalize: splitPlaces, Run: run}

// A reading is one call.
type reading struct {
	env        *tool.Env
	req        Request
	encoding   encoding.Encoding // nil is UTF-8, or what a byte-order mark says
	stream     func(*Result, *File) io.Writer
	skip, take int
	result     *Result
}

func run(ctx context.Context, env *tool.Env, req Request) (*Result, error) {
	r := &reading{env: env, req: req}
	if !env.Withheld && !env.Agent() {
		r.stream = req.Stream
	}
	var err error
	if r.skip, r.take, err = req.window(env); err != nil {
		return nil, err
	}
	if r.encoding, err = textfile.ParseEncoding(req.Encoding); err != nil {
		return nil, err
	}
	r.result = &Result{Files: make([]File, len(req.Path)), Numbered: req.Number, Streamed: r.stream != nil, env: env, sources: map[sourceKey]source{}}
	r.result.toEnd = req.Limit == nil && req.Range == LineRange{} && req.Ranges == nil && req.Symbol == ""
	if req.Symbol != "" {
		return r.symbols(ctx)
	}
	var errs []error
	for i, name := range req.Path {
		f := &r.result.Files[i]
		f.Path = name
		r.skip, r.take, err = req.windowOf(env, i)
		if err == nil {
			err = r.file(ctx, f)
		}
		if err != nil {
			*f = File{Path: name, Error: new(tool.FailureOf(err))}
			errs = append(errs, err)
		}
	}
	if len(req.Path) == 1 && errs != nil {
		return nil, errs[0]
	}
	return r.result, errors.Join(errs...)
}

func (r *reading) file(ctx context.Context, f *File) error {
	p, err := r.env.Workspace.ResolveInput(f.Path)
	if err != nil {
		return err
	}
	file, info, err := r.open(p)
	if errors.Is(err, fs.ErrNotExist) {
		return r.env.Missing(p)
	} else if err != nil {
		return err
	}
	defer file.Close()

	digest, err := r.env.Digest(file, info)
	if err != nil {
		return fault.Path(f.Path, err)
	}
	repeats := func(s session.Span) bool { return r.env.Repeats(p.Real, digest, s) }
	span, err := r.content(ctx, f, file, info, repeats)
	if err != nil {
		return explain(f.Path, file, err)
	}
	if digest != "" {
		r.result.addSource(f, source{p.Real, digest, span})
	}
	return nil
}

// explain adds the file's name to an error, and for a binary file what else may be done.
func explain(path string, file *os.File, err error) error {
	if _, coded := errors.AsType[fault.Coded](err); coded {
		return err
	}
	if !errors.Is(err, textfile.ErrBinary) {
		return fault.Path(path, err)
	}
	head := make([]byte, 512)
	n, _ := file.ReadAt(head, 0) // a pipe has no head to go back to
	if label := textfile.UnmarkedUTF16(head[:n]); label != "" {
		return fault.New(fault.Binary, "%s holds NUL bytes, and may be UTF-16 without a byte-order mark; to read it so, set --encoding to %s", path, label)
	}
	return fault.New(fault.Binary, "%s is a binary file (it holds a NUL byte), and is not an image or a PDF; look at it with a program such as file or xxd", path)
}

func (r *reading) open(p workspace.Path) (*os.File, fs.FileInfo, error) {
	if r.env.Agent() {
		return r.env.Workspace.OpenRegular(p)
	}
	file, err := r.env.Workspace.OpenStream(p)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err == nil && info.IsDir() {
		err = workspace.Regular(p.Given, info.Mode())
	}
	if err != nil {
		file.Close()
		return nil, nil, err
	}
	return file, info, nil
}

// content fills f, and returns the lines that it stands for. A span that reaches the file's end is left open.
func (r *reading) content(ctx context.Context, f *File, file *os.File, info fs.FileInfo, repeats func(session.Span) bool) (session.Span, error) {
	in := bufio.NewReaderSize(file, bufferSize(info.Size()))
	mime := mediaType(f.Path, in)
	from := text{in: in, encoding: r.encoding}
	var err error
	switch {
	case mime == media.PDF && r.req.Pages != "":
		from, err = pdfText(ctx, f, in, r.req.Pages)
	case mime != "":
		whole := session.Span{First: 1, Last: tool.Unlimited}
		f.Repeated = repeats(whole)
		if f.Repeated {
			return whole, nil
		}
		return whole, r.media(f, mime, in, info.Size())
	case r.env.Agent() && strings.EqualFold(filepath.Ext(f.Path), ".ipynb") && info.Size() <= maxNotebookBytes:
		from, err = notebookText(f, in)
	case info.Mode().IsRegular() && info.Size() > 0:
		from.whole = io.NewSectionReader(file, 0, info.Size())
	}
	if err != nil {
		return session.Span{}, err
	}
	return r.lines(ctx, f, from, repeats)
}

func bufferSize(fileSize int64) int {
	if fileSize == 0 { // as a pipe has
		return textfile.BlockSize
	}
	return int(min(fileSize+textfile.HeadSize, textfile.BlockSize))
}
