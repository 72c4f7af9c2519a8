package workspace

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"adze/internal/base/config"
	"adze/internal/base/fault"
	"adze/internal/base/ignore"
)

// setDeny compiles the denied paths. A "!" rule counts against the rules before
// it in its own list only; lists are parted by an empty entry.
func (w *Workspace) setDeny(rules []string) error {
	var set *ignore.Set
	for _, rule := range rules {
		if rule == "" {
			set = nil
			continue
		}
		if set == nil {
			set = new(ignore.Set)
			w.deny = append(w.deny, set)
		}
		if err := set.Add(filepath.ToSlash(config.ExpandHome(rule)), ignore.Options{Strict: true}); err != nil {
			return fmt.Errorf("guard.deny_paths: %w", err)
		}
	}
	return nil
}

type hiddenError struct{}

func (hiddenError) Error() string    { return "denied by guard.deny_paths in the config file" }
func (hiddenError) Code() fault.Code { return fault.Denied }

// IsHidden reports whether err refuses a denied path, of which a listing must say nothing.
func IsHidden(err error) bool { return errors.Is(err, hiddenError{}) }

// Denies reports whether any path is denied.
func (w *Workspace) Denies() bool { return w.deny != nil }

// Denied reports whether the entry name of the folder dir is hidden. dir is
// absolute, ends in a slash, and is not itself judged. A rule with a slash is
// tried from Dir, from each wider root, and from the top of the file system.
func (w *Workspace) Denied(dir, name string, isDir bool) bool {
	from := func(base string) bool { return w.deniedFrom(base, dir, name, isDir) }
	return from(w.dir) || slices.ContainsFunc(w.wider, from)
}

func (w *Workspace) deniedFrom(base, dir, name string, isDir bool) bool {
	base = strings.TrimSuffix(filepath.ToSlash(base), "/")
	rel, inside := strings.CutPrefix(dir, base)
	inside = inside && strings.HasPrefix(rel, "/")
	for _, set := range w.deny {
		verdict := ignore.Unmatched
		if inside {
			verdict = set.Match(rel[1:], name, isDir)
		}
		if verdict == ignore.Unmatched {
			verdict = set.Match(strings.TrimPrefix(dir, "/"), name, isDir)
		}
		if verdict == ignore.Matched {
			return true
		}
	}
	return false
}

func (w *Workspace) belowARoot(path string) bool {
	under := func(root string) bool { return path != root && Within(root, path) }
	return under(w.dir) || slices.ContainsFunc(w.wider, under)
}

// deniedPath judges both spellings of p, and each folder on the way down from the root.
func (w *Workspace) deniedPath(p Path) bool {
	info, err := os.Lstat(p.Real)
	for _, path := range []string{p.Real, p.Abs} {
		for isDir := err == nil && info.IsDir(); w.root == nil || w.belowARoot(path); isDir = true {
			dir, name := filepath.Split(path)
			if name == "" {
				break
			}
			if w.Denied(filepath.ToSlash(dir), name, isDir) {
				return true
			}
			path = filepath.Dir(path)
		}
	}
	return false
}
