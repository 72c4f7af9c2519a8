package editor

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"adze/editor/internal/journal"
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

// enterSubfolder makes names that start at the top of the repository start here. It returns
// the parts without those for files elsewhere, which git leaves out too.
func (p *patcher) enterSubfolder(parts []patch.File) []patch.File {
	top := journal.RepoOf(p.ws.Dir())
	if top == "" || top == p.ws.Dir() || parts[0].Envelope {
		return parts
	}
	prefix := strings.TrimPrefix(filepath.ToSlash(p.ws.Dir()[len(top):]), "/") + "/"
	inside := func(f patch.File) bool { return strings.HasPrefix(f.Old, prefix) && strings.HasPrefix(f.New, prefix) }
	startsHere := func(f patch.File) bool { // as those of git diff --relative do
		if inside(f) {
			return needsFile(&f) && p.exists(f.Old) && !p.exists(f.Old[len(prefix):])
		}
		return !f.Git || needsFile(&f) && p.exists(f.Old) && !p.exists(filepath.Join(top, f.Old))
	}
	if !slices.ContainsFunc(parts, inside) || slices.ContainsFunc(parts, startsHere) {
		return parts
	}
	var kept []patch.File
	var left []string
	for _, f := range parts {
		switch {
		case inside(f):
			f.Old, f.New, f.Prefixed = f.Old[len(prefix):], f.New[len(prefix):], ""
		case strings.HasPrefix(f.Old, prefix) || strings.HasPrefix(f.New, prefix): // it moves across the border, and is refused for that
			f.Old, f.New = filepath.Join(top, f.Old), filepath.Join(top, f.New)
		default:
			left = append(left, f.New)
			continue
		}
		kept = append(kept, f)
	}
	if left != nil {
		p.notes = append(p.notes, fmt.Sprintf("Not applied, as with git apply, because they lie outside this folder: %s. Apply the diff at the top of the repository for those.", listSome(left)))
	}
	return kept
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

// fits reports whether a part can be applied to the file name as it is now.
func (p *patcher) fits(f *patch.File, name string) bool {
	path, err := p.ws.Resolve(name)
	if err != nil {
		return false
	}
	file, err := p.tree.Read(path)
	if err == nil {
		_, _, err = patch.Apply(p.target(file.Before.Data), f)
	}
	return err == nil
}

func listSome(items []string) string {
	const most = 20
	if len(items) > most {
		return fmt.Sprintf("%s; and %d more", strings.Join(items[:most], "; "), len(items)-most)
	}
	return strings.Join(items, "; ")
}
