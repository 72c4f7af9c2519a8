package walker

import "slices"

// A step is an operand, or a folder's entries from lo to hi.
type step struct {
	operand *Operand
	in      *folder
	lo, hi  int32
}

// maxShare is how much work a worker takes from the scheduler at once.
const maxShare = 384

// A pace says what each kind of entry counts towards maxShare, and for how many entries a worker may
// stay with the folders that it finds. Staying spares it the scheduler's lock and another core's cache.
type pace struct{ folder, file, spared, stay int }

var (
	readingPace = pace{folder: maxShare, file: maxShare / 12, spared: 2}
	cheapPace   = pace{folder: maxShare / 8, file: 1, spared: 1, stay: 512}
)

// entering is what a folder counts towards pace.stay, so that rare results are not held back for long.
const entering = 12

// share returns where the first worker's part of s ends, and whether that part can give further steps.
func (p *pace) share(s step) (end int32, lists bool) {
	if s.operand != nil {
		return s.hi, true
	}
	load, items := 0, s.in.items[s.lo:s.hi]
	for i := range items {
		it := &items[i]
		switch {
		case it.enter:
			load += p.folder
		case it.spared <= 0:
			load += p.file
		default:
			load += p.spared
		}
		if load > maxShare {
			return s.lo + int32(i), lists
		}
		lists = lists || it.enter
	}
	return s.hi, lists
}

// run works on s, and on what that gives rise to while no other worker is short of work.
// It returns the steps that are left, in order; they are valid until the next run.
func (w *worker) run(s step) []step {
	w.steps, w.met = append(w.steps[:0], s), 0
	for w.advance(); len(w.steps) > 0 && w.met < w.pace.stay && w.unstarted.Load() > 0; {
		w.advance()
	}
	slices.Reverse(w.steps)
	return w.steps
}

// advance does the step on top of the stack as far as its first folder, whose own step it leaves on top.
func (w *worker) advance() {
	top := &w.steps[len(w.steps)-1]
	s := *top
	if s.in != nil && !w.over() {
		s.hi = s.in.nextStop(s.lo, s.hi)
	}
	top.lo = s.hi
	if top.lo == top.hi {
		w.steps = w.steps[:len(w.steps)-1]
		if s.in != nil {
			defer s.in.release()
		}
	}
	switch {
	case w.over():
	case s.operand != nil:
		w.start(s.operand)
	case s.in.parked != nil:
		w.runParked(s)
	default:
		w.runIn(s)
	}
}

// nextStop returns the place behind the first folder to enter from lo, but at most a share from there.
func (f *folder) nextStop(lo, hi int32) int32 {
	items := f.items[lo:min(hi, lo+maxShare)]
	for i := range items {
		if items[i].enter {
			return lo + int32(i) + 1
		}
	}
	return lo + int32(len(items))
}

// runIn does a step of which only the last entry can be a folder to enter.
func (w *worker) runIn(s step) {
	items := s.in.items[s.lo:s.hi]
	last := &items[len(items)-1]
	if !last.enter {
		w.visitRun(s.in, items)
		return
	}
	w.visitRun(s.in, items[:len(items)-1])
	w.met += entering
	w.enter(s.in, last)
}
