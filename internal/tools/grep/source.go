package grep

import (
	"cmp"
	"context"
	"io"
	"path/filepath"

	"adze/internal/base/fault"
	"adze/internal/base/ignore"
	"adze/internal/base/textfile"
	"adze/internal/base/unpack"
	"adze/internal/engine/search"
	"adze/internal/tool/files"
	"adze/walker"
)

// searchEntry searches e, and leaves the outcome in w.file.
func (w *worker) searchEntry(e *walker.Entry) error {
	req := &w.req
	src := search.Source{Binary: search.Quit, MmapBinaryCheck: w.mmapBinaryCheck}
	if req.Text || req.NullData {
		src.Binary = search.AsText
	} else if req.Binary || e.Depth == 0 {
		src.Binary = search.Convert
	}
	w.file.Outcome, w.file.Abandoned = search.Outcome{Binary: -1}, false
	if e.Kind == walker.Special {
		return w.searchStream(e, src)
	}
	if req.Format != "" && textfile.MostlyText(w.probing().Start(e)) { // a stray NUL must not hide a finding
		src.Binary = search.AsText
	}
	if err := e.Open(&w.handle); err != nil {
		return err
	}
	defer w.handle.Close()
	src.Reader = &w.handle
	if w.readLimit > 0 {
		src.Reader = io.LimitReader(src.Reader, w.readLimit)
	}
	return w.searchOpen(e, src)
}

// searchOpen searches an open file, through a preprocessor or a decompressor if it has one.
func (w *worker) searchOpen(e *walker.Entry, src search.Source) (err error) {
	var unpacked io.ReadCloser
	switch {
	case w.req.Pre != "" && w.preprocesses(e):
		unpacked, err = unpack.Through(w.ctx, src.Reader, w.req.Pre, e.Path())
	case e.Depth == 0 && e.Kind != walker.Special && w.env.Agent():
		unpacked, err = unpack.ByName(w.ctx, src.Reader, unpack.TrueName(e.Name, w.probing().Start(e)))
	case w.req.SearchZip:
		unpacked, err = unpack.ByName(w.ctx, src.Reader, e.Name)
	}
	if unpacked != nil {
		src.Reader, src.MmapBinaryCheck = unpacked, false
	}
	if err == nil {
		w.file.Outcome, err = w.searchSource(src)
		w.file.Abandoned = src.Binary == search.Quit && w.file.Binary >= 0
	}
	if unpacked != nil {
		err = cmp.Or(err, unpacked.Close())
	}
	if err != nil {
		return fault.Path(e.Path(), err)
	}
	return nil
}

func (w *worker) searchSource(src search.Source) (search.Outcome, error) {
	if w.code != nil {
		return w.code.Search(src)
	}
	return w.searcher.Search(src)
}

func (w *worker) preprocesses(e *walker.Entry) bool {
	dir, name := filepath.Split(filepath.Clean(e.Path()))
	verdict := w.preGlobs.Match(filepath.ToSlash(dir), name, false)
	return e.Source() != walker.Stdin && (verdict == ignore.Matched || verdict == ignore.Unmatched && !w.preGlobs.HasPositive())
}

// searchStream searches stdin, a FIFO or a device, any of which may keep a reader waiting.
func (w *worker) searchStream(e *walker.Entry, src search.Source) error {
	name := e.Source()
	if name != walker.Stdin && w.env.Agent() {
		return fault.New(fault.Invalid, "%s is a FIFO, socket or device, not a regular file", name)
	}
	src.MmapBinaryCheck, src.Live = false, true
	if name == walker.Stdin && w.ctx.Done() == nil {
		src.Reader = w.console.Stdin // as it is, so that the search can tell a pipe
		return w.searchOpen(e, src)
	}
	open := func() (io.ReadCloser, error) {
		if name == walker.Stdin {
			return io.NopCloser(w.console.Stdin), nil
		}
		return w.env.Workspace.OpenInput(name, true)
	}
	if w.ctx.Done() != nil {
		open = abandonable(w.ctx, open)
	}
	r, err := open()
	if err != nil {
		return err
	}
	defer r.Close()
	src.Reader = r
	return w.searchOpen(e, src)
}

// abandonable moves opening and reading to a goroutine, which is left behind if ctx ends while it waits.
func abandonable(ctx context.Context, open func() (io.ReadCloser, error)) func() (io.ReadCloser, error) {
	return func() (io.ReadCloser, error) {
		out, in := io.Pipe()
		stop := context.AfterFunc(ctx, func() { in.CloseWithError(ctx.Err()) })
		go func() {
			defer stop()
			r, err := open()
			if err == nil {
				defer r.Close()
				_, err = io.Copy(in, r)
			}
			in.CloseWithError(err)
		}()
		return out, nil
	}
}

// matchesPastNUL reports whether e, whose search ended at a NUL, holds a match of which no sink tells.
// Only text with a stray NUL is searched again, since matches in objects and images are noise.
func (w *worker) matchesPastNUL(e *walker.Entry) bool {
	if w.env.Withheld || w.req.Invert || w.req.Pre != "" { // a note must not tell of lines that no hook has seen
		return false
	}
	if w.file.Hits > 0 {
		return !w.req.Mode.ShowsLines()
	}
	return w.probing().MatchesBinary(e, true)
}

func (w *worker) probing() *files.Prober {
	if w.prober == nil {
		w.prober = files.NewProber(w.ctx, w.search)
	}
	return w.prober
}
