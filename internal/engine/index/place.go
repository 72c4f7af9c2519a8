package index

import (
	"context"
	"errors"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"adze/internal/base/fault"
	"adze/internal/base/state"
)

// A Place is where the index of a tree is kept, if it has one: a private folder in the cache.
type Place struct {
	Tree string // absolute, without links
	dir  string
}

// The files of a place.
const (
	indexName  = "index"
	draftName  = "index.new"
	lockName   = "lock"
	socketName = "socket"
)

func (p Place) file(name string) string { return filepath.Join(p.dir, name) }

func shelfPath() (string, error) { return state.CachePath("index") }

func placeName(tree string) string {
	hash := fnv.New64a()
	hash.Write([]byte(tree))
	return strconv.FormatUint(hash.Sum64(), 36)
}

// PlaceOf returns the place for an index of tree, and refuses a tree that is too wide.
func PlaceOf(tree string) (Place, error) {
	home, _ := os.UserHomeDir()
	home, _ = filepath.EvalSymlinks(home)
	if tree == home || tree == filepath.Dir(tree) {
		return Place{}, fault.New(fault.Denied, "%s is not indexed: the home folder and the top of the file system hold too much; name a project's folder", tree)
	}
	dir, err := shelfPath()
	return Place{tree, filepath.Join(dir, placeName(tree))}, err
}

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

func (p Place) open() (*reader, error) {
	ix, err := openReader(p.file(indexName))
	if err == nil && ix.tree != p.Tree {
		ix.close()
		return nil, errDamaged
	}
	return ix, err
}

// Remove deletes the index, after a build that is running. The watcher must have been stopped.
func (p Place) Remove(ctx context.Context) error {
	lock, err := p.lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	return os.RemoveAll(p.dir)
}

// lock makes the place, and waits until no other process is writing there.
func (p Place) lock(ctx context.Context) (*flock.Flock, error) {
	if err := os.MkdirAll(p.dir, 0o700); err != nil {
		return nil, fault.New(fault.CodeOf(err), "no index can be kept: %w; set XDG_CACHE_HOME to a folder that can be written", fault.Path(p.dir, err))
	}
	lock := flock.New(p.file(lockName))
	_, err := lock.TryLockContext(ctx, 20*time.Millisecond)
	return lock, err
}

// pruneShelf removes the indexes of trees that are gone. A day's grace spares a disk that is just not mounted.
func pruneShelf() {
	s := readShelf()
	for _, name := range s.names {
		dir := filepath.Join(s.dir, name)
		if info, err := os.Stat(dir); err != nil || time.Since(info.ModTime()) < 24*time.Hour {
			continue
		}
		ix, err := openReader(filepath.Join(dir, indexName))
		if err == nil {
			ix.close()
			_, err = os.Stat(ix.tree)
		}
		if errors.Is(err, fs.ErrNotExist) {
			_ = os.RemoveAll(dir)
		}
	}
}
