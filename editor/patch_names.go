package editor

import (
	"fmt"
	"slices"
	"strings"

	"adze/editor/internal/patch"
)

// A diff's names depend on where it was made. This file settles them as git apply does, and
// where that finds no file, as the tree suggests.

func (p *patcher) exists(name string) bool {
	_, err := p.ws.Stat(name)
	return name != "" && err == nil
}

func needsFile(f *patch.File) bool { return f.Op != patch.Add && !f.StartsEmpty() }

func withoutTop(name string) string {
	_, rest, _ := strings.Cut(name, "/")
	return strings.TrimLeft(rest, "/")
}

// dropTrees takes off the first folder of names in which it only stands for a tree that was compared, as in diff -ru v1 v2.
func (p *patcher) dropTrees(parts []patch.File) {
	drop, settled := map[string]bool{}, map[string]bool{}
	for i := range parts {
		f := &parts[i]
		if f.Tops[0] == "" || settled[f.Tops[0]] && settled[f.Tops[1]] {
			continue
		}
		whole, short := p.exists(f.Old) || p.exists(f.New), p.exists(withoutTop(f.New)) || p.exists(withoutTop(f.Old))
		for _, top := range f.Tops {
			switch {
			case settled[top]:
			case needsFile(f) && (whole || short) && (f.Paired || f.Op == patch.Update):
				drop[top], settled[top] = short && (f.Paired || !whole), true
			case f.Paired:
				drop[top] = true
			}
		}
	}
	for i := range parts {
		if f := &parts[i]; drop[f.Tops[0]] && drop[f.Tops[1]] {
			f.Old, f.New = withoutTop(f.Old), withoutTop(f.New)
		}
	}
}

// settleMove takes a git diff between two names for a move, as git apply does, unless that would overwrite a file.
func (p *patcher) settleMove(f *patch.File) {
	if f.Git && f.Op == patch.Update && f.Old != f.New && p.exists(f.Old) && !p.exists(f.New) {
		f.Op = patch.Move
	}
}

// settleName picks the file for an update that offers several names. Git takes
// the new name, unless that only adds an ending, as "x.new" does to "x".
func (p *patcher) settleName(f *patch.File) {
	if f.Op != patch.Update || f.Old == f.New && f.Prefixed == "" {
		return
	}
	names := []string{f.New, f.Old, f.Prefixed}
	if strings.HasPrefix(f.New, f.Old) || len(f.Old) <= len(f.New) && p.exists(f.Old) && p.exists(f.New) && !p.fits(f, f.New) {
		names[0], names[1] = f.Old, f.New
	}
	name := names[0]
	if i := slices.IndexFunc(names, p.exists); i >= 0 && (!f.StartsEmpty() || names[i] == f.Prefixed) {
		name = names[i]
	}
	f.Old, f.New = name, name
}

// content returns what the file name holds now.
func (p *patcher) content(name string) ([]byte, bool) {
	path, err := p.ws.Resolve(name)
	if err != nil {
		return nil, false
	}
	file, err := p.tree.Read(path)
	if err != nil {
		return nil, false
	}
	return file.Before.Data, true
}

// fits reports whether a part can be applied to the file name as it is now.
func (p *patcher) fits(f *patch.File, name string) bool {
	content, ok := p.content(name)
	if !ok {
		return false
	}
	result, _, err := patch.Apply(p.target(content), f)
	return err == nil && (f.Op != patch.Delete || len(result) == 0)
}

func listSome(items []string) string {
	const most = 20
	if len(items) > most {
		return fmt.Sprintf("%s; and %d more", strings.Join(items[:most], "; "), len(items)-most)
	}
	return strings.Join(items, "; ")
}
