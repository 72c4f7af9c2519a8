package ops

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
	"adze/internal/tool/session"
)

// ViewRequest asks for the numbered lines of a file, or for a folder two levels deep.
type ViewRequest struct {
	Action string    `json:"action"` // filled in by the operation, for hooks
	Path   string    `json:"path"`
	Range  LineRange `json:"range,omitzero"`
}

// ViewOptions are what a style needs of a view.
type ViewOptions struct {
	Capped bool // cut as the agent styles do, and refuse a range that ends past the file
}

// ViewResult is some lines of a file, or the paths in a folder.
type ViewResult struct {
	FileRead
	Folder       bool     `json:"folder,omitempty"`
	Entries      []string `json:"entries,omitempty"` // folders end in a slash
	TotalEntries int      `json:"total_entries,omitempty"`
	Notes        []string `json:"notes,omitempty"`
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

// View returns what edit view shows.
func (o *Ops) View(ctx context.Context, req ViewRequest, opts ViewOptions) (*ViewResult, error) {
	req.Action = ActionView
	var real string
	var digest session.Digest
	result, err := run(ctx, o, "edit", req, func(ctx context.Context, req ViewRequest) (*ViewResult, error) {
		if req.Action != ActionView {
			return nil, fault.New(fault.Invalid, "a hook cannot turn %s into %s", ActionView, req.Action)
		}
		p, err := o.ws.ResolveInput(req.Path)
		if err != nil {
			return nil, err
		}
		file, info, err := o.ws.OpenRegular(p)
		switch {
		case fault.CodeOf(err) == fault.IsDirectory && req.Range != LineRange{}:
			return nil, &RangeError{Path: req.Path, Range: req.Range, Folder: true}
		case fault.CodeOf(err) == fault.IsDirectory:
			return o.viewFolder(ctx, req.Path, opts)
		case errors.Is(err, fs.ErrNotExist):
			return nil, &editor.PathError{Path: req.Path, Kind: fault.NotFound, Near: o.nearPaths(req.Path)}
		case err != nil:
			return nil, err
		}
		defer file.Close()
		real = p.Real
		if digest, err = o.digest(file, info); err != nil {
			return nil, fault.Path(req.Path, err)
		}
		return o.viewFile(ctx, file, info.Size(), req, opts)
	})
	if err == nil && digest != "" {
		o.note(real, func(r *session.Record) { r.Know(digest) })
	}
	return result, err
}

func (o *Ops) viewFile(ctx context.Context, file *os.File, size int64, req ViewRequest, opts ViewOptions) (*ViewResult, error) {
	most := allLines
	if opts.Capped {
		most = o.limits().Lines
	}
	skip, take, err := (&ReadRequest{Path: Strings{req.Path}, Range: req.Range}).window(most)
	if err != nil {
		return nil, err
	}
	result := &ViewResult{FileRead: FileRead{Path: req.Path, StartLine: skip + 1}}
	f, r, in := &result.FileRead, &reading{o: o, skip: skip, take: take}, bufio.NewReaderSize(file, textfile.BlockSize)
	if head, _ := in.Peek(textfile.HeadSize); textfile.MediaType(head) != "" {
		return result, r.media(f, textfile.MediaType(head), in, size)
	}
	s := textfile.NewScanner(ctx, in)
	if err = s.Copy(io.Discard, skip); err == nil && s.Line() > skip {
		if opts.Capped {
			err = takeCapped(f, s, take, o.limits())
		} else {
			err = r.takeBytes(f, s)
		}
	}
	if err == nil {
		err = s.Copy(io.Discard, allLines)
	}
	if errors.Is(err, textfile.ErrBinary) {
		return nil, fault.New(fault.Binary, "%s is a binary file (it holds a NUL byte); look at it with a program such as file or xxd", req.Path)
	} else if err != nil {
		return nil, err
	}
	// The empty line after a last newline is not shown or counted, but a range may name it.
	f.TotalLines = s.Line()
	if !s.InLine() {
		f.TotalLines--
	}
	if skip >= s.Line() || opts.Capped && req.Range.Last > s.Line() {
		return nil, &RangeError{Path: req.Path, Range: req.Range, Lines: f.TotalLines}
	}
	f.EndLine = min(f.EndLine, f.TotalLines)
	f.Truncated = f.Truncated && f.EndLine != req.Range.Last
	if f.Truncated {
		f.NextOffset = f.EndLine
	}
	return result, nil
}
