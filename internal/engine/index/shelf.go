package index

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"adze/internal/base/state"
)

func shelfPath() (string, error) { return state.CachePath("index") }

// A shelf is the places that there are.
type shelf struct {
	dir   string
	names []string
}

// readShelf costs one system call if nothing was ever indexed, and otherwise a handful.
func readShelf() (s shelf) {
	var err error
	if s.dir, err = shelfPath(); err != nil {
		return s
	}
	if f, err := os.OpenFile(s.dir, os.O_RDONLY|syscall.O_NONBLOCK, 0); err == nil {
		s.names, _ = f.Readdirnames(-1)
		f.Close()
	}
	return s
}

func (s shelf) covering(dir string) (Place, bool) {
	for ; len(s.names) > 0 && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if name := placeName(dir); slices.Contains(s.names, name) {
			return Place{dir, filepath.Join(s.dir, name)}, true
		}
	}
	return Place{}, false
}

// Covering returns the place of the nearest indexed tree that dir is or lies in.
func Covering(dir string) (Place, bool) { return readShelf().covering(dir) }

// markUsed keeps the time of a place's folder at that of its last use, roughly, so that most searches write nothing.
func (p Place) markUsed() {
	const precision = 10 * time.Minute
	if info, err := os.Stat(p.dir); err == nil && time.Since(info.ModTime()) > precision {
		_ = os.Chtimes(p.dir, time.Time{}, time.Now()) // a cache that cannot be written is still read
	}
}

// maxShelfBytes is the most that all indexes take together.
const maxShelfBytes = 2 << 30

// A shelved index is what pruning knows of a place.
type shelved struct {
	Place
	used time.Time
	size int64
}

// pruneShelf removes the indexes of trees that are gone, and then the least recently used until all fit in room. It spares keep.
func pruneShelf(keep Place, room int64) {
	s := readShelf()
	var others []shelved
	for _, name := range s.names {
		p := Place{dir: filepath.Join(s.dir, name)}
		info, err := os.Stat(p.dir)
		switch {
		case err != nil:
		case p.dir == keep.dir:
			room -= p.size()
		case time.Since(info.ModTime()) > 24*time.Hour && p.treeIsGone(): // the day spares a disk that is just not mounted
			p.removeIfIdle()
		default:
			others = append(others, shelved{p, info.ModTime(), p.size()})
		}
	}
	slices.SortFunc(others, func(a, b shelved) int { return b.used.Compare(a.used) })
	for _, other := range others {
		room -= other.size
		if room < 0 && other.size > 0 {
			other.removeIfIdle()
		}
	}
}

// size counts a draft too, which a build that was killed leaves behind.
func (p Place) size() (total int64) {
	for _, name := range []string{indexName, draftName} {
		if info, err := os.Stat(p.file(name)); err == nil {
			total += info.Size()
		}
	}
	return total
}

func (p Place) treeIsGone() bool {
	ix, err := openReader(p.file(indexName))
	if err == nil {
		ix.close()
		_, err = os.Stat(ix.tree)
	}
	return errors.Is(err, fs.ErrNotExist)
}

// removeIfIdle removes a place unless a build is running there. A watcher then leaves by itself.
func (p Place) removeIfIdle() {
	lock := flock.New(p.file(lockName))
	defer lock.Close()
	if locked, _ := lock.TryLock(); locked {
		_ = os.RemoveAll(p.dir) // what is left is tried again after the next build
	}
}
