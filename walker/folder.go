package walker

import (
	"strings"
	"sync"
	"sync/atomic"
)

// A folder is an open folder, with the entries that passed the rules. It closes with its last step.
type folder struct {
	handle handle
	parent *folder
	steps  atomic.Int32
	needs  atomic.Int32 // one until it closes, and one for each folder right below that is not forgotten
	*listing

	// Each of these is empty or ends in a slash.
	shown string // as the user would write it
	typed string // shown, without "./" or the workspace's folder in front
	abs   string // the operand's real path and the way from there; ignore files are placed by it
	real  string // abs, with followed links resolved

	top    int // the length of the operand's abs
	depth  int
	device uint64 // the operand's, under OneFileSystem
	rules  *rules
	guide  func(Listing) error
	byName bool          // it was opened through the workspace, and not from its parent's handle
	hidden bool          // it or a folder above is, under MarkHidden
	parked *parking      // nil if handle stays open
	keptIn *atomic.Int32 // counts it while it is open; may be nil

	hasRuleEntries bool // of Listing.AddForRules; until the entries are selected, they alone are marked as ignored
	unopened       bool // a guide vouches for it, so it has no handle
	trackedOnly    bool // it is ignored, and so is all in it that git does not track
}

// Folders are reused, because fresh memory costs page faults that a short walk never earns back.
var folders = sync.Pool{New: func() any { return new(folder) }}

func newFolder() *folder {
	f := folders.Get().(*folder)
	f.needs.Store(1)
	return f
}

// child returns the folder name in f, not yet opened.
func (f *folder) child(name string, paths *pathStore) *folder {
	f.needs.Add(1)
	c := newFolder()
	c.parent, c.top, c.depth, c.device, c.rules, c.guide = f, f.top, f.depth+1, f.device, f.rules, f.guide
	c.abs = paths.join(f.abs, name)
	c.shown, c.typed, c.real = c.extend(f.shown), c.extend(f.typed), c.extend(f.real)
	return c
}

// A pathStore makes many paths out of one allocation.
type pathStore struct{ chunk strings.Builder }

// join returns dir, name and a slash.
func (p *pathStore) join(dir, name string) string {
	const chunkSize = 8 << 10
	if size := len(dir) + len(name) + 1; p.chunk.Cap()-p.chunk.Len() < size {
		p.chunk.Reset()
		p.chunk.Grow(max(size, chunkSize))
	}
	start := p.chunk.Len()
	p.chunk.WriteString(dir)
	p.chunk.WriteString(name)
	p.chunk.WriteByte('/')
	return p.chunk.String()[start:]
}

// extend appends f's name to a path of its parent. Most are a tail of abs, and share its memory.
func (f *folder) extend(dir string) string {
	if strings.HasSuffix(f.parent.abs, dir) {
		return f.abs[len(f.parent.abs)-len(dir):]
	}
	return dir + f.abs[len(f.parent.abs):]
}

func (f *folder) release() {
	if f.steps.Add(-1) == 0 {
		if f.parked != nil {
			f.parked.anchor.release()
		} else if !f.unopened {
			f.handle.close()
		}
		if f.keptIn != nil {
			f.keptIn.Add(-1)
		}
		f.listing.release()
		f.listing = nil
		f.forget()
	}
}

// forget gives up a folder that is closed. It is reused once all folders below it are forgotten too.
func (f *folder) forget() {
	for f != nil && f.needs.Add(-1) == 0 {
		parent := f.parent
		*f = folder{}
		folders.Put(f)
		f = parent
	}
}
