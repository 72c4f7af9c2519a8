package index

import (
	"encoding/binary"
	"io"
	"os"
	"slices"
	"syscall"
)

// A reader is an open index. It reads blocks and maps none: a search wants few of
// them, and a file that is cut short under it gives an error and not a signal.
// Goroutines may share it.
type reader struct {
	file io.ReaderAt
	size int64
	seed uint32
	head
	tree     string
	segments []segmentRow
	numbers  int // the sum of the segments' spans
	folders  folderTable
}

func openReader(path string) (*reader, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	info, err := f.Stat()
	var ix *reader
	if err == nil {
		ix, err = newReader(f, info.Size())
	}
	if err != nil {
		f.Close()
	}
	return ix, err
}

func newReader(file io.ReaderAt, size int64) (*reader, error) {
	ix := &reader{file: file, size: size}
	var end foot
	length := binary.Size(end)
	b, err := ix.bytes(nil, extent{uint64(size - int64(length)), uint32(length)})
	if err != nil {
		return nil, err
	}
	if _, err = binary.Decode(b, le, &end); err != nil || string(end.Magic[:]) != magic || end.Version != version {
		return nil, errDamaged
	}
	ix.seed = end.Seed
	if b, err = ix.block(nil, end.Head); err == nil {
		err = ix.parseHead(b)
	}
	if err == nil {
		ix.folders, err = ix.block(nil, ix.Folders)
	}
	if err != nil {
		return nil, err
	}
	return ix, nil
}

func (ix *reader) parseHead(b []byte) error {
	n, err := binary.Decode(b, le, &ix.head)
	if err != nil || int64(ix.Segments)*tableSize > ix.size {
		return errDamaged
	}
	ix.segments = make([]segmentRow, ix.Segments)
	more, err := binary.Decode(b[n:], le, ix.segments)
	if err != nil {
		return errDamaged
	}
	for _, s := range ix.segments {
		if s.Files > maxSegmentFiles {
			return errDamaged
		}
		ix.numbers += s.span()
	}
	ix.tree = string(b[n+more:])
	return nil
}

func (ix *reader) close() {
	if closer, ok := ix.file.(io.Closer); ok {
		closer.Close()
	}
}

// bytes reads into buf's memory, if that is enough.
func (ix *reader) bytes(buf []byte, at extent) ([]byte, error) {
	if at.Offset > uint64(ix.size) || uint64(at.Length) > uint64(ix.size)-at.Offset {
		return nil, errDamaged
	}
	buf = slices.Grow(buf[:0], int(at.Length))[:at.Length]
	if n, _ := ix.file.ReadAt(buf, int64(at.Offset)); n < len(buf) {
		return nil, errDamaged
	}
	return buf, nil
}

func (ix *reader) block(buf []byte, at extent) ([]byte, error) {
	buf, err := ix.bytes(buf, at)
	if err != nil {
		return nil, err
	}
	return unseal(buf, ix.seed, at.Offset)
}

// A readAhead holds a stretch of an index's listings, since a walk wants them in about the order in which they lie.
type readAhead struct {
	offset uint64
	data   []byte
}

const readAheadSize = 16 << 10

// listing returns that of the folder n. It is valid until the next use of r, which serves one index only.
func (ix *reader) listing(n uint32, r *readAhead) (listing, error) {
	if int64(n) >= int64(ix.folders.len()) {
		return listing{}, errDamaged
	}
	at := ix.folders.at(n).listing
	if at.Offset > uint64(ix.size) {
		return listing{}, errDamaged
	}
	var err error
	if at.Offset < r.offset || at.Offset+uint64(at.Length) > r.offset+uint64(len(r.data)) {
		length := max(at.Length, uint32(min(readAheadSize, uint64(ix.size)-at.Offset)))
		r.offset = at.Offset
		r.data, err = ix.bytes(r.data, extent{at.Offset, length})
		if err != nil {
			return listing{}, err
		}
	}
	b, err := unseal(r.data[at.Offset-r.offset:][:at.Length], ix.seed, at.Offset)
	if err != nil {
		return listing{}, err
	}
	return parseListing(b)
}

// eachRun calls do for each run, all of whose numbers are in range.
func (ix *reader) eachRun(do func(run)) error {
	b, err := ix.block(nil, ix.Runs)
	for ; len(b) >= runSize; b = b[runSize:] {
		r := runAt(b)
		if int64(r.first)+int64(r.count) > int64(ix.numbers) || int64(r.folder) >= int64(ix.folders.len()) {
			return errDamaged
		}
		do(r)
	}
	return err
}

// verify reads the blocks that opening did not.
func (ix *reader) verify() error {
	s := segment{ix: ix}
	for _, row := range ix.segments {
		err := s.load(row)
		for n := 0; n < groups && err == nil; n++ {
			_, err = s.group(n)
		}
		if err != nil {
			return err
		}
	}
	var ahead readAhead
	for n := range ix.folders.len() {
		if _, err := ix.listing(uint32(n), &ahead); err != nil {
			return err
		}
	}
	return ix.eachRun(func(run) {})
}
