package ops

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"math"

	"adze/internal/base/fault"
	"adze/internal/base/state"
)

// Range holds the flags that pick a part of a list.
type Range struct {
	Offset int  `json:"offset,omitempty"`
	Limit  *int `json:"limit,omitempty"` // nil is the style's; 0 is none
	Spill  bool `json:"spill,omitempty"` // save the whole of a list that an agent style cuts
}

func (r *Range) check() error {
	if r.Offset < 0 || r.Limit != nil && *r.Limit < 0 {
		return fault.New(fault.Invalid, "offset and limit cannot be negative")
	}
	return nil
}

// unlimited is more than any list holds, and leaves room to add an offset.
const unlimited = math.MaxInt / 4

// limit returns how many entries may be shown, if the style's own limit is usual.
func (r *Range) limit(usual int) int {
	if r.Limit != nil {
		usual = *r.Limit
	}
	return min(cmp.Or(usual, unlimited), unlimited)
}

// end returns how many entries are needed, counting those before the offset.
func (r *Range) end(usual int) int { return min(r.Offset, unlimited) + r.limit(usual) }

// A Page says which part of a list is shown.
type Page struct {
	Offset     int  `json:"offset"`
	Shown      int  `json:"shown"`
	Total      int  `json:"total"`
	Truncated  bool `json:"truncated"` // more follow
	NextOffset int  `json:"next_offset,omitempty"`
	Spilled
}

func newPage(offset, shown, total int) Page {
	p := Page{Offset: offset, Shown: shown, Total: total, Truncated: shown < total-offset}
	if p.Truncated {
		p.NextOffset = offset + shown
	}
	return p
}

// Spilled tells where the whole of a cut list went.
type Spilled struct {
	SpillFile  string `json:"spill_file,omitempty"`
	SpillError string `json:"spill_error,omitempty"` // why the file is missing or short
}

// spill saves what write writes.
func spill(tool string, write func(io.Writer) error) Spilled {
	f, err := state.CreateSpill(tool)
	if err != nil {
		return Spilled{SpillError: err.Error()}
	}
	w := bufio.NewWriter(&cappedWriter{f, state.MaxSpill})
	s := Spilled{SpillFile: f.Name()}
	if err := cmp.Or(write(w), w.Flush(), f.Close()); err != nil {
		s.SpillError = err.Error()
	}
	return s
}

type cappedWriter struct {
	w    io.Writer
	room int
}

func (c *cappedWriter) Write(p []byte) (int, error) {
	n, err := c.w.Write(p[:min(len(p), c.room)])
	c.room -= n
	if err == nil && n < len(p) {
		err = errors.New("the file stops at its limit of 256 MiB")
	}
	return n, err
}
