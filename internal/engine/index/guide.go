package index

import (
	"cmp"
	"path/filepath"
	"sync"

	"adze/matcher"
	"adze/walker"
)

// A Search says what a walk is for.
type Search struct {
	Needs  *matcher.Query // what a file must hold to be worth a visit; nil for a walk that wants every name
	Binary bool           // what follows a NUL is searched too

	// CheckStamps has every file proven unchanged by its stamp. A watcher is not told of a write
	// through a new hard link or a mapping, which a check or a change of many files must not miss.
	CheckStamps bool

	// Unwatched, if set, is told of each operand whose tree has no watcher.
	Unwatched func(dir string)

	// Uncovered, if set, is told after the walk of an operand whose tree would gain from a build or a refresh.
	Uncovered func(dir string)

	ReadsAll bool // without Needs, the walk reads every file, which no index speeds up
	Times    bool // a walk that wants every name also asks when files were modified
}

// A Guide leads one walk by whatever indexes cover its operands. It never fails:
// what it cannot read or prove, the walk looks at for itself.
type Guide struct {
	Search
	condition *condition
	traits    traits // that make a folder worth entering
	marker    string

	mu    sync.Mutex
	shelf *shelf
	plans map[Place]*plan

	coverage coverage
	pruned   bool
}

// Attach makes a guide that of opts, unless no index could serve the search. It must be closed after the walk.
// A guided walk visits the same files in the same order, but for those that cannot
// meet s.Needs, and may then also leave out ignored entries.
func Attach(opts *walker.Options, s Search) *Guide {
	g := &Guide{Search: s, condition: compile(s.Needs), traits: holdsUnknown, marker: opts.Ignore.Marker}
	if s.Binary {
		g.traits |= holdsBinary
	}
	if opts.Follow || opts.Everything || opts.Links {
		g.traits |= holdsLink
	}
	if s.Needs == nil && !s.ReadsAll || g.condition != nil {
		opts.Guide = g.enter
	} else if s.Uncovered != nil {
		opts.Guide = g.countIfUnindexed
	}
	if s.Uncovered != nil {
		opts.OnChanged = func() { g.coverage.unindexed.Add(1) }
	}
	return g
}

// Pruned reports whether the walk may have left out ignored entries.
func (g *Guide) Pruned() bool { return g.pruned }

// Close releases the indexes.
func (g *Guide) Close() {
	if g.Uncovered != nil && g.coverage.wantsBuild() {
		g.Uncovered(g.coverage.dir)
	}
	for _, p := range g.plans {
		if p != nil {
			p.ix.close()
		}
	}
}

// countIfUnindexed only measures the tree, for the sake of later searches.
func (g *Guide) countIfUnindexed(operand string) func(walker.Listing) error {
	dir := filepath.Clean(operand)
	if _, covered := Covering(dir); covered {
		return nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.coverage.dir = cmp.Or(g.coverage.dir, dir)
	return g.coverage.readCounting
}

func (g *Guide) enter(operand string) func(walker.Listing) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.shelf == nil {
		g.shelf, g.plans = new(readShelf()), map[Place]*plan{}
	}
	dir := filepath.Clean(operand)
	place, covered := g.shelf.covering(dir)
	p, known := g.plans[place]
	if !known {
		var q *question
		if covered {
			q = place.ask(askQuiet) // the watcher works while the postings are read
			p = g.newPlan(place, q)
			q.close()
		}
		g.plans[place] = p
		if q == nil && g.Unwatched != nil {
			g.Unwatched(dir)
		}
	}
	if g.coverage.dir == "" {
		g.coverage.dir = dir
		if p != nil {
			g.coverage.ix = p.ix
		}
	}
	switch {
	case p != nil:
		return p.list
	case g.Uncovered != nil:
		return g.coverage.readCounting
	}
	return nil
}

// A plan is a guide's use of one index.
type plan struct {
	*Guide
	ix         *reader
	readAheads sync.Pool
	candidates bitset // files; nil if all are wanted
	quiet      bitset // folders in which the watcher is sure that nothing has changed
	worthwhile bitset // folders in or below which something may be wanted; only if there are candidates and any is quiet
}

func (g *Guide) newPlan(place Place, q *question) *plan {
	ix, err := place.open()
	if err != nil {
		return nil
	}
	p := &plan{Guide: g, ix: ix}
	if g.condition != nil {
		p.candidates, err = ix.candidates(g.condition)
	}
	if err != nil {
		ix.close()
		return nil
	}
	place.markUsed()
	switch {
	case g.CheckStamps:
	case g.condition == nil:
		p.quiet = q.quiet(ix)
	default:
		p.prune(q.quiet(ix))
	}
	return p
}

// prune works out which folders a walk can pass by, given those that are quiet.
func (p *plan) prune(quiet bitset) {
	if quiet.empty() {
		return
	}
	count := uint32(p.ix.folders.len())
	worthwhile := newBitset(int(count))
	mark := func(n uint32) {
		for ; n < count && !worthwhile.has(n); n = p.ix.folders.at(n).parent {
			worthwhile.add(n)
		}
	}
	for n := range count {
		if !quiet.has(n) || p.ix.folders.at(n).traits&p.traits != 0 {
			mark(n)
		}
	}
	err := p.ix.eachRun(func(r run) {
		if p.candidates.hasAny(r.first, r.count) {
			mark(r.folder)
		}
	})
	if err == nil {
		p.quiet, p.worthwhile, p.pruned = quiet, worthwhile, true
	}
}

func (p *plan) list(l walker.Listing) error {
	stamp, err := l.Stamp()
	if err != nil {
		return l.Read()
	}
	ahead, ok := p.readAheads.Get().(*readAhead)
	if !ok {
		ahead = new(readAhead)
	}
	defer p.readAheads.Put(ahead)
	n := uint32(^stamp.Size)
	if stamp.Size >= 0 { // it is not one that listQuiet has vouched for
		n = p.ix.folders.find(stamp)
	}
	was, err := p.ix.listing(n, ahead)
	switch {
	case err != nil:
		return p.coverage.readCounting(l)
	case p.candidates == nil && p.quiet.has(n):
		p.listQuiet(l, &was)
		return nil
	case was.stamp != stamp:
		return p.compare(l, &was)
	}
	quiet := p.quiet.has(n)
	for i := range was.len() {
		r, name := was.at(i), was.name(i)
		ruledOut := p.rulesOut(r)
		if quiet && (ruledOut || r.indexed(walker.Folder) && !p.worthwhile.has(r.number())) {
			if name[0] == '.' || string(name) == p.marker { // among these the walker looks for its rules
				l.AddForRules(name, r.kind())
			}
			continue
		}
		l.Add(name, r.kind(), r.inode())
		if ruledOut {
			l.Spare(l.Len()-1, r.stamp())
		}
	}
	return nil
}

// listQuiet lists every name of a quiet folder, and spares the walk opening the quiet folders in it.
func (p *plan) listQuiet(l walker.Listing, was *listing) {
	l.Grow(was.len(), len(was.names))
	var start uint32
	for i := range was.len() {
		r := was.at(i)
		l.Add(was.names[start:r.nameEnd()], r.kind(), r.inode())
		start = r.nameEnd()
		switch {
		case r.indexed(walker.Folder) && p.quiet.has(r.number()) && int64(r.number()) < int64(p.ix.folders.len()):
			l.Vouch(i, walker.Stamp{Size: ^int64(r.number())}) // no real size is negative, so list knows the folder by it
		case p.Times && r.indexed(walker.Regular):
			l.Vouch(i, r.stamp())
		}
	}
}

// compare lists a folder whose entries have changed, and spares those that are left of what it was.
func (p *plan) compare(l walker.Listing, was *listing) error {
	err := l.Read()
	for i, at := 0, 0; i < l.Len(); i++ {
		name, kind, _ := l.At(i)
		r := was.seek(&at, name)
		if r == nil {
			p.coverage.unindexed.Add(1)
		} else if kind == walker.Regular && p.rulesOut(r) {
			l.Spare(i, r.stamp())
		}
	}
	return err
}

// rulesOut reports whether the entry, as it was indexed, is a file that cannot match.
func (p *plan) rulesOut(r row) bool {
	return p.candidates != nil && r.indexed(walker.Regular) && !p.candidates.has(r.number()) && (!p.Binary || !r.binary())
}
