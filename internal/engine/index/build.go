package index

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"math"
	"os"
	"slices"

	"adze/internal/base/fault"
	"adze/internal/base/workspace"
)

// Progress is told how many bytes a build has read of those that it must. Calls never overlap.
type Progress func(done, total int64)

// Build makes the index, or brings it up to date, and returns how many files it read.
// A build that finds another running waits for it. The old index serves until the new one is whole.
func (p Place) Build(ctx context.Context, ws *workspace.Workspace, progress Progress) (read int, err error) {
	return p.build(ctx, ws, progress, math.MaxInt64)
}

// build is Build, but reads no file if the index looks like taking more than room bytes.
func (p Place) build(ctx context.Context, ws *workspace.Workspace, progress Progress, room int64) (read int, err error) {
	if err := p.checkFileSystem(); err != nil {
		return 0, err
	}
	lock, err := p.lock(ctx)
	if err != nil {
		return 0, err
	}
	defer lock.Close()
	defer pruneShelf(p, maxShelfBytes)
	defer os.Remove(p.file(draftName))

	old, err := p.open()
	if err == nil {
		defer old.close()
		err = old.verify()
	}
	if err != nil {
		old = new(reader)
	}
	s, err := scanTree(ctx, ws, p)
	if err != nil {
		return 0, err
	}
	if len(s.folders) == 0 {
		return 0, fault.New(fault.IO, "%s cannot be listed, so it was not indexed", p.Tree)
	}
	b := &build{treeScan: s, old: old}
	b.numberFolders()
	if b.likelySize() > room {
		return 0, fault.New(fault.TooLarge, "%s is not indexed: there is no room for so big an index", p.Tree)
	}
	b.reuseFiles()
	b.keepSegments()
	return b.write(ctx, ws, progress)
}

func (p Place) checkFileSystem() error {
	if !keepsStamps(p.Tree) {
		return fault.New(fault.Invalid, "%s is not indexed: its file system cannot prove that a file is unchanged; searches work without an index", p.Tree)
	}
	return nil
}

// A build turns a treeScan and the old index, which may be empty, into a new one.
type build struct {
	*treeScan
	old  *reader
	rows []*folder    // by number
	kept []segmentRow // of old
}

// numberFolders leaves out a folder that is mounted in two places, as a stamp could not tell which is meant.
func (b *build) numberFolders() {
	compare := func(x, y *folder) int {
		return cmp.Or(cmp.Compare(x.stamp.Device, y.stamp.Device), cmp.Compare(x.stamp.Inode, y.stamp.Inode))
	}
	all := slices.SortedFunc(maps.Values(b.folders), compare)
	for i, f := range all {
		if i > 0 && compare(all[i-1], f) == 0 || i+1 < len(all) && compare(all[i+1], f) == 0 {
			f.number = none
			continue
		}
		f.number = uint32(len(b.rows))
		b.rows = append(b.rows, f)
	}
}

// reuseFiles gives each unchanged file its number in the old index. A folder's new name does not matter.
func (b *build) reuseFiles() {
	var ahead readAhead
	for _, f := range b.rows {
		was, err := b.old.listing(b.old.folders.find(f.stamp), &ahead)
		for i, at := 0, 0; i < len(f.entries) && err == nil; i++ {
			e := &f.entries[i]
			if r := was.seek(&at, e.name); e.wanted && r != nil && r.stamp() == e.stamp && int64(r.number()) < int64(b.old.numbers) {
				e.number, e.binary = r.number(), r.binary()
			}
		}
	}
}

func (b *build) eachFile(do func(*folder, *entry)) {
	for _, f := range b.rows {
		for i := range f.entries {
			if e := &f.entries[i]; e.wanted {
				do(f, e)
			}
		}
	}
}

// likelySize is a generous guess. Source code takes an eighth of its size, and no file more than a byte for each key.
func (b *build) likelySize() (total int64) {
	b.eachFile(func(_ *folder, e *entry) { total += int64(rowSize+len(e.name)) + min(e.stamp.Size/6, keyCount) })
	return total
}

// maxSmallSegments is how many segments of under a quarter of the usual size may gather, one from each refresh.
const maxSmallSegments = 8

// keepSegments chooses the old segments to copy, and renumbers their files. The files of a segment
// that is mostly dead are read again, and so are those of the lesser half of too many small ones.
func (b *build) keepSegments() {
	var segmentOf []int // by word of numbers
	var small []uint32
	for i, s := range b.old.segments {
		segmentOf = append(segmentOf, slices.Repeat([]int{i}, s.span()/64)...)
		if s.Files < maxSegmentFiles/4 && s.Length < maxSegmentPostings/8 {
			small = append(small, s.Length)
		}
	}
	var tooSmall uint32
	slices.Sort(small)
	if len(small) > maxSmallSegments {
		tooSmall = small[len(small)/2]
	}
	live := make([]uint32, len(b.old.segments))
	b.eachFile(func(_ *folder, e *entry) {
		if e.number != none {
			live[segmentOf[e.number/64]]++
		}
	})
	shift := make([]uint32, len(live)) // downwards, or none
	var dropped uint32
	for i, s := range b.old.segments {
		if 2*live[i] < s.Files || s.Length <= tooSmall {
			shift[i], dropped = none, dropped+uint32(s.span())
		} else {
			shift[i], b.kept = dropped, append(b.kept, s)
		}
	}
	b.eachFile(func(_ *folder, e *entry) {
		if e.number == none {
			return
		}
		if by := shift[segmentOf[e.number/64]]; by == none {
			e.number = none
		} else {
			e.number -= by
		}
	})
}

// markUnread marks the way to each file that must be read, and returns their size.
func (b *build) markUnread() (total int64) {
	b.eachFile(func(f *folder, e *entry) {
		if e.unread() {
			total += e.stamp.Size
			for ; f != nil && !f.unread; f = f.parent {
				f.unread = true
			}
		}
	})
	return total
}

// write replaces the index, unless the new one would say the same.
func (b *build) write(ctx context.Context, ws *workspace.Workspace, progress Progress) (read int, err error) {
	w := newWriter(b.place.file(draftName), b.old, b.kept)
	var done int64
	total := b.markUnread()
	err = b.readFiles(ctx, ws, func(e *entry, keys []key) (err error) {
		read, done = read+1, done+e.stamp.Size
		if progress != nil {
			progress(done, total)
		}
		e.number, err = w.addFile(keys)
		return err
	})
	b.linkFolders()
	if err == nil && read == 0 && b.same() {
		return 0, nil
	}
	if err == nil {
		err = w.finish(b.place.Tree, b.rows)
	}
	if err = cmp.Or(err, w.close()); err == nil {
		err = os.Rename(b.place.file(draftName), b.place.file(indexName))
	}
	if err != nil && ctx.Err() == nil {
		err = fault.New(fault.CodeOf(err), "the index was not written, and searches go on as before: %w", err)
	}
	return read, err
}

// linkFolders gives the entries that are folders their numbers, once the files have theirs.
func (b *build) linkFolders() {
	for _, f := range b.rows {
		for i := range f.entries {
			if e := &f.entries[i]; e.folder != nil {
				e.number = e.folder.number
			}
		}
	}
}

func (b *build) same() bool {
	if len(b.rows) != b.old.folders.len() || len(b.kept) != len(b.old.segments) {
		return false
	}
	var now, was []byte
	for n, f := range b.rows {
		now = appendListing(now[:0], f)
		was, _ = b.old.block(was, b.old.folders.at(uint32(n)).listing)
		if !bytes.Equal(now, was) {
			return false
		}
	}
	return true
}
