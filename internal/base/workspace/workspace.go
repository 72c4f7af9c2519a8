// Package workspace decides which files a call may touch, and opens them.
//
// A name is first resolved to a path without links, which is checked against the
// root and the denied paths. That path is then opened from the root's handle one
// folder at a time, following no link, so one that is swapped in between the two
// steps fails the call and cannot redirect it.
package workspace

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"adze/internal/base/config"
	"adze/internal/base/fault"
)

// A Workspace is safe for concurrent use.
type Workspace struct {
	dir    string // the root, or else the working directory; without links
	dirErr error  // why there is no working directory
	root   *os.Root
	wider  []string // the roots around dir, from which denied paths still count

	deny  pathRules
	host  hostRules
	own   func() []string        // adze's own folders
	folds func(path string) bool // fileSystemFolds, but in tests
}

// New confines file access to the narrowest of roots, and hides the paths that deny matches.
func New(roots, deny []string) (*Workspace, error) {
	w := &Workspace{own: sync.OnceValue(ownFolders), folds: fileSystemFolds}
	w.dir, w.dirErr = syscall.Getwd()
	if w.dirErr != nil {
		w.dirErr = fault.Path("the working directory", w.dirErr)
	}
	w.dir = canonical(w.dir)
	if err := w.setRoots(roots); err != nil {
		return nil, err
	}
	rules, err := w.compileRules(deny)
	if err != nil {
		return nil, err
	}
	w.deny = rules
	return w, nil
}

func (w *Workspace) setRoots(roots []string) error {
	narrowest := ""
	for _, root := range roots {
		if root == "" {
			return fault.New(fault.Invalid, "the root is empty; name a folder")
		}
		p, err := w.locate(root, true)
		switch {
		case err != nil:
			return fmt.Errorf("root %w", err)
		case narrowest == "" || Within(narrowest, p.Real):
			narrowest = p.Real
		case !Within(p.Real, narrowest):
			return fault.New(fault.Denied, "root %s lies outside the root %s that is already set; a root can only be narrowed", root, narrowest)
		}
		w.wider = append(w.wider, p.Real)
	}
	if narrowest == "" {
		return nil
	}
	root, err := os.OpenRoot(narrowest + string(filepath.Separator))
	if err != nil {
		return fault.Path("root "+narrowest, err)
	}
	w.dir, w.dirErr, w.root = narrowest, nil, root
	w.wider = slices.DeleteFunc(w.wider, func(dir string) bool { return dir == narrowest })
	return nil
}

// Dir returns the folder where relative paths start: the root, or else the working directory.
func (w *Workspace) Dir() string { return w.dir }

// Rooted reports whether Dir is a root.
func (w *Workspace) Rooted() bool { return w.root != nil }

// Confined reports whether any path is out of bounds.
func (w *Workspace) Confined() bool { return w.root != nil || w.Denies() }

// Rel returns an absolute path as results show it: relative to Dir if it lies within.
func (w *Workspace) Rel(abs string) string {
	if rel, ok := below(w.dir, abs); ok {
		return filepath.ToSlash(rel)
	}
	return filepath.ToSlash(abs)
}

// Within reports whether the clean, absolute path is dir or lies below it.
func Within(dir, path string) bool {
	_, ok := below(dir, path)
	return ok
}

func below(dir, path string) (string, bool) {
	if path == dir {
		return ".", true
	}
	if dir == "" {
		return "", false
	}
	const separator = string(filepath.Separator)
	return strings.CutPrefix(path, strings.TrimSuffix(dir, separator)+separator)
}

// A Path is a name that was found to be in bounds. The file need not exist.
type Path struct {
	Given string // as the caller spelled it, for messages
	Abs   string // absolute and clean, with its links left in
	Real  string // absolute, without links

	spelled string // for the kernel to resolve, where nothing is confined
}

// Resolve follows every link in name, and refuses it if it is out of bounds.
func (w *Workspace) Resolve(name string) (Path, error) { return w.resolve(name, true) }

// ResolveLink is Resolve, but where name itself is a link, the link is meant.
func (w *Workspace) ResolveLink(name string) (Path, error) { return w.resolve(name, false) }

// ResolveInput is Resolve for a file that will only be read, which may also be spilled output.
func (w *Workspace) ResolveInput(name string) (Path, error) {
	p, err := w.Resolve(name)
	if err != nil && p.Real != "" && w.mayReadSpill(p.Real) {
		return p, nil
	}
	return p, err
}

func (w *Workspace) resolve(name string, follow bool) (Path, error) {
	p, err := w.locate(name, follow)
	switch {
	case err != nil:
		return Path{}, err
	case w.root != nil && !Within(w.dir, p.Real):
		return p, fault.New(fault.Denied, "%s: outside the root %s; use a path within it", name, w.dir)
	}
	if err := w.hidden(p); err != nil {
		return p, fault.Path(name, err)
	}
	return p, nil
}

func (w *Workspace) locate(name string, follow bool) (Path, error) {
	if name == "" || strings.Contains(name, "\x00") {
		return Path{}, fault.New(fault.Invalid, "%q is not a path; name a file or folder", name)
	}
	p := Path{Given: name, spelled: config.ExpandHome(name)}
	start, rest := w.dir, p.spelled
	if filepath.IsAbs(rest) {
		start = ""
	} else if w.dirErr != nil {
		return p, w.dirErr
	}
	p.Abs = filepath.Join(start, rest)
	real, err := realPath(start, rest, follow)
	if err != nil {
		return p, fault.Path(name, err)
	}
	p.Real = w.respelled(real)
	return p, nil
}

const maxLinks = 40 // as in Linux

// realPath resolves rest from dir, which has no links. Unlike filepath.EvalSymlinks
// it goes on past what does not exist, so that a file to be made can be placed.
func realPath(dir, rest string, followLast bool) (string, error) {
	for links := 0; rest != ""; {
		if filepath.IsAbs(rest) {
			volume := filepath.VolumeName(rest)
			dir, rest = volume+string(filepath.Separator), rest[len(volume):]
		}
		var name string
		name, rest, _ = strings.Cut(strings.TrimLeft(filepath.ToSlash(rest), "/"), "/")
		rest = strings.TrimLeft(rest, "/")
		next := filepath.Join(dir, name)
		if name == "" || name == "." || name == ".." || rest == "" && !followLast {
			dir = next
			continue
		}
		target, err := os.Readlink(next)
		if errors.Is(err, syscall.ENAMETOOLONG) {
			return "", err
		} else if err != nil {
			dir = next
			continue
		}
		links++
		if links > maxLinks {
			return "", syscall.ELOOP
		}
		rest = target + "/" + rest
	}
	return dir, nil
}
