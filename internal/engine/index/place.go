package index

import (
	"context"
	"hash/fnv"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gofrs/flock"

	"adze/internal/base/fault"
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

func placeName(tree string) string {
	hash := fnv.New64a()
	hash.Write([]byte(tree))
	return strconv.FormatUint(hash.Sum64(), 36)
}

func homeFolder() string {
	home, _ := os.UserHomeDir()
	home, _ = filepath.EvalSymlinks(home)
	return home
}

// PlaceOf returns the place for an index of tree, and refuses a tree that is too wide.
func PlaceOf(tree string) (Place, error) {
	if tree == homeFolder() || tree == filepath.Dir(tree) {
		return Place{}, fault.New(fault.Denied, "%s is not indexed: the home folder and the top of the file system hold too much; name a project's folder", tree)
	}
	dir, err := shelfPath()
	return Place{tree, filepath.Join(dir, placeName(tree))}, err
}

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
