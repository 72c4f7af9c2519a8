package walker

import (
	"bytes"
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"adze/internal/base/fault"
	"adze/internal/base/workspace"
)

// A walk is what all workers share.
type walk struct {
	Options
	ctx     context.Context
	ws      *workspace.Workspace
	pace    pace
	output  Info   // of Options.Output
	workDir string // the workspace's folder, with a slash at the end
	stopped atomic.Bool

	unstarted atomic.Int32 // tasks that wait for a worker
	kept      atomic.Int32 // deep folders that stay open

	globalOnce sync.Once
	global     scoped
	repos      sync.Map // of *repository, by the abs of its top
}

func (w *walk) over() bool { return w.stopped.Load() || w.ctx.Err() != nil }

type worker struct {
	*walk
	visit    func(*Entry)
	entry    Entry
	steps    []step // a stack: the last comes first in the output
	met      int    // entries since the worker left the scheduler
	listing  listing
	sorter   sorter
	paths    pathStore
	ruleText bytes.Buffer
	vouched  Stamp // of the folder that is being listed, if it is unopened

	inHidden bool // the folder at hand is walked only under MarkHidden, so its troubles do not count
}

func (w *worker) entryFor(f *folder, it *item) *Entry {
	e := &w.entry
	*e = Entry{} // and then field by field, as in listing.add
	e.Name, e.Kind, e.Depth, e.Ignored = f.name(it), it.kind, f.depth+1, it.ignored
	e.Hidden, e.in, e.linked, e.walk = it.hidden, f, it.linked, w.walk
	return e
}

func (w *worker) visitRun(f *folder, items []item) {
	w.met += len(items)
	if w.Count != nil {
		w.Count.Add(int64(len(items)))
	}
	e := &w.entry
	*e = Entry{Depth: f.depth + 1, in: f, walk: w.walk}
	for i := range items {
		if (i == 0 || w.pace.stay == 0) && w.over() {
			return
		}
		if it := &items[i]; it.spared <= 0 || it.ignored || !w.spares(f, it) {
			e.Name, e.Kind, e.Ignored, e.Hidden, e.linked = f.name(it), it.kind, it.ignored, it.hidden, it.linked
			e.item = it
			w.visit(e)
		}
	}
}

func (w *worker) fail(err error) {
	if w.inHidden {
		return
	}
	w.entry = Entry{Err: err, walk: w.walk}
	w.visit(&w.entry)
}

func (w *worker) start(op *Operand) {
	w.inHidden = false
	w.entry = Entry{Name: filepath.ToSlash(cmp.Or(op.As, op.Path)), given: op.Path, Kind: Special, walk: w.walk}
	if op.Found {
		w.entry.Depth = 1
	}
	if op.Path == Stdin {
		w.visit(&w.entry)
		return
	}
	info, err := w.entry.Stat()
	w.entry.Err = err
	if err != nil {
		w.visit(&w.entry)
		return
	}
	w.entry.Kind = info.Kind
	if info.Kind != Folder {
		w.visit(&w.entry)
		return
	}
	if !w.descends(0) {
		return
	}
	f := newFolder()
	f.device = info.Device
	if err := w.openByName(f, op.Path); err != nil {
		w.fail(err)
		return
	}
	if !op.Bare {
		f.shown = withSlash(w.entry.Name)
	}
	f.typed = strings.TrimPrefix(f.shown, w.workDir)
	for strings.HasPrefix(f.typed, "./") {
		f.typed = strings.TrimLeft(f.typed[1:], "/")
	}
	f.abs, f.top = f.real, len(f.real)
	f.rules = w.rulesAbove(f.abs)
	if w.Guide != nil {
		f.guide = w.Guide(f.real)
	}
	w.list(f)
}

func (w *worker) openByName(f *folder, name string) error {
	p, err := w.ws.ResolveInput(name)
	if err != nil {
		return err
	}
	f.real, f.byName = withSlash(filepath.ToSlash(p.Real)), true
	f.handle, err = openHandle(w.ws, p)
	return err
}

func withSlash(dir string) string {
	if strings.HasSuffix(dir, "/") {
		return dir
	}
	return dir + "/"
}

// descends reports whether a folder at depth is listed.
func (w *walk) descends(depth int) bool { return w.MaxDepth == nil || depth < *w.MaxDepth }

func (w *worker) enter(parent *folder, it *item) {
	e := w.entryFor(parent, it)
	f := parent.child(e.Name, &w.paths)
	if f.typed == w.workDir { // an absolute operand above the workspace's folder has led there
		f.typed = ""
	}
	f.hidden, f.trackedOnly, w.inHidden = it.hidden, it.trackedOnly, it.hidden
	var err error
	const longestByName = 1000 // a longer path may be too long for the system to take whole
	switch vouched := parent.vouchedFor(it); {
	case vouched != nil && len(f.real) < longestByName:
		f.unopened, w.vouched = true, *vouched
	case !e.direct():
		err = e.respelled(w.openByName(f, e.Source()))
	default:
		f.handle, err = parent.handle.enter(e.Name)
		err = e.worded(err)
	}
	if err != nil {
		if w.Everything {
			w.visit(e)
		}
		w.fail(err)
		f.forget()
		return
	}
	w.list(f)
}

// list reads the open folder f, and makes a step of the entries that pass the rules.
// Unless f is an operand, w.entry is f.
func (w *worker) list(f *folder) {
	f.steps.Store(1)
	defer f.release()
	f.listing = &w.listing
	f.reset()
	err := w.fill(f)
	if f.depth > 0 {
		ignored := w.ignoredByMarker(f)
		w.entry.Ignored = ignored
		if ignored && w.Ignored || !ignored && w.Everything {
			w.visit(&w.entry)
		}
		if ignored {
			return
		}
	}
	if err != nil {
		w.fail(fault.Path(f.shown+".", err))
	}
	inherited := f.rules
	f.rules = w.rulesIn(f)
	if f.rules.repo != inherited.repo { // a submodule has its own rules
		f.trackedOnly = false
	}
	if f.hasRuleEntries {
		f.items = slices.DeleteFunc(f.items, func(it item) bool { return it.ignored })
	}
	w.selectItems(f)
	if f.guide == nil {
		w.sorter.sort(f.listing)
	}
	all := step{in: f, hi: int32(len(f.items))}
	if end, lists := w.pace.share(all); end == all.hi && !lists { // not worth a trip through the scheduler
		w.visitRun(f, f.items)
	} else {
		f.listing, w.steps = f.pack(), append(w.steps, all)
		f.steps.Add(1)
		w.keepOrPark(f)
	}
}

// ignoredByMarker reports whether f, which has been listed, is left out for a file in it. One with tracked files is kept for those.
func (w *worker) ignoredByMarker(f *folder) bool {
	if w.Ignore.Marker == "" || !f.holds(w.Ignore.Marker) {
		return false
	}
	f.trackedOnly = true
	entry := w.entry // which a report of a damaged index of git's would overwrite
	tracked := w.tracks(f, "", true)
	w.entry = entry
	return !tracked
}
