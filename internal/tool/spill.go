package tool

import (
	"bufio"
	"cmp"
	"errors"
	"io"

	"adze/internal/base/state"
)

// Spilled tells where the whole of a cut list went.
type Spilled struct {
	SpillFile  string `json:"spill_file,omitempty"`
	SpillError string `json:"spill_error,omitempty"` // why the file is missing or short
}

// Save spills what write writes.
func (b *Budget) Save(tool string, write func(io.Writer) error) Spilled {
	f, err := state.CreateSpill(b.env.Workspace.SpillName(tool))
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

// SpillNotes says where the whole result is.
func (s Spilled) SpillNotes() []string {
	switch {
	case s.SpillFile != "" && s.SpillError != "":
		return []string{"Output saved in part to " + s.SpillFile + " - " + s.SpillError}
	case s.SpillFile != "":
		return []string{"Full output saved to " + s.SpillFile}
	case s.SpillError != "":
		return []string{"The full output could not be saved: " + s.SpillError}
	}
	return nil
}

// Spill saves a result that is not cut, in the style of the one that is.
func (b *Budget) Spill(tool string, whole Result) Spilled {
	return b.Save(tool, func(out io.Writer) error {
		b.env.Style.write(b.env.NewWriter(out, Display{}), whole)
		return nil // the writer keeps its error
	})
}
