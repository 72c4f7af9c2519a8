// Package read shows files: some of their lines, or an image or a PDF whole.
package read

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"adze/internal/base/config"
	"adze/internal/base/fault"
	"adze/internal/base/textfile"
	"adze/internal/base/workspace"
	"adze/internal/tool"
	"adze/internal/tool/session"
)

const (
	maxMediaBytes = 20 << 20
	maxHeldBytes  = 64 << 20 // of one file's text in a result
	nulProbeBytes = 16 << 20 // how far a NUL is looked for beyond the lines that are passed
)

// Tool reads files. Of several, those that can be read are: the result then comes with the others' errors.
var Tool = tool.Def[Request, *Result]{Info: tool.Info{Name: "read", Effect: tool.Reads}, Run: run}

// A reading is one call.
type reading struct {
	env        *tool.Env
	stream     func(*Result, *File) io.Writer
	skip, take int
	result     *Result
}

func run(ctx context.Context, env *tool.Env, req Request) (*Result, error) {
	r := &reading{env: env}
	if !env.Withheld && !env.Agent() {
		r.stream = req.Stream
	}
	var err error
	if r.skip, r.take, err = req.window(env); err != nil {
		return nil, err
	}
	r.result = &Result{Files: make([]File, len(req.Path)), Numbered: req.Number, Streamed: r.stream != nil, env: env, sources: map[string]source{}}
	var errs []error
	for i, name := range req.Path {
		f := &r.result.Files[i]
		f.Path = name
		if err := r.file(ctx, f); err != nil {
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
	if _, coded := errors.AsType[fault.Coded](err); coded {
		return err
	} else if errors.Is(err, textfile.ErrBinary) {
		return fault.New(fault.Binary, "%s is a binary file (it holds a NUL byte), and is not an image or a PDF; look at it with a program such as file or xxd", f.Path)
	} else if err != nil {
		return fault.Path(f.Path, err)
	}
	if digest != "" {
		r.result.sources[f.Path] = source{p.Real, digest, span}
	}
	return nil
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
	size := textfile.BlockSize
	if info.Size() > 0 {
		size = int(min(info.Size()+textfile.HeadSize, textfile.BlockSize))
	}
	in := bufio.NewReaderSize(file, size)
	head, _ := in.Peek(textfile.HeadSize) // an error comes again with the next read
	if mime := textfile.MediaType(head); mime != "" {
		whole := session.Span{First: 1, Last: tool.Unlimited}
		f.Repeated = repeats(whole)
		if f.Repeated {
			return whole, nil
		}
		return whole, r.media(f, mime, in, info.Size())
	}
	if info.Size() > textfile.BlockSize {
		probe := bufio.NewReaderSize(io.NewSectionReader(file, 0, nulProbeBytes), size)
		if err := textfile.NewScanner(ctx, probe).Copy(io.Discard, tool.Unlimited); err != nil {
			return session.Span{}, err
		}
	}
	return r.text(f, textfile.NewScanner(ctx, in), repeats)
}

func (r *reading) media(f *File, mime string, in io.Reader, size int64) (err error) {
	if size <= maxMediaBytes {
		f.Data, err = io.ReadAll(io.LimitReader(in, maxMediaBytes+1))
	}
	if max(size, int64(len(f.Data))) > maxMediaBytes {
		return fault.New(fault.TooLarge, "%s is over the limit of %d MiB for an image or a PDF; make a smaller copy and read that", f.Path, maxMediaBytes>>20)
	}
	f.MIME = mime
	if err == nil && r.stream != nil {
		r.stream(r.result, f)
		f.Data = nil
	}
	return err
}

func (r *reading) text(f *File, s *textfile.Scanner, repeats func(session.Span) bool) (session.Span, error) {
	span := session.Span{First: r.skip + 1, Last: min(r.skip+r.take, tool.Unlimited)}
	if err := s.Copy(io.Discard, r.skip); err != nil {
		return span, err
	}
	if s.Line() <= r.skip {
		return span, r.pastEnd(f.Path, s)
	}
	f.StartLine = span.First
	if !r.env.Agent() && repeats(span) { // bytes that stream cannot be taken back
		f.Repeated = true
		return span, nil
	}
	var err error
	if r.env.Agent() {
		err = takeCapped(f, s, r.take, r.env.Limits())
	} else {
		err = r.takeBytes(f, s)
	}
	if err == nil && (r.env.Style.CountLines || !f.Truncated) {
		err = s.Copy(io.Discard, tool.Unlimited)
		f.TotalLines = s.Line()
	}
	if f.Truncated {
		f.NextOffset, span.Last = f.EndLine, f.EndLine
	} else {
		span.Last = tool.Unlimited
	}
	return span, err
}

func (r *reading) pastEnd(path string, s *textfile.Scanner) error {
	lines := s.Line()
	if !r.env.Agent() && !s.InLine() { // people do not count the empty line after the last newline
		lines--
	}
	noun := "lines"
	if lines == 1 {
		noun = "line"
	}
	return fault.New(fault.Invalid, "%s has %d %s, so the offset is past its end; start at an earlier line", path, lines, noun)
}

// takeBytes passes on the lines as they are.
func (r *reading) takeBytes(f *File, s *textfile.Scanner) (err error) {
	held := &heldText{path: f.Path}
	var w io.Writer = held
	if r.stream != nil {
		w = r.stream(r.result, f)
	}
	if err := s.Copy(w, r.take); err != nil {
		return err
	}
	f.Text, f.EndLine = held.text.String(), min(s.Line(), r.skip+r.take)
	f.Truncated, err = s.More()
	return err
}

// takeCapped takes up to n lines as the agent styles show them, and no more than the budget could hold. The first is taken whatever its size.
func takeCapped(f *File, s *textfile.Scanner, n int, limits config.Limits) (err error) {
	held := &heldText{path: f.Path}
	defer func() { f.Text = held.text.String() }()
	used := 0
	for number := f.StartLine; number < f.StartLine+n; number++ {
		line, err := s.Next(tool.MaxLineChars)
		if err != nil {
			return err
		}
		if line.Cut {
			line.Text += "..."
		}
		used += len(line.Text) + len("\n")
		if used > limits.Bytes && number > f.StartLine && (line.Text != "" || !line.Last) {
			f.Truncated, f.ByteLimit = true, limits.Bytes
			return nil
		}
		f.EndLine = number
		if line.Cut {
			f.CutLines = append(f.CutLines, number)
		}
		if !line.Last {
			line.Text += "\n"
		}
		if _, err := io.WriteString(held, line.Text); err != nil || line.Last {
			return err
		}
	}
	f.Truncated, err = s.More()
	return err
}

// heldText gathers the text of a result, up to a limit.
type heldText struct {
	path string
	text strings.Builder
}

func (h *heldText) Write(b []byte) (int, error) {
	if h.text.Len()+len(b) > maxHeldBytes {
		return 0, fault.New(fault.TooLarge, "the lines asked for in %s are over %d MiB, the most that a result holds; read them in parts, with an offset and a limit", h.path, maxHeldBytes>>20)
	}
	return h.text.Write(b)
}
