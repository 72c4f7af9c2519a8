package gitrepo

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sort"
	"strings"
)

// Tracked is the set of paths that git tracks, each from the top of the working tree. Its zero value is empty.
type Tracked struct {
	own, shared pathList // a split index keeps most paths in a second file
}

// Has reports whether path is a tracked file, link or submodule.
func (t *Tracked) Has(path string) bool {
	return t.own.first(path) == path || t.shared.first(path) == path
}

// HasBelow reports whether anything is tracked below dir, which ends in a slash.
func (t *Tracked) HasBelow(dir string) bool {
	return strings.HasPrefix(t.own.first(dir), dir) || strings.HasPrefix(t.shared.first(dir), dir)
}

// A pathList is paths in the order of their bytes. They share one string, as a big repository has a million.
type pathList struct {
	text  string
	spans []span
}

type span struct{ start, end uint32 }

func (l *pathList) at(i int) string { return l.text[l.spans[i].start:l.spans[i].end] }

// first returns the first path that does not sort before from, or "".
func (l *pathList) first(from string) string {
	i := sort.Search(len(l.spans), func(i int) bool { return l.at(i) >= from })
	if i == len(l.spans) {
		return ""
	}
	return l.at(i)
}

// Tracked reads git's index. A repository without one tracks nothing. Beside an error, the set is empty.
func (r Repo) Tracked() (*Tracked, error) {
	hashSize := r.hashSize()
	own, split, err := readIndex(r.gitDir+"/index", hashSize)
	if errors.Is(err, fs.ErrNotExist) {
		return new(Tracked), nil
	}
	t := &Tracked{own: own}
	if err == nil && split != nil {
		t.shared, err = r.readShared(split, hashSize)
	}
	if err != nil {
		return new(Tracked), err
	}
	return t, nil
}

// hashSize returns the length of an object's name in bytes.
func (r Repo) hashSize() int {
	text, _ := ReadFile(r.commonDir + "/config")
	if format, _ := lastValue(parseConfig(text), "extensions.objectformat"); format == "sha256" {
		return 32
	}
	return 20
}

// readShared returns the paths of a split index's shared file that are still tracked.
// link is the name of that file, and then a bitmap of its entries that were deleted.
func (r Repo) readShared(link []byte, hashSize int) (pathList, error) {
	if len(link) < hashSize {
		return pathList{}, errDamaged
	}
	if slices.Max(link[:hashSize]) == 0 { // there is no shared file
		return pathList{}, nil
	}
	name := "sharedindex." + hex.EncodeToString(link[:hashSize])
	shared, _, err := readIndex(r.gitDir+"/"+name, hashSize)
	if err != nil {
		return pathList{}, fmt.Errorf("%s: %w", name, err)
	}
	deleted := parseBitmap(link[hashSize:], len(shared.spans))
	kept := shared.spans[:0]
	for i, s := range shared.spans {
		if !deleted[i] {
			kept = append(kept, s)
		}
	}
	shared.spans = kept
	return shared, nil
}
