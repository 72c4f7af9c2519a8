package workspace

import (
	"path/filepath"

	"adze/internal/base/fault"
)

// Literal is Resolve for an absolute, clean path in which no link is to be
// followed: one from the journal, or one below a link that is about to go.
func (w *Workspace) Literal(real string) (Path, error) {
	p := Path{Given: w.Rel(real), Abs: real, Real: real, spelled: real}
	switch {
	case !filepath.IsAbs(real) || filepath.Clean(real) != real:
		return p, fault.New(fault.Invalid, "%q is not a clean, absolute path", real)
	case w.root != nil && !Within(w.dir, real):
		return p, fault.New(fault.Denied, "a file lies outside the root %s", w.dir)
	}
	if err := w.hidden(p); err != nil {
		return p, fault.Path("a file", err)
	}
	return p, nil
}
