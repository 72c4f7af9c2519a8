package index

import (
	"context"
	"path/filepath"
	"sort"
	"strings"
	"sync"
	"time"

	"adze/internal/base/workspace"
	"adze/walker"
)

// A folder is one of a tree that is being indexed.
type folder struct {
	stamp   walker.Stamp
	entries []entry // all of them, by name
	parent  *folder
	sortKey string // its path, with a NUL for each slash
	number  uint32
	unread  bool // a file here or below is yet to be read
}

type entry struct {
	name   string
	stamp  walker.Stamp
	folder *folder
	number uint32
	kind   walker.Kind
	binary bool
	wanted bool // it is a file to index, and its stamp is whole
}

func (f *folder) entry(name string) *entry {
	// Only names are looked at, since other workers are filling in their own entries.
	i, found := sort.Find(len(f.entries), func(i int) int { return strings.Compare(name, f.entries[i].name) })
	if !found {
		return nil
	}
	return &f.entries[i]
}

// A treeScan is the first pass of a build: it lists the tree and stamps the files, but reads none.
type treeScan struct {
	place  Place
	cutoff int64 // a stamp that changed later proves nothing

	mu      sync.Mutex
	folders map[string]*folder // by walker's Dir
	devices map[uint64]bool    // keepsStamps
}

// tick is longer than a step of the clock that files are stamped by.
const tick = 25 * time.Millisecond

// settled reports whether any further change would alter the stamp. Two changes within one tick get the same times.
func (s *treeScan) settled(stamp walker.Stamp) bool {
	if stamp.Changed%int64(time.Second) == 0 { // the file system may count in whole seconds
		return stamp.Changed+int64(time.Second) <= s.cutoff
	}
	return stamp.Changed <= s.cutoff
}

// scanTree selects what a plain search with --hidden does and what git tracks, but for the folders of version control.
// Whatever cannot be listed or stamped is left out, and a search meets it as it would without an index.
func scanTree(ctx context.Context, ws *workspace.Workspace, p Place) (*treeScan, error) {
	s := &treeScan{place: p, cutoff: time.Now().UnixNano(), folders: map[string]*folder{}, devices: map[uint64]bool{}}
	time.Sleep(tick) // so that all that was changed before the build is settled
	opts := walker.Options{
		Hidden: true, Ignored: true, SkipVCS: true,
		Ignore: walker.Ignore{
			Names: []string{".rgignore", ".ignore"}, Git: true, Exclude: true, Global: true, Parents: true, AsGit: true,
		},
		Guide: func(string) func(walker.Listing) error { return s.list },
	}
	return s, walker.Walk(ctx, ws, []walker.Operand{{Path: p.Tree}}, opts, walker.Job[*keyBatch]{
		NewBatch:   func() *keyBatch { return new(keyBatch) },
		NewVisitor: func(*walker.Output[*keyBatch]) func(*walker.Entry) { return s.visit },
		Cheap:      true,
	})
}

func (s *treeScan) folder(dir string) *folder {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.folders[dir]
}

func (s *treeScan) list(l walker.Listing) error {
	stamp, err := l.Stamp() // first, so that a change during the listing voids it
	if err != nil || !s.indexable(l.Dir(), stamp.Device) {
		return err
	}
	if err := l.Read(); err != nil {
		return err
	}
	f := &folder{stamp: stamp, sortKey: strings.ReplaceAll(l.Dir(), "/", "\x00"), entries: make([]entry, l.Len())}
	if !s.settled(stamp) {
		f.stamp = walker.Stamp{Device: stamp.Device, Inode: stamp.Inode}
	}
	for i := range f.entries {
		name, kind, inode := l.At(i)
		f.entries[i] = entry{name: strings.Clone(name), kind: kind, stamp: walker.Stamp{Inode: inode}, number: none}
	}
	above, name := filepath.Split(strings.TrimSuffix(l.Dir(), "/"))
	s.mu.Lock()
	defer s.mu.Unlock()
	f.parent = s.folders[above]
	if f.parent != nil {
		f.parent.entry(name).folder = f
	} else if l.Dir() != s.place.Tree+"/" { // its parent was listed in part, and left out
		return nil
	}
	s.folders[l.Dir()] = f
	return nil
}

func (s *treeScan) indexable(dir string, device uint64) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	ok, known := s.devices[device]
	if !known {
		ok = keepsStamps(dir)
		s.devices[device] = ok
	}
	return ok
}

func (s *treeScan) visit(found *walker.Entry) {
	// A search enters every folder with a file that is not indexed, which is not wanted for each ignored ignore file.
	if found.Err != nil || found.Ignored && !isIgnoreFile(found.Name) {
		return
	}
	f := s.folder(found.Dir())
	if info, err := found.Stat(); f != nil && err == nil && info.Kind == walker.Regular && s.settled(info.Stamp()) {
		e := f.entry(found.Name)
		e.stamp, e.wanted = info.Stamp(), true
	}
}
