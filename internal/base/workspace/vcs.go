package workspace

import (
	"slices"
	"strings"

	"adze/internal/base/fault"
)

// IsVCSName reports whether name is the one under which a version control system keeps its own files.
func IsVCSName(name string) bool {
	return name == ".git" || name == ".hg" || name == ".jj" || name == ".svn"
}

// VCSFolder returns the name of the version control folder that p is or lies in, in any spelling, or "".
// One that holds Dir itself does not count.
func (w *Workspace) VCSFolder(p Path) string {
	for _, path := range []string{p.Real, p.Abs} {
		names := strings.Split(foldPath(w.Rel(path)), "/")
		if i := slices.IndexFunc(names, IsVCSName); i >= 0 {
			return names[i]
		}
	}
	return ""
}

// CheckWritable refuses, under a root, a change to the files of version control. They name
// programs that git runs outside any root, and hold the only other copy of the user's work.
// It also refuses one that the host forbids.
func (w *Workspace) CheckWritable(p Path) error {
	if err := w.checkReadOnly(p); err != nil {
		return err
	}
	if w.root == nil {
		return nil
	}
	if name := w.VCSFolder(p); name != "" {
		return fault.New(fault.Denied, "%s lies in %s, which no tool changes under a root, so nothing was changed; use the version control program itself", p.Given, name)
	}
	return nil
}
