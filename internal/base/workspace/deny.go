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

// denyRules are the denied paths in one spelling.
type denyRules struct {
	sets  []*ignore.Set
	bases []string // where a rule with a slash may start: Dir and each wider root, with a slash at the end
}

// compileDeny compiles the denied paths, spelled by spellRule, for the bases, spelled by spellPath.
// A "!" rule counts against the rules before it in its own list only; lists are parted by an empty entry.
func compileDeny(rules, bases []string, spellRule, spellPath func(string) string) (denyRules, error) {
	var d denyRules
	var set *ignore.Set
	for _, rule := range rules {
		if rule == "" {
			set = nil
			continue
		}
		if set == nil {
			set = new(ignore.Set)
			d.sets = append(d.sets, set)
		}
		if err := set.Add(spellRule(filepath.ToSlash(config.ExpandHome(rule))), ignore.Options{Strict: true}); err != nil {
			return d, fmt.Errorf("guard.deny_paths: %w", err)
		}
	}
	for _, base := range bases {
		d.bases = append(d.bases, strings.TrimSuffix(spellPath(base), "/")+"/")
	}
	return d, nil
}

// pathRules are rules as they are spelled, and folded for a file system that takes other spellings.
type pathRules struct{ exact, folded denyRules }

func (w *Workspace) compileRules(rules []string) (r pathRules, err error) {
	if len(rules) == 0 {
		return r, nil
	}
	bases := append([]string{w.dir}, w.wider...)
	r.exact, err = compileDeny(rules, bases, filepath.ToSlash, filepath.ToSlash)
	if err != nil {
		return r, err
	}
	r.folded, err = compileDeny(rules, bases, foldRule, foldPath)
	return r, err
}

// foldRule folds a rule, unless that would turn a range such as [Z-a] around.
func foldRule(rule string) string {
	if new(ignore.Set).Add(foldText(rule), ignore.Options{Strict: true}) != nil {
		return rule
	}
	return foldText(rule)
}

// mayMatch is a quick look at name alone. If it says no, so does match.
func (d *denyRules) mayMatch(name string) bool {
	return name != "" && slices.ContainsFunc(d.sets, func(set *ignore.Set) bool { return set.MayMatch(name) })
}

// match tries a rule with a slash from each base, and from the top of the file system.
func (d *denyRules) match(dir, name string, isDir bool) bool {
	for _, base := range d.bases {
		rel, inside := strings.CutPrefix(dir, base)
		for _, set := range d.sets {
			verdict := ignore.Unmatched
			if inside {
				verdict = set.Match(rel, name, isDir)
			}
			if verdict == ignore.Unmatched {
				verdict = set.Match(strings.TrimPrefix(dir, "/"), name, isDir)
			}
			if verdict == ignore.Matched {
				return true
			}
		}
	}
	return false
}

// A hiddenError refuses a path of which a listing says nothing.
type hiddenError string

const (
	errDenied hiddenError = "denied by guard.deny_paths in the config file"
	errOwn    hiddenError = "adze's own state and cache are hidden from its file tools"
)

func (e hiddenError) Error() string  { return string(e) }
func (hiddenError) Code() fault.Code { return fault.Denied }

// IsHidden reports whether err refuses a denied path or adze's own files, of which a listing must say nothing.
func IsHidden(err error) bool { return errors.As(err, new(hiddenError)) }

// Denies reports whether any path is denied.
func (w *Workspace) Denies() bool { return w.deny.exact.sets != nil }

// Denied reports whether the entry name of the folder dir is hidden, in any spelling that
// the file system takes for it. dir is absolute, ends in a slash, and is not itself judged.
func (w *Workspace) Denied(dir, name string, isDir bool) bool {
	return w.matchesEntry(&w.deny, dir, name, isDir)
}

func (w *Workspace) matchesEntry(r *pathRules, dir, name string, isDir bool) bool {
	if r.exact.match(dir, name, isDir) {
		return true
	}
	folded := foldName(name)
	return r.folded.mayMatch(folded) && r.folded.match(foldPath(dir), folded, isDir) && w.folds(dir+name)
}

func (w *Workspace) belowARoot(path string) bool {
	under := func(root string) bool { return path != root && Within(root, path) }
	return under(w.dir) || slices.ContainsFunc(w.wider, under)
}

// matchesPath judges both spellings of p, and each folder on the way down from the root.
func (w *Workspace) matchesPath(r *pathRules, p Path) bool {
	if r.exact.sets == nil {
		return false
	}
	info, err := os.Lstat(p.Real)
	for _, path := range []string{p.Real, p.Abs} {
		for isDir := err == nil && info.IsDir(); w.root == nil || w.belowARoot(path); isDir = true {
			dir, name := filepath.Split(path)
			if name == "" {
				break
			}
			if w.matchesEntry(r, filepath.ToSlash(dir), name, isDir) {
				return true
			}
			path = filepath.Dir(path)
		}
	}
	return false
}

// hidden returns why p is hidden, or nil.
func (w *Workspace) hidden(p Path) error {
	switch {
	case w.matchesPath(&w.deny, p):
		return w.denial(p)
	case w.withinOwn(p.Real):
		return errOwn
	}
	return nil
}
