package walker

import (
	"io/fs"
	"os"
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
	rulesKeep := w.Globs == nil && w.Types == nil && narrow == nil && w.MaxSize == nil && !w.ws.Denies() && !f.trackedOnly && !f.hidden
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
	if w.SkipVCS && workspace.IsVCSName(name) || workspace.IsTemp(name) || it.kind == Folder && w.ws.IsOwn(f.real, name) {
		return false
	}
	follows := it.kind == Link && (w.Follow || w.FollowNamed != nil && w.FollowNamed(f.abs[f.top:], name))
	visitsLink := it.kind == Link && (w.Everything || w.Links)
	if (follows || visitsLink) && !w.lookBehind(f, it, follows) {
		return false
	}
	isDir := it.kind == Folder
	if it.kind >= Link && !w.Everything && (it.kind != Link || !w.Links) || narrow != nil && !narrow(name, isDir) {
		return false
	}
	it.hidden = f.hidden
	switch w.judge(f, it, name) {
	case dropped:
		return false
	case ignored:
		it.ignored = true
		return w.Ignored
	}
	if !isDir {
		return w.wantsFile(f, it)
	}
	it.enter = (follows || !it.linked) && w.descends(f.depth+1) && w.sameDevice(f, it)
	return it.enter || w.Everything || visitsLink && !follows
}

type verdict uint8

const (
	wanted verdict = iota
	dropped
	ignored
)

// judge applies ripgrep's order: globs decide alone; then an ignore rule or a type
// can drop an entry; and a hidden one stays only if either asked for it.
func (w *worker) judge(f *folder, it *item, name string) verdict {
	isDir := it.kind == Folder
	glob := w.Globs.Match(f.typed, name, isDir)
	switch {
	case glob == ignore.Negated || glob == ignore.Unmatched && !isDir && w.Globs.HasPositive():
		return dropped
	case glob == ignore.Matched && !f.trackedOnly:
		return wanted
	}
	asked := glob == ignore.Matched
	if w.Types != nil && !isDir && !asked {
		var keep bool
		keep, asked = w.Types.match(name)
		if !keep {
			return dropped
		}
	}
	rule := f.rules.match(f, name, isDir)
	if name[0] == '.' && !w.Hidden && !asked && rule != ignore.Negated {
		if !w.MarkHidden {
			return dropped
		}
		it.hidden = true
	}
	if rule != ignore.Matched && !f.trackedOnly && (!isDir || !slices.Contains(w.Ignore.Folders, name)) {
		return wanted
	}
	if matchSets(f.rules.nonGit, f, name, isDir) == ignore.Matched || !w.tracks(f, name, isDir) {
		return ignored
	}
	it.trackedOnly = !it.linked // behind a link, git tracks nothing
	return wanted
}

// lookBehind gives a link its target's kind, and reports whether to go on with it. A link that
// leads nowhere, or out of the root, is an error if it is to be followed, and else stays a Link.
func (w *worker) lookBehind(f *folder, it *item, follows bool) bool {
	e := w.entryFor(f, it)
	e.linked = true
	target, err := w.ws.ResolveInput(e.Source())
	if workspace.IsHidden(err) {
		return false
	}
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(target.Real)
		err = e.worded(err)
	}
	if err == nil && follows && info.IsDir() {
		err = f.checkLoop(withSlash(filepath.ToSlash(target.Real)), e)
	}
	if err != nil {
		if follows {
			w.fail(e.respelled(err))
		}
		return !follows
	}
	it.kind, it.linked = kindOf(info.Mode()), true
	return true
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
