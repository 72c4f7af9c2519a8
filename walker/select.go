package walker

import (
	"path/filepath"
	"slices"

	"adze/internal/base/fault"
	"adze/internal/base/ignore"
	"adze/internal/base/workspace"
)

// selectItems drops the entries of f that are not to be visited, and marks the folders to enter.
func (w *worker) selectItems(f *folder) {
	var narrow func(string, bool) bool
	if w.Narrow != nil {
		narrow = w.Narrow(f.abs[f.top:], f.typed)
	}
	// Most entries are plain files, for which the globs alone or the rules alone have the answer.
	globsDrop := w.Globs.HasPositive()
	rulesKeep := w.Globs == nil && w.Types == nil && narrow == nil && w.MaxSize == nil && !w.ws.Denies()
	items, kept := f.items, 0
	for i := range items {
		it := &items[i]
		name := f.name(it)
		switch plain := it.kind == Regular; {
		case plain && globsDrop && !w.Globs.MayMatch(name):
			continue
		case plain && rulesKeep && name[0] != '.' && !w.mayBeOutput(it) && (f.rules.active == nil || f.rules.match(f, name, false) == ignore.Unmatched):
		case !w.selects(f, it, narrow):
			continue
		}
		if kept < i {
			items[kept] = *it
		}
		kept++
	}
	f.items = items[:kept]
}

func (w *worker) selects(f *folder, it *item, narrow func(string, bool) bool) bool {
	name := f.name(it)
	if w.ws.Denies() && (w.ws.Denied(f.real, name, it.kind == Folder) || w.ws.Denied(f.abs, name, it.kind == Folder)) {
		return false
	}
	isDir := it.kind == Folder
	if it.kind == Link && (w.Follow || w.Everything) {
		var ok bool
		if isDir, ok = w.follow(f, it); !ok {
			return false
		}
	}
	if it.kind >= Link && !w.Everything || narrow != nil && !narrow(name, isDir) {
		return false
	}
	switch w.judge(f, name, isDir) {
	case dropped:
		return false
	case ignored:
		it.ignored = true
		return w.Ignored
	}
	if it.kind != Folder {
		return w.wantsFile(f, it)
	}
	it.enter = (w.Follow || !it.linked) && w.descends(f.depth+1) && w.sameDevice(f, it)
	return it.enter || w.Everything
}

type verdict uint8

const (
	wanted verdict = iota
	dropped
	ignored
)

// judge applies ripgrep's order: globs decide alone; then an ignore rule or a type
// can drop an entry; and a hidden one stays only if either asked for it.
func (w *worker) judge(f *folder, name string, isDir bool) verdict {
	if w.Globs != nil {
		switch v := w.Globs.Match(f.typed, name, isDir); {
		case v == ignore.Matched:
			return wanted
		case v == ignore.Negated || !isDir && w.Globs.HasPositive():
			return dropped
		}
	}
	asked := false
	if w.Types != nil && !isDir {
		var keep bool
		keep, asked = w.Types.match(name)
		if !keep {
			return dropped
		}
	}
	rule := f.rules.match(f, name, isDir)
	switch {
	case name[0] == '.' && !w.Hidden && !asked && rule != ignore.Negated:
		return dropped
	case rule == ignore.Matched || isDir && slices.Contains(w.Ignore.Folders, name):
		return ignored
	}
	return wanted
}

// follow looks at a link's target, and reports whether that is a folder, and whether to go on with the link.
func (w *worker) follow(f *folder, it *item) (isDir, ok bool) {
	e := w.entryFor(f, it)
	e.linked = true
	target, err := w.ws.ResolveInput(e.Source())
	if workspace.IsHidden(err) {
		return false, false
	}
	var info Info
	if err == nil {
		info, err = e.Stat()
	}
	if err == nil && w.Follow && info.Kind == Folder {
		err = f.checkLoop(withSlash(filepath.ToSlash(target.Real)), e)
	}
	if err != nil {
		if w.Follow {
			w.fail(e.respelled(err))
		}
		return false, !w.Follow
	}
	it.kind, it.linked = info.Kind, true
	return info.Kind == Folder, true
}

func (f *folder) checkLoop(target string, link *Entry) error {
	for above := f; above != nil; above = above.parent {
		if above.real == target {
			return fault.New(fault.Invalid, "%s: the link leads back to %s., which holds it; it was not followed", link.Path(), above.shown)
		}
	}
	return nil
}

func (w *worker) mayBeOutput(it *item) bool {
	return w.output.Inode != 0 && (it.inode == w.output.Inode || it.inode == 0 || it.linked)
}

func (w *worker) wantsFile(f *folder, it *item) bool {
	suspect := w.mayBeOutput(it)
	if !suspect && w.MaxSize == nil {
		return true
	}
	info, err := w.entryFor(f, it).Stat()
	if err != nil {
		return true // opening it will say what is wrong
	}
	isOutput := suspect && info.Inode == w.output.Inode && info.Device == w.output.Device
	return !isOutput && (w.MaxSize == nil || info.Size <= *w.MaxSize)
}

func (w *worker) sameDevice(f *folder, it *item) bool {
	if !w.OneFileSystem {
		return true
	}
	info, err := w.entryFor(f, it).Stat()
	return err != nil || info.Device == f.device
}
