package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"adze/internal/base/config"
)

// FindDenied returns the denied paths that now exist, for a sandbox to hide: those below
// Dir and the wider roots, and those elsewhere that one of rules names from the top or from ~.
//
// With a denied link comes its target, and a folder that cannot be listed counts as denied.
func (w *Workspace) FindDenied(ctx context.Context, rules []string) ([]string, error) {
	top := w.dir
	for _, root := range w.wider {
		if Within(root, top) {
			top = root
		}
	}
	f := deniedFinder{Workspace: w}
	f.walk(ctx, top)
	for _, rule := range rules {
		pattern := strings.TrimSuffix(config.ExpandHome(rule), "/")
		if !filepath.IsAbs(pattern) || strings.HasPrefix(pattern, "/**") { // that would search the whole machine
			continue
		}
		matches, _ := doublestar.FilepathGlob(pattern, doublestar.WithNoFollow()) // the rules are known to be sound
		for _, path := range matches {
			if info, err := os.Lstat(path); err == nil {
				f.judge(path, info.Mode().Type())
			}
		}
	}
	slices.Sort(f.found)
	return slices.Compact(f.found), ctx.Err()
}

type deniedFinder struct {
	*Workspace
	found []string
}

func (f *deniedFinder) walk(ctx context.Context, dir string) {
	if ctx.Err() != nil || dir == "/proc" || dir == "/sys" || dir == "/dev" {
		return
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		f.found = append(f.found, dir)
		return
	}
	prefix := strings.TrimSuffix(dir, string(filepath.Separator)) + string(filepath.Separator)
	for _, entry := range entries {
		path := prefix + entry.Name()
		denied := f.judge(path, entry.Type())
		if !denied && entry.IsDir() {
			f.walk(ctx, path)
		}
	}
}

// judge adds path if it is denied, and reports whether it is.
func (f *deniedFinder) judge(path string, kind fs.FileMode) bool {
	dir, name := filepath.Split(path)
	dir = filepath.ToSlash(dir)
	if kind != fs.ModeSymlink {
		denied := f.Denied(dir, name, kind.IsDir())
		if denied {
			f.found = append(f.found, path)
		}
		return denied
	}
	info, err := os.Stat(path)
	if !f.Denied(dir, name, err == nil && info.IsDir()) {
		return false
	}
	f.found = append(f.found, path)
	target, _ := filepath.EvalSymlinks(path)
	if err == nil && (info.Mode().IsRegular() || info.IsDir()) && !Within(target, f.dir) {
		f.found = append(f.found, target)
	}
	return true
}
