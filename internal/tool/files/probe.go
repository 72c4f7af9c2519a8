package files

import (
	"context"
	"io"

	"adze/internal/base/fault"
	"adze/internal/base/textfile"
	"adze/internal/engine/search"
	"adze/walker"
)

// A Prober finds out whether files hold a match, and nothing more. It belongs to one goroutine.
type Prober struct {
	searcher *search.Searcher
	file     walker.File
	start    []byte
}

// NewProber returns a prober for the pattern and the kind of lines that opts give.
func NewProber(ctx context.Context, opts search.Options) *Prober {
	opts.CountOnly, opts.Spans, opts.MaxCount, opts.Before, opts.After = true, false, 1, 0, 0
	return &Prober{searcher: search.New(ctx, &opts, nil)}
}

// Search searches e as far as its first match.
func (p *Prober) Search(e *walker.Entry, binary search.Binary) (search.Outcome, error) {
	if err := e.Open(&p.file); err != nil {
		return search.Outcome{Binary: -1}, err
	}
	defer p.file.Close()
	outcome, err := p.searcher.Search(search.Source{Reader: &p.file, Binary: binary})
	if err != nil {
		err = fault.Path(e.Path(), err)
	}
	return outcome, err
}

// MatchesBinary reports whether e, which holds a NUL, matches. With textOnly, it must be text but for stray NULs.
func (p *Prober) MatchesBinary(e *walker.Entry, textOnly bool) bool {
	if textOnly && !textfile.MostlyText(p.Start(e)) {
		return false
	}
	outcome, _ := p.Search(e, search.Convert) // the search that met the NUL has reported what can go wrong
	return outcome.Hits > 0
}

// Start returns the first bytes of e, which are good until the next call. If it cannot be read, there are none.
func (p *Prober) Start(e *walker.Entry) []byte {
	if e.Open(&p.file) != nil {
		return nil
	}
	defer p.file.Close()
	if p.start == nil {
		p.start = make([]byte, textfile.SampleSize)
	}
	n, _ := io.ReadFull(&p.file, p.start)
	return p.start[:n]
}
