package walker

import (
	"strings"
	"sync"

	"adze/internal/base/fault"
)

// A folder stays open until its last step, so each worker holds a descriptor for each level.
// Past a number that the process can afford, a folder is parked instead: closed once it is
// listed, and opened again for each step, name by name from a folder above that stays open.
type parking struct {
	anchor *folder

	mu    sync.Mutex
	users int
}

// affordableFolders is a variable for the tests' sake.
var affordableFolders = sync.OnceValue(func() int { return maxDescriptors() / 4 })

// keepOrPark is called when f has been listed, and before any of its steps has run.
func (w *walk) keepOrPark(f *folder) {
	const alwaysAffordable = 3
	if f.depth <= alwaysAffordable || f.byName || f.unopened {
		return
	}
	if int(w.kept.Load()) < affordableFolders() {
		f.keptIn = &w.kept
		w.kept.Add(1)
		return
	}
	f.parked = &parking{anchor: f.parent}
	if above := f.parent.parked; above != nil {
		f.parked.anchor = above.anchor
	}
	f.parked.anchor.steps.Add(1)
	f.handle.close()
}

// runParked is a step's work in a parked folder.
func (w *worker) runParked(s step) {
	f := s.in
	w.inHidden = f.hidden
	if err := f.unpark(); err != nil {
		w.fail(fault.Path(f.shown, err))
		return
	}
	defer f.repark()
	w.runIn(s)
}

func (f *folder) unpark() error {
	p := f.parked
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.users == 0 {
		h, err := descend(p.anchor.handle, f.abs[len(p.anchor.abs):len(f.abs)-1])
		if err != nil {
			return err
		}
		f.handle = h
	}
	p.users++
	return nil
}

func (f *folder) repark() {
	p := f.parked
	p.mu.Lock()
	defer p.mu.Unlock()
	p.users--
	if p.users == 0 {
		f.handle.close()
	}
}

// descend opens the folder at way below h, which it leaves open.
func descend(h handle, way string) (handle, error) {
	for i, name := range strings.Split(way, "/") {
		next, err := h.enter((name + "\x00")[:len(name)])
		if i > 0 {
			h.close()
		}
		if err != nil {
			return handle{}, err
		}
		h = next
	}
	return h, nil
}
